//! Many patterns side by side in one PNG, each above its number.

use super::framing::Framed;
use super::layout::{LINE_SHADE, Layout, Limits, Sizes};
use super::picture::{GridLines, Picture};
use super::png;
use super::style::{Format, Style};
use crate::geometry::{Rect, centred};
use crate::pattern::{Canvas, Pattern, Scale};
use crate::run::{Buffer, Options, Reservation};
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The default scale makes a sheet of about this width, with tiles whose sides lie in `TILE_SIDES`.
const PLEASANT_WIDTH: usize = 960;
const TILE_SIDES: (usize, usize) = (48, 256);
const MOST_MAGNIFIED: usize = 12;

/// The pixels between tiles.
const GAP: usize = 10;

const PAPER_GREY: u8 = 228;
const LABEL_GREY: u8 = 96;

/// The digits in 3×5 pixels: an octal digit for each row, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const DIGIT_SCALE: usize = 2;
const LABEL_HEIGHT: usize = 7 * DIGIT_SCALE;

/// A PNG file that shows the patterns in rows, at one scale, numbered from 0. What is `None` is
/// chosen to suit them. It is for looking at, and is not read back.
///
/// ```
/// use inlife::{builtin, format};
///
/// let ships = [builtin::pattern("glider")?, builtin::pattern("lwss")?];
/// let png = format::contact_sheet(&ships, Some(2), None, &Default::default())?;
/// # Ok::<(), inlife::Error>(())
/// ```
pub fn contact_sheet<'a>(
    patterns: impl IntoIterator<Item = &'a Pattern>,
    columns: Option<usize>,
    scale: Option<Scale>,
    options: &Options,
) -> Result<Vec<u8>> {
    let patterns = Vec::from_iter(patterns);
    let count = patterns.len();
    if count == 0 || columns == Some(0) {
        return Err(Error::Invalid("a contact sheet needs a pattern and a column".into()));
    }
    let columns = columns.unwrap_or_else(|| usual_columns(count)).min(count);
    let areas = areas(&patterns);
    let side = areas.iter().map(Rect::longer_side).max().expect("there is a pattern");
    let picture =
        Picture { scale: scale.or(Some(usual_scale(side, columns))), ..Picture::default() };
    let style = Style::from(Format::Png).with_picture(picture);
    let style = style.with_margin(0).with_grid_lines(GridLines::Auto);
    let sizes = Sizes { whole_side: 0, dense_side: 0, limits: Limits::IN_MEMORY };
    let lay_out = |(it, area)| Layout::new(&Framed::from(it), Some(area), &style, &sizes);
    let layouts = patterns.iter().copied().zip(areas).map(lay_out).collect::<Result<Vec<_>>>()?;

    let least = (label_width(count - 1), 0);
    let tile = layouts.iter().map(Layout::size).fold(least, |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let pitch = (tile.0 + GAP, tile.1 + LABEL_HEIGHT + GAP);
    let size = [(columns, pitch.0), (count.div_ceil(columns), pitch.1)];
    let [width, height] =
        size.map(|(tiles, pitch)| tiles.saturating_mul(pitch).saturating_add(GAP));
    Limits::IN_MEMORY.check(width.into(), height.into())?;
    options.run(0, |context| {
        let mut sheet = Buffer::zeroed(width * height)?;
        sheet.fill(PAPER_GREY);
        for (index, (pattern, layout)) in patterns.iter().copied().zip(&layouts).enumerate() {
            context.poll()?;
            let corner =
                (GAP + index / columns * pitch.1) * width + GAP + index % columns * pitch.0;
            let (size, _shades) = (layout.size(), Reservation::new(layout.window.bytes())?);
            let mut canvas = Canvas::with_stride(&mut sheet[corner..], size.0, size.1, width)?;
            let shades = layout.draw(&pattern.into())?;
            layout.paint(&mut canvas, shades.chunks(layout.window.width), |it| !it, !LINE_SHADE);
            draw_label(index, &mut sheet[corner + (size.1 + 2 * DIGIT_SCALE) * width..], width)?;
        }
        png::of_greys(&sheet, width)
    })
}

/// One row for a few patterns, and else a sheet that is wider than it is tall.
fn usual_columns(count: usize) -> usize {
    let columns = (3 * count / 2).isqrt().max(6);
    count.div_ceil(count.div_ceil(columns))
}

/// The largest scale at which so many cells fit in a tile.
fn usual_scale(side: &BigUint, columns: usize) -> Scale {
    let tile = (PLEASANT_WIDTH / columns).saturating_sub(GAP).clamp(TILE_SIDES.0, TILE_SIDES.1);
    match side.to_usize().filter(|&side| side <= tile) {
        Some(side) => Scale { pixels: (tile / side).min(MOST_MAGNIFIED), zoom: 0 },
        None => Scale { pixels: 1, zoom: ((side - 1_u8) / tile).bits() as u32 },
    }
}

/// The cells that each tile shows: the whole of a bounded grid, and else a rectangle round the live
/// cells that is of the same size for all.
fn areas(patterns: &[&Pattern]) -> Vec<Rect> {
    let frame = |pattern: &Pattern| pattern.frame().filter(|frame| !frame.is_empty());
    let scenes = Vec::from_iter(patterns.iter().map(|it| it.scene().unwrap_or_default()));
    let unbounded = patterns.iter().zip(&scenes).filter(|(it, _)| frame(it).is_none());
    let at_origin = unbounded.map(|(_, it)| Rect::new(0, 0, it.width.clone(), it.height.clone()));
    let common = at_origin.fold(Rect::default(), |all, it| all.union(&it)).grown(1_u8);
    let around = |Rect { x, y, width, height }| Rect {
        x: x + centred(&common.width - width),
        y: y + centred(&common.height - height),
        ..common.clone()
    };
    patterns
        .iter()
        .zip(scenes)
        .map(|(it, scene)| frame(it).unwrap_or_else(|| around(scene)))
        .collect()
}

fn label_width(number: usize) -> usize {
    number.to_string().len() * 4 * DIGIT_SCALE
}

/// Writes `number` at the start of `pixels`, whose rows are `stride` apart.
fn draw_label(number: usize, pixels: &mut [u8], stride: usize) -> Result<()> {
    let digits = number.to_string().into_bytes();
    let rows: [Vec<u8>; 5] = std::array::from_fn(|y| {
        let row = |digit: &u8| (DIGITS[usize::from(digit - b'0')] >> (12 - 3 * y)) as u8;
        digits.iter().map(row).flat_map(|bits| [bits & 4, bits & 2, bits & 1, 0]).collect()
    });
    let colour = |shade| if shade == 0 { PAPER_GREY } else { LABEL_GREY };
    let mut canvas = Canvas::with_stride(pixels, label_width(number), 5 * DIGIT_SCALE, stride)?;
    canvas.magnify(rows.iter().map(Vec::as_slice), DIGIT_SCALE, colour);
    Ok(())
}
