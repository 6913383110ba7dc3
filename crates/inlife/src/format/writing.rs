//! From a pattern to the writer of a format. Cells that could not be read back are refused.

use super::framing::Framed;
use super::output::{self, Output, READING_BACK};
use super::reading::{load_with, read_with};
use super::style::{Format, Style};
use super::{dialect::Dialect, excerpts::COMMENT_BYTES, request::ReadOptions};
#[cfg(feature = "pictures")]
use super::{gif, layout::Layout, png};
use super::{npy, pattern, pbm, target};
use crate::board::Board;
use crate::geometry::{Edges, Extent, Rect};
use crate::pattern::Pattern;
use crate::run::{Buffer, Context, Options, budget};
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::io::Write;
use std::ops::Deref;
use std::path::Path;

/// The most cells of a crop, or of an unbounded pattern's bounding box, that are written out as a grid.
const MOST_CELLS_FROM_PLANE: u64 = 1 << 32;

/// More than a square of 32×32 cells takes while it is read, with its share of the levels above it.
const MOST_SQUARE_BYTES: u32 = 8 << 10;

/// More than the buffers of any reader take, each rounded up to a huge page.
const READER_BYTES: u32 = 32 << 20;

/// A text grid of up to this many cells is read back before it is written, since a row or two can
/// pass for a header or a size line.
const MOST_CELLS_ALWAYS_READ_BACK: usize = 1 << 12;

/// Replaces the file at `path`, or makes it. Whatever goes wrong, the old file stays whole.
///
/// A replaced file keeps its permissions, a symbolic link is followed, and a device or a pipe is
/// written directly. `options` gives the memory limit, and its callback can stop the writing. A
/// file that [`load`](super::load) could not read within that limit is refused.
pub fn save(
    pattern: &Pattern,
    style: &Style,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<()> {
    options.run(pattern.bytes(), |context| {
        let framed = &prepare(pattern, style, budget::limit())?;
        target::replace(path.as_ref(), |mut file, draft| {
            // PBM and NPY stream into a board like the one that is being written. GIF is not read.
            let is_read_whole = !matches!(style.format, Format::Pbm | Format::Npy | Format::Gif);
            let read_limit = budget::limit().filter(|_| draft.is_some() && is_read_whole);
            let length = write_checked(framed, style, &mut file, context, read_limit)?;
            // Few files come near the limit, and those are read back to make sure.
            if let Some((draft, limit)) = draft.zip(read_limit)
                && bytes_to_read(framed, style, length) > limit.into()
            {
                let (format, alive) = (Some(style.format), style.alive.as_deref());
                let read = load_with(draft, &ReadOptions { format, alive, max_memory: None });
                read.map_err(|error| error.for_purpose(READING_BACK))?;
            }
            Ok(())
        })
    })
}

/// Writes `text`, such as a haul, to `path`. As with [`save`], an old file stays whole whatever goes
/// wrong, and the file is gzipped if `path` ends in `.gz`.
pub fn save_text(text: &str, path: impl AsRef<Path>) -> Result<()> {
    let gzip = Style::from(Format::Txt).for_output(None, Some(path.as_ref())).gzip;
    Options::default().run(0, |context| {
        target::replace(path.as_ref(), |mut file, _| {
            let write = |out: &mut Output| Ok(out.write_all(text.as_bytes())?);
            output::stream(&mut file, gzip, context, None, write).map(drop)
        })
    })
}

/// The most memory that reading `pattern` back takes, from a file of this length once unpacked.
fn bytes_to_read(framed: &Framed, style: &Style, length: u64) -> BigUint {
    let pattern = &*framed.pattern;
    let scene = if style.dialect_for(pattern).is_some() { framed.scene() } else { pattern.scene() };
    let Rect { width, height, .. } = scene.unwrap_or_default();
    let board = (&width / 8u8 + 8u8) * &height;
    let squares = ((width / 32u8 + 2u8) * (height / 32u8 + 2u8)).min(pattern.population());
    let cells = match (style.format, pattern.size()) {
        #[cfg(feature = "pictures")]
        (Format::Png, _) => match png::layout(framed, style) {
            Ok(Layout { window, scale, .. }) if scale.zoom == 0 => {
                BigUint::from(window.width / 8 + 8) * window.height * (scale.pixels.pow(2) + 1)
            }
            // A picture of densities is not cells.
            _ => return BigUint::ZERO,
        },
        _ if style.dialect_for(pattern).is_some() => board * 4u8,
        (Format::Rle, Some(_)) => board,
        (_, Some(_)) => board + squares * MOST_SQUARE_BYTES,
        (Format::Macrocell, None) => BigUint::from(length) * 32u8,
        (_, None) => squares * MOST_SQUARE_BYTES,
    };
    let comments = pattern.notes().comments.iter().map(|it| it.len() * 16 + COMMENT_BYTES);
    cells + comments.sum::<usize>() + 2 * length + READER_BYTES
}

/// Writes `pattern` to `out`, which needs no buffer. As a grid, a plane is its bounding box, unless
/// the style crops it.
pub fn write(
    pattern: &Pattern,
    style: &Style,
    mut out: impl Write,
    options: &Options,
) -> Result<()> {
    let write = |context: &Context| {
        write_checked(&prepare(pattern, style, None)?, style, &mut out, context, None)
    };
    options.run(pattern.bytes(), write).map(drop)
}

/// The file that [`write()`] makes, in memory and within the memory limit.
pub fn to_bytes(
    pattern: &Pattern,
    style: &Style,
    options: &Options,
) -> Result<impl Deref<Target = [u8]> + Send + use<>> {
    let mut file = Buffer::small(0);
    write(pattern, style, &mut file, options).map(|()| file)
}

/// Fails now if `pattern` could not be written after so many `generations`, or not be read back
/// within `read_limit` bytes, so that a long run is not made in vain. What depends on the cells
/// that the run leaves, such as their span on the plane, is only known when they are written.
pub fn check_writable(
    pattern: &Pattern,
    style: &Style,
    generations: &BigUint,
    read_limit: Option<usize>,
) -> Result<()> {
    let is_run = style.format == Format::Gif;
    let trial = if is_run { pattern.into() } else { style.framing.trial(pattern)? };
    check(&trial, style, &(pattern.generation() + generations), read_limit)
}

/// Frames `pattern`, and checks that it can be written. A GIF does its own framing as it runs.
fn prepare<'a>(
    pattern: &'a Pattern,
    style: &Style,
    read_limit: Option<usize>,
) -> Result<Framed<'a>> {
    let is_run = style.format == Format::Gif;
    let framed = if is_run { pattern.into() } else { style.framing.apply(pattern)? };
    check(&framed, style, pattern.generation(), read_limit).map(|()| framed)
}

fn check(
    framed: &Framed,
    style: &Style,
    generation: &BigUint,
    read_limit: Option<usize>,
) -> Result<()> {
    let pattern = &*framed.pattern;
    if let Some(extension) = &style.unwritable {
        let names = Vec::from_iter(Format::NAMES.iter().map(|it| it.0)).join(", ");
        let why = format!(".{extension} cannot be written: the formats are {names}");
        return Err(Error::Invalid(why));
    }
    style.format.check_is_built()?;
    match (style.format, style.dialect_for(pattern)) {
        #[cfg(feature = "pictures")]
        (Format::Gif, _) => gif::check(pattern, style),
        #[cfg(feature = "pictures")]
        (Format::Png, _) => png::check(framed, style, generation),
        (Format::Npy | Format::Pbm, dialect) | (_, dialect @ Some(_)) => {
            pattern.check_grid_can_hold(generation)?;
            let size = framed.crop.as_ref().map(|crop| grid_size(crop, "crop")).transpose()?;
            let Some((dialect, size)) = dialect.zip(size.or(pattern.size())) else { return Ok(()) };
            output::check_length(dialect.least_bytes(size), read_limit)?;
            dialect.check_size(size)
        }
        (format, None) => pattern::check(pattern, format),
    }
}

/// Gives the length of the file before it is packed, which must be within `read_limit`.
fn write_checked(
    framed: &Framed,
    style: &Style,
    out: &mut dyn Write,
    context: &Context,
    read_limit: Option<usize>,
) -> Result<u64> {
    let pattern = &*framed.pattern;
    let (grid, dialect) = (|| grid_of(framed), style.dialect_for(pattern));
    // A GIF is a run, which reports its own progress.
    let polled = if style.format == Format::Gif { context.on_one_thread() } else { *context };
    output::stream(out, style.gzip, &polled, read_limit, |out| match (style.format, dialect) {
        (_, Some(dialect)) if framed.scene().is_none() && !dialect.bracketed => {
            write_text(&Board::new(1, 1)?, dialect, style, out)
        }
        (_, Some(dialect)) => write_text(&*grid()?, dialect, style, out),
        #[cfg(feature = "pictures")]
        (Format::Gif, _) => gif::write(pattern, style, out, context),
        #[cfg(feature = "pictures")]
        (Format::Png, _) => png::write(framed, style, out),
        (Format::Npy, _) => npy::write(&*grid()?, style, out),
        (Format::Pbm, _) => pbm::write(&*grid()?, pattern.notes(), style, out),
        (format, _) => pattern::write(pattern, format, out),
    })
}

fn grid_of<'a>(Framed { pattern, crop }: &'a Framed) -> Result<Cow<'a, Board>> {
    let area = match crop.clone().or_else(|| pattern.board_rect()) {
        Some(area) => area,
        None => {
            let area = pattern.bounding_box().unwrap_or_default();
            grid_size(&area, "pattern").map(|_| area)?
        }
    };
    pattern.grid_in(&area)
}

/// The size of a grid that is to be made of `area`, unless it is too large. `what` names the area.
fn grid_size(area: &Rect, what: &str) -> Result<(usize, usize)> {
    let Rect { width, height, .. } = area;
    let fits = width * height <= MOST_CELLS_FROM_PLANE.into();
    let (width, height) = width.to_usize().zip(height.to_usize()).filter(|_| fits).ok_or_else(|| {
        Error::TooBig(format!(
            "the {what} spans {width}x{height} cells, too many for a grid: write it as RLE or macrocell"
        ))
    })?;
    budget::check(width.div_ceil(64).saturating_mul(height).saturating_mul(8))?;
    Ok((width, height))
}

/// Writes a grid as text. If it could be misread, it is first read back from memory and compared.
fn write_text(board: &Board, dialect: &Dialect, style: &Style, out: &mut Output) -> Result<()> {
    let cells = board.width().saturating_mul(board.height());
    dialect.check_size((board.width(), board.height()))?;
    if dialect.is_unambiguous(board) && cells > MOST_CELLS_ALWAYS_READ_BACK {
        return dialect.write(board, out);
    }
    let (mut bytes, context) = (Buffer::small(0), *out.context);
    output::stream(&mut bytes, false, &context, None, |out| dialect.write(board, out))
        .map_err(|error| error.for_purpose(READING_BACK))?;
    let options = ReadOptions { alive: style.alive.as_deref(), ..ReadOptions::default() };
    let reads_back = match read_with(&bytes[..], &options) {
        Err(error @ Error::OutOfMemory { .. }) => return Err(error.for_purpose(READING_BACK)),
        read => read.is_ok_and(|mut again| {
            again.pattern.reshape(Some(Extent::Bounded(Edges::Dead)), None, None).is_ok()
                && (cells == 0 || again.pattern.as_board() == Some(board))
        }),
    };
    if !reads_back {
        let why = "spelt as the input is, these cells would not read back: write another format";
        return Err(Error::Invalid(why.into()));
    }
    Ok(out.write_all(&bytes)?)
}
