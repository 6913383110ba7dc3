//! The engine for one generation: rows stream through a small buffer, a [`Band`] at a time,
//! wherever they are kept and in whatever form.
//!
//! A band is read, with the row after it, before it is written, and its last rows stay in the
//! buffer for the next band. So no row is overwritten before its neighbours have used it.

use super::band::{Band, MOST_BAND_ROWS};
use super::halo::{SideHalo, Sides};
use crate::kernel::{CacheLine, Kernel, MOST_LANES};
use bytemuck::cast_slice_mut;
use std::ops::Range;

/// Somewhere that rows come from and go back to. They pass as a board holds them, end to end.
pub trait RowStore {
    fn read(&mut self, rows: Range<usize>, words: &mut [u64]);

    /// The cells beside row `y`, from -1 to the height. It is called only if the sides are given.
    fn side_halo(&mut self, y: isize) -> SideHalo;

    /// Stores the next generation of these rows, with which `step` fills a slice of their length.
    /// `spare` is such a slice.
    fn write(&mut self, rows: Range<usize>, spare: &mut [u64], step: impl FnOnce(&mut [u64]));
}

/// Fills a row of the halo with the start of `saved`, or with dead cells if that is empty.
#[inline(always)]
fn copy_or_clear(row: &mut [u64], saved: &[u64]) {
    match (row, saved) {
        ([], _) => {}
        (row, []) => row.fill(0),
        (row, saved) => row.copy_from_slice(&saved[..row.len()]),
    }
}

/// The size of a stream, and of its bands.
#[derive(Clone, Copy)]
pub struct Stream {
    width: usize,
    height: usize,
    band_rows: usize,
}

impl Stream {
    /// For `width` by `height` cells, neither 0, in bands of about `band_words`: enough to spread the
    /// cost of starting one, and few enough to stay cached in whatever form they are kept.
    pub const fn new(width: usize, height: usize, band_words: usize) -> Self {
        let rows = band_words >> width.div_ceil(64).next_power_of_two().ilog2();
        let rows = if rows < 8 { 8 } else { rows };
        let rows = if rows > MOST_BAND_ROWS { MOST_BAND_ROWS } else { rows };
        Self { width, height, band_rows: if height < rows { height } else { rows } }
    }

    /// The cache lines for a band's old rows, its new rows, and their side halos.
    const fn parts(&self) -> [usize; 3] {
        let (rows, stride) = (self.band_rows, self.width.div_ceil(64));
        [
            ((rows + 2) * stride).div_ceil(MOST_LANES) + 4,
            (rows * stride).div_ceil(MOST_LANES),
            (2 * (rows + 2)).div_ceil(MOST_LANES),
        ]
    }

    /// The number of cache lines in its buffer.
    pub const fn buffer_length(&self) -> usize {
        let [old, new, side_halos] = self.parts();
        old + new + side_halos
    }

    /// Advances the rows by one generation, given the row above them and the row below, which are
    /// empty if they are dead. What `buffer` holds does not matter.
    #[inline]
    pub fn step(
        &self,
        kernel: &Kernel,
        store: &mut impl RowStore,
        (sides, [above, below]): (Sides, [&[u64]; 2]),
        buffer: &mut [CacheLine],
    ) {
        let (Self { width, height, band_rows }, stride) = (*self, self.width.div_ceil(64));
        let [old, new, _] = self.parts();
        let (old, rest) = cast_slice_mut::<_, u64>(buffer).split_at_mut(old * MOST_LANES);
        let (new, halos) = rest.split_at_mut(new * MOST_LANES);
        let (halos, start_of) = (halos.as_chunks_mut().0, |row: usize| MOST_LANES + row * stride);
        let mut top = 0;
        while top < height {
            let count = band_rows.min(height - top);
            let kept = if top == 0 { 0 } else { 2 };
            if kept > 0 {
                old.copy_within(start_of(band_rows)..start_of(band_rows + 2), start_of(0));
                halos.copy_within(band_rows..band_rows + 2, 0);
            }
            let unread = (top + kept).saturating_sub(1)..height.min(top + count + 1);
            let words = &mut old[start_of(kept)..start_of(count + 2)];
            let (first, words) = words.split_at_mut(if top == 0 { stride } else { 0 });
            let (words, last) = words.split_at_mut(unread.len() * stride);
            store.read(unread, words);
            copy_or_clear(first, above);
            copy_or_clear(last, below);
            if sides == Sides::Given {
                for (halo, y) in halos[kept..count + 2].iter_mut().zip(top + kept..) {
                    *halo = store.side_halo(y as isize - 1);
                }
            }
            let band = Band { width, sides, old, halos };
            store.write(top..top + count, &mut new[..count * stride], |new| band.step(kernel, new));
            top += count;
        }
    }
}
