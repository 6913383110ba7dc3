//! Drawing into the caller's pixels, at any scale. PNG and GIF magnify their cells here too.

use super::{Pattern, Scale, Window};
use crate::run::Reservation;
use crate::{Error, Result};
use num_bigint::BigInt;

/// A rectangle of the caller's pixels, for [`Pattern::draw_into`].
///
/// A pixel may be of any type, such as `u32`. To see RGBA bytes as pixels of `[u8; 4]`, pass
/// `bytes.as_chunks_mut::<4>().0`.
#[derive(Debug)]
pub struct Canvas<'a, P> {
    pixels: &'a mut [P],
    width: usize,
    height: usize,
    stride: usize,
}

impl<'a, P: Copy> Canvas<'a, P> {
    /// Rows of `width` pixels, one after another. It fails if `pixels` is too short.
    pub fn new(pixels: &'a mut [P], width: usize, height: usize) -> Result<Self> {
        Self::with_stride(pixels, width, height, width)
    }

    /// Rows that begin `stride` pixels apart. What lies between them is never touched, so this may
    /// be a part of a larger image.
    pub fn with_stride(
        pixels: &'a mut [P],
        width: usize,
        height: usize,
        stride: usize,
    ) -> Result<Self> {
        let length = |rows: usize| stride.saturating_mul(rows).saturating_add(width);
        let (needed, found) = (height.checked_sub(1).map_or(0, length), pixels.len());
        let why = if stride < width {
            format!("rows of {width} pixels overlap at a stride of {stride}")
        } else if found < needed {
            format!(
                "a canvas of {width}x{height} needs {needed} pixels, and the buffer has {found}"
            )
        } else {
            return Ok(Self { pixels, width, height, stride });
        };
        Err(Error::Invalid(why))
    }

    /// Paints each shade as a square of `times` pixels a side, as far as the canvas goes.
    pub(crate) fn magnify<'s>(
        &mut self,
        rows: impl IntoIterator<Item = &'s [u8]>,
        times: usize,
        colour: impl Fn(u8) -> P,
    ) {
        let (width, height, stride, dead) = (self.width, self.height, self.stride, colour(0));
        for (top, shades) in (0..height).step_by(times).zip(rows) {
            let row = self.row(top);
            if times == 1 {
                row.iter_mut().zip(shades).for_each(|(pixel, &shade)| *pixel = colour(shade));
                continue;
            }
            // Most cells are dead, and one long fill is quicker than many short ones.
            row.fill(dead);
            for (x, &shade) in shades.iter().enumerate().filter(|it| *it.1 != 0) {
                row[x * times..width.min((x + 1) * times)].fill(colour(shade));
            }
            for y in top + 1..height.min(top + times) {
                self.pixels.copy_within(top * stride..top * stride + width, y * stride);
            }
        }
    }

    /// Paints the first row and column, and every `spacing` after them.
    pub(crate) fn draw_lines(&mut self, spacing: usize, colour: P) {
        for y in 0..self.height {
            let step = if y % spacing == 0 { 1 } else { spacing };
            self.row(y).iter_mut().step_by(step).for_each(|pixel| *pixel = colour);
        }
    }

    fn row(&mut self, y: usize) -> &mut [P] {
        &mut self.pixels[y * self.stride..][..self.width]
    }
}

impl Pattern {
    /// Paints every pixel of `canvas`, with the cell `(x, y)` in its top left corner. `colour` gives
    /// the pixel for a shade: 0 if all its cells are dead, 255 if all are alive, and on a reduced
    /// scale between those by density.
    ///
    /// Its working memory follows the canvas and not the pattern: at most five bytes a pixel.
    ///
    /// ```
    /// use inlife::{Canvas, Pattern, Scale};
    ///
    /// let (pattern, mut frame) = (Pattern::from_cells([(0, 0)])?, [0_u32; 4 * 2]);
    /// let green = |shade: u8| u32::from(shade) << 8;
    /// pattern.draw_into(&mut Canvas::new(&mut frame, 4, 2)?, (-1, 0), Scale::magnified(2)?, green)?;
    /// assert_eq!(frame, [0, 0, 0xFF00, 0xFF00, 0, 0, 0xFF00, 0xFF00]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn draw_into<P: Copy>(
        &self,
        canvas: &mut Canvas<P>,
        (x, y): (impl Into<BigInt>, impl Into<BigInt>),
        scale: Scale,
        colour: impl Fn(u8) -> P,
    ) -> Result<()> {
        let [width, height] = [canvas.width, canvas.height].map(|side| side.div_ceil(scale.pixels));
        let window = Window { x: x.into(), y: y.into(), zoom: scale.zoom, width, height };
        if width > 0 && height > 0 {
            let _shades = Reservation::new(window.bytes())?;
            canvas.magnify(self.draw(&window).chunks(width), scale.pixels, colour);
        }
        Ok(())
    }
}
