//! One run of a solution on one board.

use super::Rows;
use crate::geometry::Edges;
use crate::reference;
use crate::rule::Rule;
use std::time::Duration;

/// How a run of a solution ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It gave these rows, which may have any lengths and hold any numbers.
    Cells(Vec<Vec<i64>>),
    /// It should have changed the board, but left it as it was and returned these rows.
    Returned(Vec<Vec<i64>>),
    /// It ended with an error. The text says which, such as "it exited with status 1".
    Crashed(String),
    /// It had not finished after this long.
    TimedOut(Duration),
    /// It wrote more than this many bytes.
    Flooded(usize),
    /// What it gave is not rows of numbers. The text says why.
    Unreadable(String),
}

/// An [`Outcome`], and what the solution printed on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// How the run ended.
    pub outcome: Outcome,
    /// Debugging output and error messages. A report shows the first and the last lines.
    pub log: String,
}

impl Attempt {
    /// An outcome with a log. One without can be made with `into`.
    pub fn new(outcome: Outcome, log: impl Into<String>) -> Self {
        Self { outcome, log: log.into() }
    }
}

impl From<Outcome> for Attempt {
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome, "")
    }
}

/// An attempt, with its board and the right answer.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub board: Rows,
    pub expected: Rows,
    pub attempt: Attempt,
}

impl Trial {
    pub fn new(board: Rows, attempt: Attempt) -> Self {
        Self { expected: next(&board), board, attempt }
    }

    pub fn outcome(&self) -> &Outcome {
        &self.attempt.outcome
    }

    pub fn timed_out(&self) -> bool {
        matches!(self.outcome(), Outcome::TimedOut(_))
    }

    /// The rows that are judged, if the run gave any.
    pub fn cells(&self) -> Option<Vec<Vec<i64>>> {
        match self.outcome() {
            Outcome::Cells(rows) => Some(rows.clone()),
            Outcome::Returned(_) => Some(widened(&self.board)),
            _ => None,
        }
    }

    /// Those cells in reading order, if they have the board's shape.
    pub fn flat_cells(&self) -> Option<Vec<i64>> {
        self.cells().filter(|rows| has_shape_of(&self.board, rows)).map(|rows| rows.concat())
    }

    pub fn failed(&self) -> bool {
        self.cells() != Some(widened(&self.expected))
    }
}

/// The right answer.
pub(super) fn next(board: &Rows) -> Rows {
    let cells = Vec::from_iter(board.iter().map(|row| row.iter().map(|&it| it == 1).collect()));
    widened(&reference::next(&cells, Rule::LIFE, Edges::Dead))
}

pub(super) fn has_shape_of(board: &Rows, rows: &[Vec<i64>]) -> bool {
    rows.iter().map(Vec::len).eq(board.iter().map(Vec::len))
}

pub(super) fn widened<A: Copy, B: From<A>>(rows: &[Vec<A>]) -> Vec<Vec<B>> {
    rows.iter().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect()
}
