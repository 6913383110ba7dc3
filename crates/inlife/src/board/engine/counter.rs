//! Counting the live cells of separate boards where they lie in a [`Panel`].

use super::layout::PanelLayout;
use super::panel::Panel;
use crate::Result;
use crate::geometry::last_word_mask;
use crate::kernel::gates::{MAJORITY, PARITY};
use crate::kernel::{Backend, Cpu, Stored, Vector, Wires, with_cpu};
use fearless_simd::prelude::*;

pub struct CellCounter {
    backend: Backend,
    layout: PanelLayout,
    /// Each column of the panel that holds cells, and the bits that are those of a lane's first board.
    columns: Vec<(usize, u64)>,
}

impl CellCounter {
    pub fn new(layout: &PanelLayout, backend: Backend) -> Result<Self> {
        // A row of live cells shows where cells go.
        let (mut panel, mut row) =
            (Panel::new(layout, backend)?, vec![u64::MAX; layout.shape.stride()]);
        row[layout.shape.stride() - 1] = last_word_mask(layout.shape.width);
        panel.load(0, 0, &row);
        let first_lane = panel.rows().iter().copied().step_by(layout.lanes).take(layout.stride());
        let columns = first_lane.enumerate().filter(|&(_, cells)| cells != 0).collect();
        Ok(Self { backend, layout: layout.clone(), columns })
    }

    /// Fills `counts` with the populations: those of the first board in each lane, then the second's.
    pub fn count(&self, panel: &mut Panel, counts: &mut [u64]) {
        let rows = panel.rows();
        counts.fill(0);
        with_cpu!(self.backend, |cpu| self.count_on(cpu, bytemuck::cast_slice(rows), counts));
    }

    #[inline(always)]
    fn count_on<C: Cpu>(&self, cpu: C, rows: &[Stored<C>], counts: &mut [u64]) {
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
                self.add_counts([add(&mut fours, first, second)], 3, mask, counts);
            }
            for row in eights.remainder().chunks_exact(stride) {
                self.add_counts([Vector::load(cpu, &row[column])], 0, mask, counts);
            }
            self.add_counts([ones, twos, fours], 0, mask, counts);
        }
    }

    /// Adds the set bits of some vectors to each board's count. One of the first vector is worth
    /// 2^`power` cells, and one of each further vector twice as many.
    #[inline(always)]
    fn add_counts<C: Cpu, const N: usize>(
        &self,
        digits: [Vector<C>; N],
        power: u32,
        mask: u64,
        counts: &mut [u64],
    ) {
        for (board, counts) in counts.chunks_exact_mut(C::LANES).enumerate() {
            let mask = digits[0].constant(mask << (board * self.layout.shape.width));
            let mut sum = Vector::from_slice(mask.cpu, counts);
            for (power, &bits) in (power..).zip(&digits) {
                sum.lanes += (bits & mask).lanes.count_ones() << power;
            }
            sum.store(counts);
        }
    }
}

/// Adds two bits to `sum` in each place, and gives the carries.
#[inline(always)]
fn add<W: Wires>(sum: &mut W, a: W, b: W) -> W {
    let carry = W::gate::<MAJORITY>(a, *sum, b);
    *sum = W::gate::<PARITY>(a, *sum, b);
    carry
}
