//! One generation of a board with any edges.
//!
//! The ring of cells just outside the board is copied first, from wherever the edges lead. After
//! that, the board is a plain rectangle for [`stream`] to step.

use super::stream::{self, Rows, WIDEST};
use super::{Board, last_word_mask};
use crate::Edges;
use crate::kernel::{Cpu, Kernel};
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
        let mut runs: Vec<Run> = Vec::new();
        for cell in 0..if board.edges == Edges::Dead { 0 } else { length } {
            let (x, y) = place(cell as i64);
            let Some((x, y)) = board.edges.cell_at(x, y, board.width, board.height) else {
                continue;
            };
            let bit = y * 64 * board.stride() + x;
            match runs.last_mut() {
                Some(run) if run.cells.len() == 1 => {
                    (run.step, run.cells.end) = (bit as isize - run.first_bit as isize, cell + 1);
                }
                Some(run) if run.bit(cell) == bit => run.cells.end += 1,
                _ => runs.push(Run { cells: cell..cell + 1, first_bit: bit, step: 0 }),
            }
        }
        Self { words: vec![0; length.div_ceil(64)], runs }
    }

    fn copy_from(&mut self, board: &[u64]) {
        self.words.fill(0);
        for run in &self.runs {
            for index in run.cells.start / 64..run.cells.end.div_ceil(64) {
                let cells = run.cells.start.max(64 * index)..run.cells.end.min(64 * index + 64);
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
pub struct Border {
    north: Side,
    south: Side,
    west: Side,
    east: Side,
}

impl Border {
    pub fn new(board: &Board) -> Self {
        let (width, height) = (board.width, board.height);
        Self {
            north: Side::new(board, width, |x| (x, -1)),
            south: Side::new(board, width, |x| (x, height as i64)),
            west: Side::new(board, height + 2, |y| (-1, y - 1)),
            east: Side::new(board, height + 2, |y| (width as i64, y - 1)),
        }
    }

    pub fn step(&mut self, kernel: &Kernel, board: &mut Board) {
        for side in [&mut self.north, &mut self.south, &mut self.west, &mut self.east] {
            side.copy_from(&board.words);
        }
        let (width, height, stride) = (board.width, board.height, board.stride());
        for start in (0..width).step_by(WIDEST) {
            let end = width.min(start + WIDEST);
            let (first, last_mask) = (start / 64, last_word_mask(end));
            let mut strip =
                Strip { border: self, cells: &mut board.words, height, stride, first, last_mask };
            stream::step(kernel, &mut strip, end - start, height);
        }
    }
}

/// The columns of a board from word `first` on.
struct Strip<'a> {
    border: &'a mut Border,
    cells: &'a mut [u64],
    height: usize,
    stride: usize,
    first: usize,
    last_mask: u64,
}

impl Rows for Strip<'_> {
    #[inline(always)]
    fn read<C: Cpu>(&mut self, _: C, y: isize, words: &mut [u64]) -> (bool, bool) {
        let Border { north, south, west, east } = self.border;
        let row = match usize::try_from(y) {
            Ok(y) if y < self.height => &self.cells[y * self.stride..][..self.stride],
            Ok(_) => &south.words,
            Err(_) => &north.words,
        };
        let (end, side) = (self.first + words.len(), (y + 1) as usize);
        copy(&row[self.first..end], words);
        let beyond_west = bit(&west.words, side);
        if end == self.stride {
            return (beyond_west, bit(&east.words, side));
        }
        // This strip's last column, about to be overwritten, is the next strip's west side.
        west.words[side / 64] ^= (u64::from(beyond_west) ^ row[end - 1] >> 63) << (side % 64);
        (beyond_west, row[end] & 1 == 1)
    }

    #[inline(always)]
    fn write<C: Cpu>(&mut self, _: C, y: usize, words: &[u64]) {
        let row = &mut self.cells[y * self.stride + self.first..][..words.len()];
        copy(words, row);
        row[words.len() - 1] = words[words.len() - 1] & self.last_mask;
    }
}

/// `copy_from_slice` without the call, which costs more than a short row does.
#[inline(always)]
fn copy(from: &[u64], to: &mut [u64]) {
    match (from.len(), from.last_chunk::<8>()) {
        (1, _) => to[0] = from[0],
        (length @ ..=16, Some(last)) => {
            to[..8].copy_from_slice(&from[..8]);
            to[length - 8..length].copy_from_slice(last);
        }
        _ => to.copy_from_slice(from),
    }
}
