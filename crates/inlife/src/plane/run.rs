//! A run from start to end: turns on tiles and on HashLife, within the memory cap.

use super::hashlife::{Halt, LONGEST_LEAP, Leap, STRIDE_LEVEL, Scratch};
use super::memo::Memo;
use super::tiles::LONGEST_STEP;
use super::tree::EMPTY;
use super::{Plane, out_of_memory};
use crate::kernel::Kernel;
use crate::{BigUint, Engine, Error, Options, Result};
use num_traits::{ToPrimitive, Zero};
use std::time::Instant;

/// A run is of at most 2^this generations.
const LONGEST_RUN: u32 = 1000;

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
            longest_leap: STRIDE_LEVEL,
            memo_is_cold: false,
            scratch: Scratch::default(),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.total > 2f64.powi(LONGEST_RUN as i32) {
            return Err(Error::TooBig(format!("a run is of at most 2^{LONGEST_RUN} generations")));
        }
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
    /// go. So short leaps come early, while the pattern is small; but the last 15 generations come
    /// last, and then this is less than [`STRIDE_LEVEL`].
    pub fn round_length(&self, longest: u32) -> u32 {
        let roundness = (&self.left >> STRIDE_LEVEL).trailing_zeros();
        roundness.map_or(STRIDE_LEVEL - 1, |zeros| zeros as u32 + STRIDE_LEVEL).min(longest)
    }

    /// The next leap: some generations, and how many times to double them.
    pub fn next_leap(&self) -> (u32, u32) {
        let log2_length = self.round_length(self.longest_leap);
        let strobing_on = self.plane.stride(1).background == [true, false];
        match self.left.to_u32() {
            Some(left @ ..16) if left >> self.longest_leap.min(STRIDE_LEVEL) == 0 => (left, 0),
            _ if strobing_on => (1, 0),
            _ => (1 << log2_length.min(STRIDE_LEVEL), log2_length.saturating_sub(STRIDE_LEVEL)),
        }
    }

    /// Tries one leap of HashLife, and says whether it was made.
    pub fn leap(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let (share_done, (generations, doublings)) = (self.share_done(), self.next_leap());
        self.options.report(share_done)?;
        self.plane.leave_tiles()?;
        if self.plane.tree.root == [EMPTY; 4] {
            self.record(self.left.clone());
            return Ok(true);
        }
        let max_memory = self.options.max_memory.unwrap_or(isize::MAX as usize / 8);
        let leap = Leap {
            stride: self.plane.stride(generations),
            tree: &mut self.plane.tree,
            memo: &mut self.plane.memo,
            scratch: &mut self.scratch,
            kernel: &self.kernel,
            doublings,
            max_memory,
            poll: &mut || match deadline {
                Some(deadline) if Instant::now() > deadline => Err(Halt::Late),
                _ => Ok(self.options.report(share_done)?),
            },
            work: 0,
        };
        match leap.run() {
            Ok(()) => {
                self.record(BigUint::from(generations) << doublings);
                self.longest_leap = (self.longest_leap + 1).min(LONGEST_LEAP);
                self.memo_is_cold = false;
                return Ok(true);
            }
            Err(Halt::Late) => {}
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Full) if self.memo_is_cold && generations == 1 => {
                return Err(out_of_memory(max_memory));
            }
            Err(Halt::Full) => {
                self.longest_leap =
                    (2 * generations - 1).ilog2() + doublings - u32::from(self.memo_is_cold);
                self.plane.memo = Memo::new();
                self.plane.tree = self.plane.tree.compact()?;
                self.memo_is_cold = true;
            }
        }
        Ok(false)
    }
}
