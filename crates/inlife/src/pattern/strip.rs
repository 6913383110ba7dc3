//! Strips and cylinders: grids with one infinite side.
//!
//! Nothing moves faster than a cell a generation. So a board with a margin of n empty cells at
//! each end runs for n generations as if it had no ends, and is then cut to size again.

use super::bounded::{Bounded, share};
use super::watch::Watch;
use crate::{Axis, BigUint, Options, Result};
use num_traits::{ToPrimitive, Zero};

/// The margin of a short pattern. It is even, so that B0's background is the same after each leg.
const LEAST_MARGIN: usize = 64;

impl Bounded {
    pub fn advance_strip(&mut self, axis: Axis, total: BigUint, options: &Options) -> Result<()> {
        let target = self.board.generation() + &total;
        let quiet = Options { progress: None, ..*options };
        let mut watch = Watch::default();
        loop {
            self.set_margin(axis, 0, options)?;
            watch.skip_repeats(&mut self.board, &mut self.corner, &target)?;
            let left = &target - self.board.generation();
            if left.is_zero() {
                return Ok(());
            }
            options.report(1.0 - share(&left, &total))?;
            let length = if axis == Axis::X { self.board.width() } else { self.board.height() };
            let margin = (length / 16).clamp(1, 16 * LEAST_MARGIN).next_multiple_of(LEAST_MARGIN);
            let margin = margin.min(left.to_usize().unwrap_or(usize::MAX));
            self.set_margin(axis, margin, options)?;
            self.advance_board(margin.into(), &quiet)?;
        }
    }

    /// Leaves `margin` empty cells before and after the live ones.
    fn set_margin(&mut self, axis: Axis, margin: usize, options: &Options) -> Result<()> {
        let (columns, rows) = self.board.bounding_box().unwrap_or_default();
        let start = |live: usize| live as i64 - margin as i64;
        let (corner, size) = match axis {
            Axis::X => {
                ((start(columns.start), 0), (columns.len() + 2 * margin, self.board.height()))
            }
            Axis::Y => ((0, start(rows.start)), (self.board.width(), rows.len() + 2 * margin)),
        };
        // The old board and the one kept for comparison take their shares of the memory.
        let mut board = self.board.window(corner, size, options.max_memory.map(|most| most / 3))?;
        board.set_edges(self.board.edges())?;
        self.board = board;
        self.corner.0 += corner.0;
        self.corner.1 += corner.1;
        Ok(())
    }
}
