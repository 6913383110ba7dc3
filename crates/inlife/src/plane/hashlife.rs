//! HashLife: one leap of many generations, in which no square's future is worked out twice.
//!
//! A quad of level `n` decides its middle, of level `n - 1`, for 2^(n-2) generations. That future
//! comes from nine overlapping quads of the level below, taken half the way, and then from four
//! quads made of their futures, taken the other half. A quad of leaves is simply run as a block.
//!
//! Done one quad at a time, nearly all of that is waiting for memory. So quads go down the levels
//! in batches, and each pass over a batch asks for the cache lines that the next pass will read.

use super::block::{LargeBlock, Stride, has_large_blocks};
use super::intern::Key;
use super::leaf::{LEAF_LEVEL, Leaf};
use super::lockstep::Lockstep;
use super::memo::{self, Memo, Tag};
use super::tree::{Id, LEAF, Quad, Tree};
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, prefetch, with_cpu, with_kernel};
use crate::{Error, Result};

/// The most generations that a block runs at once are 2 to this power.
pub const STRIDE_LEVEL: u32 = LEAF_LEVEL - 1;

/// The longest leap is of 2^this generations: the memo has tags for no more.
pub const LONGEST_LEAP: u32 = 992;

/// How many futures are worked out between two looks at the clock and at memory.
const POLL_INTERVAL: usize = 64;

/// The most quads of one level that are worked out together.
const BATCH: usize = 64;

/// The memo is prefetched for this many look-ups at a time, while the last as many are made. A tight
/// loop keeps more misses of the cache under way than one that has other work between them.
const LOOKAHEAD: usize = 24;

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
                let quads = self.tree.quads.values();
                batch.iter().for_each(|&at| {
                    parts.extend_from_slice(&nine(quads, jobs[usize::from(at)].quad))
                });
                self.work_out(parts, level - 1)?;
            }
            batch
                .iter()
                .zip(parts)
                .for_each(|(&at, part)| jobs[usize::from(at)].answer = part.answer);
            let done = batch.iter().map(|&at| jobs[usize::from(at)]);
            self.memo.insert(tag, done.map(|job| (job.quad, job.hash, job.answer)))?;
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
            let (bucket, tag, mut count, mut asked) = (bucket, tag, 0, 0);
            jobs.iter_mut().for_each(|job| job.hash = memo::hash(&job.quad, tag));
            for first in (0..jobs.len()).step_by(LOOKAHEAD) {
                let ahead = jobs.len().min(first + 2 * LOOKAHEAD);
                jobs[asked..ahead].iter().for_each(|job| prefetch(bucket(job.hash), 1));
                asked = ahead;
                for (job, at) in jobs[first..ahead.min(first + LOOKAHEAD)].iter_mut().zip(first..) {
                    let known;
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
    #[inline(never)]
    fn sift(&mut self, jobs: &[Job], level: u32, Desk { unknown, repeats, .. }: &mut Desk) {
        repeats.resize(unknown.len(), [0; 2]);
        let (list, recent, mut kept) = (&mut unknown[..], &mut self.scratch.recent[..RECENT], 0);
        // Which list a job belongs to is hard to predict, so it is written to both.
        for index in 0..list.len() {
            let at = list[index];
            let Job { quad, hash, .. } = jobs[usize::from(at)];
            let earlier = std::mem::replace(&mut recent[hash as usize % RECENT], at).min(at);
            (repeats[index - kept], list[kept]) = ([at, earlier], at);
            kept += usize::from((earlier == at) | (jobs[usize::from(earlier)].quad != quad));
        }
        repeats.truncate(unknown.len() - kept);
        unknown.truncate(kept);
        let (leaves, quads) =
            (self.tree.leaves.values().as_ptr(), self.tree.quads.values().as_ptr());
        for id in unknown.iter().flat_map(|&at| jobs[usize::from(at)].quad) {
            match level {
                LEAF_LEVEL => prefetch(leaves.wrapping_add((id & !LEAF) as usize), 1),
                _ => prefetch(quads.wrapping_add(id as usize), 1),
            }
        }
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
        jobs.iter_mut().for_each(|job| job.hash = job.quad.hash());
        self.tree.quads.prefetch_slots(jobs.iter().map(|job| job.hash));
        self.tree.quads.prefetch_values(jobs.iter().map(|job| job.hash));
        let mut add = self.tree.quad_adder(jobs.len())?;
        jobs.iter_mut().for_each(|job| job.answer = add(job.quad, job.hash));
        Ok(())
    }

    /// Runs each job's quad of leaves, and finds the name of its middle.
    #[inline(never)]
    fn run_blocks(&mut self, jobs: &mut [Job], stride: Stride) -> Result<()> {
        let (tree, middles) = (&*self.tree, &mut self.scratch.middles);
        middles.resize(middles.len().max(jobs.len()), Leaf::EMPTY);
        with_kernel!(self.kernel, |cpu, circuit| find_block_middles(
            cpu, *circuit, tree, jobs, stride, middles
        ));
        self.tree.leaves.prefetch_values(jobs.iter().map(|job| job.hash));
        let mut add = self.tree.leaf_adder(jobs.len())?;
        jobs.iter_mut().zip(middles).for_each(|(job, middle)| job.answer = add(middle, job.hash));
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
        let tree = self.tree.bytes(9 * BATCH);
        if tree + self.memo.bytes(POLL_INTERVAL + BATCH).max(self.tree.copy_bytes())
            > self.max_memory
        {
            return Err(Halt::Full);
        }
        (self.poll)()
    }
}

/// The nine overlapping quads in a quad of `quads`, in reading order.
#[inline(always)]
fn nine(quads: &[Quad], quad: Quad) -> [Job; 9] {
    let [nw, ne, sw, se] = quad.map(|id| quads[id as usize]);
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

/// Runs each job's quad of leaves, notes its middle and the hash of that, and asks for its slot.
#[inline(always)]
fn find_block_middles<C: Cpu>(
    cpu: C,
    circuit: impl Circuit,
    tree: &Tree,
    jobs: &mut [Job],
    stride: Stride,
    middles: &mut [Leaf],
) {
    let together = if has_large_blocks(C::LANES) { 1 } else { C::LANES };
    let mut lockstep = Lockstep::new(cpu);
    for (jobs, middles) in jobs.chunks_mut(together).zip(middles.chunks_mut(together)) {
        let mut blocks = [[&Leaf::EMPTY; 4]; MOST_LANES];
        for (leaves, &Job { quad: [nw, ne, sw, se], .. }) in blocks.iter_mut().zip(&*jobs) {
            *leaves = [tree.leaf(nw), tree.leaf(ne), tree.leaf(sw), tree.leaf(se)];
        }
        if const { has_large_blocks(C::LANES) } {
            let mut block = [LargeBlock::join(cpu, blocks[0])];
            LargeBlock::advance(&mut block, &circuit, stride);
            middles[0] = block[0].middle();
        } else {
            lockstep.join(&blocks);
            lockstep.advance(&circuit, stride, middles);
        }
        for (job, middle) in jobs.iter_mut().zip(middles) {
            job.hash = middle.hash();
        }
        tree.leaves.prefetch_slots(jobs.iter().map(|job| job.hash));
    }
}
