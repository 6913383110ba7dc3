//! Any part of a pattern as shades of grey, at any distance, for pictures and the viewer.

use super::World;
use crate::Result;
use crate::board::Board;
use crate::geometry::{Point, Rect, offset};
use crate::kernel::{Backend, with_cpu};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

/// The shade of a pixel with very few live cells: faint, but plain to see.
const FAINTEST: f32 = 80.0;

/// A rectangle of pixels laid over a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// A column of cells in the leftmost pixels.
    pub x: BigInt,
    /// A row of cells in the top pixels.
    pub y: BigInt,
    /// A pixel is 2^`zoom` cells on a side.
    pub zoom: u32,
    /// The number of pixels in a row.
    pub width: usize,
    /// The number of rows of pixels.
    pub height: usize,
}

impl Window {
    /// The memory that it takes to draw.
    pub(crate) fn bytes(&self) -> usize {
        (self.width * self.height).saturating_mul(size_of::<f32>() + size_of::<u8>())
    }
}

impl Pattern {
    /// The window's pixels, row by row: 0 if all cells are dead, 255 if all are alive, and between
    /// those by density. The time follows the window and what is in it, not the whole pattern.
    ///
    /// ```
    /// let pattern = inlife::format::read("1100\n1100".as_bytes(), None)?.pattern;
    /// let window = inlife::Window { x: 0.into(), y: 0.into(), zoom: 1, width: 2, height: 1 };
    /// assert_eq!(pattern.draw(&window), [255, 0]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn draw(&self, window: &Window) -> Vec<u8> {
        let Window { x, y, zoom, width, height } = window;
        let cell = [x.clone(), y.clone()];
        let shares = match &self.world {
            World::Plane(plane) => plane.density(cell, *zoom, (*width, *height)),
            World::Sparse(sparse) => {
                // A pixel starts at the grid's corner, as on a board, unless there is no memory for that.
                let corner = sparse.rect().corner();
                let is_aligned = sparse.plane.pixel_corner(corner.clone(), *zoom) == corner;
                let aligned =
                    (!is_aligned).then(|| sparse.plane.with_origin(corner).ok()).flatten();
                aligned.as_ref().unwrap_or(&sparse.plane).density(cell, *zoom, (*width, *height))
            }
            World::Bounded(it) => it.board.density(offset(&it.corner, &cell), window),
        };
        let shade = |share: f32| FAINTEST + (255.0 - FAINTEST) * share.sqrt();
        shares.into_iter().map(|share| if share > 0.0 { shade(share) as u8 } else { 0 }).collect()
    }

    /// The cells that a picture shows: the whole of a finite grid, or else the bounding box.
    pub fn scene(&self) -> Option<Rect> {
        self.frame().filter(|frame| !frame.is_empty()).or_else(|| self.bounding_box())
    }

    /// The cells in `rect`, such that at any zoom a pixel starts at its corner.
    pub(crate) fn with_pixels_on(&self, rect: &Rect) -> Result<Self> {
        self.cells_as_plane(Some(rect))?.with_origin(rect.corner()).map(Self::from)
    }

    /// The pixels that `area` touches at this zoom, as a rectangle of pixels whose corner is a cell.
    pub(crate) fn pixels_over(&self, area: &Rect, zoom: u32) -> Rect {
        let [x, y] =
            self.as_plane().map_or(area.corner(), |it| it.pixel_corner(area.corner(), zoom));
        // A strip's board moves as it runs, and its pixels with it.
        let slack = if self.as_plane().is_none() && self.frame().is_none() { 1u8 } else { 0 };
        let count = |skipped: BigInt, length: &BigUint| {
            ((skipped.magnitude() + length - 1u8) >> zoom) + 1u8 + slack * u8::from(zoom > 0)
        };
        let (width, height) = (count(&area.x - &x, &area.width), count(&area.y - &y, &area.height));
        Rect { x, y, width, height }
    }
}

impl Board {
    /// The share of live cells in each pixel. `corner` is on the board's own axes, and the board's
    /// top left cell starts a pixel, so that a pixel is part of one word or some whole words.
    fn density(&self, corner: Point, window: &Window) -> Vec<f32> {
        let mut pixels = vec![0.0; window.width * window.height];
        let far = |at: &BigInt| if at.is_negative() { -1 << 62 } else { 1 << 62 };
        let [left, top] =
            corner.map(|at| at >> window.zoom).map(|at| at.to_i64().unwrap_or(far(&at)));
        // No board is this wide, so at any greater zoom it still lies within one pixel.
        let zoom = window.zoom.min(usize::BITS - 1);
        let seen = |first: i64, pixels: usize, cells: usize| {
            let clamp = |at: i64| (at.max(0) as u64).min(cells.div_ceil(1 << zoom) as u64) as usize;
            clamp(first)..clamp(first.saturating_add(pixels as i64))
        };
        let columns = seen(left, window.width, self.width());
        if columns.is_empty() {
            return pixels;
        }
        // A smaller share would round to zero.
        let cell_share = 0.25f32.powi(window.zoom.min(62) as i32);
        let mut counts = vec![0; columns.len()];
        for row in seen(top, window.height, self.height()) {
            counts.fill(0);
            with_cpu!(Backend::default(), |_cpu| {
                for y in row << zoom..self.height().min((row + 1) << zoom) {
                    add_counts(self.row(y), columns.start, zoom, &mut counts);
                }
            });
            let start =
                (row as i64 - top) as usize * window.width + (columns.start as i64 - left) as usize;
            for (pixel, &count) in pixels[start..].iter_mut().zip(&counts) {
                *pixel = count as f32 * cell_share;
            }
        }
        pixels
    }
}

/// Adds the live cells of one row to each pixel's count, from pixel `first` on.
#[inline(always)]
fn add_counts(row: &[u64], first: usize, zoom: u32, counts: &mut [u64]) {
    if let Some(log2_words) = zoom.checked_sub(6) {
        let pixels = row[first << log2_words..].chunks(1 << log2_words);
        for (count, words) in counts.iter_mut().zip(pixels) {
            for word in words {
                *count += u64::from(word.count_ones());
            }
        }
    } else {
        let mask = (1 << (1 << zoom)) - 1;
        for (count, pixel) in counts.iter_mut().zip(first..) {
            let x = pixel << zoom;
            *count += u64::from((row[x / 64] >> (x % 64) & mask).count_ones());
        }
    }
}
