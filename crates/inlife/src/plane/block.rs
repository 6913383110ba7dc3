//! A few generations of a square block of cells, without leaving the registers.
//!
//! A block is `N` vectors of eight lanes, and a lane is a row: 64×64 cells on AVX-512, and 32×32 on
//! CPUs with fewer bits in their registers. Lane `k` of vector `v` holds row `N × k + v`. So the rows
//! above and below one vector are simply the vectors before and after it, and only the first and
//! the last need their lanes moved. Each generation spoils one more cell all round the block's
//! border; callers keep the middle.

use super::leaf::{Leaf, LeafRows};
use crate::kernel::{Circuit, Cpu, Row, Vector, Wires};
use bytemuck::Pod;
use fearless_simd::{prelude::*, u32x8, u64x4, u64x8};

/// Some generations, and what empty space looks like before and after them.
///
/// Under a rule with B0 it is not always dead. Cells are stored relative to it, so that emptiness
/// is always zero; a block turns them into literal cells while it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub generations: u32,
    pub background: [bool; 2],
}

impl Step {
    /// Some generations under a rule without B0.
    pub fn plain(generations: u32) -> Self {
        Self { generations, background: [false; 2] }
    }
}

/// Whether a CPU with this many words in a vector has room in its registers for a [`LargeBlock`].
#[inline(always)]
pub const fn has_large_blocks(lanes: usize) -> bool {
    lanes == 8
}

/// Eight rows of a block.
pub trait EightRows<S: Simd>: SimdInt<S, Array: Pod> + SimdSplit<S> {}

impl<S: Simd> EightRows<S> for u32x8<S> {}
impl<S: Simd> EightRows<S> for u64x8<S> {}

/// `8 × N` cells a side.
#[derive(Clone, Copy)]
pub struct Block<C: Cpu, V, const N: usize>([Vector<C, V>; N]);

/// 32×32 cells.
pub type SmallBlock<C> = Block<C, u32x8<<C as Cpu>::Simd>, 4>;

impl<C: Cpu> SmallBlock<C> {
    /// Advances a square of cells, and clears those that its border has spoiled.
    #[inline(always)]
    pub fn advance_rows(cpu: C, circuit: &impl Circuit, rows: &mut LeafRows, step: Step) {
        let mut block = [Self([Self::west_half(cpu); 4])];
        for (y, &row) in rows.iter().enumerate() {
            block[0].0[y % 4].lanes[y / 4] = row;
        }
        Self::advance(&mut block, circuit, step);
        let spoiled = step.generations as usize;
        let kept = u32::MAX >> (2 * spoiled) << spoiled;
        for (y, row) in rows.iter_mut().enumerate() {
            *row = block[0].0[y % 4].lanes[y / 4] & kept;
        }
        rows[..spoiled].fill(0);
        rows[32 - spoiled..].fill(0);
    }
}

/// 64×64 cells, which are four leaves.
pub type LargeBlock<C> = Block<C, u64x8<<C as Cpu>::Simd>, 8>;

impl<C: Cpu> LargeBlock<C> {
    /// Puts four leaves together, given in reading order.
    #[inline(always)]
    pub fn join(cpu: C, [nw, ne, sw, se]: [&Leaf; 4]) -> Self {
        let west_half = Self::west_half(cpu);
        let mut rows = [west_half; 8];
        for pair in 0..4 {
            let west = Self::stack(cpu, &nw.0[pair], &sw.0[pair]);
            let east = Self::stack(cpu, &ne.0[pair], &se.0[pair]);
            rows[2 * pair] = west_half.select(west, east << 32);
            rows[2 * pair + 1] = west_half.select(west >> 32, east);
        }
        Self(rows)
    }

    /// The 32×32 cells in its middle.
    #[inline(always)]
    pub fn middle(&self) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (pair, words) in leaf.0.iter_mut().enumerate() {
            let (even, odd) = (self.0[2 * pair], self.0[2 * pair + 1]);
            let both = Self::west_half(even.cpu).select(even >> 16, odd << 16).lanes;
            let (middle, _): (u64x4<_>, _) = both.slide::<2>(both).split();
            *words = middle.into();
        }
        leaf
    }
}

impl<C: Cpu, V: EightRows<C::Simd>, const N: usize> Block<C, V, N> {
    /// Puts together the nearest corners of four stored blocks, less a border of `N` cells each.
    #[inline(always)]
    pub fn between(cpu: C, [nw, ne, sw, se]: [&[V::Array; N]; 4]) -> Self {
        let west_half = Self::west_half(cpu);
        let mut rows = [west_half; N];
        for (at, row) in rows.iter_mut().enumerate() {
            let west = Self::stack(cpu, &nw[at].as_ref()[3..7], &sw[at].as_ref()[1..5]);
            let east = Self::stack(cpu, &ne[at].as_ref()[3..7], &se[at].as_ref()[1..5]);
            *row = west_half.select(west >> (3 * N as u32), east << (3 * N as u32));
        }
        Self(rows)
    }

    #[inline(always)]
    fn west_half(cpu: C) -> Vector<C, V> {
        Vector { cpu, lanes: V::splat(cpu.simd(), false.into()) }.constant((1 << (4 * N)) - 1)
    }

    #[inline(always)]
    fn stack(cpu: C, north: &[V::Element], south: &[V::Element]) -> Vector<C, V> {
        let north = V::Split::from_slice(cpu.simd(), north);
        Vector { cpu, lanes: north.combine(V::Split::from_slice(cpu.simd(), south)) }
    }

    /// Stores the block, and gives the OR over its vectors of what changed.
    #[inline(always)]
    pub fn replace(&self, stored: &mut [V::Array; N]) -> Vector<C, V> {
        let mut changes = self.0[0].constant(0);
        for (old, &new) in stored.iter_mut().zip(&self.0) {
            changes = changes | (new.with(V::load_array_ref(new.cpu.simd(), old)) ^ new);
            *old = new.lanes.to_array();
        }
        changes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut any = self.0[0];
        for &cells in &self.0[1..] {
            any = any | cells;
        }
        any.lanes.simd_eq(any.constant(0).lanes).all_true()
    }

    /// Advances one block, or two in turns: then one has gates to run while the other waits.
    #[inline(always)]
    pub fn advance<const COUNT: usize>(
        blocks: &mut [Self; COUNT],
        circuit: &impl Circuit,
        step: Step,
    ) {
        Self::invert_if(blocks, step.background[0]);
        for _ in 0..step.generations {
            blocks[0].step(circuit);
            if let Some(second) = blocks.get_mut(1) {
                second.step(circuit);
            }
        }
        Self::invert_if(blocks, step.background[1]);
    }

    #[inline(always)]
    fn invert_if<const COUNT: usize>(blocks: &mut [Self; COUNT], invert: bool) {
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
        let (first, last) = (Self::row(self.0[0]), Self::row(self.0[N - 1]));
        // The rows beyond the block's ends may be anything. These make both slides begin with the
        // same exchange of halves on AVX2.
        let (mut above, mut upper) = (Self::slide::<7>([first, last]), first);
        for pair in 0..N / 2 {
            let at = 2 * pair;
            let (lower, below) = match at + 2 == N {
                true => (last, Self::slide::<1>([first, last])),
                false => (Self::row(self.0[at + 1]), Self::row(self.0[at + 2])),
            };
            [self.0[at], self.0[at + 1]] = circuit.next([above, upper, lower, below]);
            (above, upper) = (lower, below);
        }
    }

    #[inline(always)]
    fn row(cells: Vector<C, V>) -> Row<Vector<C, V>> {
        Row::new(cells << 1, cells, cells >> 1)
    }

    /// Eight rows from lane `BY` of `first` on, and then of `last`.
    #[inline(always)]
    fn slide<const BY: usize>([first, last]: [Row<Vector<C, V>>; 2]) -> Row<Vector<C, V>> {
        let cells = first.cells.with(first.cells.lanes.slide::<BY>(last.cells.lanes));
        let ones = cells.with(first.ones.lanes.slide::<BY>(last.ones.lanes));
        let twos = cells.with(first.twos.lanes.slide::<BY>(last.twos.lanes));
        Row { ones, twos, ..Self::row(cells) }
    }
}
