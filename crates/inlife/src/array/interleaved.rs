//! Batches in which the same cell of each board lies side by side, as in Fortran order.
//!
//! Going along one board's row would take a cache line for each cell. So a vector packs one cell of
//! 64 boards into a word, and 64 such words are [transposed](transpose) into a word of each board.

use super::chunk::Chunk;
use super::flat::Geometry;
use crate::kernel::{Backend, Cpu, transpose, with_cpu};
use std::ops::Range;

/// Up to 64 columns of one row, on up to 64 boards.
struct Square {
    columns: Range<usize>,
    y: usize,
    boards: usize,
    /// How far the first board is from the geometry's, in bytes.
    offset: usize,
    /// Where the first board's word is among the packed words.
    word: usize,
}

impl Square {
    /// Where the boards' cells in column `x` are.
    #[inline(always)]
    fn bytes(&self, geometry: &Geometry, x: usize) -> Range<usize> {
        let start = geometry.strides.offset(x, self.y) + self.offset;
        start..start + self.boards * geometry.encoding.size()
    }
}

fn squares(geometry: &Geometry, boards: Range<usize>) -> impl Iterator<Item = Square> {
    let (Geometry { width, encoding, .. }, words_each) = (*geometry, geometry.words());
    let (Range { start, end }, stride) = (boards, width.div_ceil(64));
    (0..words_each).flat_map(move |word| {
        let (x, y) = (word % stride * 64, word / stride);
        (start..end).step_by(64).map(move |first| Square {
            columns: x..width.min(x + 64),
            y,
            boards: (end - first).min(64),
            offset: first * encoding.size(),
            word: (first - start) * words_each + word,
        })
    })
}

impl Chunk<'_> {
    /// Packs the boards, one after another.
    pub fn pack_interleaved(&self, backend: Backend, words: &mut [u64]) {
        let (geometry, bytes) = (self.geometry, &self.bytes);
        with_cpu!(backend, |cpu| for square in squares(geometry, self.boards.clone()) {
            let mut bits = [0; 64];
            for (x, word) in square.columns.clone().zip(bits.chunks_exact_mut(1)) {
                geometry.encoding.pack_on(cpu.simd(), bytes.cells(square.bytes(geometry, x)), word);
            }
            transpose(&mut bits);
            for (board, word) in bits[..square.boards].iter().enumerate() {
                words[square.word + board * geometry.words()] = *word;
            }
        })
    }

    pub fn unpack_interleaved(&mut self, backend: Backend, words: &[u64]) {
        let (geometry, bytes) = (self.geometry, &mut self.bytes);
        with_cpu!(backend, |cpu| for square in squares(geometry, self.boards.clone()) {
            let mut bits = [0; 64];
            for (board, word) in bits[..square.boards].iter_mut().enumerate() {
                *word = words[square.word + board * geometry.words()];
            }
            transpose(&mut bits);
            for (x, word) in square.columns.clone().zip(bits.chunks_exact(1)) {
                let cells = bytes.cells_mut(square.bytes(geometry, x));
                geometry.encoding.unpack_on(cpu.simd(), word, cells);
            }
        })
    }
}
