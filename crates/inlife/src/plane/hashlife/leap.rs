//! One leap of many generations: its start, its threads, and its end.

use super::futures::{Scratch, Worker};
use super::memo::{Memo, Tag};
use super::tables::Tables;
use super::team::{Poll, Stopped, Team};
use crate::kernel::Kernel;
use crate::plane::block::Step;
use crate::plane::leaf::LEAF_LEVEL;
use crate::plane::tree::{Id, Quad, Tree};
use crate::run::{Context, Reservation, budget, threads};
use crate::{Error, Result};

/// The most generations that a block runs at once are 2 to this power.
pub const STEP_LEVEL: u32 = LEAF_LEVEL - 1;

/// The longest leap is of 2^this generations.
pub const LONGEST_LEAP: u32 = 992;

/// Threads are woken only for a leap that works out more futures than this.
const FUTURES_FOR_THREADS: usize = 1 << 13;

/// Few patterns have work for more threads than this, and idle ones slow the rest.
const MOST_THREADS: usize = 64;

/// The most that one thread's lists take for one level. The first few are within the memory limit's
/// allowance.
const LEVEL_BYTES: usize = 32 << 10;
const LEVELS_NOT_COUNTED: usize = 128;

/// The length of a leap: a step, doubled some times. Only a step of 16 is ever doubled, and it starts
/// on the background of an even generation.
#[derive(Clone, Copy)]
pub struct Length {
    pub step: Step,
    pub doublings: u32,
}

impl Length {
    /// A level advances only as far as its size allows, so all longer leaps share one tag.
    #[inline(always)]
    pub fn tag(self, level: u32) -> Tag {
        let Step { generations, background } = self.step;
        2 * generations - u32::from(background[0]) + self.doublings.min(level - LEAF_LEVEL)
    }
}

/// What leaps on one tree have in common.
#[derive(Default)]
pub struct Leaper {
    memo: Memo,
    /// One for each thread.
    scratch: Vec<Scratch>,
    reservation: Reservation,
    /// Whether the last leap was enough work for threads.
    is_busy: bool,
}

impl Leaper {
    pub fn bytes(&self) -> usize {
        self.memo.bytes() + self.reservation.bytes()
    }

    /// Moves the tree's root on, or leaves it as it was. What it has worked out stays in the memo.
    pub fn leap(
        &mut self,
        tree: &mut Tree,
        length: Length,
        kernel: &Kernel,
        context: &Context,
        poll: Poll,
    ) -> Result<()> {
        let known = self.memo.count;
        let (mut outcome, mut futures, mut wants_threads) = (Ok(()), 0, self.is_busy);
        if !wants_threads {
            // A leap that proves long starts again with threads, and finds its work so far in the memo.
            outcome = self.leap_on(1, tree, length, kernel, &mut |more| {
                poll(more)?;
                futures += more;
                wants_threads = futures > FUTURES_FOR_THREADS && context.threads_for(2) > 1;
                if wants_threads { Err(Error::Interrupted) } else { Ok(()) }
            });
        }
        if wants_threads {
            outcome = self.leap_on(context.threads_for(MOST_THREADS), tree, length, kernel, poll);
        }
        self.is_busy = self.memo.count > known + FUTURES_FOR_THREADS;
        outcome
    }

    fn leap_on(
        &mut self,
        threads: usize,
        tree: &mut Tree,
        length: Length,
        kernel: &Kernel,
        poll: Poll,
    ) -> Result<()> {
        // The middle must hold all that the pattern can grow into.
        let level = tree.level.max(length.doublings + STEP_LEVEL) + 2;
        let root = tree.padded_root(level)?;
        // The threads' lists may grow by a sixteenth of the memory that is left.
        let for_lists = budget::room() / 16 + self.reservation.bytes();
        let threads =
            threads.min((for_lists / LEVEL_BYTES + LEVELS_NOT_COUNTED) / level as usize).max(1);
        let levels = (threads * level as usize).saturating_sub(LEVELS_NOT_COUNTED);
        self.reservation.grow_to(levels * LEVEL_BYTES)?;
        self.scratch.resize_with(self.scratch.len().max(threads), Scratch::default);

        let tables = Tables::new(tree, &mut self.memo, length.tag(level), threads == 1)?;
        let team = Team::new(tables, threads);
        let future = run(&team, &mut self.scratch[..threads], (root, level), length, kernel, poll);
        team.read().give_back(&mut self.scratch[0].spare);
        drop(team);
        tree.set_root(*tree.quad(future?), level - 1)
    }
}

/// Finds the future of the root, whose quarters are of this level, on a thread for each of `scratch`.
fn run(
    team: &Team,
    scratch: &mut [Scratch],
    (root, level): (Quad, u32),
    length: Length,
    kernel: &Kernel,
    poll: Poll,
) -> Result<Id> {
    let (own, others) = scratch.split_first_mut().expect("there is a thread");
    let lead = || {
        let mut leader = Worker { member: team.join(0, Some(poll)), scratch: own, kernel, length };
        leader.future_of(root, level).map_err(|Stopped| leader.member.error.take())
    };
    let help = |(index, scratch)| {
        Worker { member: team.join(1 + index, None), scratch, kernel, length }.help_to_the_end();
    };
    // The leader has no error only if a helper panicked, and `with_helpers` raises that panic first.
    threads::with_helpers(others.len(), lead, others.iter_mut().enumerate(), help)
        .map_err(|error| error.unwrap_or(Error::Interrupted))
}
