//! Converting a board's rows from and to bytes. A binary file is streamed a piece at a time, so
//! that neither the file nor even one row of it is ever held whole.

use crate::board::Board;
use crate::{Error, Result};
use std::io::{self, BufRead, ErrorKind, Read, Write};

/// The most words of a row that are converted at once.
const PIECE_WORDS: usize = 1024;

/// The longest side of a board that has no cells. Its rows take no memory, but they take time.
const LONGEST_EMPTY_SIDE: usize = 1 << 20;

/// A board of the size that a header claims, unless that is absurd.
pub(super) fn board(width: usize, height: usize) -> Result<Board> {
    if width.min(height) == 0 && width.max(height) > LONGEST_EMPTY_SIDE {
        return Err(Error::TooBig(format!("the header claims {width}x{height} cells")));
    }
    Board::new(width, height)
}

/// Fills `board` from rows of `cell_bits` bits a cell, each padded to a whole byte. `pack` turns
/// bytes into words, or gives the index of the first cell that is neither 0 nor 1.
pub(super) fn read(
    board: &mut Board,
    input: &mut dyn BufRead,
    cell_bits: usize,
    pack: impl Fn(&[u8], &mut [u64]) -> Result<(), usize>,
) -> Result<()> {
    let (width, height) = (board.width(), board.height());
    let mut spare = Vec::new();
    for row in 0..height {
        board.edit_row(row, |words| {
            for (index, piece) in words.chunks_mut(PIECE_WORDS).enumerate() {
                let (first, length) = span(index, width, cell_bits);
                let packed = if let Some(bytes) = input.fill_buf()?.get(..length) {
                    pack(bytes, piece).map(|()| input.consume(length))
                } else {
                    // The piece goes past the end of the reader's buffer.
                    spare.resize(length, 0);
                    input.read_exact(&mut spare).map_err(|cause| cut_short(cause, row, height))?;
                    pack(&spare, piece)
                };
                packed.map_err(|at| Error::Cell { board: Vec::new(), row, column: first + at })?;
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(())
}

fn cut_short(cause: io::Error, row: usize, height: usize) -> Error {
    let why = format!("the file is cut short in row {row}; its header claims {height} rows");
    if cause.kind() == ErrorKind::UnexpectedEof { Error::Invalid(why) } else { cause.into() }
}

/// Fails if anything but a final line end is left. This also makes gzip test its checksum.
pub(super) fn expect_end(input: &mut dyn BufRead) -> Result<()> {
    let mut rest = Vec::new();
    input.take(4096).read_to_end(&mut rest)?;
    if rest.len() == 4096 || !rest.trim_ascii().is_empty() {
        let message = "there is more data after the last row that the header claims";
        return Err(Error::Invalid(message.into()));
    }
    Ok(())
}

/// Writes rows as [`read`] reads them. `unpack` fills bytes from words.
pub(super) fn write(
    board: &Board,
    out: &mut dyn Write,
    cell_bits: usize,
    unpack: impl Fn(&[u64], &mut [u8]),
) -> Result<()> {
    let mut bytes = vec![0; span(0, board.width(), cell_bits).1];
    for row in 0..board.height() {
        for (index, piece) in board.row(row).chunks(PIECE_WORDS).enumerate() {
            let bytes = &mut bytes[..span(index, board.width(), cell_bits).1];
            unpack(piece, bytes);
            out.write_all(bytes)?;
        }
    }
    Ok(())
}

/// The first column of a row's piece, and the piece's length in bytes.
fn span(piece: usize, width: usize, cell_bits: usize) -> (usize, usize) {
    let first = piece * PIECE_WORDS * 64;
    (first, ((width - first).min(PIECE_WORDS * 64) * cell_bits).div_ceil(8))
}

/// Packs `cells`, an ASCII character each, into words. Any character but `dead` is alive.
#[inline]
pub fn packed(cells: &[u8], dead: u8) -> impl Iterator<Item = u64> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    // Any difference carries into the top bit of its byte, and the product gathers those bits.
    let gather = move |&eight: &[u8; 8]| {
        let differences = u64::from_le_bytes(eight) ^ (ONES * u64::from(dead));
        ((differences + ONES * 0x7F) & (ONES * 0x80)).wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    cells.chunks(64).map(move |cells| {
        let (eights, rest) = cells.as_chunks();
        let rest = rest.iter().rfold(0, |word, &cell| word << 1 | u64::from(cell != dead));
        eights.iter().rfold(rest, |word, eight| word << 8 | gather(eight))
    })
}
