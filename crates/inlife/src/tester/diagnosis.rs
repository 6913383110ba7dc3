//! The mistakes that explain what a solution did on every board.

use super::trial::{self, Trial};
use super::{Outcome, Rows};
use crate::analysis::Mistake;
use crate::analysis::mistakes::{Form, Frame, Program, RuleEvidence, forms};
use crate::geometry::Edges;
use crate::rule::{Counts, Rule};
use std::collections::HashMap;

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

#[derive(Default)]
pub(super) struct Diagnosis {
    /// Together these give every result.
    pub mistakes: Vec<Mistake>,
    /// A program that acts as the solution does, and its rule.
    model: Option<(Program, Counts)>,
}

/// A trial in the form in which it is compared with many programs.
struct Case {
    frame: Frame,
    before: Vec<u8>,
    /// `None` unless the solution gave cells in the board's shape.
    after: Option<Vec<i64>>,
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
            return Self::named(Mistake::OutOfBounds);
        }
        // Most programs are ruled out by the first failure, so failures come first.
        let mut ordered = Vec::from_iter(trials);
        ordered.sort_by_cached_key(|trial| !trial.failed());
        let cases = Vec::from_iter(ordered.into_iter().map(|trial| Case {
            frame: frame(&trial.board, life()),
            before: trial.board.concat(),
            after: trial.flat_cells(),
        }));
        // The simplest explanation comes first.
        let singles = forms().iter().map(|form| vec![form]);
        let pairs = forms().iter().enumerate().flat_map(|(at, one)| {
            let others = forms()[..at].iter().filter(|other| one.combines_with(other));
            others.map(move |other| vec![other, one])
        });
        // A transposition is tested only on square boards, which is too little evidence for a pair.
        let transposes = |form: &&Form| form.made_in(Program::default()).transposes();
        let pairs = pairs.filter(|pair| !pair.iter().any(transposes));
        Self::unchanged(&cases)
            .or_else(|| Self::all_dead(&cases))
            .or_else(|| Self::among(singles, &cases))
            .or_else(|| Self::wrong_rule(&cases))
            .or_else(|| Self::markers_left(&cases))
            .or_else(|| Self::among(pairs, &cases))
            .unwrap_or_default()
    }

    /// Whether the solution is expected to fail on `board`, if that can be told without running it.
    pub fn predicts_failure(&self, board: &Rows) -> Option<bool> {
        let (program, rule) = self.model?;
        let mut cells = board.concat();
        let outcome = program.step(&mut cells, &frame(board, rule));
        Some(outcome.is_err() || cells != trial::next(board).concat())
    }

    fn named(mistake: Mistake) -> Self {
        Self { mistakes: vec![mistake], model: None }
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
        let mut diagnosis = Self::named(Mistake::Returned);
        if trials.iter().any(Trial::failed) {
            diagnosis.mistakes.extend(Self::of(&trials).mistakes);
        }
        diagnosis
    }

    fn unchanged(cases: &[Case]) -> Option<Self> {
        cases.iter().all(|case| case.gave(&case.before)).then(|| Self::named(Mistake::Unchanged))
    }

    fn all_dead(cases: &[Case]) -> Option<Self> {
        let model = Some((Program::default(), Counts { birth: 0, survival: 0 }));
        let is_dead = |case: &Case| case.gave(&vec![0; case.before.len()]);
        cases.iter().all(is_dead).then(|| Self { mistakes: vec![Mistake::AllDead], model })
    }

    /// If several of the `candidates` fit, only the mistakes that they share are named.
    fn among<'a>(candidates: impl Iterator<Item = Vec<&'a Form>>, cases: &[Case]) -> Option<Self> {
        let mut found: Option<Self> = None;
        for forms in candidates {
            let program = forms.iter().fold(Program::default(), |it, form| form.made_in(it));
            if cases.iter().all(|case| case.fits(&program)) {
                let mistakes = Vec::from_iter(forms.iter().map(|form| form.mistake));
                let first = || Self { mistakes: mistakes.clone(), model: Some((program, life())) };
                found.get_or_insert_with(first).mistakes.retain(|it| mistakes.contains(it));
            }
        }
        found
    }

    fn wrong_rule(cases: &[Case]) -> Option<Self> {
        let mut evidence = RuleEvidence::default();
        for case in cases {
            let after = case.after.as_ref().filter(|cells| cells.iter().all(is_state))?;
            evidence.add(&case.before, &case.frame, |at| after[at] == 1);
        }
        let rule @ Counts { birth, survival } = evidence.rule(life())?;
        let mistakes = vec![Mistake::WrongRule { birth, survival }];
        Some(Self { mistakes, model: Some((Program::default(), rule)) })
    }

    /// Each pair of an old state and the right new one always gives one number, and some of those
    /// are not states. Any that is a state must be the old one or the new one.
    fn markers_left(cases: &[Case]) -> Option<Self> {
        let mut markers = HashMap::new();
        for case in cases {
            let mut next = case.before.clone();
            Program::default().step(&mut next, &case.frame).ok()?;
            for ((&old, new), &found) in case.before.iter().zip(next).zip(case.after.as_ref()?) {
                let is_possible = !is_state(&found) || found == old.into() || found == new.into();
                if !is_possible || *markers.entry((old, new)).or_insert(found) != found {
                    return None;
                }
            }
        }
        (!markers.values().all(is_state)).then(|| Self::named(Mistake::MarkersLeft))
    }
}

impl Case {
    fn gave(&self, cells: &[u8]) -> bool {
        let cells = cells.iter().map(|&cell| i64::from(cell));
        self.after.as_ref().is_some_and(|after| after.iter().copied().eq(cells))
    }

    fn fits(&self, program: &Program) -> bool {
        let mut cells = self.before.clone();
        match program.step(&mut cells, &self.frame) {
            Ok(()) => self.gave(&cells),
            // A transposed index may be used only for some cells, and so may do no harm. The
            // square boards are evidence enough for that mistake.
            Err(_) => self.after.is_none() || program.transposes(),
        }
    }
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
