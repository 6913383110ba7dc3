//! What PNG and GIF share: which cells a picture shows, at what scale, and with what round them.
//!
//! A grid line takes the first row and the first column of each cell's pixels, and one more row and
//! column close the grid. The margin is made of dead cells.

use super::framing::Framed;
use super::picture::GridLines;
use super::style::Style;
use crate::geometry::Rect;
use crate::pattern::{Canvas, Scale, Window};
use crate::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The shade of a grid line, where 0 is a dead cell and 255 a live one.
pub const LINE_SHADE: u8 = 40;

/// A small pattern is magnified to about this many pixels, but by no more than `MOST_MAGNIFIED`.
const PLEASANT_SIDE: u32 = 512;
const MOST_MAGNIFIED: u32 = 16;

/// At a smaller scale, grid lines would cover half of each cell or more.
const LEAST_SCALE_FOR_LINES: usize = 4;

const WIDEST_MARGIN: u32 = 1000;

/// The most pixels in a picture.
#[derive(Clone, Copy)]
pub struct Limits {
    side: u32,
    total: u64,
}

impl Limits {
    /// For a picture that is held in memory, such as a GIF's frame or a picture of densities.
    pub const IN_MEMORY: Self = Self { side: u16::MAX as u32, total: 1 << 26 };
    /// For a PNG of whole cells, which is made a row at a time. The side is libpng's.
    pub const STREAMED: Self = Self { side: 1_000_000, total: 1 << 32 };

    pub fn check(self, width: BigUint, height: BigUint) -> Result<()> {
        if *(&width).max(&height) > self.side.into() || &width * &height > self.total.into() {
            return Err(Error::TooBig(format!(
                "a picture of {width}x{height} pixels is too large: choose a smaller scale"
            )));
        }
        Ok(())
    }
}

/// The sizes that suit a kind of picture.
pub struct Sizes {
    /// By default it shows whole cells if no side has more than this many,
    pub whole_side: u32,
    /// and else densities, in this many pixels.
    pub dense_side: u32,
    /// The limits for whole cells. Densities are always held in memory.
    pub limits: Limits,
}

pub struct Layout {
    /// The cells that are shown, without the margin.
    pub area: Rect,
    pub scale: Scale,
    /// The picture, with its margin, before it is magnified.
    pub window: Window,
    /// In the window's pixels.
    pub margin: usize,
    pub has_lines: bool,
    is_cropped: bool,
}

impl Layout {
    /// Lays out `area`, unless the picture would be too large. A picture cannot be empty, so that of
    /// nothing shows one dead cell.
    pub fn new(framed: &Framed, area: Option<Rect>, style: &Style, sizes: &Sizes) -> Result<Self> {
        let area = area.unwrap_or_else(|| Rect::new(0, 0, 1_u8, 1_u8));
        let (scale, has_lines) = scale_and_lines(&area, style, sizes)?;
        let (Scale { pixels, zoom }, is_cropped) = (scale, framed.crop.is_some());
        let inner = match is_cropped {
            true => {
                let count = |side: &BigUint| ((side - 1_u8) >> zoom) + 1_u8;
                Rect { width: count(&area.width), height: count(&area.height), ..area.clone() }
            }
            false => framed.pattern.pixels_over(&area, zoom),
        };
        let limits = if zoom == 0 { sizes.limits } else { Limits::IN_MEMORY };
        let fit = |margin: u32| {
            let Rect { width, height, .. } = inner.grown(margin);
            let side = |side: &BigUint| side * pixels + u8::from(has_lines);
            limits.check(side(&width), side(&height))?;
            let [width, height] = [width, height].map(|it| it.to_usize().expect("it was checked"));
            let [x, y] = inner.corner().map(|at| at - (BigInt::from(margin) << zoom));
            Ok::<_, Error>((Window { x, y, zoom, width, height }, margin as usize))
        };
        let (window, margin) = match style.margin {
            Some(cells) => fit(cells.div_ceil(1 << zoom.min(31))),
            None if framed.frame().is_some() => fit(0),
            // A margin that nobody asked for is no reason to refuse a picture.
            None => fit(usual_margin(&inner)).or_else(|_| fit(0)),
        }?;
        Ok(Self { area, scale, window, margin, has_lines, is_cropped })
    }

    /// The pixels along so many of the window's.
    pub fn pixels(&self, length: usize) -> usize {
        length * self.scale.pixels + usize::from(self.has_lines)
    }

    /// The width and the height of the picture.
    pub fn size(&self) -> (usize, usize) {
        (self.pixels(self.window.width), self.pixels(self.window.height))
    }

    /// The shades of the window.
    pub fn draw(&self, framed: &Framed) -> Result<Vec<u8>> {
        Ok(match self.is_cropped && self.scale.zoom > 0 {
            true => framed.pattern.with_pixels_on(&self.area)?.draw(&self.window),
            false => framed.pattern.draw(&self.window),
        })
    }

    /// Magnifies rows of shades, and draws any grid lines in the colour `line`.
    pub fn paint<'a>(
        &self,
        canvas: &mut Canvas<u8>,
        rows: impl IntoIterator<Item = &'a [u8]>,
        colour: impl Fn(u8) -> u8,
        line: u8,
    ) {
        canvas.magnify(rows, self.scale.pixels, colour);
        if self.has_lines {
            canvas.draw_lines(self.scale.pixels, line);
        }
    }
}

/// Wide enough to be seen at any scale, and too narrow to cost time.
fn usual_margin(pixels: &Rect) -> u32 {
    (pixels.longer_side() / 32_u8).to_u32().unwrap_or(u32::MAX).clamp(2, 12)
}

fn scale_and_lines(area: &Rect, style: &Style, sizes: &Sizes) -> Result<(Scale, bool)> {
    let margin = style.margin.unwrap_or(0);
    if margin > WIDEST_MARGIN {
        return Err(Error::TooBig(format!("a margin cannot be over {WIDEST_MARGIN} cells")));
    }
    let needs_lines = style.grid_lines == GridLines::On;
    let least = if needs_lines { LEAST_SCALE_FOR_LINES } else { 1 };
    let side = area.longer_side();
    let scale = match (style.picture.scale, side.to_u32().filter(|&it| it <= sizes.whole_side)) {
        (Some(scale), _) if scale.pixels < least => {
            let why = format!("grid lines need a scale of {least} or more, not {scale}");
            return Err(Error::Invalid(why));
        }
        (Some(scale), _) => scale,
        (None, Some(side)) => {
            let pixels = (PLEASANT_SIDE / (side + 2 * margin)).min(MOST_MAGNIFIED) as usize;
            Scale { pixels: pixels.max(least), zoom: 0 }
        }
        (None, None) => Scale { pixels: 1, zoom: ((side - 1_u8) / sizes.dense_side).bits() as u32 },
    };
    Ok((scale, style.grid_lines != GridLines::Off && scale.pixels >= LEAST_SCALE_FOR_LINES))
}
