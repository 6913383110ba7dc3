//! HashLife's blocks on a CPU whose registers cannot hold one: a block in each lane of a vector.
//!
//! Vector `y` holds row `y` of every block, so no lanes ever move. The rows pass through the L1
//! cache, and each generation leaves out the two that can no longer reach the middle.

use super::tables::SharedLeaf;
use crate::kernel::{Circuit, Cpu, Row, Vector, Wires};
use crate::plane::block::Step;
use crate::plane::leaf::Leaf;
use crate::run::atomic::Atomic;

/// The west half of each row.
const WEST: u64 = u32::MAX as u64;

/// Blocks of 64×64 cells, as many as a vector has lanes.
pub struct Lockstep<C: Cpu>([Vector<C>; 64]);

impl<C: Cpu> Lockstep<C> {
    #[inline(always)]
    pub fn new(cpu: C) -> Self {
        Self([Vector::splat(cpu, 0); 64])
    }

    /// Puts each block together from its four leaves, in reading order. There is one for each lane.
    #[inline(always)]
    pub fn join(&mut self, blocks: &[[&SharedLeaf; 4]]) {
        let west_half = self.0[0].constant(WEST);
        for (half, rows) in self.0.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            for (pair, rows) in rows.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let (mut west, mut east) = (west_half, west_half);
                for (lane, leaves) in blocks[..C::LANES].iter().enumerate() {
                    west.lanes[lane] = leaves[2 * half][pair % 4][pair / 4].get();
                    east.lanes[lane] = leaves[2 * half + 1][pair % 4][pair / 4].get();
                }
                *rows = [west_half.select(west, east << 32), west_half.select(west >> 32, east)];
            }
        }
    }

    /// Advances the blocks by up to 16 generations, and gives the middles of the first few.
    #[inline(always)]
    pub fn advance(&mut self, circuit: &impl Circuit, step: Step, middles: &mut [Leaf]) {
        let generations = step.generations as usize;
        // Each row's next generation is written over the row above it.
        let rows = &mut self.0[16 - generations..48 + generations];
        Self::invert_if(rows, step.background[0]);
        for left in (1..=generations).rev() {
            Self::step(circuit, &mut rows[..32 + 2 * left]);
        }
        let rows = &mut rows[..32];
        Self::invert_if(rows, step.background[1]);
        for (pair, &[even, odd]) in rows.as_chunks().0.iter().enumerate() {
            let both = even.constant(WEST).select(even >> 16, odd << 16);
            for (lane, middle) in middles.iter_mut().enumerate().take(C::LANES) {
                *middle.two_rows_mut(pair) = both.lanes[lane];
            }
        }
    }

    #[inline(always)]
    fn invert_if(rows: &mut [Vector<C>], invert: bool) {
        for cells in if invert { rows } else { &mut [] } {
            *cells = !*cells;
        }
    }

    #[inline(always)]
    fn step(circuit: &impl Circuit, rows: &mut [Vector<C>]) {
        let pairs = rows.as_chunks_mut::<2>().0;
        let (mut above, mut upper) = (Self::row(pairs[0][0]), Self::row(pairs[0][1]));
        for pair in 1..pairs.len() {
            let (lower, below) = (Self::row(pairs[pair][0]), Self::row(pairs[pair][1]));
            pairs[pair - 1] = circuit.next([above, upper, lower, below]);
            (above, upper) = (lower, below);
        }
    }

    #[inline(always)]
    fn row(cells: Vector<C>) -> Row<Vector<C>> {
        Row::new(cells << 1, cells, cells >> 1)
    }
}
