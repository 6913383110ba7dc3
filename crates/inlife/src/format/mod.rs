//! Reading and writing files of every format.
//!
//! The content of a file decides how it is read, never its name. PBM and NPY stream straight into
//! a board; everything else is text, which is read whole.
//!
//! ```
//! use inlife::format::{self, Format};
//!
//! let mut loaded = format::read("0,0,0\n1,1,1\n0,0,0\n".as_bytes(), None)?;
//! let (mut json, options) = (Vec::new(), Default::default());
//! loaded.pattern.advance_with(1u8, &options)?;
//! format::write(&loaded.pattern, &Format::Json.into(), &mut json, &options)?;
//! assert_eq!(json, b"[[0,1,0],[0,1,0],[0,1,0]]\n");
//! # Ok::<(), inlife::Error>(())
//! ```

mod gif;
mod lzw;
mod npy;
mod output;
mod pattern;
mod pbm;
mod picture;
mod png;
mod rows;
mod style;
mod text;

pub use output::check_target;
pub use picture::{Picture, Scale};
pub use style::{Format, Style};

use crate::{Board, Error, Options, Pattern, Result};
use flate2::bufread::MultiGzDecoder;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::ops::Deref;
use std::path::Path;
use style::Layout;

/// Bytes read or written at a time: few calls to the system, and still in the second-level cache.
const BUFFER_BYTES: usize = 256 << 10;

/// How much of a file is looked at to tell text, PBM, NPY and gzip apart.
const HEAD_BYTES: usize = 512;

/// The most cells of an unbounded pattern's bounding box that are written out as a grid.
const MOST_CELLS_FROM_PLANE: u64 = 1 << 32;

/// What a file held.
#[non_exhaustive]
pub struct Loaded {
    /// The cells, and what the file said about them.
    pub pattern: Pattern,
    /// How the file was written. Saving in this style keeps its dtype, separator and header.
    pub style: Style,
    /// What saving over the file would throw away all the same, such as "its UTF-16 encoding".
    pub lost: Option<&'static str>,
}

impl Loaded {
    pub(crate) fn new(pattern: impl Into<Pattern>, style: impl Into<Style>) -> Self {
        Self { pattern: pattern.into(), style: style.into(), lost: None }
    }
}

/// Reads the file at `path`, as [`read`] does.
pub fn load(path: impl AsRef<Path>, max_memory: Option<usize>) -> Result<Loaded> {
    read(File::open(path)?, max_memory)
}

/// Reads any format, plain or gzipped. What needs more than `max_memory` bytes is refused.
pub fn read(input: impl Read, max_memory: Option<usize>) -> Result<Loaded> {
    let (head, mut input) = peek(input)?;
    if !head.starts_with(b"\x1f\x8b") {
        return read_unpacked(&head, &mut input, max_memory);
    }
    let unpack = || {
        let (head, mut input) = peek(MultiGzDecoder::new(input))?;
        read_unpacked(&head, &mut input, max_memory)
    };
    match unpack() {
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

fn read_unpacked(
    head: &[u8],
    input: &mut dyn BufRead,
    max_memory: Option<usize>,
) -> Result<Loaded> {
    if head.starts_with(npy::MAGIC) {
        return npy::read(input, max_memory);
    }
    if pbm::begins(head) {
        return pbm::read(input, max_memory);
    }
    let is_png = head.starts_with(png::MAGIC);
    if !is_png {
        check_is_text(head)?;
    }
    let most_bytes = most_text_bytes(max_memory);
    let mut bytes = Vec::new();
    if input.take(most_bytes).read_to_end(&mut bytes)? as u64 == most_bytes {
        return Err(too_long(most_bytes));
    }
    if is_png {
        return png::read(&bytes, max_memory);
    }
    // Decoding makes a copy that may be three times as long.
    if bytes.len() as u64 > most_bytes / 4 && str::from_utf8(&bytes).is_err() {
        return Err(too_long(most_bytes / 4));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let mut loaded = read_text(&text, max_memory)?;
    if let Layout::Text(layout) = &mut loaded.style.layout
        && bytes.starts_with("\u{feff}".as_bytes())
    {
        layout.before.insert(0, '\u{feff}');
    }
    if encoding != encoding_rs::UTF_8 || malformed {
        loaded.lost = Some("its text encoding, which is not UTF-8");
    }
    Ok(loaded)
}

/// Text may take half of the memory. The other half is for the cells.
fn most_text_bytes(max_memory: Option<usize>) -> u64 {
    max_memory.map_or(u64::MAX, |bytes| (bytes as u64 / 2).max(4 << 20))
}

fn too_long(most_bytes: u64) -> Error {
    let most = most_bytes >> 20;
    Error::TooBig(format!("the file is longer than the {most} MiB that the memory limit allows it"))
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

fn read_text(text: &str, max_memory: Option<usize>) -> Result<Loaded> {
    text::check_has_content(text)?;
    pattern::read(text, max_memory).unwrap_or_else(|| text::read(text, max_memory))
}

/// An error at byte `at` of `text`. It counts the lines above, so make one only to return it.
fn error_at(text: &str, at: usize, message: impl ToString) -> Error {
    let before = &text[..text.floor_char_boundary(at)];
    let bytes = before.as_bytes();
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    let line_start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1);
    Error::Syntax {
        line: (memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64 + 1,
        column: before[line_start..].chars().count() as u64 + 1,
        message: message.to_string(),
    }
}

/// Replaces the file at `path`, or makes it. Whatever goes wrong, the old file stays whole.
///
/// A replaced file keeps its permissions, a symbolic link is followed, and a device or a pipe is
/// written directly. `options` gives the memory limit, and its callback can stop the writing.
pub fn save(
    pattern: &Pattern,
    style: &Style,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<()> {
    output::replace(path.as_ref(), |file| write(pattern, style, file, options))
}

/// Writes `pattern` to `out`, which needs no buffer. As a grid, a plane is its bounding box.
pub fn write(
    pattern: &Pattern,
    style: &Style,
    mut out: impl Write,
    options: &Options,
) -> Result<()> {
    let grid = || grid_of(pattern, options.max_memory);
    // A GIF is a run, which reports its own progress.
    let progress = options.progress.filter(|_| style.format != Format::Gif);
    output::stream(&mut out, style.gzip, &Options { progress, ..*options }, |out| {
        match &style.layout {
            Layout::Picture(picture) if style.format == Format::Gif => {
                gif::write(pattern, picture, out, options)
            }
            Layout::Picture(picture) => png::write(pattern, picture, out, options.max_memory),
            Layout::Text(layout) => text::write(&*grid()?, layout, out),
            Layout::Npy(layout) => npy::write(&*grid()?, layout, out),
            Layout::Pbm { plain } => pbm::write(&*grid()?, pattern.notes(), *plain, out),
            Layout::Fixed => pattern::write(pattern, style.format, out),
        }
    })
}

fn grid_of(pattern: &Pattern, max_memory: Option<usize>) -> Result<impl Deref<Target = Board>> {
    if pattern.as_board().is_none()
        && let Some(area) = pattern.bounding_box()
        && &area.width * &area.height > MOST_CELLS_FROM_PLANE.into()
    {
        return Err(Error::TooBig(format!(
            "the pattern spans {}x{} cells, too many for a grid: write it as RLE or macrocell",
            area.width, area.height
        )));
    }
    pattern.to_grid(max_memory)
}
