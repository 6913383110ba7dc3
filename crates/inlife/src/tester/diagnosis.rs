//! The mistakes that explain what a solution did on every board.

use super::trial::{self, Trial};
use super::{Outcome, Rows};
use crate::analysis::Mistake;
use crate::analysis::mistakes::{Form, Frame, Program, RuleEvidence, forms};
use crate::geometry::Edges;
use crate::rule::{Counts, Rule};
use std::collections::HashMap;
use std::iter::zip;

/// How Python, Java, C#, Rust, Go, Swift and C++ say that an index is outside a list.
const INDEX_ERRORS: [&str; 7] = [
    "IndexError",
    "IndexOutOfBounds",
    "IndexOutOfRange",
    "index out of bounds",
    "index out of range",
    "Index out of range",
    "out_of_range",
];

/// The rules under which every cell dies, and under which none changes.
const ALL_DEAD: Counts = Counts { birth: 0, survival: 0 };
const UNCHANGED: Counts = Counts { birth: 0, survival: 511 };

#[derive(Default)]
pub(super) struct Diagnosis {
    /// Together these give every result, unless `is_partial`.
    pub mistakes: Vec<Mistake>,
    /// Whether several explanations fit, of which `mistakes` holds only the common part.
    pub is_partial: bool,
    /// A wrong rule that gives the same results as the mistake that is named.
    pub equivalent: Option<Mistake>,
    /// A program that acts as the solution does, and its rule.
    model: Option<(Program, Counts)>,
}

impl Diagnosis {
    /// Some of the `trials` must have failed.
    pub fn of(trials: &[Trial]) -> Self {
        let mut failures = trials.iter().filter(|trial| trial.failed());
        if trials.iter().any(Trial::timed_out) {
            return Self::default();
        } else if failures.all(|trial| matches!(trial.outcome(), Outcome::Returned(_))) {
            return Self::of_returned(trials);
        } else if trials.iter().all(is_index_error) {
            return Self::named(Mistake::OutOfBounds, None);
        }
        // Most programs are ruled out by the first failure, so failures come first.
        let mut ordered = Vec::from_iter(trials);
        ordered.sort_by_cached_key(|trial| !trial.failed());
        let single = Self::among(forms().iter().map(|form| vec![form]), &ordered);
        let pairs = forms().iter().enumerate().flat_map(|(at, one)| {
            let others = forms()[..at].iter().filter(|other| one.combines_with(other));
            others.map(move |other| vec![other, one])
        });
        // A transposition is tested only on square boards, which is too little evidence for a pair.
        let transposes = |form: &&Form| form.made_in(Program::default()).transposes();
        let pairs = pairs.filter(|pair| !pair.iter().any(transposes));
        // The simplest explanation comes first.
        match (fitted_rule(trials), single) {
            (rule @ Some(UNCHANGED), _) => Self::named(Mistake::Unchanged, rule),
            (rule @ Some(ALL_DEAD), _) => Self::named(Mistake::AllDead, rule),
            (rule, Some(single)) => Self { equivalent: rule.map(Mistake::wrong_rule), ..single },
            (Some(rule), None) => Self::named(Mistake::wrong_rule(rule), Some(rule)),
            _ if leaves_markers(trials) => Self::named(Mistake::MarkersLeft, None),
            _ => Self::among(pairs, &ordered).unwrap_or_default(),
        }
    }

    /// Whether the solution is expected to fail on `board`, if that can be told without running it.
    pub fn predicts_failure(&self, board: &Rows) -> Option<bool> {
        let (program, rule) = self.model?;
        let mut cells = board.concat();
        let outcome = program.step(&mut cells, &frame(board, rule));
        Some(outcome.is_err() || cells != trial::next(board).concat())
    }

    /// `rule` is that under which a right program gives the same results, if there is one.
    fn named(mistake: Mistake, rule: Option<Counts>) -> Self {
        let model = rule.map(|rule| (Program::default(), rule));
        Self { mistakes: vec![mistake], model, ..Self::default() }
    }

    /// The returned boards may have mistakes of their own.
    fn of_returned(trials: &[Trial]) -> Self {
        let as_if_in_place = |trial: &Trial| match trial.outcome() {
            Outcome::Returned(rows) => {
                Trial { attempt: Outcome::Cells(rows.clone()).into(), ..trial.clone() }
            }
            _ => trial.clone(),
        };
        let trials = Vec::from_iter(trials.iter().map(as_if_in_place));
        let own =
            if trials.iter().any(Trial::failed) { Self::of(&trials) } else { Self::default() };
        Self { mistakes: [vec![Mistake::Returned], own.mistakes].concat(), model: None, ..own }
    }

    /// If several of the `candidates` fit, only the mistakes that they share are named.
    fn among<'a>(
        candidates: impl Iterator<Item = Vec<&'a Form>>,
        trials: &[&Trial],
    ) -> Option<Self> {
        let fitting = candidates.filter_map(|forms| {
            let program = forms.iter().fold(Program::default(), |it, form| form.made_in(it));
            trials.iter().all(|trial| fits(&program, trial)).then(|| Self {
                mistakes: forms.iter().map(|form| form.mistake).collect(),
                model: Some((program, life())),
                ..Self::default()
            })
        });
        fitting.reduce(|mut first, other| {
            first.mistakes.retain(|it| other.mistakes.contains(it));
            first.is_partial |= first.mistakes.len() < other.mistakes.len();
            first
        })
    }
}

fn fits(program: &Program, trial: &Trial) -> bool {
    let mut cells = trial.board.concat();
    match (program.step(&mut cells, &frame(&trial.board, life())), trial.flat_cells()) {
        (Ok(()), found) => found.is_some_and(|it| cells.into_iter().map(i64::from).eq(it)),
        // A transposed index may be used only for some cells, and so may do no harm. The square
        // boards are evidence enough for that mistake.
        (Err(_), found) => found.is_none() || program.transposes(),
    }
}

/// The rule under which a right program gives every result, if there is one.
fn fitted_rule(trials: &[Trial]) -> Option<Counts> {
    let mut evidence = RuleEvidence::default();
    for trial in trials {
        let found = trial.flat_cells().filter(|cells| cells.iter().all(is_state))?;
        evidence.add(&trial.board.concat(), &frame(&trial.board, life()), |at| found[at] == 1);
    }
    evidence.rule(life())
}

/// Whether each pair of an old state and the right new one always gives one number, and some of
/// those are not states. Any that is a state must be the old one or the new one.
fn leaves_markers(trials: &[Trial]) -> bool {
    let mut markers = HashMap::new();
    let is_consistent = trials.iter().all(|trial| {
        let Some(found) = trial.flat_cells() else { return false };
        zip(trial.board.concat(), trial.expected.concat()).zip(found).all(|((old, new), found)| {
            let is_possible = !is_state(&found) || found == old.into() || found == new.into();
            is_possible && *markers.entry((old, new)).or_insert(found) == found
        })
    });
    is_consistent && !markers.values().all(is_state)
}

fn is_index_error(trial: &Trial) -> bool {
    let Outcome::Crashed(error) = trial.outcome() else { return false };
    let mentions = |word| error.contains(word) || trial.attempt.log.contains(word);
    // A program that looks for its board among its arguments has such an error too.
    INDEX_ERRORS.into_iter().any(mentions) && !mentions("argv")
}

fn is_state(cell: &i64) -> bool {
    matches!(cell, 0 | 1)
}

fn life() -> Counts {
    Rule::LIFE.counts().expect("Life goes by counts")
}

fn frame(board: &Rows, rule: Counts) -> Frame {
    Frame { width: board[0].len(), height: board.len(), edges: Edges::Dead, rule }
}
