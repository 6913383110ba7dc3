//! What a test found, and how it reads.

use super::diagnosis::Diagnosis;
use super::shrink::smallest_failure;
use super::trial::Trial;
use super::{Outcome, Rows};
use crate::Result;
use crate::analysis::{Mistake, Verdict, check};
use crate::board::Board;
use crate::pattern::Pattern;
use crate::run::Options;
use crate::words::printable;
use std::fmt;

/// How much is shown of any text that comes from the solution.
const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 200;

/// Enough for the largest board in JSON.
const LONGEST_BOARD: usize = 2000;

/// The outcome of a test. It prints as a report for people.
#[derive(Debug)]
pub struct Report {
    boards: usize,
    failures: usize,
    /// What the failing boards have in common, if anything does.
    shape: Option<&'static str>,
    smallest: Option<Trial>,
    verdict: Option<Verdict>,
    mistakes: Vec<Mistake>,
    is_partial: bool,
    equivalent: Option<Mistake>,
}

impl Report {
    /// The first `standard` of the `trials` are counted. The others come from shrinking.
    pub(super) fn new(trials: &[Trial], standard: usize, diagnosis: Diagnosis) -> Result<Self> {
        let smallest = smallest_failure(trials).cloned();
        Ok(Self {
            boards: standard,
            failures: trials[..standard].iter().filter(|trial| trial.failed()).count(),
            shape: common_shape(trials),
            verdict: smallest.as_ref().map(verdict).transpose()?.flatten(),
            smallest,
            mistakes: diagnosis.mistakes,
            is_partial: diagnosis.is_partial,
            equivalent: diagnosis.equivalent,
        })
    }

    /// Whether the solution was right on every board.
    pub fn passed(&self) -> bool {
        self.smallest.is_none()
    }

    /// How many boards were tried, apart from those in search of a smaller failure.
    pub fn boards(&self) -> usize {
        self.boards
    }

    /// On how many of those the solution failed.
    pub fn failures(&self) -> usize {
        self.failures
    }

    /// The smallest board on which it was seen to fail.
    pub fn board(&self) -> Option<&Rows> {
        self.smallest.as_ref().map(|trial| &trial.board)
    }

    /// The next generation of that board.
    pub fn expected(&self) -> Option<&Rows> {
        self.smallest.as_ref().map(|trial| &trial.expected)
    }

    /// What the solution did on that board.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.smallest.as_ref().map(Trial::outcome)
    }

    /// The mistakes that explain its output on every board. Usually there is one, or none. If
    /// several pairs do, these are the mistakes that they share.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }

    fn write_outcome(&self, f: &mut fmt::Formatter, trial: &Trial) -> fmt::Result {
        if let Some(rows) = trial.cells() {
            writeln!(f, "found      {}", json(&rows))?;
        }
        match trial.outcome() {
            Outcome::Cells(rows) if self.verdict.is_none() => {
                let (height, width) = (trial.board.len(), trial.board[0].len());
                let shape = match rows.iter().position(|row| row.len() != width) {
                    Some(y) if rows.len() == height => {
                        format!("row {y} has length {}, not {width}", rows[y].len())
                    }
                    _ => format!("the number of rows is {}, not {height}", rows.len()),
                };
                writeln!(f, "\nThe result has the wrong size: {shape}.")?;
            }
            Outcome::Cells(_) => {}
            Outcome::Returned(rows) => writeln!(f, "returned   {}", json(rows))?,
            Outcome::Crashed(error) => write_text(f, "The solution crashed:", error)?,
            Outcome::TimedOut(limit) => writeln!(
                f,
                "\nThe solution timed out: it did not finish within the time limit of {} s.",
                limit.as_secs_f64()
            )?,
            Outcome::Flooded(bytes) => writeln!(
                f,
                "\nThe solution printed too much output, and was stopped after {bytes} bytes."
            )?,
            Outcome::Unreadable(why) => write_text(f, "The result is not a grid:", why)?,
        }
        let Some(verdict) = &self.verdict else { return Ok(()) };
        match trial.flat_cells().into_iter().flatten().find(|cell| !matches!(cell, 0 | 1)) {
            Some(number) => writeln!(f, "\nThe result holds {number}, but a cell is 0 or 1.")?,
            None => verdict.write_picture(f)?,
        }
        verdict.write_cells(f)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { boards, failures, .. } = self;
        let Some(trial) = &self.smallest else {
            return writeln!(f, "Passed: the solution is right on all {boards} boards.");
        };
        let plural = if *boards == 1 { "" } else { "s" };
        write!(f, "Failed on {failures} of {boards} board{plural}")?;
        self.shape.iter().try_for_each(|shape| write!(f, ", and only on boards {shape}"))?;
        writeln!(f, ". The smallest failure found:\n")?;
        writeln!(f, "board      {}\nexpected   {}", json(&trial.board), json(&trial.expected))?;
        self.write_outcome(f, trial)?;
        if !trial.attempt.log.trim().is_empty() {
            writeln!(f, "\nOn this board it printed:")?;
            write_lines(f, &trial.attempt.log)?;
        }
        match self.mistakes.len() {
            0 if self.is_partial => writeln!(f, "\nThe results do not tell the mistakes apart."),
            0 if self.verdict.is_none() => Ok(()),
            0 => writeln!(f, "\nNo common mistake explains the results on all the boards."),
            _ if self.is_partial => {
                writeln!(
                    f,
                    "\nThere is one more mistake, which the results do not identify, beside:"
                )
            }
            1 => writeln!(f, "\nThis mistake explains the results on all the boards:"),
            _ => writeln!(f, "\nTogether, these mistakes explain the results on all the boards:"),
        }?;
        self.mistakes.iter().try_for_each(|mistake| writeln!(f, "- {mistake}"))?;
        self.equivalent
            .iter()
            .try_for_each(|it| writeln!(f, "\nThis gives the same results:\n- {it}"))
    }
}

/// The checker's view of a trial whose result has the board's shape.
fn verdict(trial: &Trial) -> Result<Option<Verdict>> {
    let Some(found) = trial.flat_cells() else { return Ok(None) };
    let (width, height) = (trial.board[0].len(), trial.board.len());
    let before = Board::from_fn(width, height, |x, y| trial.board[y][x] == 1)?;
    // The checker knows only two states, so any other number is given to it as the wrong one.
    let after = Board::from_fn(width, height, |x, y| match found[y * width + x] {
        state @ (0 | 1) => state == 1,
        _ => trial.expected[y][x] == 0,
    })?;
    check(&Pattern::from(before), &after.into(), 1_u8, &Options::default()).map(Some)
}

/// A kind of board outside which the solution never failed.
fn common_shape(trials: &[Trial]) -> Option<&'static str> {
    // A hang ends the test before the larger boards are tried.
    if trials.iter().any(Trial::timed_out) {
        return None;
    }
    let failures = trials.iter().filter(|trial| trial.failed());
    let sizes = Vec::from_iter(failures.map(|it| (it.board[0].len(), it.board.len())));
    let shapes = [
        ("of one cell", sizes.iter().all(|&size| size == (1, 1))),
        ("of one row", sizes.iter().all(|&(_, height)| height == 1)),
        ("of one column", sizes.iter().all(|&(width, _)| width == 1)),
        ("of one row or one column", sizes.iter().all(|&(width, height)| width.min(height) == 1)),
        // A few failures could all be oblong by chance.
        ("that are not square", sizes.len() > 5 && sizes.iter().all(|(a, b)| a != b)),
    ];
    shapes.into_iter().find_map(|(shape, holds)| holds.then_some(shape))
}

fn json(rows: &[Vec<impl fmt::Debug>]) -> String {
    cut_short(&format!("{rows:?}").replace(' ', ""), LONGEST_BOARD)
}

/// Writes the first line of `text` after the `heading`, and any others below it.
fn write_text(f: &mut fmt::Formatter, heading: &str, text: &str) -> fmt::Result {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    writeln!(f, "\n{heading} {}", printable(&cut_short(first, LONGEST_LINE)))?;
    write_lines(f, rest)
}

/// Writes `text` indented, without its middle if it is long. Some languages put the cause of an
/// error before the stack trace, and some after.
fn write_lines(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    let count = text.trim_end().lines().count();
    let left_out = MOST_LINES / 2..count.saturating_sub(MOST_LINES / 2);
    for (at, line) in text.trim_end().lines().enumerate() {
        if !left_out.contains(&at) {
            let line = format!("    {}", printable(&cut_short(line, LONGEST_LINE)));
            writeln!(f, "{}", line.trim_end())?;
        } else if at == left_out.start {
            writeln!(f, "    ...")?;
        }
    }
    Ok(())
}

fn cut_short(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
