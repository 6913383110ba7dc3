//! From the bytes of a file to the reader of its format.

use super::gzip::{self, Unpacker};
use super::loaded::Loaded;
use super::output::BUFFER_BYTES;
use super::request::{ReadOptions, Request};
use super::{npy, pattern, pbm, style::Format, text};
use crate::run::{Buffer, Reservation, Scope};
use crate::{Error, Result};
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// How much of a file is looked at to tell text, PBM, NPY and gzip apart.
const HEAD_BYTES: usize = 512;

/// Reads the file at `path`, as [`read`] does.
pub fn load(path: impl AsRef<Path>, max_memory: Option<usize>) -> Result<Loaded> {
    load_with(path, &ReadOptions { max_memory, ..ReadOptions::default() })
}

/// Reads the file at `path`, as [`read_with`] does.
pub fn load_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let name = path.as_ref().to_string_lossy().to_lowercase();
    let is_named_cells = name.trim_end_matches(".gz").ends_with(".cells");
    read_file(File::open(path)?, options, is_named_cells)
}

/// Reads any format, plain or gzipped. What needs more than `max_memory` bytes is refused.
pub fn read(input: impl Read, max_memory: Option<usize>) -> Result<Loaded> {
    read_with(input, &ReadOptions { max_memory, ..ReadOptions::default() })
}

/// Reads a plain or gzipped file as `options` say.
pub fn read_with(input: impl Read, options: &ReadOptions) -> Result<Loaded> {
    read_file(input, options, false)
}

fn read_file(input: impl Read, options: &ReadOptions, is_named_cells: bool) -> Result<Loaded> {
    let ReadOptions { format, alive, max_memory } = *options;
    let _scope = Scope::enter(max_memory, 0);
    let request = Request { format, alive, is_named_cells };
    if alive == Some("") {
        return Err(Error::Invalid("expected at least one symbol for live cells".into()));
    }
    let (head, mut input) = peek(input)?;
    let mut loaded = match head.starts_with(gzip::MAGIC) {
        true => read_packed(input, request),
        false => read_unpacked(&head, &mut input, request),
    }?;
    if alive.is_some() && loaded.style.alive.is_none() {
        loaded.warnings.push("--alive is ignored: this file says which cells are alive".into());
    }
    Ok(loaded)
}

fn read_packed(input: impl BufRead, request: Request) -> Result<Loaded> {
    let unpacked = peek(Unpacker::new(input));
    match unpacked.and_then(|(head, mut input)| read_unpacked(&head, &mut input, request)) {
        Ok(loaded) => Ok(Loaded { style: loaded.style.gzipped(true), ..loaded }),
        Err(Error::Io(cause)) if cause.raw_os_error().is_none() => {
            Err(Error::Invalid(format!("the gzip stream is cut short or damaged ({cause})")))
        }
        Err(error) => Err(error),
    }
}

/// The first bytes of `input`, and a reader of all of it.
fn peek(mut input: impl Read) -> Result<(Vec<u8>, impl BufRead)> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    // A terminal would wait for a second end of file.
    let rest = input.take(if head.len() < HEAD_BYTES { 0 } else { u64::MAX });
    let buffer_bytes = if rest.limit() == 0 { HEAD_BYTES } else { BUFFER_BYTES };
    Ok((head.clone(), BufReader::with_capacity(buffer_bytes, Cursor::new(head).chain(rest))))
}

fn read_unpacked(head: &[u8], input: &mut dyn BufRead, request: Request) -> Result<Loaded> {
    let signed = match head {
        _ if head.starts_with(npy::MAGIC) => Some(Format::Npy),
        _ if head.starts_with(b"\x89PNG\r\n\x1a\n") => Some(Format::Png),
        _ => pbm::begins(head).then_some(Format::Pbm),
    };
    let format = request.format.or(signed);
    format.map_or(Ok(()), Format::check_is_built)?;
    match format {
        Some(Format::Gif) => Err(Error::Invalid("gif is written but not read".into())),
        Some(format @ (Format::Npy | Format::Pbm | Format::Png)) if signed != Some(format) => {
            Err(Error::Invalid(format!("the file does not begin as {format} does")))
        }
        Some(Format::Npy) => npy::read(input),
        Some(Format::Pbm) => pbm::read(input, request),
        #[cfg(feature = "pictures")]
        Some(Format::Png) => super::png::read(&whole(input)?, request),
        _ => check_is_text(head).and_then(|()| read_text(&whole(input)?, request)),
    }
}

fn read_text(bytes: &[u8], request: Request) -> Result<Loaded> {
    // Decoding makes a copy that may be three times as long.
    let is_utf8 = encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len();
    let _copy = Reservation::new(if is_utf8 { 0 } else { 3 * bytes.len() })?;
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text::check_has_content(&text)?;
    let format = request.format.map_or_else(|| pattern::guess_format(&text), |it| Ok(Some(it)))?;
    let mut loaded = match format {
        None | Some(Format::Json | Format::Csv | Format::Txt) => text::read(&text, request)?,
        Some(format) => pattern::read(&text, format)?,
    };
    if let Some(dialect) = &mut loaded.style.dialect {
        dialect.has_byte_order_mark = bytes.starts_with("\u{feff}".as_bytes());
    }
    if !is_utf8 {
        loaded.lost = Some("its text encoding, which is not UTF-8");
    }
    Ok(loaded)
}

fn whole(input: &mut dyn BufRead) -> Result<Buffer<u8>> {
    let mut whole = Buffer::small(0);
    while let bytes @ [_, ..] = input.fill_buf()? {
        let length = bytes.len();
        whole.append(bytes).map_err(|error| error.for_purpose("the whole file"))?;
        input.consume(length);
    }
    Ok(whole)
}

/// Refuses, by name where it can, a file that begins as no text does.
fn check_is_text(head: &[u8]) -> Result<()> {
    let found = match head {
        [b'P', b'K', 3, 4, ..] => "a zip archive, such as .npz or .xlsx: save one grid by itself",
        [b'G', b'I', b'F', b'8', ..] => "a GIF, which is written but not read",
        _ if encoding_rs::UTF_8.decode(head).0.contains('\0') => "binary data of an unknown kind",
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("expected a grid or a pattern, found {found}")))
}
