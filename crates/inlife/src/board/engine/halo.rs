//! The ring of cells just outside a board, copied from wherever its edges lead.

use super::stream::{self, Beyond};
use crate::Board;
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
    /// Not a `usize`, which cannot count the cells of a large board where it has 32 bits.
    first_bit: u64,
    step: i64,
}

impl Side {
    fn new(board: &Board, length: usize, place: impl Fn(i64) -> (i64, i64)) -> Self {
        let source = |cell: usize| {
            let (x, y) = place(cell as i64);
            let (x, y) = board.edges.cell_at(x, y, board.width, board.height).unwrap_or_default();
            (y * board.stride()) as u64 * 64 + x as u64
        };
        let mut runs = Vec::new();
        let mut start = 0;
        while start < length {
            let first_bit = source(start);
            let step = source((start + 1).min(length - 1)) as i64 - first_bit as i64;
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
                    self.words[index] = board[(first / 64) as usize];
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
    fn bit(&self, cell: usize) -> u64 {
        self.first_bit.wrapping_add_signed((cell - self.cells.start) as i64 * self.step)
    }
}

#[inline(always)]
fn bit(words: &[u64], index: u64) -> bool {
    words[(index / 64) as usize] >> (index % 64) & 1 == 1
}

/// The corners belong to the west and the east.
pub struct Halo {
    width: usize,
    north: Side,
    south: Side,
    west: Side,
    east: Side,
}

impl Halo {
    /// The board's halo, not yet filled. Its edges must not be dead.
    pub fn new(board: &Board) -> Self {
        let (width, height) = (board.width, board.height);
        Self {
            width,
            north: Side::new(board, width, |x| (x, -1)),
            south: Side::new(board, width, |x| (x, height as i64)),
            west: Side::new(board, height + 2, |y| (-1, y - 1)),
            east: Side::new(board, height + 2, |y| (width as i64, y - 1)),
        }
    }

    pub fn copy_from(&mut self, board: &[u64]) {
        let Self { north, south, west, east, .. } = self;
        [north, south, west, east].into_iter().for_each(|side| side.copy_from(board));
    }

    pub fn north(&self) -> &[u64] {
        &self.north.words
    }

    pub fn south(&self) -> &[u64] {
        &self.south.words
    }

    /// Says what lies beside each row from `first` on, which may be row -1.
    pub fn fill_beyond(&self, first: isize, beyond: &mut [Beyond]) {
        for (beyond, y) in beyond.iter_mut().zip((first + 1) as u64..) {
            *beyond =
                stream::beyond(self.width, bit(&self.west.words, y), bit(&self.east.words, y));
        }
    }
}
