//! Strips and cylinders: grids with one infinite side.
//!
//! Nothing moves faster than a cell a generation. So a board with a margin of n empty cells at
//! each end runs for n generations as if it had no ends, and is then cut to size again.

use super::bounded::{Bounded, share};
use crate::{Axis, BigInt, BigUint, Options, Result};
use num_traits::{ToPrimitive, Zero};

/// The margin of a short pattern. It is even, so that B0's background is the same after each leg.
const LEAST_MARGIN: usize = 64;

impl Bounded {
    pub fn advance_strip(&mut self, axis: Axis, total: BigUint, options: &Options) -> Result<()> {
        let target = self.board.generation() + &total;
        let quiet = Options { progress: None, ..*options };
        // Brent's method: each leg is compared with the last whose number is a power of two.
        let mut earlier: Option<Self> = None;
        for leg in 1_u64.. {
            self.set_margin(axis, 0, options)?;
            if let Some(earlier) = earlier.as_ref().filter(|earlier| earlier.board == self.board) {
                self.skip_repeats(earlier, &target);
            }
            let left = &target - self.board.generation();
            if left.is_zero() {
                break;
            }
            options.report(1.0 - share(&left, &total))?;
            if leg.is_power_of_two() {
                earlier = Some(self.try_clone()?);
            }
            let length = if axis == Axis::X { self.board.width() } else { self.board.height() };
            let margin = (length / 16).clamp(1, 16 * LEAST_MARGIN).next_multiple_of(LEAST_MARGIN);
            let margin = margin.min(left.to_usize().unwrap_or(usize::MAX));
            self.set_margin(axis, margin, options)?;
            self.advance_board(margin.into(), &quiet)?;
        }
        Ok(())
    }

    /// Repeats the journey from `earlier`, which has the same cells, as often as `target` allows.
    fn skip_repeats(&mut self, earlier: &Self, target: &BigUint) {
        let now = self.board.generation();
        let period = now - earlier.board.generation();
        let repeats = (target - now) / &period;
        self.board.set_generation(now + &repeats * period);
        let repeats = BigInt::from(repeats);
        self.corner.0 += (&self.corner.0 - &earlier.corner.0) * &repeats;
        self.corner.1 += (&self.corner.1 - &earlier.corner.1) * &repeats;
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
