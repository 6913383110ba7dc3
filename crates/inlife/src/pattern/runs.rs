//! A pattern's live cells, as runs in reading order.

use super::{Pattern, World};
use crate::{Board, Result};

impl Pattern {
    /// Calls `visit(x, y, length)` for each run of live cells. Places count from the corner of the
    /// board or, on the plane, of the bounding box.
    pub(crate) fn for_each_run(
        &self,
        visit: impl FnMut(u64, u64, u64) -> Result<()>,
    ) -> Result<()> {
        match &self.world {
            World::Plane(plane) => plane.for_each_run(visit),
            World::Bounded(bounded) => for_each_board_run(&bounded.board, visit),
        }
    }
}

fn for_each_board_run(
    board: &Board,
    mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    for y in 0..board.height() {
        let (mut start, mut carry) = (None, 0);
        for (&word, left) in board.row(y).iter().chain(&[0]).zip((0..).step_by(64)) {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                let x = left + u64::from(changes.trailing_zeros());
                changes &= changes - 1;
                match start.take() {
                    Some(start) => visit(start, y as u64, x - start)?,
                    None => start = Some(x),
                }
            }
        }
    }
    Ok(())
}
