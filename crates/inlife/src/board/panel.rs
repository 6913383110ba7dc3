//! The engine for many generations: a copy of a board that fits in the cache, in the [`Layout`]
//! that keeps every lane busy. This module moves cells in and out, and [`sweep`] steps them.

use super::layout::Layout;
use super::{last_word_mask, sweep};
use crate::Result;
use crate::kernel::{Kernel, LANES, Words};
use crate::memory::Zeroed;

pub struct Panel {
    layout: Layout,
    vectors: Zeroed<Words>,
    /// The index of row 0, column 0.
    origin: usize,
}

/// Calls `$copy` with the lengths of a row and of a piece of it known to the compiler when they are
/// tiny, since loops would then cost more than the words.
macro_rules! with_lengths {
    ($layout:expr, $copy:expr) => {
        match ($layout.shape.stride(), $layout.across.length) {
            (1, 1) => $copy(1, 1),
            (2, 2) => $copy(2, 2),
            (row, piece) => $copy(row, piece),
        }
    };
}

impl Panel {
    pub fn new(layout: &Layout) -> Result<Self> {
        Self::with_capacity(layout, Self::capacity_for(layout))
    }

    pub fn with_capacity(layout: &Layout, vectors: usize) -> Result<Self> {
        Ok(Self {
            layout: layout.clone(),
            vectors: Zeroed::new(vectors)?,
            origin: sweep::home(layout),
        })
    }

    /// The number of vectors that a layout needs.
    pub fn capacity_for(layout: &Layout) -> usize {
        sweep::home(layout) + (layout.down.length + layout.depth + 3) * layout.stride()
    }

    /// Changes to another layout, for which there must be capacity.
    pub fn reshape(&mut self, layout: &Layout) {
        (self.layout, self.origin) = (layout.clone(), sweep::home(layout));
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64) {
        self.origin =
            sweep::advance(kernel, &self.layout, &mut self.vectors, self.origin, generations);
    }

    /// Copies in whole rows, from row `y` on. Where the lanes are separate boards, `board` says which.
    pub fn load(&mut self, board: usize, mut y: usize, mut words: &[u64]) {
        while !words.is_empty() {
            let (start, first_lane, room) = self.place(y);
            let rows = words
                .split_off(..words.len().min(room * self.layout.shape.stride()))
                .unwrap_or_default();
            let (vectors, stride) = (&mut self.vectors[start..], self.layout.stride());
            with_lengths!(self.layout, |row_words, piece_words| {
                for (y, row) in rows.chunks_exact(row_words).enumerate() {
                    let vectors = &mut vectors[y * stride..][..piece_words];
                    for (piece, lane) in row.chunks(piece_words).zip(board + first_lane..) {
                        vectors
                            .iter_mut()
                            .zip(piece)
                            .for_each(|(vector, word)| vector.0[lane % LANES] = *word);
                    }
                }
            });
            y += room;
        }
    }

    /// Copies out whole rows, from row `y` on.
    pub fn store(&self, board: usize, mut y: usize, mut words: &mut [u64]) {
        let last_mask = last_word_mask(self.layout.shape.width * self.layout.abreast);
        while !words.is_empty() {
            let (start, first_lane, room) = self.place(y);
            let rows = words
                .split_off_mut(..words.len().min(room * self.layout.shape.stride()))
                .unwrap_or_default();
            let (vectors, stride) = (&self.vectors[start..], self.layout.stride());
            with_lengths!(self.layout, |row_words, piece_words| {
                for (y, row) in rows.chunks_exact_mut(row_words).enumerate() {
                    let vectors = &vectors[y * stride..][..piece_words];
                    for (piece, lane) in row.chunks_mut(piece_words).zip(board + first_lane..) {
                        vectors
                            .iter()
                            .zip(piece)
                            .for_each(|(vector, word)| *word = vector.0[lane % LANES]);
                    }
                    row[row_words - 1] &= last_mask;
                }
            });
            y += room;
        }
    }

    /// The first vector and the first lane of row `y`, and how many rows are left in its piece.
    #[inline(always)]
    fn place(&self, y: usize) -> (usize, usize, usize) {
        let down = &self.layout.down;
        let (piece, row) =
            if y < down.length { (0, y) } else { (y / down.length, y % down.length) };
        (self.origin + row * self.layout.stride(), piece * down.spacing, down.length - row)
    }
}
