//! NumPy's array file: a header that is a Python dictionary, then the bare numbers.

use super::style::{Format, Style};
use super::{loaded::Loaded, rows};
use crate::array::Encoding;
use crate::board::Board;
use crate::{Error, Result};
use std::io::{BufRead, Read, Write};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy itself refuses a header of more than 10,000 bytes.
const MOST_HEADER_BYTES: usize = 1 << 16;

pub(super) fn read(input: &mut dyn BufRead) -> Result<Loaded> {
    let header = read_header(input)?;
    let dtype = value(&header, "descr", [',', '}'])?.trim_matches(['\'', '"']);
    let encoding = encoding(dtype)?;
    let fortran_order = match value(&header, "fortran_order", [',', '}'])? {
        "True" => true,
        "False" => false,
        _ => return Err(damaged("fortran_order")),
    };
    let shape = value(&header, "shape", [')', '}'])?;
    let sides = shape.split(['(', ',', ' ', 'L']).filter(|side| !side.is_empty());
    let [height, width] = Vec::from_iter(sides.map(|side| side.parse().ok()))[..] else {
        let message = format!("expected an array of rows and columns, found the shape {shape})");
        return Err(Error::Invalid(message));
    };
    let Some((width, height)) = width.zip(height) else { return Err(damaged("shape")) };
    let mut board =
        if fortran_order { rows::board(height, width) } else { rows::board(width, height) }?;
    let pack = |bytes: &[u8], words: &mut [u64]| encoding.pack(bytes, words);
    rows::read(&mut board, input, encoding.size() * 8, pack).map_err(|error| match error {
        Error::Cell { board, row, column } if fortran_order => {
            Error::Cell { board, row: column, column: row }
        }
        error => error,
    })?;
    rows::expect_end(input)?;
    if fortran_order {
        board = board.transposed()?;
    }
    Ok(Loaded::new(board, Style { dtype: dtype.into(), fortran_order, ..Format::Npy.into() }))
}

/// NumPy writes a kind and a size, but reads its one-letter codes too, which other programs write.
fn encoding(dtype: &str) -> Result<Encoding> {
    let code = dtype.trim_start_matches(['<', '>', '=', '|']);
    let kind = match code {
        "?" => "b1",
        "b" | "B" => "u1",
        "h" | "H" => "u2",
        "i" | "I" => "u4",
        "q" | "Q" => "u8",
        "e" => "f2",
        "f" => "f4",
        "d" => "f8",
        kind => kind,
    };
    Encoding::from_numpy(&[&dtype[..dtype.len() - code.len()], kind].concat())
}

fn read_header(input: &mut dyn BufRead) -> Result<String> {
    let mut next = |count: usize| {
        let mut bytes = Vec::new();
        if input.take(count as u64).read_to_end(&mut bytes)? < count {
            return Err(Error::Invalid("the file is cut short in its header".into()));
        }
        Ok(bytes)
    };
    let length_bytes = match next(MAGIC.len() + 2)?[MAGIC.len()] {
        1 => 2,
        2 | 3 => 4,
        _ => return Err(damaged("version")),
    };
    let length = next(length_bytes)?.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
    if length > MOST_HEADER_BYTES {
        return Err(damaged("length"));
    }
    Ok(String::from_utf8_lossy(&next(length)?).into())
}

/// What follows `key` and its colon in the dictionary, up to one of `ends`.
fn value<'a>(header: &'a str, key: &str, ends: [char; 2]) -> Result<&'a str> {
    let find = || Some(header.split_once(key)?.1.split_once(':')?.1.split_once(ends)?.0.trim());
    find().ok_or_else(|| damaged(key))
}

fn damaged(part: &str) -> Error {
    Error::Invalid(format!("the NPY header has no valid {part}"))
}

pub(super) fn write(board: &Board, style: &Style, out: &mut dyn Write) -> Result<()> {
    let (dtype, shape) = (&style.dtype, (board.height(), board.width()));
    let order = if style.fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape:?}, }}");
    // The numbers start at a multiple of 64 bytes. Ten come before the header, and one after it.
    let length = (header.len() + 11).next_multiple_of(64) - 10;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", length - 1)?;
    let encoding = encoding(dtype)?;
    let columns = style.fortran_order.then(|| board.transposed()).transpose()?;
    let unpack = |words: &[u64], bytes: &mut [u8]| encoding.unpack(words, bytes);
    rows::write(columns.as_ref().unwrap_or(board), out, encoding.size() * 8, unpack)
}
