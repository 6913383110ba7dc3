//! Writing a PNG, a row at a time. Bare cells take a bit a pixel, and anything with greys a byte.

use super::{GRID_KEY, MARGIN_KEY, SCALE_KEY, widened};
use crate::board::Board;
use crate::format::framing::Framed;
use crate::format::layout::{LINE_SHADE, Layout, Limits, Sizes};
use crate::format::output::BUFFER_BYTES;
use crate::format::pbm;
use crate::format::picture::GridLines;
use crate::format::style::{Format, Style};
use crate::pattern::{Canvas, Notes, Pattern};
use crate::run::Reservation;
use crate::{Error, Result};
use ::png::{BitDepth, Encoder};
use num_bigint::BigUint;
use std::io::{self, Write};

const PLANE: Sizes = Sizes { whole_side: 2048, dense_side: 2048, limits: Limits::STREAMED };
const FRAME: Sizes = Sizes { whole_side: 8192, ..PLANE };
const THUMBNAIL: Sizes = Sizes { whole_side: 768, dense_side: 768, limits: Limits::IN_MEMORY };

impl Pattern {
    /// A PNG file that shows the whole pattern in under 800 pixels a side, as a notebook wants. It
    /// has grid lines if there is room for them.
    pub fn thumbnail(&self) -> Result<Vec<u8>> {
        let style = Style::from(Format::Png).with_grid_lines(GridLines::Auto);
        let (framed, mut bytes) = (Framed::from(self), Vec::new());
        let layout = Layout::new(&framed, self.scene(), &style, &THUMBNAIL)?;
        write_shades(&framed, &layout, &mut bytes).map(|()| bytes)
    }
}

/// Fails if the picture of this generation is sure to be refused, whichever cells are alive in it.
pub fn check(framed: &Framed, style: &Style, generation: &BigUint) -> Result<()> {
    let frame = framed.frame();
    let is_known = frame.is_some() || style.picture.scale.is_some();
    let layout = Layout::new(framed, frame.filter(|it| !it.is_empty()), style, &FRAME)?;
    match is_known && layout.scale.zoom == 0 {
        true => framed.pattern.check_grid_can_hold(generation),
        false => Ok(()),
    }
}

pub fn layout(framed: &Framed, style: &Style) -> Result<Layout> {
    let sizes = if framed.frame().is_some() { &FRAME } else { &PLANE };
    Layout::new(framed, framed.scene(), style, sizes)
}

/// Live cells are white if the style says so, unless the picture shows densities.
pub fn write(framed: &Framed, style: &Style, out: &mut dyn Write) -> Result<()> {
    let layout = layout(framed, style)?;
    if layout.scale.zoom > 0 {
        return write_shades(framed, &layout, out);
    }
    let (board, notes) = (framed.pattern.grid_in(&layout.area)?, framed.pattern.notes());
    let dead = if style.is_white_alive() { 0 } else { u8::MAX };
    if !layout.has_lines {
        return write_bits(&board, &layout, dead, notes, out);
    }
    let shades = |y| {
        let (row, mut shades) =
            (row_within(&board, layout.margin, y), vec![0; layout.window.width]);
        let cells = shades[layout.margin..].iter_mut().zip(0..board.width().min(64 * row.len()));
        cells.for_each(|(shade, x)| *shade = u8::MAX * (row[x / 64] >> (x % 64) & 1) as u8);
        shades
    };
    write_greys((0..layout.window.height).map(shades), &layout, dead, notes, out)
}

/// Row `y` of a board that has a margin round it. A row of the margin has no words.
fn row_within(board: &Board, margin: usize, y: usize) -> &[u64] {
    y.checked_sub(margin).filter(|&y| y < board.height()).map_or(&[], |y| board.row(y))
}

fn write_bits(
    board: &Board,
    layout: &Layout,
    dead: u8,
    notes: &Notes,
    out: &mut dyn Write,
) -> Result<()> {
    let (times, width) = (layout.scale.pixels, layout.size().0);
    let (mut words, mut bytes) = (vec![0; width.div_ceil(64)], vec![0; width.div_ceil(8)]);
    encode(layout.size(), BitDepth::One, &records(layout), notes, out, |out| {
        (0..layout.window.height).try_for_each(|y| {
            let row = row_within(board, layout.margin, y);
            pbm::unpack(widened(row, layout.margin, times, &mut words), &mut bytes);
            bytes.iter_mut().for_each(|byte| *byte ^= dead);
            (0..times).try_for_each(|_| out.write_all(&bytes))
        })
    })
}

fn write_shades(framed: &Framed, layout: &Layout, out: &mut dyn Write) -> Result<()> {
    let _shades = Reservation::new(layout.window.bytes())?;
    let shades = layout.draw(framed)?;
    write_greys(shades.chunks(layout.window.width), layout, u8::MAX, framed.pattern.notes(), out)
}

/// Writes the rows of the layout's window. `dead` is black or white.
fn write_greys(
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
    layout: &Layout,
    dead: u8,
    notes: &Notes,
    out: &mut dyn Write,
) -> Result<()> {
    // A row of cells has at most two different rows of pixels: the grid line, and all the others.
    let (width, lines) = (layout.size().0, usize::from(layout.has_lines));
    let mut pixels = vec![0; (lines + 1) * width];
    encode(layout.size(), BitDepth::Eight, &records(layout), notes, out, |out| {
        for shades in rows {
            let mut canvas = Canvas::new(&mut pixels, width, lines + 1).expect("they fit");
            layout.paint(&mut canvas, [shades.as_ref()], |shade| shade ^ dead, LINE_SHADE ^ dead);
            let (line, cells) = pixels.split_at(lines * width);
            out.write_all(line)?;
            (lines..layout.scale.pixels).try_for_each(|_| out.write_all(cells))?;
        }
        out.write_all(&pixels[..lines * width])
    })
}

/// A PNG file of any grey pixels, which says nothing of cells.
pub fn of_greys(pixels: &[u8], width: usize) -> Result<Vec<u8>> {
    let (size, mut file) = ((width, pixels.len() / width), Vec::new());
    encode(size, BitDepth::Eight, &[], &Notes::default(), &mut file, |out| out.write_all(pixels))?;
    Ok(file)
}

/// What a reader must know to find the cells.
fn records(layout: &Layout) -> Vec<(&'static str, String)> {
    let margin = (layout.margin > 0).then(|| (MARGIN_KEY, layout.margin.to_string()));
    let lines = layout.has_lines.then(|| (GRID_KEY, "1".into()));
    [(SCALE_KEY, layout.scale.to_string())].into_iter().chain(margin).chain(lines).collect()
}

fn encode(
    (width, height): (usize, usize),
    depth: BitDepth,
    records: &[(&str, String)],
    notes: &Notes,
    out: &mut dyn Write,
    write_rows: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut png = Encoder::new(out, width as u32, height as u32);
    png.set_depth(depth);
    png.set_filter(::png::Filter::NoFilter);
    png.set_deflate_compression(::png::DeflateCompression::Level(2));
    let comments = (!notes.comments.is_empty()).then(|| notes.comments.join("\n"));
    let texts = [("Title", &notes.name), ("Author", &notes.author), ("Comment", &comments)];
    let encode = || {
        for (key, text) in records {
            png.add_text_chunk(key.to_string(), text.clone())?;
        }
        for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text.clone()?))) {
            png.add_itxt_chunk(key.into(), text)?;
        }
        let mut png = png.write_header()?;
        let mut rows = png.stream_writer_with_size(BUFFER_BYTES)?;
        write_rows(&mut rows)?;
        rows.finish()?;
        png.finish()
    };
    encode().map_err(|error| match error {
        ::png::EncodingError::IoError(cause) => cause.into(),
        error => Error::Invalid(error.to_string()),
    })
}
