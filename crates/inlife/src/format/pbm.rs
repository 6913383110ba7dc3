//! Netpbm's bitmap: `P4`, the width and the height, then eight cells a byte with the leftmost in
//! the top bit. The plain form, `P1`, has a digit a cell instead.

use super::output::{BUFFER_BYTES, Output};
use super::style::{Format, Style};
use super::{excerpts::Excerpts, loaded::Loaded, request::Request, rows};
use crate::array::Encoding;
use crate::board::Board;
use crate::kernel::{Backend, with_cpu};
use crate::pattern::Notes;
use crate::run::{Buffer, Reservation};
use crate::{Error, Result};
use std::io::{self, BufRead, BufReader, Read, Take, Write};

/// The longest header, comments and all.
const MOST_HEADER_BYTES: u64 = 16 << 20;

/// The longest line that the plain form allows.
const LINE_CELLS: usize = 70;

/// Whether a file that starts with `head` is a Netpbm picture, not a title such as "P2 blinker".
pub(super) fn begins(head: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', rest @ ..] = head else { return false };
    matches!(rest, [] | [b'#' | b' ' | b'\t' | b'\r' | b'\n', ..])
        && matches!(rest.trim_ascii_start(), [] | [b'#' | b'-' | b'0'..=b'9', ..])
}

pub(super) fn read(input: &mut dyn BufRead, request: Request) -> Result<Loaded> {
    let colour = request.colour()?;
    let (header, mut excerpts) = (&mut input.take(MOST_HEADER_BYTES), Excerpts::default());
    let plain = match word(header, &mut excerpts)?.as_str() {
        "P1" => true,
        "P4" => false,
        kind => {
            let message = format!("expected a bitmap (P1 or P4), found a grey or colour {kind}");
            return Err(Error::Invalid(message));
        }
    };
    let mut side = |name| {
        let word = word(header, &mut excerpts)?;
        word.parse().map_err(|_| Error::Invalid(format!("expected the {name}, found {word:?}")))
    };
    let mut board = rows::board(side("width")?, side("height")?)?;
    if plain {
        read_digits(&mut board, input, &mut excerpts).map_err(Error::out_of_io)?;
    } else {
        rows::read(&mut board, input, 1, |bytes, words| {
            pack(bytes, words);
            Ok(())
        })?;
        rows::expect_end(input)?;
    }
    let style = Style { plain, ..Format::Pbm.into() }.with_alive(Some(colour));
    if style.is_white_alive() {
        board.invert();
    }
    let mut loaded = Loaded::new(board, style);
    loaded.pattern.notes_mut().comments = excerpts.comments;
    Ok(loaded)
}

/// The header's next word. The one blank or comment that ends it is read too.
fn word(input: &mut dyn BufRead, excerpts: &mut Excerpts) -> Result<String> {
    let mut word = String::new();
    while let Some(&byte) = input.fill_buf()?.first() {
        input.consume(1);
        if byte == b'#' {
            read_comment(input, excerpts)?;
        } else if !byte.is_ascii_whitespace() && word.len() < 24 {
            word.push(byte.into());
            continue;
        }
        if !word.is_empty() {
            return Ok(word);
        }
    }
    Err(Error::Invalid("the file is cut short in its header".into()))
}

/// Reads the rest of a line, after its `#`. It ends in LF, CRLF or CR.
fn read_comment(input: &mut dyn BufRead, excerpts: &mut Excerpts) -> Result<()> {
    let mut line = Buffer::small(0);
    while (line.len() as u64) < MOST_HEADER_BYTES
        && !matches!(line.last(), Some(b'\n' | b'\r'))
        && let bytes @ [_, ..] = input.fill_buf()?
    {
        let length = memchr::memchr2(b'\n', b'\r', bytes).map_or(bytes.len(), |end| end + 1);
        line.append(&bytes[..length])?;
        input.consume(length);
    }
    if line.ends_with(b"\r") && input.fill_buf()?.starts_with(b"\n") {
        input.consume(1);
    }
    // Decoding may make a copy that is three times as long.
    let _copy = Reservation::new(if line.is_ascii() { 0 } else { 3 * line.len() })?;
    excerpts.add_comment(&String::from_utf8_lossy(line.trim_ascii()), str::to_owned)
}

fn read_digits(board: &mut Board, input: &mut dyn BufRead, excerpts: &mut Excerpts) -> Result<()> {
    let (width, height) = (board.width(), board.height());
    // Blanks and comments may be anywhere, but not without end.
    let enough = (width as u64 * height as u64).saturating_mul(8) + MOST_HEADER_BYTES;
    let input = input.take(enough);
    let mut digits = BufReader::with_capacity(BUFFER_BYTES, Digits { input, excerpts });
    let outcome =
        rows::read(board, &mut digits, 8, |bytes, words| Encoding::DIGITS.pack(bytes, words))
            .and_then(|()| rows::expect_end(&mut digits));
    match digits.get_ref().input.limit() {
        0 => Err(Error::TooBig(format!("the file is far too long for {width}x{height} cells"))),
        _ => outcome,
    }
}

/// The body of a plain file, without its blanks and comments.
struct Digits<'a, R> {
    input: Take<R>,
    excerpts: &'a mut Excerpts,
}

impl<R: BufRead> Read for Digits<'_, R> {
    fn read(&mut self, digits: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        while count == 0 {
            let bytes = self.input.fill_buf()?;
            let bytes = &bytes[..bytes.len().min(digits.len())];
            let used = memchr::memchr(b'#', bytes).unwrap_or(bytes.len());
            if bytes.is_empty() {
                break;
            }
            for &byte in &bytes[..used] {
                digits[count] = byte;
                count += usize::from(!byte.is_ascii_whitespace());
            }
            self.input.consume(used.max(1));
            if used == 0 {
                read_comment(&mut self.input, self.excerpts).map_err(io::Error::other)?;
            }
        }
        Ok(count)
    }
}

/// Turns the top-bit-first bytes of PBM and PNG into words.
pub(super) fn pack(bytes: &[u8], words: &mut [u64]) {
    bytemuck::cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
    with_cpu!(Backend::default(), |_cpu| for word in words {
        *word = mirror_bytes(u64::from_le(*word));
    });
}

/// The reverse of [`pack`].
pub(super) fn unpack(words: &[u64], bytes: &mut [u8]) {
    let (whole, rest) = bytes.as_chunks_mut();
    with_cpu!(Backend::default(), |_cpu| for (bytes, &word) in whole.iter_mut().zip(words) {
        *bytes = mirror_bytes(word).to_le_bytes();
    });
    if let Some(&word) = words.get(whole.len()) {
        rest.copy_from_slice(&mirror_bytes(word).to_le_bytes()[..rest.len()]);
    }
}

#[inline(always)]
fn mirror_bytes(word: u64) -> u64 {
    word.reverse_bits().swap_bytes()
}

pub fn write(board: &Board, notes: &Notes, style: &Style, out: &mut Output) -> Result<()> {
    let (plain, is_white_alive) = (style.plain, style.is_white_alive());
    writeln!(out, "{}", if plain { "P1" } else { "P4" })?;
    for note in notes.name.iter().chain(&notes.author).chain(&notes.comments) {
        for line in note.split(['\n', '\r']) {
            writeln!(out, "{}", format!("# {line}").trim_end())?;
        }
    }
    writeln!(out, "{} {}", board.width(), board.height())?;
    if !plain {
        return rows::write(board, out, 1, |words, bytes| {
            unpack(words, bytes);
            if is_white_alive {
                bytes.iter_mut().for_each(|byte| *byte = !*byte);
            }
        });
    }
    let dead = b'0' + u8::from(is_white_alive);
    for y in 0..board.height() {
        let row = board.row(y);
        for first in (0..board.width()).step_by(LINE_CELLS) {
            let columns = first..board.width().min(first + LINE_CELLS);
            out.buffer.extend(columns.map(|x| dead ^ (row[x / 64] >> (x % 64) & 1) as u8));
            out.buffer.push(b'\n');
            out.write_if_full()?;
        }
    }
    Ok(())
}
