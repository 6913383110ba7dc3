//! One generation of a band of rows, which lie end to end as a board holds them.
//!
//! It goes column by column, with the sums of the last two rows in registers, unless the rows are
//! [so short](short_rows) that there is only one column. If the last column needs at most half of
//! the lanes, it is *halved*: one vector holds the ends of two rows, half the band apart. With four
//! lanes, and four rows of six words:
//!
//! ```text
//! a a a a e e
//! b b b b f f    Each letter is one vector.
//! c c c c e e
//! d d d d f f
//! ```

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
        let lanes = kernel.backend.lanes();
        let is_halved = (stride - 1) % lanes < lanes / 2
            && new.len() >= 3 * stride
            && self.sides != Sides::Given;
        // The last column may overlap the one before it.
        let last = stride - if is_halved { lanes / 2 } else { lanes };
        with_kernel!(kernel, |cpu, circuit| {
            if is_halved {
                outlined!(cpu, self.step_halved_column(cpu, *circuit, new));
            } else {
                outlined!(cpu, self.step_column::<_, false, true>(cpu, *circuit, last, new));
            }
            outlined!(cpu, self.step_column::<_, true, false>(cpu, *circuit, 0, new));
            for x in (lanes..last).step_by(lanes) {
                outlined!(cpu, self.step_column::<_, false, false>(cpu, *circuit, x, new));
            }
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
        let end = Vector::lane(cpu, if LAST { C::LANES - 1 } else { 0 });
        let column = Column::<C, FIRST, LAST>::new(end, self.width);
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

    /// Steps the last half vector of each of three or more rows: the upper rows in the low lanes,
    /// and the lower rows in the high lanes. It stores the whole vector in both places, which spoils
    /// words of the other columns. So it must run before them.
    #[inline(always)]
    fn step_halved_column<C: Cpu>(&self, cpu: C, circuit: impl Circuit, new: &mut [u64]) {
        let (stride, half) = (self.width.div_ceil(64) as u32 as usize, C::LANES / 2);
        // The two parts may overlap, so that each has an even number of rows.
        let rows = (new.len() / stride).div_ceil(4) * 2;
        let apart = (new.len() - rows * stride - half) as u32 as usize;
        let mut halves = Halves::new(cpu, self, apart);
        let mut old = &self.old[MOST_LANES - 1 + stride - half..]
            [..(rows + 1) * stride + apart + C::LANES + 2];
        let mut new = &mut new[stride - half..];
        let mut before = [halves.read(old), halves.read(&old[stride..])];
        while old.len() >= 3 * stride + apart + C::LANES + 2 {
            assert!(stride + apart + C::LANES <= new.len());
            old = &old[2 * stride..];
            let after = [halves.read(old), halves.read(&old[stride..])];
            let next = circuit.next([before[0], before[1], after[0], after[1]]);
            for (row, cells) in next.into_iter().enumerate() {
                (cells & halves.column.on_board).store(&mut new[row * stride..]);
                (cells & halves.column.on_board).store(&mut new[row * stride + apart..]);
            }
            (before, new) = (after, &mut new[2 * stride..]);
        }
    }
}

/// A column of vectors, which may hold the `FIRST` word of each row or the `LAST`.
struct Column<C: Cpu, const FIRST: bool, const LAST: bool> {
    /// The lanes that hold that word.
    end: Vector<C>,
    /// For each lane, the bit of the last cell in its word, as a count to shift by.
    last_bits: Vector<C>,
    on_board: Vector<C>,
}

impl<C: Cpu, const FIRST: bool, const LAST: bool> Column<C, FIRST, LAST> {
    #[inline(always)]
    fn new(end: Vector<C>, width: usize) -> Self {
        let last_bits = end.select(end.constant((width as u64 - 1) % 64), end.constant(63));
        let on_board = !(end & end.constant(if LAST { !last_word_mask(width) } else { 0 }));
        Self { end, last_bits, on_board }
    }

    /// The row whose cells begin at `words[1]`.
    #[inline(always)]
    fn read(&self, words: &[u64], halo: u64) -> Row<Vector<C>> {
        self.row(Vector::three_from(self.end.cpu, words), self.end.constant(halo))
    }

    #[inline(always)]
    fn row(&self, [before, cells, after]: [Vector<C>; 3], halo: Vector<C>) -> Row<Vector<C>> {
        let Self { end, last_bits, .. } = *self;
        let west = match FIRST {
            true => cells << 1 | end.select(halo, before).shift_down(last_bits),
            false => cells.west_neighbours(before),
        };
        let east = match LAST {
            true => cells >> 1 | end.select(halo, after).shift_up(last_bits),
            false => cells.east_neighbours(after),
        };
        Row::new(west, cells, east)
    }
}

/// The reader of a halved column. It must be given the rows in order, from the one above the band.
struct Halves<C: Cpu> {
    column: Column<C, false, true>,
    /// The lanes of the upper row.
    low: Vector<C>,
    /// How many words further on the vector for the lower row begins.
    apart: usize,
    /// The first word of each row that is read next, in the lane of its last word: its east neighbour
    /// on a torus. Rows lie end to end, so the last read found it just after its own rows.
    first_words: Vector<C>,
    /// All ones if the sides are joined, and zeros if they are dead.
    joined: Vector<C>,
}

impl<C: Cpu> Halves<C> {
    #[inline(always)]
    fn new(cpu: C, band: &Band, apart: usize) -> Self {
        let half = C::LANES / 2;
        let ends = Vector::lane(cpu, half - 1) | Vector::lane(cpu, C::LANES - 1);
        let low = Vector::from_slice(cpu, &[!0, !0, !0, !0, 0, 0, 0, 0][4 - half..]);
        let (upper, lower) = (band.old[MOST_LANES], band.old[MOST_LANES + apart + half]);
        let first_words = low.select(low.constant(upper), low.constant(lower));
        let joined = low.constant(if band.sides == Sides::Joined { !0 } else { 0 });
        Self { column: Column::new(ends, band.width), low, apart, first_words, joined }
    }

    /// The rows whose upper one's cells begin at `words[1]`.
    #[inline(always)]
    fn read(&mut self, words: &[u64]) -> Row<Vector<C>> {
        let low = self.low;
        let ([a, b, c], [d, e, f]) =
            (Vector::three_from(low.cpu, words), Vector::three_from(low.cpu, &words[self.apart..]));
        let after = low.select(c, f);
        let halo = std::mem::replace(&mut self.first_words, after) & self.joined;
        self.column.row([low.select(a, d), low.select(b, e), after], halo)
    }
}
