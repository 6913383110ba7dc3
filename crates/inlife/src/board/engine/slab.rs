//! Cutting rows into slabs, one for each thread. A slab's neighbours overwrite their rows while it
//! is stepped, so its halo (the row above it and the row below) is saved first.

use bytemuck::Pod;
use std::ops::Range;

/// Cuts `0..total` into ranges of `length`. The last may be shorter.
#[inline]
pub fn cut(total: usize, length: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..total).step_by(length).map(move |start| start..total.min(start + length))
}

/// Some rows, in slabs of `slab_rows`.
#[derive(Clone, Copy)]
pub struct Slabs {
    pub height: usize,
    pub slab_rows: usize,
    /// Whether the top is joined to the bottom. Otherwise the rows outside them are dead.
    pub wraps: bool,
}

impl Slabs {
    /// The number of rows that must be saved: none for one slab between dead rows.
    #[inline]
    pub fn halo_rows(self) -> usize {
        match self.slab_rows < self.height {
            true => 2 * self.height.div_ceil(self.slab_rows),
            false => 2 * usize::from(self.wraps),
        }
    }

    /// Saves the halos in `saved`, which is [`Slabs::halo_rows`] times `length` long, and gives each
    /// slab's in turn. If there is nothing to save, its rows are empty slices.
    #[inline]
    pub fn save_halos<'a, T: Pod>(
        self,
        saved: &'a mut [T],
        length: usize,
        copy_row: &mut dyn FnMut(usize, &mut [T]),
    ) -> impl Iterator<Item = [&'a [T]; 2]> + use<'a, T> {
        let Self { height, slab_rows, wraps } = self;
        let length = length.min(saved.len());
        for (slab, halo) in saved.chunks_mut(2 * length.max(1)).enumerate() {
            let (top, end) = (slab * slab_rows, (slab + 1) * slab_rows);
            let above = top.checked_sub(1).or(wraps.then_some(height - 1));
            let below = if end < height { Some(end) } else { wraps.then_some(0) };
            for (y, row) in [above, below].into_iter().zip(halo.chunks_mut(length)) {
                match y {
                    Some(y) => copy_row(y, row),
                    None => row.fill(T::zeroed()),
                }
            }
        }
        let saved = &*saved;
        (0..).map(move |slab| [0, 1].map(|row| &saved[(2 * slab + row) * length..][..length]))
    }
}
