//! The engine for one generation: rows stream through a small buffer, a [`Band`] at a time,
//! wherever they are kept and in whatever form.
//!
//! A band is read, with the row after it, before it is written, and its last rows stay in the
//! buffer for the next band. So no row is overwritten before its neighbours have used it.

use super::band::Band;
use crate::kernel::{CacheLine, Kernel, MOST_LANES};
use bytemuck::cast_slice_mut;
use std::ops::Range;

/// The most rows in a band.
pub const MOST_BAND_ROWS: usize = 128;

/// What lies beyond the ends of the rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    Dead,
    /// The other end of the same row.
    Joined,
    /// Whatever [`Rows::read`] says.
    Given,
}

/// The cells beyond the two ends of a row, where they would be if the row wrapped round: the one to
/// the west in the bit of the row's last cell, and the one to the east in bit 0.
pub type Beyond = [u64; 2];

/// What lies beside a row of this width.
#[inline(always)]
pub fn beyond(width: usize, west: bool, east: bool) -> Beyond {
    [u64::from(west) << ((width - 1) % 64), east.into()]
}

/// Somewhere that rows come from and go back to. They pass as a board holds them, end to end.
pub trait Rows {
    /// Fills `words` with these rows and, if it gives the sides, `beyond` with what lies beside
    /// each. Rows -1 and `height` are those beyond the top and the bottom.
    fn read(&mut self, rows: Range<isize>, words: &mut [u64], beyond: &mut [Beyond]);

    /// Stores the next generation of these rows, with which `step` fills a slice of their length.
    /// `spare` is such a slice.
    fn write(&mut self, rows: Range<usize>, spare: &mut [u64], step: impl FnOnce(&mut [u64]));
}

/// Cuts `words`, which has room for `rows`, into the row above the board, the rows on it and the row
/// below it. The first and the last may be empty. Also gives the numbers of the rows on the board.
#[inline(always)]
pub fn split_rows<'a>(
    rows: &Range<isize>,
    height: usize,
    stride: usize,
    words: &'a mut [u64],
) -> ([&'a mut [u64]; 3], Range<usize>) {
    let on_board = rows.start.max(0) as usize..height.min(rows.end as usize);
    let (above, rest) = words.split_at_mut(if rows.start < 0 { stride } else { 0 });
    let (middle, below) = rest.split_at_mut(on_board.len() * stride);
    ([above, middle, below], on_board)
}

/// Fills a row beyond the board with the start of `saved`, or with dead cells.
#[inline(always)]
pub fn copy_or_clear(row: &mut [u64], saved: Option<&[u64]>) {
    match (row, saved) {
        ([], _) => {}
        (row, Some(saved)) => row.copy_from_slice(&saved[..row.len()]),
        (row, None) => row.fill(0),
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

    /// The cache lines for a band's old rows, its new rows, and what lies beside them.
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
        let [old, new, beyond] = self.parts();
        old + new + beyond
    }

    /// Advances the rows by one generation. What `buffer` holds does not matter.
    #[inline]
    pub fn step(
        &self,
        kernel: &Kernel,
        rows: &mut impl Rows,
        sides: Sides,
        buffer: &mut [CacheLine],
    ) {
        let (Self { width, height, band_rows }, stride) = (*self, self.width.div_ceil(64));
        let [old, new, _] = self.parts();
        let (old, rest) = cast_slice_mut::<_, u64>(buffer).split_at_mut(old * MOST_LANES);
        let (new, beyond) = rest.split_at_mut(new * MOST_LANES);
        let (beyond, start_of) = (beyond.as_chunks_mut().0, |row: usize| MOST_LANES + row * stride);
        let mut top = 0;
        while top < height {
            let count = band_rows.min(height - top);
            let kept = if top == 0 { 0 } else { 2 };
            if kept > 0 {
                old.copy_within(start_of(band_rows)..start_of(band_rows + 2), start_of(0));
                beyond.copy_within(band_rows..band_rows + 2, 0);
            }
            let (words, beside) =
                (&mut old[start_of(kept)..start_of(count + 2)], &mut beyond[kept..count + 2]);
            rows.read((top + kept) as isize - 1..(top + count + 1) as isize, words, beside);
            let band = Band { width, sides, old, beyond };
            rows.write(top..top + count, &mut new[..count * stride], |new| band.step(kernel, new));
            top += count;
        }
    }
}
