//! Counting the live cells of separate boards where they lie in a [`Panel`].
//!
//! Boards that share a word are counted all at once, and their counts stay *packed*: each in the
//! bits that its board had. If a count needs the bits of `n` boards, the boards take turns among `n`
//! words. Boards of 4×8 cells need six bits, and so two words:
//!
//! ```text
//! cells    aaaabbbbccccdddd…
//! word 0   AAAAAAAACCCCCCCC…
//! word 1   BBBBBBBBDDDDDDDD…
//! ```

use super::layout::{PanelLayout, Shape};
use super::panel::Panel;
use crate::Result;
use crate::geometry::last_word_mask;
use crate::kernel::gates::{MAJORITY, PARITY};
use crate::kernel::{Backend, Cpu, Stored, Vector, Wires, with_cpu};
use fearless_simd::prelude::*;

pub struct CellCounter {
    backend: Backend,
    layout: PanelLayout,
    /// Each column of the panel that holds cells, and the bits that do.
    columns: Vec<(usize, u64)>,
    /// The masks for a population count by halves, which here must not cross from board to board. Stage
    /// `k` adds each odd run of 2^`k` bits to the even run below it. The first mask is the even runs,
    /// and the second is where the odd runs lie once they are shifted down.
    stages: Vec<[u64; 2]>,
    /// The words of packed counts in each lane. Board `i` is counted in word `i % words`.
    words: usize,
    /// The bits of the boards that are counted in the first of those words.
    first_boards: u64,
}

impl CellCounter {
    /// The most boards of this shape that may share a word, for the last one's count to fit.
    pub fn most_abreast(shape: Shape) -> usize {
        (64 / (packed_words(shape) * shape.width) * packed_words(shape)).max(1)
    }

    pub fn new(layout: &PanelLayout, backend: Backend) -> Result<Self> {
        let (shape, width, words) = (layout.shape, layout.shape.width, packed_words(layout.shape));
        // A row of live cells shows where cells go.
        let (mut panel, mut row) = (Panel::new(layout, backend)?, vec![u64::MAX; shape.stride()]);
        row[shape.stride() - 1] = last_word_mask(width * layout.abreast);
        panel.load(0, 0, &row);
        let first_lane = panel.rows().iter().copied().step_by(layout.lanes).take(layout.stride());
        let columns = first_lane.enumerate().filter(|&(_, cells)| cells != 0).collect();
        let bits_where = |test: &dyn Fn(usize) -> bool| {
            (0..64).filter(|&bit| test(bit)).map(|bit| 1 << bit).sum()
        };
        let stages = (0..width.min(64).next_power_of_two().ilog2()).map(|stage| {
            let even_runs: u64 = bits_where(&|bit| (bit % width) >> stage & 1 == 0);
            [even_runs, even_runs & bits_where(&|bit| bit % width + (1 << stage) < width)]
        });
        let (stages, first_boards) =
            (stages.collect(), bits_where(&|bit| bit / width % words == 0));
        Ok(Self { backend, layout: layout.clone(), columns, stages, words, first_boards })
    }

    /// The number of words in a panel's packed counts.
    pub fn packed_length(&self) -> usize {
        self.words * self.layout.lanes
    }

    /// Fills `packed` with the populations.
    pub fn count(&self, panel: &mut Panel, packed: &mut [u64]) {
        let rows = panel.rows();
        packed.fill(0);
        with_cpu!(self.backend, |cpu| self.count_on(cpu, bytemuck::cast_slice(rows), packed));
    }

    /// Which word of the packed counts holds that of board `index` of a lane, and how to take it out.
    pub fn place_of(&self, lane: usize, index: usize) -> (usize, impl Fn(u64) -> u64) {
        let bits = self.words * self.layout.shape.width;
        let (shift, mask) = (index / self.words * bits, last_word_mask(bits.min(64)));
        (index % self.words * self.layout.lanes + lane, move |word| word >> shift & mask)
    }

    #[inline(always)]
    fn count_on<C: Cpu>(&self, cpu: C, rows: &[Stored<C>], packed: &mut [u64]) {
        let (stride, zero) = (self.layout.stride(), Vector::splat(cpu, 0));
        for &(column, mask) in &self.columns {
            // Adding the rows bit by bit leaves only one vector in eight to be counted.
            let (mut ones, mut twos, mut fours) = (zero, zero, zero);
            let mut eights = rows.chunks_exact(8 * stride);
            for eight in &mut eights {
                let mut carries = [zero; 4];
                for (pair, carry) in carries.iter_mut().enumerate() {
                    let upper = Vector::load(cpu, &eight[2 * pair * stride + column]);
                    let lower = Vector::load(cpu, &eight[(2 * pair + 1) * stride + column]);
                    *carry = add(&mut ones, upper, lower);
                }
                let [a, b, c, d] = carries;
                let (first, second) = (add(&mut twos, a, b), add(&mut twos, c, d));
                self.add_counts([add(&mut fours, first, second)], 3, mask, packed);
            }
            for row in eights.remainder().chunks_exact(stride) {
                self.add_counts([Vector::load(cpu, &row[column])], 0, mask, packed);
            }
            self.add_counts([ones, twos, fours], 0, mask, packed);
        }
    }

    /// Adds the set bits of some vectors to each board's count. One of the first vector is worth
    /// 2^`power` cells, and one of each further vector twice as many.
    #[inline(always)]
    fn add_counts<C: Cpu, const N: usize>(
        &self,
        mut digits: [Vector<C>; N],
        power: u32,
        mask: u64,
        packed: &mut [u64],
    ) {
        for bits in &mut digits {
            *bits = *bits & bits.constant(mask);
            if self.layout.abreast == 1 {
                bits.lanes = bits.lanes.count_ones();
            }
        }
        if self.layout.abreast > 1 {
            for (stage, &[even, odd]) in self.stages.iter().enumerate() {
                for bits in &mut digits {
                    let odd_runs = *bits >> (1 << stage) & bits.constant(odd);
                    bits.lanes = (*bits & bits.constant(even)).lanes + odd_runs.lanes;
                }
            }
        }
        for (word, packed) in packed.chunks_exact_mut(C::LANES).enumerate() {
            let mut sum = Vector::from_slice(digits[0].cpu, packed);
            for (power, &counts) in (power..).zip(&digits) {
                let moved = counts >> (word * self.layout.shape.width) as u32;
                sum.lanes += (moved & sum.constant(self.first_boards)).lanes << power;
            }
            sum.store(packed);
        }
    }
}

/// How many boards' widths a count takes.
fn packed_words(shape: Shape) -> usize {
    ((shape.width * shape.height).ilog2() as usize + 1).div_ceil(shape.width)
}

/// Adds two bits to `sum` in each place, and gives the carries.
#[inline(always)]
fn add<W: Wires>(sum: &mut W, a: W, b: W) -> W {
    let carry = W::gate::<MAJORITY>(a, *sum, b);
    *sum = W::gate::<PARITY>(a, *sum, b);
    carry
}
