//! Looking for the smallest board on which a solution fails.
//!
//! Candidates are tried smallest first, so most runs succeed. That matters when a failure is a
//! hang, which takes the whole time limit.

use super::boards::{self, size};
use super::diagnosis::Diagnosis;
use super::trial::Trial;
use super::{Rows, Solution};
use crate::Result;
use std::collections::HashSet;
use std::ops::Range;

/// Every board of up to this many cells may be tried. There are 3,210.
const MOST_CELLS_ENUMERATED: usize = 9;

/// There are 74 boards of up to this many cells.
const TINY_CELLS: usize = 4;

/// The search ends once it has waited for this many hangs.
const MOST_HANGS: usize = 2;

/// Adds trials on smaller and smaller boards. Some of the `trials` must have failed.
pub(super) fn shrink(
    solution: &mut dyn Solution,
    trials: &mut Vec<Trial>,
    diagnosis: &Diagnosis,
) -> Result<()> {
    let smallest = smallest_failure(trials).expect("one has failed").clone();
    // Enumerating finds the very smallest board, but takes many runs unless they can be predicted.
    let enumerated_first = match diagnosis.predicts_failure(&smallest.board) {
        Some(_) => MOST_CELLS_ENUMERATED,
        None if smallest.timed_out() => TINY_CELLS,
        None => 0,
    };
    let tried = trials.iter().map(|trial| trial.board.clone()).collect();
    let mut search = Search { solution, trials, diagnosis, smallest, tried, runs: 0, hangs: 0 };
    search.improve((1..=enumerated_first).flat_map(boards::all_of))?;
    while search.improve(reductions(&search.smallest).into_iter())? {}
    search.improve((enumerated_first + 1..=MOST_CELLS_ENUMERATED).flat_map(boards::all_of))?;
    Ok(())
}

pub(super) fn smallest_failure(trials: &[Trial]) -> Option<&Trial> {
    trials.iter().filter(|trial| trial.failed()).min_by_key(|trial| size(&trial.board))
}

struct Search<'a> {
    solution: &'a mut dyn Solution,
    trials: &'a mut Vec<Trial>,
    diagnosis: &'a Diagnosis,
    smallest: Trial,
    tried: HashSet<Rows>,
    runs: usize,
    hangs: usize,
}

impl Search<'_> {
    /// Whether any of the `candidates`, which are in order of size, is a smaller failure.
    fn improve(&mut self, candidates: impl Iterator<Item = Rows>) -> Result<bool> {
        let limit = size(&self.smallest.board);
        for board in candidates.take_while(|board| size(board) < limit) {
            if self.hangs == MOST_HANGS || !self.solution.may_shrink(self.runs) {
                break;
            } else if self.diagnosis.predicts_failure(&board) == Some(false)
                || !self.tried.insert(board.clone())
            {
                continue;
            }
            let attempt = self.solution.run(&board)?;
            let trial = Trial::new(board, attempt);
            self.runs += 1;
            self.hangs += usize::from(trial.timed_out());
            self.trials.push(trial.clone());
            if trial.failed() {
                self.smallest = trial;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Parts of a failing board, and copies with fewer live cells, smallest first.
fn reductions(trial: &Trial) -> Vec<Rows> {
    let board = &trial.board;
    let (width, height) = (board[0].len(), board.len());
    let pick = |columns: &[usize], rows: &[usize]| {
        boards::from_fn(columns.len(), rows.len(), |x, y| board[rows[y]][columns[x]] == 1)
    };
    let (columns, rows) = (Vec::from_iter(0..width), Vec::from_iter(0..height));
    let mut found = Vec::new();
    // A cell's fate depends only on the cells round it, unless earlier mistakes spread to it.
    let pairs = trial.flat_cells().into_iter().flatten().zip(trial.expected.concat());
    for (at, _) in pairs.enumerate().filter(|&(_, (a, b))| a != b.into()).take(3) {
        let around = |at: usize, length: usize| at.saturating_sub(1)..length.min(at + 2);
        found.push(pick(&columns[around(at % width, width)], &rows[around(at / width, height)]));
    }
    found.extend(shortened(height).map(|rows| pick(&columns, &rows)));
    found.extend(shortened(width).map(|columns| pick(&columns, &rows)));
    for cleared in stretches(width * height) {
        let is_alive = |x: usize, y: usize| board[y][x] == 1 && !cleared.contains(&(y * width + x));
        found.push(boards::from_fn(width, height, is_alive));
    }
    found.sort_by_cached_key(size);
    found
}

/// The indices below `length`, without one stretch of them. None of the lists is empty.
fn shortened(length: usize) -> impl Iterator<Item = Vec<usize>> {
    let without = move |gap: Range<usize>| (0..gap.start).chain(gap.end..length).collect();
    stretches(length).filter(move |gap| gap.len() < length).map(without)
}

/// All of `0..length`, its halves, their halves, and so on down to single indices.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let steps = std::iter::successors(Some(length), |&step| (step > 1).then(|| step.div_ceil(2)));
    steps.flat_map(move |step| (0..length).step_by(step).map(move |at| at..length.min(at + step)))
}
