//! A run from start to end: turns on tiles and on HashLife, within the memory cap.

use super::hashlife::{Halt, LONGEST_LEAP, Leap, STRIDE_LEVEL, Scratch};
use super::memo::Memo;
use super::tiles::TileSize;
use super::tree::{EMPTY, Tree};
use super::{Plane, out_of_memory};
use crate::count::at_most;
use crate::kernel::Kernel;
use crate::{BigUint, Device, Engine, Error, Options, Result};
use num_traits::{ToPrimitive, Zero};
use std::time::Instant;

/// A run is of at most 2^this generations.
const LONGEST_RUN: u32 = 1000;

/// After a leap has been too long for the memory cap, this many shorter ones are made.
const SETBACK: u32 = 8;

pub struct Run<'a> {
    pub plane: &'a mut Plane,
    pub options: &'a Options<'a>,
    pub kernel: Kernel,
    /// The generations that are still to go.
    pub left: BigUint,
    /// The generations that were asked for, roughly.
    total: f64,
}

/// What HashLife keeps from one run to the next.
pub struct Learning {
    pub memo: Memo,
    scratch: Scratch,
    /// The next leap is of at most 2^this generations.
    pub longest_leap: u32,
    /// How many leaps must be made before a longer one is tried again.
    setback: u32,
    /// Whether the memo was emptied after the last leap that was made.
    cold: bool,
}

impl Default for Learning {
    fn default() -> Self {
        let (memo, scratch) = (Memo::new(), Scratch::default());
        Self { memo, scratch, longest_leap: STRIDE_LEVEL, setback: 0, cold: false }
    }
}

/// A number as a float, which is finite however large it is.
pub fn roughly(number: &BigUint) -> f64 {
    number.to_f64().map_or(f64::MAX, |number| number.min(f64::MAX))
}

impl<'a> Run<'a> {
    pub fn new(plane: &'a mut Plane, left: BigUint, options: &'a Options<'a>) -> Self {
        let (kernel, total) = (Kernel::new(&plane.rule, options.backend), roughly(&left));
        Self { plane, options, kernel, left, total }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.options.device == Device::Gpu {
            let why = "the GPU runs only bounded boards: give the pattern a size and edges";
            return Err(Error::Invalid(why.into()));
        } else if self.total > 2f64.powi(LONGEST_RUN as i32) {
            return Err(Error::TooBig(format!("a run is of at most 2^{LONGEST_RUN} generations")));
        }
        self.finish_on(self.options.engine)
    }

    pub fn finish_on(&mut self, engine: Engine) -> Result<()> {
        while !self.left.is_zero() {
            match engine {
                Engine::Tiles => self.step_tiles(u64::MAX)?,
                Engine::HashLife => _ = self.leap(None)?,
                Engine::Auto => self.race()?,
            }
        }
        Ok(())
    }

    /// Keeps what HashLife holds to an eighth of the cap, which tiles leave free.
    fn make_room_for_tiles(&mut self) -> Result<()> {
        if self.options.max_memory.is_none_or(|cap| self.plane.tree_bytes() <= cap / 8) {
            return Ok(());
        } else if self.plane.tiles.is_some() {
            self.plane.tree = Tree::new();
        }
        self.plane.collect_garbage()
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
        let wanted = at_most(&self.left, generations);
        let longest_step = TileSize::of(self.options.backend).halo() as u32;
        let [whole, last] =
            [longest_step, wanted as u32 % longest_step].map(|n| self.plane.stride(n));
        let (left, share) = (roughly(&self.left), 1.0 / self.total);
        self.make_room_for_tiles()?;
        let tiles = self.plane.enter_tiles(self.options)?;
        let (mut done, mut asleep) = (0, false);
        let mut steps = || -> Result<()> {
            while done < wanted && !asleep {
                self.options.report(1.0 - (left - done as f64) * share)?;
                let stride = if wanted - done < longest_step.into() { last } else { whole };
                tiles.step(&self.kernel, stride, self.options)?;
                done += u64::from(stride.generations);
                asleep = tiles.is_asleep(whole);
            }
            Ok(())
        };
        let outcome = steps();
        self.record(done.into());
        if asleep {
            self.record(&self.left - &self.left % (2 * longest_step));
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
        let log2_length = self.round_length(self.plane.learning.longest_leap);
        let strobing_on = self.plane.stride(1).background == [true, false];
        match self.left.to_u32() {
            Some(left @ ..16)
                if left >> self.plane.learning.longest_leap.min(STRIDE_LEVEL) == 0 =>
            {
                (left, 0)
            }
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
        let cap = self.options.max_memory.unwrap_or(isize::MAX as usize / 8);
        // The eighth is for what is not counted: part-used pages, and what the allocator holds back.
        let max_memory = (cap - cap / 8).saturating_sub(self.plane.tree.census().bytes());
        let log2_length = generations.next_power_of_two().ilog2() + doublings;
        let leap = Leap {
            stride: self.plane.stride(generations),
            tree: &mut self.plane.tree,
            memo: &mut self.plane.learning.memo,
            scratch: &mut self.plane.learning.scratch,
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
                let learning = &mut self.plane.learning;
                (learning.setback, learning.cold) = (learning.setback.saturating_sub(1), false);
                let longer = log2_length + u32::from(learning.setback == 0);
                learning.longest_leap = longer.clamp(learning.longest_leap, LONGEST_LEAP);
                self.record(BigUint::from(generations) << doublings);
                return Ok(true);
            }
            Err(Halt::Late) => {}
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Full) => {
                let Learning { cold, setback, .. } = self.plane.learning;
                self.plane.collect_garbage()?;
                let shorter = log2_length.checked_sub(cold.into());
                let longest_leap = shorter.ok_or_else(|| out_of_memory(cap))?;
                let setback = if cold { SETBACK } else { setback };
                self.plane.learning =
                    Learning { longest_leap, setback, cold: true, ..Learning::default() };
            }
        }
        Ok(false)
    }
}
