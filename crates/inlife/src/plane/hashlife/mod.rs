//! HashLife: a run as a series of [leaps](leap), each as long as memory allows.
//!
//! | module | job |
//! |---|---|
//! | [`leap`] | one leap, from start to end |
//! | [`futures`] | the recursion, which each thread runs |
//! | [`blocks`], [`lockstep`] | its lowest level, which steps cells |
//! | [`memo`], [`tables`] | what the threads share |
//! | [`team`] | how they hand each other work, and pause |

mod blocks;
mod futures;
mod leap;
mod lockstep;
mod memo;
mod tables;
mod team;
#[cfg(test)]
#[path = "../../../tests/unit/shared_tables.rs"]
mod tests;

use super::block::Step;
use super::tree::{EMPTY, Tree};
use crate::kernel::Kernel;
use crate::run::Context;
use crate::{Error, Result};
use leap::{LONGEST_LEAP, Leaper, Length};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use leap::STEP_LEVEL;

/// After a leap has been too long for the memory limit, this many shorter ones are made.
const SHORT_LEAPS_AFTER_FAILURE: u32 = 8;

/// The cache is dropped once it has this many nodes, and this many times as many as any one leap
/// has added. Filling it again then costs little beside what has been spent on it.
const STALE_NODES: usize = 1 << 17;
const STALE_LEAPS: usize = 256;

/// An estimate of the time that one future takes.
const FUTURE_SECONDS: f64 = 150e-9;

/// What HashLife keeps from one run to the next.
pub struct HashLife {
    leaper: Leaper,
    /// The next leap is of at most 2^this generations.
    pub longest_leap: u32,
    /// How many leaps must be made before a longer one is tried again.
    short_leaps: u32,
    /// Whether the cache was dropped for want of memory, and no leap has been made since.
    is_cold: bool,
    /// The nodes in the tree after the last leap, and the most that one leap has added.
    nodes: usize,
    most_nodes_added: usize,
}

/// What came of one try at a leap.
pub struct Attempt {
    /// Zero, if it ran out of time or memory.
    pub generations: BigUint,
    pub seconds: f64,
}

impl Default for HashLife {
    fn default() -> Self {
        let (leaper, short_leaps, is_cold, nodes, most_nodes_added) = Default::default();
        let longest_leap = STEP_LEVEL;
        Self { leaper, longest_leap, short_leaps, is_cold, nodes, most_nodes_added }
    }
}

impl HashLife {
    pub fn bytes(&self) -> usize {
        self.leaper.bytes()
    }

    /// Drops the memo, as it must before the tree's nodes get other ids.
    pub fn forget(&mut self) {
        *self = Self { longest_leap: self.longest_leap, ..Self::default() };
    }

    /// Drops the cache: the memo, and every node that is not in the tree's pattern.
    fn collect_garbage(&mut self, tree: &mut Tree) -> Result<()> {
        self.forget();
        *tree = tree.copy(&Default::default())?;
        Ok(())
    }

    /// The next leap: some generations, and how many times to double them. `next` is the next
    /// generation as a step.
    pub fn next_leap(&self, left: &BigUint, next: Step) -> (u32, u32) {
        let log2_length = round_length(left, self.longest_leap);
        match left.to_u32() {
            Some(left @ ..16) if left >> self.longest_leap.min(STEP_LEVEL) == 0 => (left, 0),
            // A long leap starts on the background of an even generation.
            _ if next.background == [true, false] => (1, 0),
            _ => (1 << log2_length.min(STEP_LEVEL), log2_length.saturating_sub(STEP_LEVEL)),
        }
    }

    /// Tries to advance by `step`, doubled so many times, within `most_seconds`.
    pub fn leap(
        &mut self,
        tree: &mut Tree,
        (step, doublings): (Step, u32),
        most_seconds: f64,
        kernel: &Kernel,
        context: &Context,
    ) -> Result<Attempt> {
        if tree.nodes() > STALE_NODES.max(STALE_LEAPS * self.most_nodes_added) && self.nodes > 0 {
            self.collect_garbage(tree)?;
        }
        debug_assert!(tree.root != [EMPTY; 4]);
        let stopwatch = context.stopwatch();
        let (mut futures, mut is_late) = (0, false);
        let poll = &mut |more: usize| {
            futures += more;
            let seconds = || stopwatch(futures as f64 * FUTURE_SECONDS);
            is_late = most_seconds.is_finite() && seconds() > most_seconds;
            if is_late { Err(Error::Interrupted) } else { context.poll() }
        };
        let outcome = self.leaper.leap(tree, Length { step, doublings }, kernel, context, poll);
        let added = tree.nodes() - std::mem::replace(&mut self.nodes, tree.nodes());
        self.most_nodes_added = self.most_nodes_added.max(added);

        let log2_length = step.generations.next_power_of_two().ilog2() + doublings;
        let mut generations = BigUint::ZERO;
        match outcome {
            Ok(()) => {
                (self.short_leaps, self.is_cold) = (self.short_leaps.saturating_sub(1), false);
                let longer = log2_length + u32::from(self.short_leaps == 0);
                self.longest_leap = longer.clamp(self.longest_leap, LONGEST_LEAP);
                generations = BigUint::from(step.generations) << doublings;
            }
            Err(_) if is_late => {}
            // It is tried again with an empty cache and, if that was no help, at half the length.
            Err(error @ Error::OutOfMemory { .. }) => {
                let Self { is_cold, short_leaps, .. } = *self;
                self.collect_garbage(tree)?;
                self.longest_leap = log2_length.checked_sub(is_cold.into()).ok_or(error)?;
                self.short_leaps = if is_cold { SHORT_LEAPS_AFTER_FAILURE } else { short_leaps };
                self.is_cold = true;
            }
            Err(error) => return Err(error),
        }
        Ok(Attempt { generations, seconds: stopwatch((futures + 1) as f64 * FUTURE_SECONDS) })
    }
}

/// The logarithm of the next leap's length, at most `longest`. The leap clears the lowest bit of
/// `left / 16`, so short leaps come early, while the pattern is small. The last 15 generations come
/// last, and for them the result is less than [`STEP_LEVEL`].
pub fn round_length(left: &BigUint, longest: u32) -> u32 {
    let roundness = (left >> STEP_LEVEL).trailing_zeros();
    roundness.map_or(STEP_LEVEL - 1, |zeros| zeros as u32 + STEP_LEVEL).min(longest)
}
