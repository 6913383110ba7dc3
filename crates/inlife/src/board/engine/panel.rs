//! The engine for many generations: a copy of a board that fits in the cache, in the [`PanelLayout`]
//! that keeps every lane busy. This module moves cells in and out, and [`sweep`] steps them.

use super::layout::{PanelLayout, Shape};
use super::{segment, sweep};
use crate::Result;
use crate::geometry::last_word_mask;
use crate::kernel::{Backend, CacheLine, Cpu, Kernel, MOST_LANES, Stored, with_cpu};
use crate::run::Buffer;
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::Range;

pub struct Panel {
    backend: Backend,
    layout: PanelLayout,
    memory: Buffer<CacheLine>,
    /// The index of the vector in row 0, column 0.
    origin: usize,
    /// For each word of a piece's row, how many words into the panel's row it is copied.
    offsets: Vec<usize>,
    /// Whether each row is interleaved, as stepping needs it, or is in words, as copying does.
    interleaved: Vec<bool>,
}

impl Panel {
    pub fn new(layout: &PanelLayout, backend: Backend) -> Result<Self> {
        Self::with_capacity(layout, backend, Self::capacity_for(layout))
    }

    pub fn with_capacity(layout: &PanelLayout, backend: Backend, lines: usize) -> Result<Self> {
        let (memory, offsets, interleaved) = (Buffer::zeroed(lines)?, Vec::new(), Vec::new());
        let mut panel =
            Self { backend, layout: layout.clone(), memory, origin: 0, offsets, interleaved };
        panel.clear();
        Ok(panel)
    }

    /// The number of cache lines that a layout needs.
    pub fn capacity_for(layout: &PanelLayout) -> usize {
        let vectors =
            sweep::home(layout) + (layout.down.length + layout.depth + 3) * layout.stride();
        (vectors * layout.lanes).div_ceil(MOST_LANES)
    }

    /// Makes ready for one board of this shape, for which there must be capacity.
    pub fn reshape(&mut self, shape: Shape) {
        if shape != self.layout.shape {
            self.layout = PanelLayout::shared(shape, self.layout.lanes);
        }
        self.clear();
    }

    /// Forgets the cells.
    fn clear(&mut self) {
        let layout = &self.layout;
        self.origin = sweep::home(layout);
        self.offsets.clear();
        let columns = layout.segments.iter().flat_map(|segment| segment.columns());
        self.offsets.extend(columns.map(|column| column * layout.lanes));
        let rows = if layout.across.length == 1 { 0 } else { layout.down.length };
        self.interleaved.clear();
        self.interleaved.resize(rows, false);
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64) {
        self.set_order(0..self.layout.down.length, true);
        self.origin =
            sweep::advance(kernel, &self.layout, &mut self.memory, self.origin, generations);
    }

    /// The words of the rows of a piece, in the order for stepping.
    pub fn rows(&mut self) -> &[u64] {
        let PanelLayout { lanes, down, .. } = self.layout;
        self.set_order(0..down.length, true);
        &cast_slice(&self.memory)[self.origin * lanes..]
            [..down.length * self.layout.stride() * lanes]
    }

    /// Copies in whole rows, from row `y` on. Where the lanes are separate boards, `lane` says which.
    pub fn load(&mut self, lane: usize, y: usize, words: &[u64]) {
        let count = words.len() / self.layout.shape.stride();
        self.pair_words(lane, y..y + count, |own, index| *own = words[index]);
    }

    /// Copies out whole rows, from row `y` on.
    pub fn store(&mut self, lane: usize, y: usize, words: &mut [u64]) {
        let (stride, width) =
            (self.layout.shape.stride(), self.layout.shape.width * self.layout.abreast);
        self.pair_words(lane, y..y + words.len() / stride, |own, index| words[index] = *own);
        if !width.is_multiple_of(64) {
            words.chunks_exact_mut(stride).for_each(|row| row[stride - 1] &= last_word_mask(width));
        }
    }

    /// Calls `copy` with the panel's word for each word of these rows of the board, and its index.
    #[inline(always)]
    fn pair_words(
        &mut self,
        lane: usize,
        mut rows: Range<usize>,
        mut copy: impl FnMut(&mut u64, usize),
    ) {
        let PanelLayout { shape, lanes, down, .. } = self.layout;
        let (row_words, mut index) = (self.layout.stride() * lanes, 0);
        while !rows.is_empty() {
            let (piece, top) = (rows.start / down.length, rows.start % down.length);
            let count = rows.len().min(down.length - top);
            self.set_order(top..top + count, false);
            let start = self.origin * lanes + top * row_words + lane + piece * down.spacing;
            let words = &mut cast_slice_mut::<_, u64>(&mut self.memory)[start..];
            if self.layout.is_narrow() {
                // A narrow row is evenly spaced, and the next follows at the same spacing.
                let length = count * shape.stride();
                (0..length).for_each(|word| copy(&mut words[word * lanes], index + word));
                index += length;
            } else {
                for row in 0..count {
                    let end = index + shape.stride();
                    for (piece, first) in (index..end).step_by(self.offsets.len()).enumerate() {
                        let words = &mut words[row * row_words + piece..];
                        let pairs = (first..end).zip(&self.offsets);
                        pairs.for_each(|(index, &at)| copy(&mut words[at], index));
                    }
                    index = end;
                }
            }
            rows.start += count;
        }
    }

    /// Puts these rows of vectors in one order or the other.
    fn set_order(&mut self, rows: Range<usize>, interleaved: bool) {
        if self.interleaved.get(rows.clone()).is_some_and(|rows| rows.contains(&!interleaved)) {
            with_cpu!(self.backend, |cpu| self.set_order_on(cpu, rows, interleaved));
        }
    }

    #[inline(always)]
    fn set_order_on<C: Cpu>(&mut self, cpu: C, rows: Range<usize>, interleaved: bool) {
        let vectors = cast_slice_mut::<_, Stored<C>>(&mut self.memory);
        for y in rows {
            if std::mem::replace(&mut self.interleaved[y], interleaved) == interleaved {
                continue;
            }
            // One word is in both orders at once, and a narrow row keeps it in another column.
            for segment in self.layout.segments.iter().filter(|segment| segment.length > 1) {
                let start = self.origin + y * self.layout.stride() + segment.column;
                let words = &mut vectors[start..][..segment.length];
                match interleaved {
                    true => segment::interleave::<C, false>(cpu, words),
                    false => segment::interleave::<C, true>(cpu, words),
                }
            }
        }
    }
}
