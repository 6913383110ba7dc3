//! The cells just outside a board, and copying them from wherever twisted edges lead.

use crate::Result;
use crate::geometry::Edges;
use crate::run::Buffer;
use std::ops::Range;

/// What lies beside the rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    Dead,
    /// The other end of the same row.
    Joined,
    /// A [`SideHalo`] for each row.
    Given,
}

/// The cells at the two sides of a row, where they would be if the row wrapped round: the one to
/// the west in the bit of the row's last cell, and the one to the east in bit 0.
pub type SideHalo = [u64; 2];

#[inline(always)]
pub fn side_halo(width: usize, west: bool, east: bool) -> SideHalo {
    [u64::from(west) << ((width - 1) % 64), east.into()]
}

/// The halo of a board whose edges are not dead: north, south, west and east. The corners belong to
/// the last two.
pub fn around(width: usize, height: usize, edges: Edges) -> Result<[HaloLine; 4]> {
    let bit = |x: i64, y: i64| {
        let (x, y) = edges.cell_at(x, y, width, height).expect("the edges are not dead");
        (y * width.div_ceil(64)) as u64 * 64 + x as u64
    };
    Ok([
        HaloLine::new(width, |x| bit(x as i64, -1))?,
        HaloLine::new(width, |x| bit(x as i64, height as i64))?,
        HaloLine::new(height + 2, |y| bit(-1, y as i64 - 1))?,
        HaloLine::new(height + 2, |y| bit(width as i64, y as i64 - 1))?,
    ])
}

/// A line of cells outside the board, and where on the board they come from.
pub struct HaloLine {
    /// The cells, 64 to a word.
    pub words: Buffer<u64>,
    runs: Vec<EvenRun>,
}

/// Some cells of a line, which come from evenly spaced bits of the board.
struct EvenRun {
    cells: Range<usize>,
    /// Not a `usize`, which cannot count the cells of a large board where it has 32 bits.
    first_bit: u64,
    step: i64,
}

impl HaloLine {
    /// `source` gives the index of the board's bit for each cell.
    fn new(length: usize, source: impl Fn(usize) -> u64) -> Result<Self> {
        let mut runs = Vec::new();
        let mut start = 0;
        while start < length {
            let first_bit = source(start);
            let step = source((start + 1).min(length - 1)) as i64 - first_bit as i64;
            let mut run = EvenRun { cells: start..length, first_bit, step };
            // Only a shift breaks a line of cells anywhere but at its ends.
            let unbroken = |cell: &usize| run.bit(*cell) == source(*cell);
            let far = length.saturating_sub(3).max(start);
            let from = if unbroken(&far) { far } else { start };
            run.cells.end = (from..length).find(|cell| !unbroken(cell)).unwrap_or(length);
            start = run.cells.end;
            runs.push(run);
        }
        Ok(Self { words: Buffer::zeroed(length.div_ceil(64))?, runs })
    }

    pub fn copy_from(&mut self, board: &[u64]) {
        let words = &mut self.words[..];
        words.fill(0);
        for run in &self.runs {
            let indices = run.cells.start / 64..run.cells.end.div_ceil(64);
            for (index, word) in indices.clone().zip(&mut words[indices]) {
                let cells = run.cells.start.max(64 * index)..run.cells.end.min(64 * index + 64);
                let first = run.bit(cells.start);
                if run.step == 1 && cells.len() == 64 && first.is_multiple_of(64) {
                    *word = board[(first / 64) as usize];
                    continue;
                }
                let alive = cells.clone().map(|cell| u64::from(bit(board, run.bit(cell))));
                *word |= alive.rfold(0, |bits, alive| bits << 1 | alive) << (cells.start % 64);
            }
        }
    }
}

impl EvenRun {
    #[inline(always)]
    fn bit(&self, cell: usize) -> u64 {
        self.first_bit.wrapping_add_signed((cell - self.cells.start) as i64 * self.step)
    }
}

#[inline(always)]
pub fn bit(words: &[u64], index: u64) -> bool {
    words[(index / 64) as usize] >> (index % 64) & 1 == 1
}
