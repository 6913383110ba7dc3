//! The visits of one step: each makes a tile anew from the four that it is linked to.

use super::layer::{Corners, Tile, Visit};
use crate::kernel::{Circuit, Cpu, Kernel, with_kernel};
use crate::plane::block::{Block, Stride};
use crate::{Options, parallel};
use std::iter::{repeat, repeat_n};

/// A thread is worth waking for this many visits.
const VISITS_PER_THREAD: usize = 400;

/// Threads even out their work by taking this many visits at a time.
const BATCH: usize = 64;

/// With this many tiles in a layer, they are not in the second-level cache and are prefetched.
const MANY_TILES: usize = 2000;

/// What all the visits of a step share.
pub struct Step<'a> {
    pub stride: Stride,
    /// The layer that holds the pattern.
    pub sources: &'a [Tile],
    /// The other layer's links to it.
    pub links: &'a [[u32; 4]],
}

/// Some visits, in the order of their tiles, and a part of the layer that starts at tile `first`.
struct Batch<'a> {
    visits: &'a mut [Visit],
    tiles: &'a mut [Tile],
    first: usize,
}

impl Step<'_> {
    /// Makes the `visits`, which are in the order of their `tiles`.
    pub fn run(
        &self,
        kernel: &Kernel,
        mut visits: &mut [Visit],
        mut tiles: &mut [Tile],
        options: &Options,
    ) {
        let threads = options.threads_for(visits.len() / VISITS_PER_THREAD);
        // A thread first takes most of its share at once, and so meets the same tiles at each step.
        let share = if threads > 1 { visits.len() * 7 / 8 / threads } else { visits.len() };
        let (lengths, mut end) = (repeat_n(share, threads).chain(repeat(BATCH)), 0);
        let batches = lengths.map_while(|length| {
            let visits = visits.split_off_mut(..length.min(visits.len()))?;
            let first = std::mem::replace(&mut end, visits.last()?.tile as usize + 1);
            let tiles = tiles.split_off_mut(..end - first)?;
            Some(Batch { visits, tiles, first })
        });
        parallel::for_each(threads, batches, |batch| self.run_batch(kernel, batch));
    }

    #[inline(never)]
    fn run_batch(&self, kernel: &Kernel, mut batch: Batch) {
        with_kernel!(kernel, |cpu, circuit| self.run_on(cpu, circuit, &mut batch));
    }

    #[inline(always)]
    fn run_on<C: Cpu, K: Circuit>(&self, cpu: C, circuit: &K, batch: &mut Batch) {
        let mut done = 0;
        while const { C::ROOMY && K::SMALL } && done + 2 <= batch.visits.len() {
            let mut blocks = [self.gather(cpu, batch, done), self.gather(cpu, batch, done + 1)];
            Block::advance(&mut blocks, circuit, self.stride);
            batch.store(done, &blocks[0]);
            batch.store(done + 1, &blocks[1]);
            done += 2;
        }
        for at in done..batch.visits.len() {
            let mut block = [self.gather(cpu, batch, at)];
            Block::advance(&mut block, circuit, self.stride);
            batch.store(at, &block[0]);
        }
    }

    #[inline(always)]
    fn gather<C: Cpu>(&self, cpu: C, batch: &mut Batch, at: usize) -> Block<C> {
        if let Some(later) = batch.visits.get(at + 4).filter(|_| self.sources.len() > MANY_TILES) {
            let own = &batch.tiles[later.tile as usize - batch.first];
            let [nw, ne, sw, se] = self.sources_of(later);
            for tile in [own, nw, ne, sw, se] {
                for line in tile {
                    cpu.prefetch(line);
                }
            }
        }
        let block = Block::between(cpu, self.sources_of(&batch.visits[at]));
        batch.visits[at].dead = block.is_empty();
        block
    }

    #[inline(always)]
    fn sources_of(&self, visit: &Visit) -> [&Tile; 4] {
        let ([nw, ne, sw, se], sources) = (self.links[visit.tile as usize], self.sources);
        [&sources[nw as usize], &sources[ne as usize], &sources[sw as usize], &sources[se as usize]]
    }
}

impl Batch<'_> {
    #[inline(always)]
    fn store<C: Cpu>(&mut self, at: usize, block: &Block<C>) {
        let visit = &mut self.visits[at];
        let tile = &mut self.tiles[visit.tile as usize - self.first];
        visit.changed = Corners::new(block.replace(tile));
    }
}
