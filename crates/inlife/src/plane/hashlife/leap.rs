//! One leap of many generations, in which no square's future is worked out twice.
//!
//! A quad of level `n` decides its middle, of level `n - 1`, for 2^(n-2) generations. That future
//! comes from nine overlapping quads of the level below, taken half the way, and then from four
//! quads made of their futures, taken the other half. A quad of leaves is simply run as a block.
//!
//! Done one quad at a time, nearly all of that is waiting for memory. So quads go down the levels
//! in batches, and each pass over a batch asks for the cache lines that the next pass will read.

use super::lockstep::Lockstep;
use super::memo::{self, Memo, Tag};
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, prefetch, with_cpu, with_kernel};
use crate::plane::block::{LargeBlock, Step, has_large_blocks};
use crate::plane::leaf::{LEAF_LEVEL, Leaf};
use crate::plane::tree::intern::Key;
use crate::plane::tree::{Id, LEAF, Quad, Tree};
use crate::run::Reservation;
use crate::{Error, Result};

/// The most generations that a block runs at once are 2 to this power.
pub const STEP_LEVEL: u32 = LEAF_LEVEL - 1;

/// The longest leap is of 2^this generations: the memo has tags for no more.
pub const LONGEST_LEAP: u32 = 992;

/// How many futures are worked out between two polls.
const POLL_INTERVAL: usize = 64;

/// An estimate of the time that one future takes.
pub const FUTURE_SECONDS: f64 = 150e-9;

/// The most quads of one level that are worked out together.
const BATCH: usize = 64;

/// The memo is prefetched for this many look-ups at a time, while the last as many are made. A tight
/// loop keeps more misses of the cache under way than one that has other work between them.
const LOOKAHEAD: usize = 24;

/// The most that the lists of one level take. The first few are within the memory limit's allowance.
const LEVEL_BYTES: usize = 32 << 10;
const LEVELS_NOT_COUNTED: u32 = 128;

/// The length of [`Scratch::recent`].
const RECENT: usize = 4096;

/// A quad, and what is sought for it: its future, or its id.
#[derive(Clone, Copy, Default)]
struct Query {
    quad: Quad,
    hash: u32,
    answer: Id,
}

impl Query {
    #[inline(always)]
    fn new(quad: Quad) -> Self {
        Self { quad, ..Self::default() }
    }
}

/// The lists that one level of the recursion works in.
#[derive(Default)]
struct LevelScratch {
    /// The indices of the queries that the memo does not answer.
    unknown: Vec<u16>,
    /// Those of them that repeat an earlier one, and its index.
    repeats: Vec<[u16; 2]>,
    /// The queries handed to the level below.
    parts: Vec<Query>,
}

/// Working memory, kept from leap to leap.
#[derive(Default)]
pub struct Scratch {
    levels: Vec<LevelScratch>,
    /// By some bits of its hash, the index of a recent query. It is a guess, to be checked.
    recent: Vec<u16>,
    middles: Vec<Leaf>,
    reservation: Reservation,
}

/// An error, kept small since every level of the recursion passes it up.
type Halt = Box<Error>;

pub struct Leap<'a> {
    pub tree: &'a mut Tree,
    pub memo: &'a mut Memo,
    pub scratch: &'a mut Scratch,
    pub kernel: &'a Kernel,
    /// The leap is this step, doubled this many times. Only a step of 16 is ever doubled, and
    /// it starts on the background of an even generation.
    pub step: Step,
    pub doublings: u32,
    /// It is told how many futures have been worked out since its last call, and may end the leap.
    pub poll: &'a mut dyn FnMut(usize) -> Result<()>,
    /// How many futures have been worked out since the last poll.
    pub work: usize,
}

impl Leap<'_> {
    /// Moves the tree's root on, or leaves it as it was. What it has worked out stays in the memo.
    pub fn run(mut self) -> Result<(), Halt> {
        let (mut root, mut level) = (self.tree.root, self.tree.level);
        // The middle must hold all that the pattern can grow into.
        while level < self.tree.level.max(self.doublings + STEP_LEVEL) + 2 {
            (root, level) = (self.tree.pad(root)?, level + 1);
        }
        let deep_levels = level.saturating_sub(LEVELS_NOT_COUNTED) as usize;
        self.scratch.reservation.grow_to(deep_levels * LEVEL_BYTES)?;
        self.scratch.recent.resize(RECENT, 0);
        let mut query = [Query::new(root)];
        self.find_futures(&mut query, level)?;
        Ok(self.tree.set_root(*self.tree.quad(query[0].answer), level - 1)?)
    }

    /// Finds the future of each query's quad, whose quarters are of this level.
    fn find_futures(&mut self, queries: &mut [Query], level: u32) -> Result<(), Halt> {
        // A level advances only as far as its size allows, so all longer leaps share one tag.
        let Step { generations, background } = self.step;
        let tag =
            2 * generations - u32::from(background[0]) + self.doublings.min(level - LEAF_LEVEL);
        let mut lists = self.scratch.levels.pop().unwrap_or_default();
        self.look_up(queries, tag, &mut lists.unknown);
        self.dedupe(queries, level, &mut lists);
        for batch in lists.unknown.chunks(BATCH) {
            self.count_work(batch.len())?;
            let parts = &mut lists.parts;
            parts.clear();
            if level == LEAF_LEVEL {
                parts.extend(batch.iter().map(|&at| queries[usize::from(at)]));
                self.run_blocks(parts, self.step)?;
            } else {
                let quads = self.tree.quads.values();
                batch.iter().for_each(|&at| {
                    parts.extend_from_slice(&nine(quads, queries[usize::from(at)].quad))
                });
                self.work_out(parts, level - 1)?;
            }
            batch
                .iter()
                .zip(parts)
                .for_each(|(&at, part)| queries[usize::from(at)].answer = part.answer);
            let done = batch.iter().map(|&at| queries[usize::from(at)]);
            self.memo.insert(tag, done.map(|query| (query.quad, query.hash, query.answer)))?;
        }
        for &[repeat, first] in &lists.repeats {
            queries[usize::from(repeat)].answer = queries[usize::from(first)].answer;
        }
        self.scratch.levels.push(lists);
        Ok(())
    }

    /// Answers the queries that the memo knows, and lists the others.
    #[inline(always)]
    fn look_up(&self, queries: &mut [Query], tag: Tag, unknown: &mut Vec<u16>) {
        let bucket = self.memo.buckets();
        unknown.resize(queries.len(), 0);
        let list = &mut unknown[..];
        let count = with_cpu!(self.kernel.backend, |cpu| {
            let (bucket, tag, mut count, mut asked) = (bucket, tag, 0, 0);
            queries.iter_mut().for_each(|query| query.hash = memo::hash(&query.quad, tag));
            for first in (0..queries.len()).step_by(LOOKAHEAD) {
                let ahead = queries.len().min(first + 2 * LOOKAHEAD);
                queries[asked..ahead].iter().for_each(|query| prefetch(bucket(query.hash), 1));
                asked = ahead;
                for (query, at) in
                    queries[first..ahead.min(first + LOOKAHEAD)].iter_mut().zip(first..)
                {
                    let known;
                    (query.answer, known) = bucket(query.hash).get(cpu, query.quad, tag);
                    list[count] = at as u16;
                    count += usize::from(!known);
                }
            }
            count
        });
        unknown.truncate(count);
    }

    /// Sets aside the unknown queries that repeat others, and prefetches the quarters of the rest.
    #[inline(never)]
    fn dedupe(
        &mut self,
        queries: &[Query],
        level: u32,
        LevelScratch { unknown, repeats, .. }: &mut LevelScratch,
    ) {
        repeats.resize(unknown.len(), [0; 2]);
        let (list, recent, mut kept) = (&mut unknown[..], &mut self.scratch.recent[..RECENT], 0);
        // Which list a query belongs to is hard to predict, so it is written to both.
        for index in 0..list.len() {
            let at = list[index];
            let Query { quad, hash, .. } = queries[usize::from(at)];
            let earlier = std::mem::replace(&mut recent[hash as usize % RECENT], at).min(at);
            (repeats[index - kept], list[kept]) = ([at, earlier], at);
            kept += usize::from((earlier == at) | (queries[usize::from(earlier)].quad != quad));
        }
        repeats.truncate(unknown.len() - kept);
        unknown.truncate(kept);
        let (leaves, quads) =
            (self.tree.leaves.values().as_ptr(), self.tree.quads.values().as_ptr());
        for id in unknown.iter().flat_map(|&at| queries[usize::from(at)].quad) {
            match level {
                LEAF_LEVEL => prefetch(leaves.wrapping_add((id & !LEAF) as usize), 1),
                _ => prefetch(quads.wrapping_add(id as usize), 1),
            }
        }
    }

    /// Turns each nine `parts`, whose quarters are of this level, into one, whose answer is the
    /// future of the quad that they came from.
    #[inline(always)]
    fn work_out(&mut self, parts: &mut [Query], level: u32) -> Result<(), Halt> {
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
        Ok(self.find_ids(&mut parts[..count])?)
    }

    /// Finds each quad's middle as it is now: a short leap spends no time on its first half.
    #[inline(never)]
    fn find_middles(&mut self, queries: &mut [Query], level: u32) -> Result<(), Halt> {
        self.count_work(queries.len())?;
        if level == LEAF_LEVEL {
            return Ok(self.run_blocks(queries, Step::plain(0))?);
        }
        queries.iter_mut().for_each(|query| query.quad = self.tree.middle(query.quad));
        Ok(self.find_ids(queries)?)
    }

    #[inline(never)]
    fn find_ids(&mut self, queries: &mut [Query]) -> Result<()> {
        queries.iter_mut().for_each(|query| query.hash = query.quad.hash());
        self.tree.quads.prefetch_slots(queries.iter().map(|query| query.hash));
        self.tree.quads.prefetch_values(queries.iter().map(|query| query.hash));
        let mut add = self.tree.quad_adder(queries.len())?;
        queries.iter_mut().for_each(|query| query.answer = add(query.quad, query.hash));
        Ok(())
    }

    /// Runs each query's quad of leaves, and finds the id of its middle.
    #[inline(never)]
    fn run_blocks(&mut self, queries: &mut [Query], step: Step) -> Result<()> {
        let (tree, middles) = (&*self.tree, &mut self.scratch.middles);
        middles.resize(middles.len().max(queries.len()), Leaf::EMPTY);
        with_kernel!(self.kernel, |cpu, circuit| find_block_middles(
            cpu, *circuit, tree, queries, step, middles
        ));
        self.tree.leaves.prefetch_values(queries.iter().map(|query| query.hash));
        let mut add = self.tree.leaf_adder(queries.len())?;
        queries
            .iter_mut()
            .zip(middles)
            .for_each(|(query, middle)| query.answer = add(middle, query.hash));
        Ok(())
    }

    #[inline(always)]
    fn count_work(&mut self, futures: usize) -> Result<(), Halt> {
        self.work += futures;
        if self.work >= POLL_INTERVAL {
            (self.poll)(std::mem::take(&mut self.work))?;
        }
        Ok(())
    }
}

/// The nine overlapping quads in a quad of `quads`, in reading order.
#[inline(always)]
fn nine(quads: &[Quad], quad: Quad) -> [Query; 9] {
    let [nw, ne, sw, se] = quad.map(|id| quads[id as usize]);
    [
        Query::new(nw),
        Query::new([nw[1], ne[0], nw[3], ne[2]]),
        Query::new(ne),
        Query::new([nw[2], nw[3], sw[0], sw[1]]),
        Query::new([nw[3], ne[2], sw[1], se[0]]),
        Query::new([ne[2], ne[3], se[0], se[1]]),
        Query::new(sw),
        Query::new([sw[1], se[0], sw[3], se[2]]),
        Query::new(se),
    ]
}

/// Runs each query's quad of leaves, notes its middle and the hash of that, and asks for its slot.
#[inline(always)]
fn find_block_middles<C: Cpu>(
    cpu: C,
    circuit: impl Circuit,
    tree: &Tree,
    queries: &mut [Query],
    step: Step,
    middles: &mut [Leaf],
) {
    let together = if has_large_blocks(C::LANES) { 1 } else { C::LANES };
    let mut lockstep = Lockstep::new(cpu);
    for (queries, middles) in queries.chunks_mut(together).zip(middles.chunks_mut(together)) {
        let mut blocks = [[&Leaf::EMPTY; 4]; MOST_LANES];
        for (leaves, &Query { quad: [nw, ne, sw, se], .. }) in blocks.iter_mut().zip(&*queries) {
            *leaves = [tree.leaf(nw), tree.leaf(ne), tree.leaf(sw), tree.leaf(se)];
        }
        if const { has_large_blocks(C::LANES) } {
            let mut block = [LargeBlock::join(cpu, blocks[0])];
            LargeBlock::advance(&mut block, &circuit, step);
            middles[0] = block[0].middle();
        } else {
            lockstep.join(&blocks);
            lockstep.advance(&circuit, step, middles);
        }
        for (query, middle) in queries.iter_mut().zip(middles) {
            query.hash = middle.hash();
        }
        tree.leaves.prefetch_slots(queries.iter().map(|query| query.hash));
    }
}
