//! One generation of a band of rows, which lie end to end as a board holds them.
//!
//! It goes column by column, with the sums of the last two rows in registers, unless the rows are
//! [so short](short_rows) that there is only one column.

use super::halo::{SideHalo, Sides};
use super::short_rows::{self, BandHalo};
use crate::geometry::last_word_mask;
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, Row, Vector, Wires, outlined, with_kernel};

/// The most rows in a band.
pub const MOST_BAND_ROWS: usize = 128;

pub struct Band<'a> {
    pub width: usize,
    pub sides: Sides,
    /// A spare cache line, the row above the band, its own rows and the row below. Then three
    /// spare cache lines.
    pub old: &'a [u64],
    /// What lies beside each of those rows, if the sides are given.
    pub halos: &'a [SideHalo],
}

impl Band<'_> {
    /// Fills `new` with the next generation of the band's own rows.
    #[inline(never)]
    pub fn step(&self, kernel: &Kernel, new: &mut [u64]) {
        let stride = self.width.div_ceil(64);
        if short_rows::suit(self.width, kernel.backend) {
            new.copy_from_slice(&self.old[MOST_LANES + stride..][..new.len()]);
            let sides = if self.sides == Sides::Given { self.halos } else { &[] };
            let halo = BandHalo { rows: &self.old[MOST_LANES..], sides };
            return short_rows::step(kernel, self.width, self.sides, Some(&halo), new);
        }
        // The last column may overlap the one before it.
        let (lanes, last) = (kernel.backend.lanes(), stride - kernel.backend.lanes());
        with_kernel!(kernel, |cpu, circuit| {
            outlined!(cpu, self.step_column::<_, true, false>(cpu, *circuit, 0, new));
            for x in (lanes..last).step_by(lanes) {
                outlined!(cpu, self.step_column::<_, false, false>(cpu, *circuit, x, new));
            }
            outlined!(cpu, self.step_column::<_, false, true>(cpu, *circuit, last, new));
        })
    }

    /// Goes down the column that begins at word `x` of each row, two rows at a time. It may hold the
    /// `FIRST` word of each row, or the `LAST`.
    #[inline(always)]
    fn step_column<C: Cpu, const FIRST: bool, const LAST: bool>(
        &self,
        cpu: C,
        circuit: impl Circuit,
        x: usize,
        new: &mut [u64],
    ) {
        // This tells the compiler that no sum of indices overflows, which spares bounds checks.
        let (stride, x) = (self.width.div_ceil(64) as u32 as usize, x as u32 as usize);
        let column = Column::<C, FIRST, LAST>::new(cpu, self.width);
        // The word of each row's `SideHalo` that this column needs, and how far apart those lie.
        let (mut halo, step) = match self.sides {
            Sides::Given => (&self.halos.as_flattened()[usize::from(LAST)..], 2),
            Sides::Dead => (&[0; 2 * MOST_BAND_ROWS + 4][..], 2),
            Sides::Joined => (&self.old[MOST_LANES + if LAST { 0 } else { stride - 1 }..], stride),
        };
        let mut old = &self.old[MOST_LANES - 1 + x..];
        let mut before = [column.read(old, halo[0]), column.read(&old[stride..], halo[step])];
        let mut pairs = new.chunks_exact_mut(2 * stride);
        for new in &mut pairs {
            // With all the checks first, the compiler can drop the rest and move these out of the loop.
            assert!(x + C::LANES <= stride && 3 * step < halo.len());
            assert!(3 * stride + C::LANES + 2 <= old.len());
            (old, halo) = (&old[2 * stride..], &halo[2 * step..]);
            let after = [column.read(old, halo[0]), column.read(&old[stride..], halo[step])];
            let [upper, lower] = circuit.next([before[0], before[1], after[0], after[1]]);
            (upper & column.on_board).store(&mut new[x..x + C::LANES]);
            (lower & column.on_board).store(&mut new[x + stride..x + stride + C::LANES]);
            before = after;
        }
        if let last_row @ [_, ..] = pairs.into_remainder() {
            let after = column.read(&old[2 * stride..], halo[2 * step]);
            let [next, _] = circuit.next([before[0], before[1], after, after]);
            (next & column.on_board).store(&mut last_row[x..]);
        }
    }
}

/// A column of vectors, which may hold the `FIRST` word of each row or the `LAST`.
struct Column<C: Cpu, const FIRST: bool, const LAST: bool> {
    /// The lane that holds that word.
    end: Vector<C>,
    /// For each lane, the bit of the last cell in its word, as a count to shift by.
    last_bits: Vector<C>,
    on_board: Vector<C>,
}

impl<C: Cpu, const FIRST: bool, const LAST: bool> Column<C, FIRST, LAST> {
    #[inline(always)]
    fn new(cpu: C, width: usize) -> Self {
        let end = Vector::lane(cpu, if LAST { C::LANES - 1 } else { 0 });
        let last_bits = end.select(end.constant((width as u64 - 1) % 64), end.constant(63));
        let on_board = !(end & end.constant(if LAST { !last_word_mask(width) } else { 0 }));
        Self { end, last_bits, on_board }
    }

    /// The row whose cells begin at `words[1]`.
    #[inline(always)]
    fn read(&self, words: &[u64], halo: u64) -> Row<Vector<C>> {
        let Self { end, last_bits, .. } = *self;
        let [before, cells, after] = Vector::three_from(end.cpu, words);
        let west = match FIRST {
            true => cells << 1 | end.select(end.constant(halo), before).shift_down(last_bits),
            false => cells.west_neighbours(before),
        };
        let east = match LAST {
            true => cells >> 1 | end.select(end.constant(halo), after).shift_up(last_bits),
            false => cells.east_neighbours(after),
        };
        Row::new(west, cells, east)
    }
}
