//! From a pattern to the writer of a format. Cells that could not be read back are refused.

use super::{Format, Layout, ReadOptions, Style};
use super::{gif, npy, output, pattern, pbm, png, text};
use crate::run::budget;
use crate::run::buffer::Buffer;
use crate::{BigUint, Board, Context, Edges, Error, Extent, Options, Pattern, Rect, Result};
use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;

/// The most cells of an unbounded pattern's bounding box that are written out as a grid.
const MOST_CELLS_FROM_PLANE: u64 = 1 << 32;

/// More than a square of 32×32 cells takes while it is read, with its share of the levels above it.
const MOST_SQUARE_BYTES: u32 = 8 << 10;

/// More than the buffers of any reader take, each rounded up to a huge page.
const READER_BYTES: u32 = 32 << 20;

const READING_BACK: &str = "the file to be read back";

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
        check_writable(pattern, style, &BigUint::ZERO, budget::limit())?;
        output::replace(path.as_ref(), |file, draft| {
            let read_limit = budget::limit().filter(|_| draft.is_some() && is_read_whole(style));
            let length = write_checked(pattern, style, file, context, read_limit)?;
            let Some((draft, limit)) = draft.zip(budget::limit()) else { return Ok(()) };
            // Few files come near the limit, and those are read back to make sure.
            if bytes_to_read(pattern, style, length) > limit.into() {
                let (format, alive) = (Some(style.format), style.alive.as_deref());
                let read =
                    super::load_with(draft, &ReadOptions { format, alive, max_memory: None });
                read.map_err(|error| error.for_purpose(READING_BACK))?;
            }
            Ok(())
        })
    })
}

fn is_read_whole(style: &Style) -> bool {
    !matches!(style.format, Format::Pbm | Format::Npy | Format::Gif)
}

/// The most memory that reading `pattern` back takes, from a file of this length once unpacked.
fn bytes_to_read(pattern: &Pattern, style: &Style, length: u64) -> BigUint {
    let Rect { width, height, .. } = pattern.scene().unwrap_or_default();
    let board = (&width / 8u8 + 8u8) * &height;
    let squares = ((width / 32u8 + 2u8) * (height / 32u8 + 2u8)).min(pattern.population());
    let cells = match (style.layout_for(pattern), pattern.size()) {
        (Layout::Picture(_), _) if style.format == Format::Gif => return BigUint::ZERO,
        (Layout::Picture(picture), _) => match png::plan(pattern, picture) {
            Ok((_, scale)) if scale.zoom == 0 => board * (scale.pixels.pow(2) + 1),
            // A picture of densities is not cells.
            _ => return BigUint::ZERO,
        },
        // These stream into a board like the one that is being written.
        (Layout::Pbm { .. } | Layout::Npy(_), _) => return BigUint::ZERO,
        (Layout::Text(_), _) => board * 4u8,
        (_, Some(_)) if style.format == Format::Rle => board,
        (_, Some(_)) => board + squares * MOST_SQUARE_BYTES,
        (_, None) if style.format == Format::Macrocell => BigUint::from(length) * 32u8,
        (_, None) => squares * MOST_SQUARE_BYTES,
    };
    cells + 2 * length + READER_BYTES
}

/// Writes `pattern` to `out`, which needs no buffer. As a grid, a plane is its bounding box.
pub fn write(
    pattern: &Pattern,
    style: &Style,
    mut out: impl Write,
    options: &Options,
) -> Result<()> {
    check_writable(pattern, style, &BigUint::ZERO, None)?;
    options
        .run(pattern.bytes(), |context| write_checked(pattern, style, &mut out, context, None))
        .map(drop)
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
    match style.layout_for(pattern) {
        Layout::Unwritable(extension) => {
            let names = Vec::from_iter(Format::NAMES.iter().map(|it| it.0)).join(", ");
            Err(Error::Invalid(format!("{extension} cannot be written: the formats are {names}")))
        }
        Layout::Picture(picture) if style.format == Format::Gif => gif::check(pattern, picture),
        Layout::Picture(picture) => png::check(pattern, picture),
        Layout::Fixed => pattern::check(pattern, style.format),
        layout => {
            pattern.check_grid_can_hold(&(pattern.generation() + generations))?;
            match (layout, pattern.size()) {
                (Layout::Text(layout), Some(size)) => check_text_size(layout, size, read_limit),
                _ => Ok(()),
            }
        }
    }
}

/// Gives the length of the file before it is packed, which must be within `read_limit`.
fn write_checked(
    pattern: &Pattern,
    style: &Style,
    out: &mut dyn Write,
    context: &Context,
    read_limit: Option<usize>,
) -> Result<u64> {
    let (grid, mut length) = (|| grid_of(pattern), 0);
    // A GIF is a run, which reports its own progress.
    let polled = if style.format == Format::Gif { context.on_one_thread() } else { *context };
    output::stream(out, style.gzip, &polled, |out| {
        let out = &mut Limited { out, length: &mut length, read_limit };
        match style.layout_for(pattern) {
            Layout::Picture(picture) if style.format == Format::Gif => {
                gif::write(pattern, picture, out, context)
            }
            Layout::Picture(picture) => png::write(pattern, picture, style.is_white_alive(), out),
            Layout::Text(layout) if pattern.scene().is_none() && !layout.bracketed => {
                write_text(&Board::new(1, 1)?, layout, style, out)
            }
            Layout::Text(layout) => write_text(&*grid()?, layout, style, out),
            Layout::Npy(layout) => npy::write(&*grid()?, layout, out),
            &Layout::Pbm { plain } => {
                pbm::write(&*grid()?, pattern.notes(), plain, style.is_white_alive(), out)
            }
            _ => pattern::write(pattern, style.format, out),
        }
    })?;
    Ok(length)
}

fn grid_of(pattern: &Pattern) -> Result<impl Deref<Target = Board>> {
    if pattern.as_board().is_none()
        && let Some(area) = pattern.bounding_box()
        && &area.width * &area.height > MOST_CELLS_FROM_PLANE.into()
    {
        return Err(Error::TooBig(format!(
            "the pattern spans {}x{} cells, too many for a grid: write it as RLE or macrocell",
            area.width, area.height
        )));
    }
    pattern.to_grid(None)
}

fn check_text_size(
    layout: &text::Layout,
    size: (usize, usize),
    read_limit: Option<usize>,
) -> Result<()> {
    check_length(layout.least_bytes(size), read_limit)?;
    layout.check_size(size)
}

fn write_text(
    board: &Board,
    layout: &text::Layout,
    style: &Style,
    out: &mut Limited,
) -> Result<()> {
    let cells = board.width().saturating_mul(board.height());
    check_text_size(layout, (board.width(), board.height()), out.read_limit)?;
    if layout.is_unambiguous(board) && cells > MOST_CELLS_ALWAYS_READ_BACK {
        return text::write(board, layout, out);
    }
    let mut bytes = Buffer::small(0);
    text::write(board, layout, &mut bytes)?;
    let options = ReadOptions { alive: style.alive.as_deref(), ..ReadOptions::default() };
    let reads_back = match super::read_with(&bytes[..], &options) {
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

/// Fails if a file of this length, which is read whole, would not fit in `read_limit`.
fn check_length(bytes: u64, read_limit: Option<usize>) -> Result<()> {
    match read_limit {
        Some(limit) if bytes > limit as u64 => {
            let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
            Err(Error::out_of_memory(bytes, read_limit).for_purpose(READING_BACK))
        }
        _ => Ok(()),
    }
}

/// A writer that fails once the file is too long to be read back.
struct Limited<'a> {
    out: &'a mut dyn Write,
    length: &'a mut u64,
    read_limit: Option<usize>,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.length += bytes.len() as u64;
        check_length(*self.length, self.read_limit).map_err(io::Error::other)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
