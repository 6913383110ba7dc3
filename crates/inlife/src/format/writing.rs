//! From a pattern to the writer of a format. Cells that could not be read back are refused.

use super::{Format, Layout, ReadOptions, Style, most_text_bytes};
use super::{gif, npy, output, pattern, pbm, png, text};
use crate::{BigUint, Board, Edges, Error, Extent, Options, Pattern, Result};
use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;

/// The most cells of an unbounded pattern's bounding box that are written out as a grid.
const MOST_CELLS_FROM_PLANE: u64 = 1 << 32;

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
    check_writable(pattern, style, &BigUint::ZERO, options.max_memory)?;
    output::replace(path.as_ref(), |file| {
        write_checked(pattern, style, file, options, options.max_memory)
    })
}

/// Writes `pattern` to `out`, which needs no buffer. As a grid, a plane is its bounding box.
pub fn write(
    pattern: &Pattern,
    style: &Style,
    mut out: impl Write,
    options: &Options,
) -> Result<()> {
    check_writable(pattern, style, &BigUint::ZERO, None)?;
    write_checked(pattern, style, &mut out, options, None)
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
            let names = Format::names();
            Err(Error::Invalid(format!("{extension} cannot be written: the formats are {names}")))
        }
        Layout::Picture(picture) if style.format == Format::Gif => gif::check(pattern, picture),
        Layout::Picture(picture) => png::check(pattern, picture, read_limit),
        Layout::Fixed => pattern::check(pattern, style.format, read_limit),
        layout => {
            pattern.check_grid_can_hold(&(pattern.generation() + generations))?;
            match (layout, pattern.size()) {
                (Layout::Text(layout), Some(size)) => check_text_size(layout, size, read_limit),
                _ => Ok(()),
            }
        }
    }
}

fn write_checked(
    pattern: &Pattern,
    style: &Style,
    out: &mut dyn Write,
    options: &Options,
    read_limit: Option<usize>,
) -> Result<()> {
    let grid = || grid_of(pattern, options.max_memory);
    // A GIF is a run, which reports its own progress.
    let progress = options.progress.filter(|_| style.format != Format::Gif);
    output::stream(out, style.gzip, &Options { progress, ..*options }, |out| {
        let is_read_whole =
            style.format == Format::Png || !style.clone().gzipped(false).is_binary();
        let out = &mut Limited { out, length: 0, read_limit: read_limit.filter(|_| is_read_whole) };
        match style.layout_for(pattern) {
            Layout::Picture(picture) if style.format == Format::Gif => {
                gif::write(pattern, picture, out, options)
            }
            Layout::Picture(picture) => {
                png::write(pattern, picture, style.is_white_alive(), out, options, read_limit)
            }
            Layout::Text(layout) if pattern.scene().is_none() && !layout.bracketed => {
                write_text(&Board::new(1, 1)?, layout, style, out)
            }
            Layout::Text(layout) => write_text(&*grid()?, layout, style, out),
            Layout::Npy(layout) => npy::write(&*grid()?, layout, out),
            &Layout::Pbm { plain } => {
                pbm::write(&*grid()?, pattern.notes(), plain, style.is_white_alive(), out)
            }
            _ => pattern::write(pattern, style.format, out, read_limit),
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

fn check_text_size(
    layout: &text::Layout,
    size: (usize, usize),
    read_limit: Option<usize>,
) -> Result<()> {
    check_length(layout.least_bytes(size), read_limit)?;
    layout.check_size(size, read_limit)
}

fn write_text(
    board: &Board,
    layout: &text::Layout,
    style: &Style,
    out: &mut Limited,
) -> Result<()> {
    let cells = board.width() * board.height();
    check_text_size(layout, (board.width(), board.height()), out.read_limit)?;
    if layout.is_unambiguous(board) && cells > MOST_CELLS_ALWAYS_READ_BACK {
        return text::write(board, layout, out);
    }
    let mut bytes = Vec::new();
    let draft = &mut Limited { out: &mut bytes, length: 0, read_limit: out.read_limit };
    text::write(board, layout, draft)?;
    let options = ReadOptions { alive: style.alive.as_deref(), ..ReadOptions::default() };
    let reads_back = super::read_with(&bytes[..], &options).is_ok_and(|mut again| {
        again.pattern.reshape(Some(Extent::Bounded(Edges::Dead)), None, None).is_ok()
            && (cells == 0 || again.pattern.as_board() == Some(board))
    });
    if !reads_back {
        let why = "spelt as the input is, these cells would not read back: write another format";
        return Err(Error::Invalid(why.into()));
    }
    Ok(out.write_all(&bytes)?)
}

/// Fails if a file of this length, which is read whole, would be too long for `read_limit`.
pub(super) fn check_length(bytes: u64, read_limit: Option<usize>) -> Result<()> {
    let most = most_text_bytes(read_limit);
    if read_limit.is_none() || bytes < most {
        return Ok(());
    }
    Err(Error::TooBig(format!(
        "the file would be longer than the {} MiB that can be read back within the memory limit: \
         write pbm, or raise the limit",
        most >> 20
    )))
}

/// A writer that fails once the file is too long to be read back.
struct Limited<'a> {
    out: &'a mut dyn Write,
    length: u64,
    read_limit: Option<usize>,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len() as u64;
        check_length(self.length, self.read_limit).map_err(io::Error::other)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
