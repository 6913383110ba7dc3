//! Rules with B0, under which empty space comes alive.
//!
//! The *background* is the state of the cells far from any pattern. With B0 it is alive in odd
//! generations, or in all if the rule has S8 as well.

use super::Rule;
use num_bigint::BigUint;

impl Rule {
    pub(crate) fn has_b0(&self) -> bool {
        self.next_state(0)
    }

    /// Whether the background is alive in `generation`.
    pub(crate) fn background(&self, generation: &BigUint) -> bool {
        self.has_b0() && (self.next_state(511) || generation.bit(0))
    }

    /// Whether the background changes with each generation.
    pub(crate) fn strobes(&self) -> bool {
        self.has_b0() && !self.next_state(511)
    }

    /// The rule without B0 that takes the cells that differ from the background of `generation` to
    /// those that differ from the next.
    pub(crate) fn against_background(&self, generation: &BigUint) -> Self {
        let now = if self.background(generation) { 511 } else { 0 };
        Self::from_fn(|square| self.next_state(square ^ now) != self.next_state(now))
    }
}
