//! HashLife: one leap of 2^k generations, in which no square's future is worked out twice.
//!
//! A quad of level `n` decides its middle, of level `n - 1`, for 2^(n-2) generations. That future
//! comes from nine overlapping quads of the level below, taken half the way, and then from four
//! quads made of their futures, taken the other half. A quad of leaves is simply run as a block.
//!
//! The time goes in waiting for memory, so the nine and the four are looked up as batches, with
//! every cache line asked for before any is needed.

use super::block::{Block, Stride};
use super::intern::Key;
use super::leaf::{LEAF_LEVEL, Leaf};
use super::memo::{self, Memo, Tag};
use super::tree::{EMPTY, Id, Quad, Tree};
use crate::kernel::{Cpu, Kernel, cpu::baseline, with_kernel};
use crate::{Error, Result};

/// How many futures are worked out between two looks at the clock and at memory.
const POLL_INTERVAL: usize = 64;

/// Why a leap was given up. What it had learnt stays in the memo.
pub enum Halt {
    /// Memory is at its cap.
    Full,
    /// The caller's time is up.
    Late,
    Failed(Box<Error>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

pub struct Leap<'a> {
    pub tree: &'a mut Tree,
    pub memo: &'a mut Memo,
    pub kernel: &'a Kernel,
    /// The leap is of 2^this generations.
    pub log2_length: u32,
    /// The background before and after it. If it strobes, only a leap of 1 starts on a live one.
    pub background: [bool; 2],
    pub max_memory: usize,
    pub poll: &'a mut dyn FnMut() -> Result<(), Halt>,
    /// How many futures have been worked out since the last poll.
    pub work: usize,
}

impl Leap<'_> {
    /// Moves the tree's root on, or leaves it as it was.
    pub fn run(mut self) -> Result<(), Halt> {
        let (mut root, mut level) = (self.tree.root, self.tree.level);
        // The middle must hold all that the pattern can grow into.
        while level < self.tree.level.max(self.log2_length) + 2 {
            (root, level) = (self.tree.pad(root)?, level + 1);
        }
        let [future] = self.futures(&[root], level)?;
        Ok(self.tree.set_root(*self.tree.quad(future), level - 1)?)
    }

    #[inline(always)]
    fn prefetch<T>(&self, value: &T) {
        baseline(self.kernel.backend.0).prefetch(value);
    }

    /// The futures of some quads, whose quarters are of this level.
    #[inline(always)]
    fn futures<const N: usize>(&mut self, quads: &[Quad; N], level: u32) -> Result<[Id; N], Halt> {
        let tag: Tag = match self.background {
            [true, false] => 1023,
            _ => self.log2_length.min(level - 1) + 1,
        };
        let mut hashes = [0; N];
        for (hash, quad) in hashes.iter_mut().zip(quads) {
            *hash = memo::hash(quad, tag);
            self.prefetch(self.memo.bucket(*hash));
        }
        let (mut futures, mut unknown, mut count) = ([EMPTY; N], [0; N], 0);
        for (at, quad) in quads.iter().enumerate().filter(|(_, quad)| **quad != [EMPTY; 4]) {
            if let Some(future) = self.memo.get(quad, tag, hashes[at]) {
                futures[at] = future;
                continue;
            }
            (unknown[count], count) = (at, count + 1);
            for &id in quad {
                if level == LEAF_LEVEL {
                    self.prefetch(&self.tree.leaf(id).0[0]);
                    self.prefetch(&self.tree.leaf(id).0[2]);
                } else {
                    self.prefetch(self.tree.quad(id));
                }
            }
        }
        if count == 0 {
            return Ok(futures);
        }
        self.count_work(count)?;
        let unknown = &unknown[..count];
        if level == LEAF_LEVEL {
            let generations = 1 << self.log2_length.min(LEAF_LEVEL - 1);
            let stride = Stride { generations, background: self.background };
            self.run_blocks(quads, unknown, stride, &mut futures)?;
        }
        for &at in unknown {
            if level > LEAF_LEVEL {
                futures[at] = self.work_out(quads[at], level)?;
            }
            self.memo.insert(&quads[at], tag, hashes[at], futures[at])?;
        }
        Ok(futures)
    }

    /// The future of a quad of quads, whose quarters are of this level.
    fn work_out(&mut self, quad: Quad, level: u32) -> Result<Id, Halt> {
        let [nw, ne, sw, se] = quad.map(|id| *self.tree.quad(id));
        let nine = [
            nw,
            [nw[1], ne[0], nw[3], ne[2]],
            ne,
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            sw,
            [sw[1], se[0], sw[3], se[2]],
            se,
        ];
        let halfway = match self.log2_length >= level - 1 {
            true => self.futures(&nine, level - 1)?,
            false => self.middles(&nine, level - 1)?,
        };
        let four = [0, 1, 3, 4].map(|at| [0, 1, 3, 4].map(|next| halfway[at + next]));
        let future = self.futures(&four, level - 1)?;
        Ok(self.tree.add_quad(future)?)
    }

    /// The middles of some quads as they are now: a short leap spends no time on its first half.
    #[inline(never)]
    fn middles(&mut self, quads: &[Quad; 9], level: u32) -> Result<[Id; 9], Halt> {
        let mut middles = [EMPTY; 9];
        if level == LEAF_LEVEL {
            let stride = Stride { generations: 0, background: [false; 2] };
            self.run_blocks(quads, &[0, 1, 2, 3, 4, 5, 6, 7, 8], stride, &mut middles)?;
        } else {
            for (middle, &quad) in middles.iter_mut().zip(quads) {
                *middle = self.tree.add_quad(self.tree.middle(quad))?;
            }
        }
        self.count_work(9)?;
        Ok(middles)
    }

    /// Runs the `chosen` quads of leaves, and puts their middles at the same indices of `futures`.
    #[inline(never)]
    fn run_blocks(
        &mut self,
        quads: &[Quad],
        chosen: &[usize],
        stride: Stride,
        futures: &mut [Id],
    ) -> Result<()> {
        let mut middles = [(Leaf::EMPTY, 0); 9];
        let tree = &*self.tree;
        with_kernel!(self.kernel, |cpu, circuit| {
            for (&at, (middle, hash)) in chosen.iter().zip(&mut middles) {
                let [nw, ne, sw, se] = quads[at];
                let leaves = [tree.leaf(nw), tree.leaf(ne), tree.leaf(sw), tree.leaf(se)];
                let mut block = Block::join(cpu, leaves);
                block.advance(circuit, stride);
                *middle = block.leaf(16, 16);
                *hash = middle.hash();
                cpu.prefetch(tree.leaves.slot(*hash));
            }
        });
        for (&at, (middle, hash)) in chosen.iter().zip(&middles) {
            futures[at] = self.tree.add_hashed_leaf(middle, *hash)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn count_work(&mut self, futures: usize) -> Result<(), Halt> {
        self.work += futures;
        if self.work < POLL_INTERVAL { Ok(()) } else { self.pause() }
    }

    #[cold]
    fn pause(&mut self) -> Result<(), Halt> {
        self.work = 0;
        if self.tree.bytes(POLL_INTERVAL) + self.memo.bytes(POLL_INTERVAL) > self.max_memory {
            return Err(Halt::Full);
        }
        (self.poll)()
    }
}
