//! HashLife: one leap of many generations, in which no square's future is worked out twice.
//!
//! A quad of level `n` decides its middle, of level `n - 1`, for 2^(n-2) generations. That future
//! comes from nine overlapping quads of the level below, taken half the way, and then from four
//! quads made of their futures, taken the other half. A quad of leaves is simply run as a block.
//!
//! Done one quad at a time, nearly all of that is waiting for memory. So quads go down the levels
//! in batches, and each pass over a batch asks for the cache lines that the next pass will read.

use super::block::{Block, Stride};
use super::intern::Key;
use super::leaf::{LEAF_LEVEL, Leaf};
use super::memo::{self, Memo, Tag};
use super::tree::{Id, Quad, Tree};
use crate::kernel::{Cpu, Kernel, cpu::baseline, with_cpu, with_kernel};
use crate::{Error, Result};

/// The most generations that a block runs at once are 2 to this power.
pub const STRIDE_LEVEL: u32 = LEAF_LEVEL - 1;

/// The longest leap is of 2^this generations: the memo has tags for no more.
pub const LONGEST_LEAP: u32 = 992;

/// How many futures are worked out between two looks at the clock and at memory.
const POLL_INTERVAL: usize = 64;

/// The most quads of one level that are worked out together.
const BATCH: usize = 64;

/// How many look-ups ahead the memo is prefetched.
const LOOKAHEAD: usize = 48;

/// The length of [`Scratch::recent`].
const RECENT: usize = 4096;

/// A quad, and what is sought for it: its future, or its name.
#[derive(Clone, Copy, Default)]
struct Job {
    quad: Quad,
    hash: u32,
    answer: Id,
}

impl Job {
    #[inline(always)]
    fn new(quad: Quad) -> Self {
        Self { quad, ..Self::default() }
    }
}

/// The lists that one level of the recursion works in.
#[derive(Default)]
struct Desk {
    /// The indices of the jobs that the memo does not answer.
    unknown: Vec<u16>,
    /// Those of them that repeat an earlier one, and its index.
    repeats: Vec<[u16; 2]>,
    /// The jobs handed to the level below.
    parts: Vec<Job>,
}

/// Working memory, kept from leap to leap.
#[derive(Default)]
pub struct Scratch {
    desks: Vec<Desk>,
    /// By some bits of its hash, the index of a recent job. It is a guess, to be checked.
    recent: Vec<u16>,
    middles: Vec<Leaf>,
}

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
    pub scratch: &'a mut Scratch,
    pub kernel: &'a Kernel,
    /// The leap is this stride, doubled this many times. Only a stride of 16 is ever doubled, and
    /// it starts on the background of an even generation.
    pub stride: Stride,
    pub doublings: u32,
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
        while level < self.tree.level.max(self.doublings + STRIDE_LEVEL) + 2 {
            (root, level) = (self.tree.pad(root)?, level + 1);
        }
        self.scratch.recent.resize(RECENT, 0);
        let mut job = [Job::new(root)];
        self.find_futures(&mut job, level)?;
        Ok(self.tree.set_root(*self.tree.quad(job[0].answer), level - 1)?)
    }

    #[inline(always)]
    fn prefetch<T>(&self, value: &T) {
        baseline(self.kernel.backend.0).prefetch(value);
    }

    /// Finds the future of each job's quad, whose quarters are of this level.
    fn find_futures(&mut self, jobs: &mut [Job], level: u32) -> Result<(), Halt> {
        // Low levels are done with part of a long leap: to them, all long leaps are alike.
        let Stride { generations, background } = self.stride;
        let tag =
            2 * generations - u32::from(background[0]) + self.doublings.min(level - LEAF_LEVEL);
        let mut desk = self.scratch.desks.pop().unwrap_or_default();
        self.recall(jobs, tag, &mut desk.unknown);
        self.sift(jobs, level, &mut desk);
        for batch in desk.unknown.chunks(BATCH) {
            self.count_work(batch.len())?;
            let parts = &mut desk.parts;
            parts.clear();
            if level == LEAF_LEVEL {
                parts.extend(batch.iter().map(|&at| jobs[usize::from(at)]));
                self.run_blocks(parts, self.stride)?;
            } else {
                batch.iter().for_each(|&at| parts.extend(self.nine(jobs[usize::from(at)].quad)));
                self.work_out(parts, level - 1)?;
            }
            for (&at, part) in batch.iter().zip(parts) {
                let job = &mut jobs[usize::from(at)];
                job.answer = part.answer;
                self.memo.insert(job.quad, tag, job.hash, job.answer)?;
            }
        }
        for &[repeat, first] in &desk.repeats {
            jobs[usize::from(repeat)].answer = jobs[usize::from(first)].answer;
        }
        self.scratch.desks.push(desk);
        Ok(())
    }

    /// Answers the jobs that the memo knows, and lists the others.
    #[inline(always)]
    fn recall(&self, jobs: &mut [Job], tag: Tag, unknown: &mut Vec<u16>) {
        let bucket = self.memo.buckets();
        unknown.resize(jobs.len(), 0);
        let list = &mut unknown[..];
        let count = with_cpu!(self.kernel.backend, |cpu| {
            let mut count = 0;
            for ahead in 0..jobs.len() + LOOKAHEAD.min(jobs.len()) {
                if let Some(job) = jobs.get_mut(ahead) {
                    job.hash = memo::hash(&job.quad, tag);
                    cpu.prefetch(bucket(job.hash));
                }
                if let Some(at) = ahead.checked_sub(LOOKAHEAD.min(jobs.len())) {
                    let (job, known);
                    job = &mut jobs[at];
                    (job.answer, known) = bucket(job.hash).get(cpu, job.quad, tag);
                    list[count] = at as u16;
                    count += usize::from(!known);
                }
            }
            count
        });
        unknown.truncate(count);
    }

    /// Sets aside the unknown jobs that repeat others, and sends for the quarters of the rest.
    #[inline(always)]
    fn sift(&mut self, jobs: &[Job], level: u32, Desk { unknown, repeats, .. }: &mut Desk) {
        repeats.clear();
        let mut kept = 0;
        for index in 0..unknown.len() {
            let at = unknown[index];
            let Job { quad, hash, .. } = jobs[usize::from(at)];
            let recent = std::mem::replace(&mut self.scratch.recent[hash as usize % RECENT], at);
            if (recent < at) & (jobs[usize::from(recent.min(at))].quad == quad) {
                repeats.push([at, recent]);
                continue;
            }
            (unknown[kept], kept) = (at, kept + 1);
            for id in quad {
                if level == LEAF_LEVEL {
                    self.prefetch(&self.tree.leaf(id).0[0]);
                    self.prefetch(&self.tree.leaf(id).0[2]);
                } else {
                    self.prefetch(self.tree.quad(id));
                }
            }
        }
        unknown.truncate(kept);
    }

    /// The nine overlapping quads in a quad of quads, in reading order.
    #[inline(always)]
    fn nine(&self, [nw, ne, sw, se]: Quad) -> [Job; 9] {
        let tree = &self.tree;
        let (nw, ne, sw, se) = (*tree.quad(nw), *tree.quad(ne), *tree.quad(sw), *tree.quad(se));
        [
            Job::new(nw),
            Job::new([nw[1], ne[0], nw[3], ne[2]]),
            Job::new(ne),
            Job::new([nw[2], nw[3], sw[0], sw[1]]),
            Job::new([nw[3], ne[2], sw[1], se[0]]),
            Job::new([ne[2], ne[3], se[0], se[1]]),
            Job::new(sw),
            Job::new([sw[1], se[0], sw[3], se[2]]),
            Job::new(se),
        ]
    }

    /// Turns each nine `parts`, whose quarters are of this level, into one, whose answer is the
    /// future of the quad that they came from.
    #[inline(always)]
    fn work_out(&mut self, parts: &mut [Job], level: u32) -> Result<(), Halt> {
        if self.doublings > level - LEAF_LEVEL {
            self.find_futures(parts, level)?;
        } else {
            self.find_middles(parts, level)?;
        }
        let count = parts.len() / 9;
        for index in 0..count {
            let nine: [Id; 9] = std::array::from_fn(|at| parts[9 * index + at].answer);
            for (part, at) in parts[4 * index..][..4].iter_mut().zip([0, 1, 3, 4]) {
                part.quad = [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
            }
        }
        self.find_futures(&mut parts[..4 * count], level)?;
        for index in 0..count {
            parts[index].quad = std::array::from_fn(|at| parts[4 * index + at].answer);
        }
        Ok(self.find_names(&mut parts[..count])?)
    }

    /// Finds each quad's middle as it is now: a short leap spends no time on its first half.
    #[inline(never)]
    fn find_middles(&mut self, jobs: &mut [Job], level: u32) -> Result<(), Halt> {
        self.count_work(jobs.len())?;
        if level == LEAF_LEVEL {
            return Ok(self.run_blocks(jobs, Stride { generations: 0, background: [false; 2] })?);
        }
        jobs.iter_mut().for_each(|job| job.quad = self.tree.middle(job.quad));
        Ok(self.find_names(jobs)?)
    }

    #[inline(never)]
    fn find_names(&mut self, jobs: &mut [Job]) -> Result<()> {
        for job in jobs.iter_mut() {
            job.hash = job.quad.hash();
            self.prefetch(self.tree.quads.slot(job.hash));
        }
        jobs.iter().for_each(|job| self.prefetch(self.tree.quads.likely(job.hash)));
        for job in jobs {
            job.answer = self.tree.add_hashed_quad(job.quad, job.hash)?;
        }
        Ok(())
    }

    /// Runs each job's quad of leaves, and finds the name of its middle.
    #[inline(never)]
    fn run_blocks(&mut self, jobs: &mut [Job], stride: Stride) -> Result<()> {
        let (tree, middles) = (&*self.tree, &mut self.scratch.middles);
        middles.resize(middles.len().max(jobs.len()), Leaf::EMPTY);
        with_kernel!(self.kernel, |cpu, circuit| {
            for (job, middle) in jobs.iter_mut().zip(middles.iter_mut()) {
                let [nw, ne, sw, se] = job.quad;
                let leaves = [tree.leaf(nw), tree.leaf(ne), tree.leaf(sw), tree.leaf(se)];
                let mut block = [Block::join(cpu, leaves)];
                Block::advance(&mut block, circuit, stride);
                *middle = block[0].leaf(16, 16);
                job.hash = middle.hash();
                cpu.prefetch(tree.leaves.slot(job.hash));
            }
        });
        for job in jobs.iter() {
            let likely = self.tree.leaves.likely(job.hash);
            self.prefetch(&likely.0[0]);
            self.prefetch(&likely.0[2]);
        }
        for (job, middle) in jobs.iter_mut().zip(&self.scratch.middles) {
            job.answer = self.tree.add_hashed_leaf(middle, job.hash)?;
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
        // Collecting garbage drops the memo, and then copies what is left of the tree.
        let tree = self.tree.bytes(POLL_INTERVAL);
        if tree + self.memo.bytes(POLL_INTERVAL).max(self.tree.copy_bytes()) > self.max_memory {
            return Err(Halt::Full);
        }
        (self.poll)()
    }
}
