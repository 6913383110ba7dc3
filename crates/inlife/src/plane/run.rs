//! A run from start to end: turns on tiles and on HashLife, within the memory cap.

use super::hashlife::{Halt, Leap, Scratch};
use super::memo::Memo;
use super::tiles::LONGEST_STEP;
use super::tree::{EMPTY, TOP_LEVEL};
use super::{Plane, out_of_memory};
use crate::kernel::Kernel;
use crate::{BigUint, Engine, Options, Result};
use num_traits::{ToPrimitive, Zero};
use std::time::Instant;

/// The first leap is of 2^this generations: as many as a block runs at once.
pub const FIRST_LEAP: u32 = 4;

pub struct Run<'a> {
    pub plane: &'a mut Plane,
    pub options: &'a Options<'a>,
    pub kernel: Kernel,
    /// The generations that are still to go.
    pub left: BigUint,
    /// The generations that were asked for, roughly.
    total: f64,
    /// The next leap is of at most 2^this generations.
    pub longest_leap: u32,
    /// Whether the memo was emptied after the last leap that was finished.
    memo_is_cold: bool,
    scratch: Scratch,
}

/// A number as a float, which is finite however large it is.
pub fn roughly(number: &BigUint) -> f64 {
    number.to_f64().map_or(f64::MAX, |number| number.min(f64::MAX))
}

impl<'a> Run<'a> {
    pub fn new(plane: &'a mut Plane, left: BigUint, options: &'a Options<'a>) -> Self {
        let (kernel, total) = (Kernel::new(&plane.rule, options.backend), roughly(&left));
        Self {
            plane,
            options,
            kernel,
            left,
            total,
            longest_leap: FIRST_LEAP,
            memo_is_cold: false,
            scratch: Scratch::default(),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        while !self.left.is_zero() {
            match self.options.engine {
                Engine::Tiles => self.step_tiles(u64::MAX)?,
                Engine::HashLife => _ = self.leap(None)?,
                Engine::Auto => self.race()?,
            }
        }
        Ok(())
    }

    fn share_done(&self) -> f64 {
        1.0 - roughly(&self.left) / self.total
    }

    fn record(&mut self, generations: BigUint) {
        self.left -= &generations;
        self.plane.generation += generations;
    }

    /// Runs this many generations on tiles, or as many as are left.
    pub fn step_tiles(&mut self, generations: u64) -> Result<()> {
        let wanted = self.left.to_u64().map_or(generations, |left| left.min(generations));
        let [whole, last] =
            [LONGEST_STEP, wanted as u32 % LONGEST_STEP].map(|n| self.plane.stride(n));
        let (left, share) = (roughly(&self.left), 1.0 / self.total);
        let tiles = self.plane.enter_tiles(self.options.max_memory)?;
        let (mut done, mut asleep) = (0, false);
        let mut steps = || -> Result<()> {
            while done < wanted && !asleep {
                self.options.report(1.0 - (left - done as f64) * share)?;
                let stride = if wanted - done < LONGEST_STEP.into() { last } else { whole };
                tiles.step(&self.kernel, stride, self.options)?;
                done += u64::from(stride.generations);
                asleep = tiles.is_asleep(whole);
            }
            Ok(())
        };
        let outcome = steps();
        self.record(done.into());
        if asleep {
            self.record(&self.left - &self.left % (2 * LONGEST_STEP));
        }
        outcome
    }

    /// The logarithm of a number of generations, at most `longest`, that leaves a rounder number to
    /// go. So short leaps come early, while the pattern is small. The last 15 generations come last.
    pub fn round_length(&self, longest: u32) -> u32 {
        let roundness = (&self.left >> FIRST_LEAP).trailing_zeros();
        let length = roundness.map_or(self.left.bits() - 1, |zeros| zeros + u64::from(FIRST_LEAP));
        length.min(longest.into()) as u32
    }

    /// The next leap is of 2^this generations.
    pub fn next_leap(&self) -> u32 {
        let strobing_on = self.plane.background_after(0) && !self.plane.background_after(1);
        if strobing_on { 0 } else { self.round_length(self.longest_leap) }
    }

    /// Tries one leap of HashLife, and says whether it was made.
    pub fn leap(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let (share_done, log2_length) = (self.share_done(), self.next_leap());
        self.options.report(share_done)?;
        self.plane.leave_tiles()?;
        if self.plane.tree.root == [EMPTY; 4] {
            self.record(self.left.clone());
            return Ok(true);
        }
        let max_memory = self.options.max_memory.unwrap_or(isize::MAX as usize / 8);
        let leap = Leap {
            background: self.plane.stride(1 << log2_length.min(1)).background,
            tree: &mut self.plane.tree,
            memo: &mut self.plane.memo,
            scratch: &mut self.scratch,
            kernel: &self.kernel,
            log2_length,
            max_memory,
            poll: &mut || match deadline {
                Some(deadline) if Instant::now() > deadline => Err(Halt::Late),
                _ => Ok(self.options.report(share_done)?),
            },
            work: 0,
        };
        match leap.run() {
            Ok(()) => {
                self.record(BigUint::from(1u8) << log2_length);
                self.longest_leap = (self.longest_leap + 1).min(TOP_LEVEL);
                self.memo_is_cold = false;
                return Ok(true);
            }
            Err(Halt::Late) => {}
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Full) if self.memo_is_cold && log2_length == 0 => {
                return Err(out_of_memory(max_memory));
            }
            Err(Halt::Full) => {
                self.longest_leap = log2_length - u32::from(self.memo_is_cold);
                self.plane.memo = Memo::new();
                self.plane.tree = self.plane.tree.compact()?;
                self.memo_is_cold = true;
            }
        }
        Ok(false)
    }
}
