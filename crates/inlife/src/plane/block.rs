//! Up to 16 generations of a block of 64×64 cells, without leaving the registers.
//!
//! Lane `k` of vector `v` holds row `8k + v`. So the rows above and below one vector are simply the
//! vectors before and after it, and only the first and the last need their lanes moved. Each
//! generation spoils one more cell all round the block's border; callers keep the middle.

use super::leaf::Leaf;
use crate::kernel::{Circuit, Cpu, Row, Vector, Wires, Words};
use fearless_simd::{prelude::*, u64x4};

/// The west half of each row.
const WEST: u64 = u32::MAX as u64;

/// Some generations, and what empty space looks like before and after them.
///
/// Under a rule with B0 it is not always dead. Cells are stored relative to it, so that emptiness
/// is always zero; a block turns them into literal cells while it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stride {
    pub generations: u32,
    pub background: [bool; 2],
}

/// 64×64 cells.
#[derive(Clone, Copy)]
pub struct Block<C: Cpu>([Vector<C>; 8]);

impl<C: Cpu> Block<C> {
    /// Puts four leaves together, given in reading order.
    #[inline(always)]
    pub fn join(cpu: C, [nw, ne, sw, se]: [&Leaf; 4]) -> Self {
        let west_half = Vector::splat(cpu, WEST);
        let mut rows = [west_half; 8];
        for pair in 0..4 {
            let west = Self::stack(cpu, &nw.0[pair], &sw.0[pair]);
            let east = Self::stack(cpu, &ne.0[pair], &se.0[pair]);
            rows[2 * pair] = west_half.select(west, east << 32);
            rows[2 * pair + 1] = west_half.select(west >> 32, east);
        }
        Self(rows)
    }

    /// Puts together the nearest 32×32 cells of the middle 48×48 of each of four stored blocks.
    #[inline(always)]
    pub fn between(cpu: C, [nw, ne, sw, se]: [&[Words; 8]; 4]) -> Self {
        let west_half = Vector::splat(cpu, WEST);
        let mut rows = [west_half; 8];
        for (at, row) in rows.iter_mut().enumerate() {
            let west = Self::stack(cpu, &nw[at].0[3..7], &sw[at].0[1..5]);
            let east = Self::stack(cpu, &ne[at].0[3..7], &se[at].0[1..5]);
            *row = west_half.select(west >> 24, east << 24);
        }
        Self(rows)
    }

    #[inline(always)]
    fn stack(cpu: C, north: &[u64], south: &[u64]) -> Vector<C> {
        Vector(u64x4::from_slice(cpu, north).combine(u64x4::from_slice(cpu, south)))
    }

    /// Stores the block, and gives the OR over its vectors of what changed.
    #[inline(always)]
    pub fn replace(&self, stored: &mut [Words; 8]) -> Vector<C> {
        let mut changes = self.0[0].constant(0);
        for (old, &new) in stored.iter_mut().zip(&self.0) {
            changes = changes | (Vector::new(new.0.simd, &old.0) ^ new);
            old.0 = new.words();
        }
        changes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a | b | c) | (d | e | f) | (g | h)).0.simd_eq(0).all_true()
    }

    /// The leaf whose corner is at `(x, y)`, where `y` is a multiple of 8.
    #[inline(always)]
    pub fn leaf(&self, x: u32, y: usize) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (pair, words) in leaf.0.iter_mut().enumerate() {
            let (even, odd) = (self.0[2 * pair], self.0[2 * pair + 1]);
            let both = even.constant(WEST).select(even >> x, odd << (32 - x));
            words.copy_from_slice(&both.words()[y / 8..][..4]);
        }
        leaf
    }

    /// Advances one block, or two in turns: then one has gates to run while the other waits.
    #[inline(always)]
    pub fn advance<const N: usize>(blocks: &mut [Self; N], circuit: &impl Circuit, stride: Stride) {
        Self::invert_if(blocks, stride.background[0]);
        for _ in 0..stride.generations {
            blocks[0].step(circuit);
            if let Some(second) = blocks.get_mut(1) {
                second.step(circuit);
            }
        }
        Self::invert_if(blocks, stride.background[1]);
    }

    #[inline(always)]
    fn invert_if<const N: usize>(blocks: &mut [Self; N], invert: bool) {
        if invert {
            for block in blocks {
                for cells in &mut block.0 {
                    *cells = !*cells;
                }
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, circuit: &impl Circuit) {
        let (first, last) = (Self::row(self.0[0]), Self::row(self.0[7]));
        let (mut above, mut upper) = (Self::rotate::<7>(last), first);
        for at in [0, 2, 4, 6] {
            let (lower, below) = match at {
                6 => (last, Self::rotate::<1>(first)),
                _ => (Self::row(self.0[at + 1]), Self::row(self.0[at + 2])),
            };
            [self.0[at], self.0[at + 1]] = circuit.next([above, upper, lower, below]);
            (above, upper) = (lower, below);
        }
    }

    #[inline(always)]
    fn row(cells: Vector<C>) -> Row<Vector<C>> {
        Row::new(cells << 1, cells, cells >> 1)
    }

    /// Lane `k` of the result is lane `k + BY` of `row`, counting round.
    #[inline(always)]
    fn rotate<const BY: usize>(row: Row<Vector<C>>) -> Row<Vector<C>> {
        let (ones, twos) = (row.ones.0, row.twos.0);
        Row {
            ones: Vector(ones.slide::<BY>(ones)),
            twos: Vector(twos.slide::<BY>(twos)),
            ..Self::row(Vector(row.cells.0.slide::<BY>(row.cells.0)))
        }
    }
}
