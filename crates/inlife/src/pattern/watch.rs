//! Skipping ahead in a run that is made in legs, once the cells repeat, perhaps somewhere else.
//!
//! This is Brent's method: each leg is compared with the last whose number is a power of two.

use crate::{BigInt, BigUint, Board, Result};

#[derive(Default)]
pub(super) struct Watch {
    legs: u64,
    /// A board, and where it lay.
    earlier: Option<(Board, (BigInt, BigInt))>,
}

impl Watch {
    /// Looks at the board between two legs. If it has had these cells before, the journey since
    /// then is repeated as often as `target` allows.
    pub fn skip_repeats(
        &mut self,
        board: &mut Board,
        corner: &mut (BigInt, BigInt),
        target: &BigUint,
    ) -> Result<()> {
        if let Some((earlier, from)) = self.earlier.as_ref().filter(|it| it.0 == *board) {
            let now = board.generation();
            let period = now - earlier.generation();
            let repeats = (target - now) / &period;
            board.set_generation(now + &repeats * period);
            let repeats = BigInt::from(repeats);
            corner.0 += (&corner.0 - &from.0) * &repeats;
            corner.1 += (&corner.1 - &from.1) * &repeats;
        }
        self.legs += 1;
        if self.legs.is_power_of_two() && board.generation() < target {
            self.earlier = Some((board.try_clone()?, corner.clone()));
        }
        Ok(())
    }
}
