//! The visits of one step: each makes a tile anew from the four that it is linked to.

use super::layer::{Corners, Visit};
use super::size::TileSize;
use crate::kernel::{CacheLine, Circuit, Cpu, Kernel, prefetch, with_kernel};
use crate::plane::block::{Block, EightRows, Step, has_large_blocks};
use crate::run::{Context, VISIT_WORK, threads};
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{u32x8, u64x8};
use std::iter::{repeat, repeat_n};

/// Threads even out their work by taking this many visits at a time.
const BATCH: usize = 64;

/// What all the visits of a step share.
pub struct StepInputs<'a> {
    pub size: TileSize,
    pub step: Step,
    /// The layer that holds the pattern.
    pub sources: &'a [CacheLine],
    /// The other layer's links to it.
    pub links: &'a [[u32; 4]],
    pub prefetches: bool,
}

/// Some visits, in the order of their tiles, and a part of the layer that starts at tile `first`.
struct TileBatch<'a> {
    visits: &'a mut [Visit],
    tiles: &'a mut [CacheLine],
    first: usize,
}

impl StepInputs<'_> {
    /// Makes the `visits`, which are in the order of their `tiles`.
    pub fn run(
        &self,
        kernel: &Kernel,
        mut visits: &mut [Visit],
        mut tiles: &mut [CacheLine],
        context: &Context,
    ) {
        let threads = context.threads_for_work(visits.len() as u64 * VISIT_WORK, usize::MAX);
        if threads == 1 {
            return self.run_in_any_order(kernel, visits, tiles);
        }
        // A thread first takes most of its share at once, and so meets the same tiles at each step.
        let share = visits.len() * 7 / 8 / threads;
        let (lengths, mut end) = (repeat_n(share, threads).chain(repeat(BATCH)), 0);
        let batches = lengths.map_while(|length| {
            let visits = visits.split_off_mut(..length.min(visits.len()))?;
            let first = std::mem::replace(&mut end, visits.last()?.tile as usize + 1);
            let tiles = tiles.split_off_mut(..(end - first) * self.size.lines())?;
            Some(TileBatch { visits, tiles, first })
        });
        threads::for_each(threads, batches, |batch| self.run_batch(kernel, batch));
    }

    /// Makes the `visits` on this thread.
    #[inline]
    pub fn run_in_any_order(&self, kernel: &Kernel, visits: &mut [Visit], tiles: &mut [CacheLine]) {
        self.run_batch(kernel, TileBatch { visits, tiles, first: 0 });
    }

    #[inline(never)]
    fn run_batch(&self, kernel: &Kernel, batch: TileBatch) {
        assert!(self.size == TileSize::of(kernel.backend));
        with_kernel!(kernel, |cpu, circuit| self.run_on(cpu, *circuit, batch));
    }

    #[inline(always)]
    fn run_on<C: Cpu>(&self, cpu: C, circuit: impl Circuit, batch: TileBatch) {
        if const { has_large_blocks(C::LANES) } {
            Visitor::<C, u64x8<_>, 8>::new(cpu, self, batch).run(&circuit, self.step);
        } else {
            Visitor::<C, u32x8<_>, 4>::new(cpu, self, batch).run(&circuit, self.step);
        }
    }
}

/// Makes the visits of a batch, on one instruction set and one size of block.
struct Visitor<'a, C: Cpu, V: EightRows<C::Simd>, const N: usize> {
    cpu: C,
    sources: &'a [[V::Array; N]],
    links: &'a [[u32; 4]],
    visits: &'a mut [Visit],
    tiles: &'a mut [[V::Array; N]],
    first: usize,
    prefetches: bool,
}

impl<'a, C: Cpu, V: EightRows<C::Simd>, const N: usize> Visitor<'a, C, V, N> {
    #[inline(always)]
    fn new(cpu: C, inputs: &StepInputs<'a>, batch: TileBatch<'a>) -> Self {
        let TileBatch { visits, tiles, first } = batch;
        let sources: &[_] = cast_slice(inputs.sources).as_chunks().0;
        let tiles = cast_slice_mut(tiles).as_chunks_mut().0;
        let prefetches = inputs.prefetches;
        Self { cpu, sources, links: inputs.links, visits, tiles, first, prefetches }
    }

    #[inline(always)]
    fn run<K: Circuit>(mut self, circuit: &K, step: Step) {
        let mut done = 0;
        while const { C::LANES >= 4 && K::SMALL } && done + 2 <= self.visits.len() {
            let mut blocks = [self.gather(done), self.gather(done + 1)];
            Block::advance(&mut blocks, circuit, step);
            self.store(done, &blocks[0]);
            self.store(done + 1, &blocks[1]);
            done += 2;
        }
        for at in done..self.visits.len() {
            let mut block = [self.gather(at)];
            Block::advance(&mut block, circuit, step);
            self.store(at, &block[0]);
        }
    }

    #[inline(always)]
    fn gather(&mut self, at: usize) -> Block<C, V, N> {
        if self.prefetches
            && let Some(later) = self.visits.get(at + 4)
        {
            prefetch(self.tiles.as_ptr().wrapping_add(later.tile as usize - self.first), 1);
            for source in self.links[later.tile as usize] {
                prefetch(self.sources.as_ptr().wrapping_add(source as usize), 1);
            }
        }
        let ([nw, ne, sw, se], sources) = (self.links[self.visits[at].tile as usize], self.sources);
        let sources = [
            &sources[nw as usize],
            &sources[ne as usize],
            &sources[sw as usize],
            &sources[se as usize],
        ];
        let block = Block::between(self.cpu, sources);
        self.visits[at].dead = block.is_empty();
        block
    }

    #[inline(always)]
    fn store(&mut self, at: usize, block: &Block<C, V, N>) {
        let visit = &mut self.visits[at];
        let changes = block.replace(&mut self.tiles[visit.tile as usize - self.first]);
        visit.changed = Corners::of_vector::<C, V, N>(changes);
    }
}
