//! From the bytes of a file to the reader of its format.

use super::gzip::{self, Unpacker};
use super::source::Source;
use super::{BUFFER_BYTES, Format, Layout, Loaded};
use super::{npy, pattern, pbm, png, text};
use crate::run::budget::{Reservation, Scope};
use crate::run::buffer::Buffer;
use crate::words::quoted;
use crate::{BoundedRule, Error, Result};
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// How much of a file is looked at to tell text, PBM, NPY and gzip apart.
const HEAD_BYTES: usize = 512;

/// How to read a file, where its content does not say.
///
/// ```
/// use inlife::format::{self, ReadOptions};
///
/// let options = ReadOptions { alive: Some("O"), ..ReadOptions::default() };
/// let board = format::read_with("XXXXX\nXOOOX\nXXXXX\n".as_bytes(), &options)?.pattern;
/// assert_eq!(board.population(), 3u8.into());
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions<'a> {
    /// The format, which is then not guessed. Life 1.06 needs no first line, and `Txt` and `Csv`
    /// both mean a grid with a row on each line.
    pub format: Option<Format>,
    /// The symbols of a drawn board that are alive. For PBM and PNG, `black` or `white`.
    pub alive: Option<&'a str>,
    /// What needs more than this many bytes is refused.
    pub max_memory: Option<usize>,
}

/// The caller's options, and what the file's name says.
#[derive(Clone, Copy, Default)]
pub(super) struct Request<'a> {
    pub format: Option<Format>,
    pub alive: Option<&'a str>,
    pub is_named_cells: bool,
}

impl<'a> Request<'a> {
    /// Whether the file may be taken for one of this format.
    pub fn allows(&self, format: Format) -> bool {
        self.format.is_none_or(|asked| asked == format)
    }

    /// The live symbols of a drawing, if they were named.
    pub fn symbols(&self) -> Option<&'a str> {
        self.alive.filter(|_| self.colour().is_err())
    }

    /// The colour of a picture's live cells.
    pub fn colour(&self) -> Result<&'static str> {
        let alive = self.alive.unwrap_or("black");
        let colour = ["black", "white"].into_iter().find(|it| it.eq_ignore_ascii_case(alive));
        colour.ok_or_else(|| {
            Error::Invalid(format!("live pixels are black or white, not {}", quoted(alive)))
        })
    }
}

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
    let (request, _scope) =
        (Request { format, alive, is_named_cells }, Scope::enter(max_memory, 0));
    if request.alive == Some("") {
        return Err(Error::Invalid("expected at least one symbol for live cells".into()));
    }
    let (head, mut input) = peek(input)?;
    let mut loaded = match head.starts_with(gzip::MAGIC) {
        true => read_packed(input, request),
        false => read_unpacked(&head, &mut input, request).map_err(Error::out_of_io),
    }?;
    if request.alive.is_some() && loaded.style.alive.is_none() {
        loaded.warnings.push("--alive is ignored: this file says which cells are alive".into());
    }
    Ok(loaded)
}

fn read_packed(input: impl BufRead, request: Request) -> Result<Loaded> {
    let unpack = || {
        let (head, mut input) = peek(Unpacker::new(input))?;
        read_unpacked(&head, &mut input, request).map_err(Error::out_of_io)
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

fn read_unpacked(head: &[u8], input: &mut dyn BufRead, request: Request) -> Result<Loaded> {
    let signatures = [
        (Format::Npy, head.starts_with(npy::MAGIC)),
        (Format::Pbm, pbm::begins(head)),
        (Format::Png, head.starts_with(png::MAGIC)),
    ];
    let binary = signatures.iter().find(|&&(format, found)| found && request.allows(format));
    match (binary.map(|it| it.0), request.format) {
        (Some(Format::Npy), _) => return npy::read(input),
        (Some(Format::Pbm), _) => return pbm::read(input, request),
        (Some(_), _) => {}
        (None, Some(Format::Gif)) => {
            return Err(Error::Invalid("gif is written but not read".into()));
        }
        (None, Some(format @ (Format::Npy | Format::Pbm | Format::Png))) => {
            return Err(Error::Invalid(format!("the file does not begin as {format} does")));
        }
        (None, _) => check_is_text(head)?,
    }
    let bytes = read_whole(input).map_err(|error| error.for_purpose("the whole file"))?;
    if binary.is_some() {
        return png::read(&bytes, request);
    }
    // Decoding makes a copy that may be three times as long.
    let is_utf8 = encoding_rs::Encoding::utf8_valid_up_to(&bytes) == bytes.len();
    let _copy = Reservation::new(if is_utf8 { 0 } else { 3 * bytes.len() })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut loaded = read_text(&text, request)?;
    if let Layout::Text(layout) = &mut loaded.style.layout {
        layout.has_mark = bytes.starts_with("\u{feff}".as_bytes());
    }
    if !is_utf8 {
        loaded.lost = Some("its text encoding, which is not UTF-8");
    }
    Ok(loaded)
}

fn read_whole(input: &mut dyn BufRead) -> Result<Buffer<u8>> {
    let mut whole = Buffer::small(0);
    while let bytes @ [_, ..] = input.fill_buf()? {
        let length = bytes.len();
        whole.append(bytes)?;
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

fn read_text(text: &str, request: Request) -> Result<Loaded> {
    text::check_has_content(text)?;
    let format = request.format.map_or_else(|| pattern::guess_format(text), |it| Ok(Some(it)))?;
    if let Some(format) =
        format.filter(|it| !matches!(it, Format::Json | Format::Csv | Format::Txt))
    {
        return pattern::read(text, format);
    }
    let mut loaded = text::read(text, request)?;
    if let Layout::Text(layout) = &loaded.style.layout
        && loaded.pattern.is_grid()
        && let Some(rule) = layout.surroundings().into_iter().find_map(named_rule)
    {
        loaded.warnings.push(format!("a grid holds no rule: to use its {rule}, give it as --rule"));
    }
    Ok(loaded)
}

/// The first rule other than Life's that follows the word "rule" in `text`.
fn named_rule(text: &str) -> Option<BoundedRule> {
    let values = Source(text).filled_lines().filter_map(|line| {
        let (_, value) = line.split_once("rule").or(line.split_once("Rule"))?;
        value.trim_start_matches([' ', ':', '=', '"']).split([' ', '"']).next()
    });
    let mut rules = values.filter(|value| value.len() > 2).filter_map(|value| value.parse().ok());
    rules.find(|rule| *rule != BoundedRule::default())
}
