//! The library's tester, with a Python function to run each board.

use crate::errors::OrRaise;
use inlife::tester::{self, Attempt, Outcome, Rows, Solution};
use pyo3::prelude::*;
use std::time::{Duration, Instant};

/// The search for a smaller failure ends after this long. Only a slow function takes it all.
const LONGEST_SHRINKING: Duration = Duration::from_secs(10);

/// Bytes would be converted to `bytes`, and not to a list.
type Lists = Vec<Vec<u32>>;

fn lists(board: &Rows) -> Lists {
    board.iter().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect()
}

struct Runner<'py> {
    run: Bound<'py, PyAny>,
    /// What ended the test early, such as Ctrl-C.
    raised: Option<PyErr>,
    shrinking_since: Option<Instant>,
}

impl Runner<'_> {
    fn attempt(&self, board: &Rows) -> PyResult<Attempt> {
        let (kind, detail, log): (String, Bound<PyAny>, String) =
            self.run.call1((lists(board),))?.extract()?;
        let outcome = match &*kind {
            "cells" => Outcome::Cells(detail.extract()?),
            "returned" => Outcome::Returned(detail.extract()?),
            "crashed" => Outcome::Crashed(detail.extract()?),
            "timed out" => Outcome::TimedOut(detail.extract()?),
            _ => Outcome::Unreadable(detail.extract()?),
        };
        Ok(Attempt::new(outcome, log))
    }
}

impl Solution for Runner<'_> {
    fn run(&mut self, board: &Rows) -> inlife::Result<Attempt> {
        self.attempt(board).map_err(|error| {
            self.raised = Some(error);
            inlife::Error::Interrupted
        })
    }

    fn may_shrink(&mut self, _runs: usize) -> bool {
        self.shrinking_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_SHRINKING
    }
}

/// Tests what `run` does with each board, which it tells as a kind, a detail and a log. Gives the
/// smallest failing board, the mistakes, the report, and whether the board was never changed.
#[pyfunction]
pub fn test_runner(run: Bound<PyAny>) -> PyResult<(Option<Lists>, Vec<String>, String, bool)> {
    use inlife::Mistake::{Returned, Unchanged};
    let mut runner = Runner { run, raised: None, shrinking_since: None };
    let report = tester::test_solution(&mut runner);
    let report = runner.raised.map_or_else(|| report.or_raise(), Err)?;
    let mistakes = report.mistakes().iter().map(ToString::to_string).collect();
    let never_changed = matches!(report.mistakes(), [Unchanged | Returned, ..]);
    Ok((report.board().map(lists), mistakes, report.to_string(), never_changed))
}
