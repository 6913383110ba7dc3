//! Which mistake, if any, a single wrong result points to.
//!
//! On a small board many mistakes give the same cells. One is named only if no other fits as well.

use super::{Frame, Mistake, Program, RuleEvidence, forms};
use crate::Result;
use crate::board::Board;
use crate::run::{Buffer, Context};

/// The most cells times generations on which the commonest mistakes are tried.
pub(crate) const MOST_STEPS: u64 = 1 << 22;

/// The same for all the others, which have twenty times as many forms.
pub(crate) const MOST_STEPS_FOR_ALL: u64 = 1 << 16;

/// With fewer wrong cells, a mistake that is not on the list too often looks like one that is.
const FEWEST_WRONG_CELLS: u64 = 3;

/// An unchanged board is taken for no coincidence if this many cells should have changed.
const FEWEST_UNCHANGED_CELLS: u64 = 4;

/// A rule has 18 entries, so some rule fits almost any result on a few cells.
const FEWEST_CELLS_FOR_A_RULE: usize = 48;

/// The mistakes that give exactly a wrong result.
#[derive(Default)]
pub(crate) struct Suspects {
    /// All but a wrong rule.
    pub found: Vec<Mistake>,
    rule: Option<FittedRule>,
}

struct FittedRule {
    mistake: Mistake,
    /// In how many entries it differs from the right rule.
    changes: u32,
    is_well_supported: bool,
}

impl Suspects {
    /// Adds each mistake that turns `board` into cells that `is_match` accepts. There are none
    /// unless the rule goes by counts.
    pub fn try_forms(
        &mut self,
        board: &Board,
        generations: u64,
        only_common: bool,
        context: &Context,
        is_match: impl Fn(Board) -> Result<bool>,
    ) -> Result<()> {
        let Some((frame, start)) = unpack(board)? else { return Ok(()) };
        let Frame { width, height, .. } = frame;
        let mut cells = Buffer::zeroed(start.len())?;
        for form in forms().iter().filter(|form| form.is_common || !only_common) {
            context.poll()?;
            cells.copy_from_slice(&start);
            let program = form.made_in(Program::default());
            let gives_a_board = (0..generations).all(|_| {
                program.step(&mut cells, &frame).is_ok() && cells.iter().all(|&cell| cell < 2)
            });
            if gives_a_board
                && is_match(Board::from_fn(width, height, |x, y| cells[y * width + x] == 1)?)?
            {
                self.found.push(form.mistake);
            }
        }
        Ok(())
    }

    /// Looks for a rule that turns `board` into `after` in one generation.
    pub fn try_rules(&mut self, board: &Board, after: &Board) -> Result<()> {
        let Some((frame, start)) = unpack(board)? else { return Ok(()) };
        let (mut evidence, right) = (RuleEvidence::default(), frame.rule);
        evidence.add(&start, &frame, |at| after.get(at % frame.width, at / frame.width));
        self.rule = evidence.rule(right).filter(|&rule| rule != right).map(|rule| FittedRule {
            mistake: Mistake::wrong_rule(rule),
            changes: (rule.birth ^ right.birth).count_ones()
                + (rule.survival ^ right.survival).count_ones(),
            is_well_supported: evidence.busy_cells >= FEWEST_CELLS_FOR_A_RULE,
        });
        Ok(())
    }

    /// The mistake to name, given how many cells are wrong, if they could be counted.
    pub fn culprit(&self, wrong_cells: Option<u64>) -> Option<Mistake> {
        let wrong_cells = wrong_cells.unwrap_or(u64::MAX);
        if self.found.contains(&Mistake::Unchanged) && wrong_cells >= FEWEST_UNCHANGED_CELLS {
            return Some(Mistake::Unchanged);
        } else if wrong_cells < FEWEST_WRONG_CELLS {
            return None;
        } else if self.found.is_empty() {
            return self.rule.as_ref().filter(|it| it.is_well_supported).map(|it| it.mistake);
        }
        let stands_for_all = |&one: &Mistake| self.found.iter().all(|&it| stands_for(one, it));
        let mistake = self.found.iter().copied().find(stands_for_all)?;
        // A rule that is nearly right is as likely a slip. But counting the cell itself always
        // acts as a rule with two changes, so only a nearer one is a rival to that.
        let nearly_right = if mistake == Mistake::CountedItself { 1 } else { 2 };
        self.rule.as_ref().is_none_or(|rule| rule.changes > nearly_right).then_some(mistake)
    }
}

/// Whether the advice for `one` is also right for a program that makes the `other` mistake.
fn stands_for(one: Mistake, other: Mistake) -> bool {
    match (one, other) {
        (Mistake::BoundOfNeighbours(few), Mistake::BoundOfNeighbours(more))
        | (Mistake::BoundOfCells(few), Mistake::BoundOfCells(more)) => few.are_among(more),
        // Either can kill every cell, so no board is large enough to tell them apart.
        (Mistake::CountReset, Mistake::CountNotReset) => true,
        _ => one == other,
    }
}

/// A board at a byte a cell, if its rule goes by counts.
fn unpack(board: &Board) -> Result<Option<(Frame, Buffer<u8>)>> {
    let Some(rule) = board.rule().counts() else { return Ok(None) };
    let (width, height) = (board.width(), board.height());
    let mut cells = Buffer::zeroed(width * height)?;
    for (at, cell) in cells.iter_mut().enumerate() {
        *cell = board.get(at % width, at / width).into();
    }
    Ok(Some((Frame { width, height, edges: board.edges(), rule }, cells)))
}
