//! Working out the rule that a program follows from what it does to cells.

use super::{Frame, Program};
use crate::rule::Counts;

/// What has been seen to become of dead and of live cells, by their count of live neighbours.
#[derive(Default)]
pub(crate) struct RuleEvidence {
    /// Bit `n` of `seen[old][new]` is set if a cell with `n` neighbours went from `old` to `new`.
    seen: [[u16; 2]; 2],
    /// The cells that had any live neighbour. Empty space says little about a rule.
    pub(super) busy_cells: usize,
}

impl RuleEvidence {
    /// Adds a board of 0s and 1s, given whether each of its cells, by index, was alive afterwards.
    pub fn add(&mut self, before: &[u8], frame: &Frame, is_alive_after: impl Fn(usize) -> bool) {
        let right = Program::default();
        for (at, &old) in before.iter().enumerate() {
            let place = [at % frame.width, at / frame.width];
            let count = right.count(before, frame, place).unwrap_or_default();
            self.seen[usize::from(old)][usize::from(is_alive_after(at))] |= 1 << count;
            self.busy_cells += usize::from(count > 0);
        }
    }

    /// The rule that fits every cell, if one does. Where there is no evidence it is `intended`.
    pub fn rule(&self, intended: Counts) -> Option<Counts> {
        let fit = |[dead, alive]: [u16; 2], intended: u16| {
            (dead & alive == 0).then_some(alive | intended & !dead)
        };
        let birth = fit(self.seen[0], intended.birth)?;
        Some(Counts { birth, survival: fit(self.seen[1], intended.survival)? })
    }
}
