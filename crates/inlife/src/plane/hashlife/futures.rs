//! HashLife's recursion, in which no square's future is worked out twice.
//!
//! A quad of level `n` decides its middle, of level `n - 1`, for 2^(n-2) generations. That future
//! comes from nine overlapping quads of the level below, taken half the way, and then from four
//! quads made of their futures, taken the other half. A quad of leaves is simply run as a block.
//!
//! Done one quad at a time, nearly all of that is waiting for memory. So quads go down the levels
//! in batches, and each pass over a batch asks for the cache lines that the next pass will read.
//!
//! With several threads, each *claims* a batch's quads in the memo before it works them out. It puts
//! off those that another has claimed, and waits for them only once it has finished its own. While it
//! waits it takes work of lower levels only. So a thread always waits at a lower level than any of
//! its claims, and there can be no deadlock.

use super::blocks::find_block_middles;
use super::leap::Length;
use super::memo;
use super::tables::{Spare, Table, Tables};
use super::team::{Member, Stopped};
use crate::kernel::{Kernel, prefetch, with_kernel};
use crate::plane::block::Step;
use crate::plane::leaf::{LEAF_LEVEL, Leaf};
use crate::plane::tree::intern::Key;
use crate::plane::tree::{EMPTY, Id, LEAF, Quad, middle};

/// The most quads of one level that are worked out together.
const BATCH: usize = 64;

/// The memo is prefetched for this many look-ups at a time, while the last as many are made. A tight
/// loop keeps more misses of the cache under way than one that has other work between them.
const LOOKAHEAD: usize = 32;

/// A shorter list is not shared with an idle thread: small batches mostly wait for memory.
const FEWEST_TO_SHARE: usize = 8;

/// The length of [`Scratch::recent`].
const RECENT: usize = 4096;

/// A quad, and what is sought for it: its future, or its id.
#[derive(Clone, Copy, Default)]
pub struct Query {
    pub quad: Quad,
    pub hash: u32,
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
    /// The indices of the queries that are not yet answered.
    unknown: Vec<u16>,
    /// Those that repeat an earlier one, and its index.
    repeats: Vec<[u16; 2]>,
    /// Those that this thread is working out.
    batch: Vec<u16>,
    /// The queries handed to the level below.
    parts: Vec<Query>,
}

/// One thread's working memory, kept from leap to leap.
#[derive(Default)]
#[repr(align(128))]
pub struct Scratch {
    pub spare: Spare,
    levels: Vec<LevelScratch>,
    /// By some bits of its hash, the index of a recent query. It is a guess, to be checked.
    recent: Vec<u16>,
    middles: Vec<Leaf>,
    offered: Vec<Quad>,
}

/// One thread's part in a leap. Throughout, a `level` is that of the quarters of the quads at hand.
pub struct Worker<'t, 'a> {
    pub member: Member<'t, 'a>,
    pub scratch: &'t mut Scratch,
    pub kernel: &'t Kernel,
    pub length: Length,
}

impl Worker<'_, '_> {
    pub fn future_of(&mut self, quad: Quad, level: u32) -> Result<Id, Stopped> {
        self.member.synchronise()?;
        let mut query = [Query::new(quad)];
        self.find_futures(&mut query, level).map(|()| query[0].answer)
    }

    pub fn help_to_the_end(&mut self) {
        _ = self.help_until(|_| false, u32::MAX);
    }

    /// Finds the future of each query's quad.
    fn find_futures(&mut self, queries: &mut [Query], level: u32) -> Result<(), Stopped> {
        let mut lists = self.scratch.levels.pop().unwrap_or_default();
        self.look_up(queries, level, &mut lists);
        while let Some(claimed) = self.work_through(queries, level, &mut lists)? {
            let Query { quad, hash, .. } = claimed;
            self.help_until(
                |Tables { memo, .. }| memo.reader().get(quad, hash) != memo.claim,
                level,
            )?;
        }
        for &[repeat, first] in &lists.repeats {
            queries[usize::from(repeat)].answer = queries[usize::from(first)].answer;
        }
        self.scratch.levels.push(lists);
        Ok(())
    }

    /// Works on what other threads offer `below` this level, until `is_over`.
    #[inline(never)]
    fn help_until(&mut self, is_over: impl Fn(&Tables) -> bool, below: u32) -> Result<(), Stopped> {
        while let Some(level) = self.member.wait(&is_over, below, &mut self.scratch.offered)? {
            let mut queries = Vec::from_iter(self.scratch.offered.drain(..).map(Query::new));
            let mut lists = self.scratch.levels.pop().unwrap_or_default();
            self.look_up(&mut queries, level, &mut lists);
            self.work_through(&mut queries, level, &mut lists)?;
            self.scratch.levels.push(lists);
        }
        Ok(())
    }

    /// Answers the queries that the memo knows, and lists the others.
    #[inline(never)]
    fn look_up(&mut self, queries: &mut [Query], level: u32, lists: &mut LevelScratch) {
        let (memo, tag) = (&self.member.tables().memo, self.length.tag(level));
        lists.unknown.resize(queries.len(), 0);
        let (list, memo) = (&mut lists.unknown[..queries.len()], memo.reader());
        let (mut count, mut asked) = (0, 0);
        for first in (0..queries.len()).step_by(LOOKAHEAD) {
            let ahead = queries.len().min(first + 2 * LOOKAHEAD);
            for query in &mut queries[asked..ahead] {
                query.hash = memo::hash(&query.quad, tag);
                memo.prefetch(query.hash);
            }
            asked = ahead;
            for at in first..queries.len().min(first + LOOKAHEAD) {
                let query = &mut queries[at];
                query.answer = memo.get(query.quad, query.hash);
                list[count] = at as u16;
                count += usize::from(!memo::is_known(query.answer));
            }
        }
        lists.unknown.truncate(count);
        self.dedupe(queries, level, lists);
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
        self.scratch.recent.resize(RECENT, 0);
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
        let tables = self.member.tables();
        let (leaves, quads) = (tables.leaves.values.as_ptr(), tables.quads.values.as_ptr());
        for id in unknown.iter().flat_map(|&at| queries[usize::from(at)].quad) {
            match level {
                LEAF_LEVEL => prefetch(leaves.wrapping_add((id & !LEAF) as usize), 1),
                _ => prefetch(quads.wrapping_add(id as usize), 1),
            }
        }
    }

    /// Answers the unknown queries, except those that other threads have claimed. It leaves those in
    /// the list, and returns the last of them.
    #[inline(always)]
    fn work_through(
        &mut self,
        queries: &mut [Query],
        level: u32,
        LevelScratch { unknown, batch, parts, .. }: &mut LevelScratch,
    ) -> Result<Option<Query>, Stopped> {
        // A block is so little work that claiming it would cost more than running it twice now and then.
        if self.member.is_alone() || level == LEAF_LEVEL {
            for batch in unknown.chunks(BATCH) {
                self.answer_batch(queries, batch, level, parts)?;
            }
            return Ok(None);
        }
        // The list is taken from `next` to `end`. What lies beyond that has been offered.
        let (mut next, mut end, mut put_off) = (0, unknown.len(), 0);
        while next < unknown.len() {
            end = if next < end { end } else { unknown.len() };
            let offers = end - next >= FEWEST_TO_SHARE && self.member.is_asked_for(level);
            if offers {
                let half = next.midpoint(end)..end;
                end = half.start;
                self.member
                    .offer(unknown[half].iter().map(|&at| queries[usize::from(at)].quad), level);
            }
            batch.clear();
            let memo = &self.member.tables().memo;
            while next < end && batch.len() < BATCH {
                let at = unknown[next];
                let query = &mut queries[usize::from(at)];
                match memo.try_claim(query.quad, query.hash) {
                    Ok(()) => batch.push(at),
                    Err(future) if memo::is_known(future) => query.answer = future,
                    Err(_) => (unknown[put_off], put_off) = (at, put_off + 1),
                }
                next += 1;
            }
            if !batch.is_empty() {
                self.answer_batch(queries, batch, level, parts)?;
            }
            if offers {
                self.member.withdraw_offer();
            }
        }
        unknown.truncate(put_off);
        Ok(unknown.last().map(|&at| queries[usize::from(at)]))
    }

    /// Works out the futures of the queries whose indices are in `batch`, and adds them to the memo.
    #[inline(never)]
    fn answer_batch(
        &mut self,
        queries: &mut [Query],
        batch: &[u16],
        level: u32,
        parts: &mut Vec<Query>,
    ) -> Result<(), Stopped> {
        self.member.checkpoint(batch.len())?;
        let indices = batch.iter().map(|&at| usize::from(at));
        parts.clear();
        if level == LEAF_LEVEL {
            parts.extend(indices.clone().map(|at| queries[at]));
            self.run_blocks(parts, self.length.step)?;
        } else {
            let tables = self.member.tables();
            indices.clone().for_each(|at| parts.extend_from_slice(&nine(tables, queries[at].quad)));
            self.work_out(parts, level - 1)?;
        }
        self.reserve(Table::Memo, batch.len())?;
        self.scratch.spare[Table::Memo as usize].start += batch.len();
        let memo = &self.member.tables().memo;
        // The work since they were looked up may have pushed their buckets out of the cache.
        indices.clone().for_each(|at| memo.reader().prefetch(queries[at].hash));
        for (at, part) in indices.zip(parts) {
            queries[at].answer = part.answer;
            memo.insert(queries[at].quad, queries[at].hash, part.answer);
        }
        Ok(())
    }

    /// Turns each nine `parts` into one, whose answer is the future of the quad that they came from.
    #[inline(always)]
    fn work_out(&mut self, parts: &mut [Query], level: u32) -> Result<(), Stopped> {
        if self.length.doublings > level - LEAF_LEVEL {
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
        self.find_ids(&mut parts[..count])
    }

    /// Finds each quad's middle as it is now: a short leap spends no time on its first half.
    #[inline(never)]
    fn find_middles(&mut self, queries: &mut [Query], level: u32) -> Result<(), Stopped> {
        self.member.checkpoint(queries.len())?;
        if level == LEAF_LEVEL {
            return self.run_blocks(queries, Step::plain(0));
        }
        let tables = self.member.tables();
        queries.iter_mut().for_each(|query| query.quad = middle(query.quad, |id| tables.quad(id)));
        self.find_ids(queries)
    }

    #[inline(never)]
    fn find_ids(&mut self, queries: &mut [Query]) -> Result<(), Stopped> {
        self.reserve(Table::Quads, queries.len())?;
        let quads = &self.member.tables().quads;
        let spare = &mut self.scratch.spare[Table::Quads as usize];
        queries.iter_mut().for_each(|query| query.hash = query.quad.hash());
        quads.prefetch_slots(queries.iter().map(|query| query.hash));
        quads.prefetch_values(queries.iter().map(|query| query.hash));
        for Query { quad, hash, answer } in queries {
            *answer = if *quad == [EMPTY; 4] { EMPTY } else { quads.add(quad, *hash, spare) };
        }
        Ok(())
    }

    /// Runs each query's quad of leaves, and finds the id of its middle.
    #[inline(never)]
    fn run_blocks(&mut self, queries: &mut [Query], step: Step) -> Result<(), Stopped> {
        self.reserve(Table::Leaves, queries.len())?;
        let (tables, Scratch { middles, spare, .. }) = (self.member.tables(), &mut *self.scratch);
        middles.resize(middles.len().max(queries.len()), Leaf::EMPTY);
        with_kernel!(self.kernel, |cpu, circuit| find_block_middles(
            cpu, *circuit, tables, queries, step, middles
        ));
        let (leaves, spare) = (&tables.leaves, &mut spare[Table::Leaves as usize]);
        leaves.prefetch_values(queries.iter().map(|query| query.hash));
        for (Query { hash, answer, .. }, middle) in queries.iter_mut().zip(middles) {
            *answer =
                if middle.is_empty() { EMPTY } else { leaves.add(middle, *hash, spare) | LEAF };
        }
        Ok(())
    }

    /// Makes sure that this thread has `count` spare places in a table.
    #[inline(always)]
    fn reserve(&mut self, table: Table, count: usize) -> Result<(), Stopped> {
        let spare = &mut self.scratch.spare[table as usize];
        while spare.len() < count && !self.member.tables().places(table).refill(spare, count) {
            self.member.grow_tables()?;
        }
        Ok(())
    }
}

/// The nine overlapping quads in a quad of quads, in reading order.
#[inline(always)]
fn nine(tables: &Tables, [nw, ne, sw, se]: Quad) -> [Query; 9] {
    let [nw, ne, sw, se] = [tables.quad(nw), tables.quad(ne), tables.quad(sw), tables.quad(se)];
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
