//! Testing someone's solution to "advance this board by one generation", as in LeetCode 289.
//!
//! The solution is run on a fixed list of boards, under Life's rule with dead edges. If it fails,
//! the failure is shrunk to a small board, and a mistake is named if it explains every result.
//!
//! [`test()`] takes a Rust function. [`test_solution`] takes anything that can be run on a board,
//! such as another process; starting and stopping it is the caller's job.

mod boards;
mod diagnosis;
#[cfg(feature = "formats")]
mod printed;
mod report;
mod shrink;
mod trial;

pub use report::Report;
pub use trial::{Attempt, Outcome};

use crate::Result;
use diagnosis::Diagnosis;
use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};
use trial::Trial;

/// A board as a solution is given it: rows of 0s and 1s, with 1 to 25 cells on each side.
pub type Rows = Vec<Vec<u8>>;

/// Something that can be asked for the next generation of a board.
pub trait Solution {
    /// Runs it once. What the solution does wrong is an [`Outcome`]; an error ends the test.
    fn run(&mut self, board: &Rows) -> Result<Attempt>;

    /// Runs it on the first few of `boards` at once, if that is faster, and gives their attempts in
    /// order. By default it runs only the first.
    fn run_some(&mut self, boards: &[Rows]) -> Result<Vec<Attempt>> {
        boards.iter().take(1).map(|board| self.run(board)).collect()
    }

    /// Whether to go on looking for a smaller failing board, after so many `runs` in search of one.
    fn may_shrink(&mut self, runs: usize) -> bool {
        runs < 10_000
    }
}

/// Tests a function that advances a board in place. A panic is reported as a crash. There is no
/// time limit, since a thread cannot be stopped.
///
/// ```
/// assert!(inlife::test(|board| inlife::step(board).unwrap())?.passed());
///
/// let report = inlife::test(|board| inlife::step(&mut board.clone()).unwrap())?;
/// assert_eq!(report.board(), Some(&vec![vec![1]]));
/// assert_eq!(report.mistakes(), [inlife::Mistake::Unchanged]);
/// # Ok::<(), inlife::Error>(())
/// ```
pub fn test(function: impl FnMut(&mut Vec<Vec<i32>>)) -> Result<Report> {
    test_solution(&mut Function(function))
}

/// Tests a solution of any kind.
pub fn test_solution(solution: &mut dyn Solution) -> Result<Report> {
    let boards = boards::standard()?;
    let (mut trials, overlapped) = run_all(solution, &boards, true)?;
    // Runs at the same time can spoil each other, as when they write one file. So a failure counts
    // only if it also happens alone. A hang is too slow to repeat.
    let first_failure = trials.iter().find(|trial| trial.failed());
    if overlapped && let Some(trial) = first_failure.filter(|trial| !trial.timed_out()) {
        let alone = Trial::new(trial.board.clone(), solution.run(&trial.board)?);
        let same_kind = discriminant(alone.outcome()) == discriminant(trial.outcome());
        if !same_kind || alone.cells() != trial.cells() {
            (trials, _) = run_all(solution, &boards, false)?;
        }
    }
    let (standard, mut diagnosis) = (trials.len(), Diagnosis::default());
    if trials.iter().any(Trial::failed) {
        diagnosis = Diagnosis::of(&trials);
        shrink::shrink(solution, &mut trials, &diagnosis)?;
        // A mistake must explain the new boards too.
        if trials.len() > standard && !diagnosis.mistakes.is_empty() {
            diagnosis = Diagnosis::of(&trials);
        }
    }
    Report::new(&trials, standard, diagnosis)
}

/// Runs `boards` until one hangs. Also says whether any of the runs overlapped.
fn run_all(
    solution: &mut dyn Solution,
    boards: &[Rows],
    may_overlap: bool,
) -> Result<(Vec<Trial>, bool)> {
    let (mut trials, mut overlapped) = (Vec::new(), false);
    while trials.len() < boards.len() && !trials.iter().any(Trial::timed_out) {
        let rest = &boards[trials.len()..];
        // The first runs alone, since it may have to compile the solution.
        let mut attempts = match trials.is_empty() || !may_overlap {
            true => Vec::new(),
            false => solution.run_some(rest)?,
        };
        if attempts.is_empty() {
            attempts.push(solution.run(&rest[0])?);
        }
        overlapped |= attempts.len() > 1;
        trials.extend(rest.iter().zip(attempts).map(|(board, it)| Trial::new(board.clone(), it)));
    }
    Ok((trials, overlapped))
}

struct Function<F>(F);

impl<F: FnMut(&mut Vec<Vec<i32>>)> Solution for Function<F> {
    fn run(&mut self, board: &Rows) -> Result<Attempt> {
        let mut cells = trial::widened(board);
        let outcome = match catch_unwind(AssertUnwindSafe(|| self.0(&mut cells))) {
            Ok(()) => Outcome::Cells(trial::widened(&cells)),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                Outcome::Crashed(format!("it panicked: {}", text.unwrap_or("with no message")))
            }
        };
        Ok(outcome.into())
    }
}
