//! The bottom of HashLife's recursion: quads of leaves, run as blocks of 64×64 cells.

use super::futures::Query;
use super::lockstep::Lockstep;
use super::tables::Tables;
use crate::kernel::{Circuit, Cpu, MOST_LANES};
use crate::plane::block::{LargeBlock, Step, has_large_blocks};
use crate::plane::leaf::Leaf;
use crate::plane::tree::EMPTY;
use crate::plane::tree::intern::Key;
use crate::run::atomic::Atomic;

/// Runs each query's quad of leaves, notes its middle and the hash of that, and asks for its slot.
#[inline(always)]
pub fn find_block_middles<C: Cpu>(
    cpu: C,
    circuit: impl Circuit,
    tables: &Tables,
    queries: &mut [Query],
    step: Step,
    middles: &mut [Leaf],
) {
    let together = if has_large_blocks(C::LANES) { 1 } else { C::LANES };
    let mut lockstep = Lockstep::new(cpu);
    for (queries, middles) in queries.chunks_mut(together).zip(middles.chunks_mut(together)) {
        let mut blocks = [[tables.leaf(EMPTY); 4]; MOST_LANES];
        for (leaves, &Query { quad: [nw, ne, sw, se], .. }) in blocks.iter_mut().zip(&*queries) {
            *leaves = [tables.leaf(nw), tables.leaf(ne), tables.leaf(sw), tables.leaf(se)];
        }
        if const { has_large_blocks(C::LANES) } {
            let [nw, ne, sw, se] = blocks[0];
            let leaves = [&Leaf(nw.get()), &Leaf(ne.get()), &Leaf(sw.get()), &Leaf(se.get())];
            let mut block = [LargeBlock::join(cpu, leaves)];
            LargeBlock::advance(&mut block, &circuit, step);
            middles[0] = block[0].middle();
        } else {
            lockstep.join(&blocks);
            lockstep.advance(&circuit, step, middles);
        }
        for (query, middle) in queries.iter_mut().zip(middles) {
            query.hash = middle.hash();
        }
        tables.leaves.prefetch_slots(queries.iter().map(|query| query.hash));
    }
}
