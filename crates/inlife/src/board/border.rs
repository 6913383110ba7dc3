//! One generation of a board with any edges.
//!
//! The ring of cells just outside the board is copied first, from wherever the edges lead. After
//! that, the board is a plain rectangle for [`stream`] to step.

use super::Board;
use super::stream::{self, Beyond, Rows};
use crate::Edges;
use crate::kernel::{Cpu, Kernel, LANES};
use std::ops::Range;

/// A line of cells outside the board, and where on the board they come from.
struct Side {
    /// The cells, 64 to a word.
    words: Vec<u64>,
    /// Stretches that come from evenly spaced bits of the board.
    runs: Vec<Run>,
}

struct Run {
    cells: Range<usize>,
    first_bit: usize,
    step: isize,
}

impl Side {
    fn new(board: &Board, length: usize, place: impl Fn(i64) -> (i64, i64)) -> Self {
        let source = |cell: usize| {
            let (x, y) = place(cell as i64);
            let (x, y) = board.edges.cell_at(x, y, board.width, board.height).unwrap_or_default();
            y * 64 * board.stride() + x
        };
        let mut runs = Vec::new();
        let mut start = 0;
        while start < length {
            let first_bit = source(start);
            let step = source((start + 1).min(length - 1)) as isize - first_bit as isize;
            let mut run = Run { cells: start..length, first_bit, step };
            // Only a shift breaks a line of cells anywhere but at its ends.
            let unbroken = |cell: &usize| run.bit(*cell) == source(*cell);
            let far = length.saturating_sub(3).max(start);
            let from = if unbroken(&far) { far } else { start };
            run.cells.end = (from..length).find(|cell| !unbroken(cell)).unwrap_or(length);
            start = run.cells.end;
            runs.push(run);
        }
        Self { words: vec![0; length.div_ceil(64)], runs }
    }

    fn copy_from(&mut self, board: &[u64]) {
        self.words.fill(0);
        for run in &self.runs {
            for index in run.cells.start / 64..run.cells.end.div_ceil(64) {
                let cells = run.cells.start.max(64 * index)..run.cells.end.min(64 * index + 64);
                let first = run.bit(cells.start);
                if run.step == 1 && cells.len() == 64 && first.is_multiple_of(64) {
                    self.words[index] = board[first / 64];
                    continue;
                }
                let word = cells
                    .clone()
                    .rfold(0, |word, cell| word << 1 | u64::from(bit(board, run.bit(cell))));
                self.words[index] |= word << (cells.start % 64);
            }
        }
    }
}

impl Run {
    #[inline(always)]
    fn bit(&self, cell: usize) -> usize {
        self.first_bit.wrapping_add_signed((cell - self.cells.start) as isize * self.step)
    }
}

#[inline(always)]
fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// The ring around a board. The corners belong to the west and the east.
struct Ring {
    north: Side,
    south: Side,
    west: Side,
    east: Side,
}

/// What it takes to step one board.
pub struct Border {
    /// There is none if the edges are dead.
    ring: Option<Box<Ring>>,
    /// Aligned by hand, since an aligned allocation costs as much as stepping a small board.
    buffer: Vec<u64>,
}

impl Border {
    pub fn new(board: &Board) -> Self {
        let (width, height, stride) = (board.width, board.height, board.stride());
        let ring = (board.edges != Edges::Dead).then(|| {
            Box::new(Ring {
                north: Side::new(board, width, |x| (x, -1)),
                south: Side::new(board, width, |x| (x, height as i64)),
                west: Side::new(board, height + 2, |y| (-1, y - 1)),
                east: Side::new(board, height + 2, |y| (width as i64, y - 1)),
            })
        });
        Self { ring, buffer: vec![0; LANES * (stream::buffer_vectors(stride, height) + 1)] }
    }

    pub fn step(&mut self, kernel: &Kernel, board: &mut Board) {
        if let Some(Ring { north, south, west, east }) = self.ring.as_deref_mut() {
            [north, south, west, east].into_iter().for_each(|side| side.copy_from(&board.words));
        }
        let (width, height, stride) = (board.width, board.height, board.stride());
        let mut rows =
            Ringed { ring: self.ring.as_deref(), cells: &mut board.words, height, stride };
        stream::step(
            kernel,
            &mut rows,
            width,
            height,
            bytemuck::pod_align_to_mut(&mut self.buffer).1,
        );
    }
}

/// A board's rows, inside their ring.
struct Ringed<'a> {
    ring: Option<&'a Ring>,
    cells: &'a mut [u64],
    height: usize,
    stride: usize,
}

impl Rows for Ringed<'_> {
    #[inline(always)]
    fn read<C: Cpu>(&mut self, _: C, first: isize, words: &mut [u64], beyond: &mut [Beyond]) {
        let (ring, stride) = (self.ring, self.stride);
        let (top, on_board) = stream::on_board(first, beyond.len(), self.height);
        let (above, rest) = words.split_at_mut(top * stride);
        let (middle, below) = rest.split_at_mut(on_board.len() * stride);
        middle.copy_from_slice(&self.cells[on_board.start * stride..on_board.end * stride]);
        let Some(Ring { north, south, west, east }) = ring else {
            above.fill(0);
            return below.fill(0);
        };
        above.copy_from_slice(&north.words[..above.len()]);
        below.copy_from_slice(&south.words[..below.len()]);
        for (beyond, y) in beyond.iter_mut().zip((first + 1) as usize..) {
            *beyond = [west, east].map(|side| u64::from(bit(&side.words, y)).wrapping_neg());
        }
    }

    #[inline(always)]
    fn write<C: Cpu>(&mut self, _: C, first: usize, words: &[u64]) {
        self.cells[first * self.stride..][..words.len()].copy_from_slice(words);
    }
}
