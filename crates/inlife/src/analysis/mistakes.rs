//! The classic mistakes of Life programs, each made on purpose to see what it gives.

use crate::Result;
use crate::board::Board;
use crate::geometry::{Edges, Extent};
use crate::pattern::Pattern;
use crate::rule::Counts;
use crate::run::{Buffer, Context};
use num_bigint::BigUint;
use std::fmt;

/// The most cells times generations on which mistakes are tried.
pub(super) const MOST_STEPS: u64 = 1 << 22;

/// The most cells times generations for which a board is run as a torus.
const MOST_TORUS_STEPS: u64 = 1 << 32;

/// The bounds on those generations: the time of a step does not shrink with a small board, and a
/// large one has already been run about as far with its own edges.
const TORUS_GENERATIONS: (u64, u64) = (1 << 10, 1 << 20);

/// A mistake that people often make when they write Life. It prints as a line of explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mistake {
    /// Each cell is replaced at once, so later cells see its new state.
    Overwritten,
    /// The new state goes in a second bit, but neighbours are read without `& 1`.
    Unmasked,
    /// Neighbours are taken from the far side of a board whose edges are dead.
    Wrapped,
    /// The cell counts as its own neighbour.
    CountedItself,
    /// The count starts again inside the loop over the neighbours.
    CountReset,
    /// Nothing is done to the board.
    Unchanged,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Overwritten => {
                "cells overwritten while still being read: later cells see new states"
            }
            Self::Unmasked => "a two-bit value read without masking its old bit: count `cell & 1`",
            Self::Wrapped => "edges wrapped: cells beyond the board are dead, even at index -1",
            Self::CountedItself => "the cell counted as its own neighbour: skip the offset (0, 0)",
            Self::CountReset => "the count reset inside the neighbour loop: zero it once a cell",
            Self::Unchanged => "the board left unchanged: the result may have gone to a copy",
        })
    }
}

/// A program for one generation. Each cell holds its old state in bit 0 and gets its new one in
/// bit 1.
#[derive(Clone, Copy)]
struct Program {
    /// Whether the cell at this offset is counted.
    counts: fn(i64, i64) -> bool,
    /// What a neighbour's two bits add to the count.
    weight: fn(u8) -> u8,
    /// Whether the new state replaces the old one at once.
    overwrites: bool,
    /// Whether row or column -1 is the last one, as in Python, though the edges are dead.
    wraps_back: bool,
}

const RIGHT: Program = Program {
    counts: |dx, dy| (dx, dy) != (0, 0),
    weight: |cell| cell & 1,
    overwrites: false,
    wraps_back: false,
};

/// The usual forms of each mistake in counting.
const PROGRAMS: [(Mistake, Program); 9] = [
    (Mistake::Overwritten, Program { overwrites: true, ..RIGHT }),
    (Mistake::Unmasked, Program { weight: |cell| cell, ..RIGHT }),
    (Mistake::Unmasked, Program { weight: |cell| u8::from(cell == 1), ..RIGHT }),
    (Mistake::Unmasked, Program { weight: |cell| u8::from(cell != 0), ..RIGHT }),
    (Mistake::Wrapped, Program { wraps_back: true, ..RIGHT }),
    (Mistake::CountedItself, Program { counts: |_, _| true, ..RIGHT }),
    // Only the last neighbour, row or column is left in the count.
    (Mistake::CountReset, Program { counts: |dx, dy| (dx, dy) == (1, 1), ..RIGHT }),
    (Mistake::CountReset, Program { counts: |_, dy| dy == 1, ..RIGHT }),
    (Mistake::CountReset, Program { counts: |dx, _| dx == 1, ..RIGHT }),
];

/// The mistakes in counting that turn `board` into cells that `is_match` accepts. There are none
/// unless the rule goes by counts.
pub(super) fn in_counting(
    board: &Board,
    generations: u64,
    context: &Context,
    is_match: impl Fn(Board) -> Result<bool>,
) -> Result<Vec<Mistake>> {
    let Some(rule) = board.rule().counts() else { return Ok(Vec::new()) };
    let (width, height, mut found) = (board.width(), board.height(), Vec::new());
    let mut cells = Buffer::zeroed(width * height)?;
    for (mistake, program) in PROGRAMS {
        context.poll()?;
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell = board.get(at % width, at / width).into();
        }
        (0..generations).for_each(|_| program.step(&mut cells, board, rule));
        let result = Board::from_fn(width, height, |x, y| cells[y * width + x] == 1)?;
        found.extend(is_match(result)?.then_some(mistake));
    }
    Ok(found)
}

/// The cells that a pattern on a board becomes if its edges wrap, unless that is slow to find out.
///
/// A run that dead edges soon bring to rest may go on for ever on a torus. So a long run is made
/// only if the torus repeats early, and is then shortened by whole periods.
pub(super) fn wrap(
    before: &Pattern,
    generations: &BigUint,
    context: &Context,
) -> Result<Option<Pattern>> {
    let mut torus = before.clone_cells()?;
    torus.reshape(Some(Extent::Bounded(Edges::Torus)), None, None)?;
    let (width, height) = torus.size().expect("only a finite board is wrapped");
    let cells = (width as u64).saturating_mul(height as u64).max(1);
    let limit = (MOST_TORUS_STEPS / cells).clamp(TORUS_GENERATIONS.0, TORUS_GENERATIONS.1);
    let mut generations = generations.clone();
    if generations > limit.into() {
        let found = torus.classify_in(limit, context)?;
        let Some(settles_at) = found.settles_at else { return Ok(None) };
        let delay = settles_at - torus.generation();
        generations = (generations - &delay) % found.period.unwrap_or(1) + delay;
    }
    torus.run(generations, context)?;
    Ok(Some(torus))
}

impl Program {
    /// Advances `cells`, which have the size and the edges of `board`.
    fn step(&self, cells: &mut [u8], board: &Board, rule: Counts) {
        let (width, height, edges) = (board.width(), board.height(), board.edges());
        let place = |x, y| match edges {
            Edges::Dead if self.wraps_back && x < width as i64 && y < height as i64 => {
                Edges::Torus.cell_at(x, y, width, height)
            }
            _ => edges.cell_at(x, y, width, height),
        };
        let offsets = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
        let offsets = Vec::from_iter(offsets.filter(|&(dx, dy)| (self.counts)(dx, dy)));
        let weights = [0, 1, 2, 3].map(self.weight);
        for at in 0..cells.len() {
            let (x, y) = ((at % width) as i64, (at / width) as i64);
            let neighbours = offsets.iter().filter_map(|(dx, dy)| place(x + dx, y + dy));
            let count: u8 =
                neighbours.map(|(x, y)| weights[usize::from(cells[y * width + x])]).sum();
            let set = if cells[at] == 1 { rule.survival } else { rule.birth };
            let next = (u32::from(set) >> count & 1) as u8;
            cells[at] = next << 1 | if self.overwrites { next } else { cells[at] };
        }
        cells.iter_mut().for_each(|cell| *cell >>= 1);
    }
}
