//! One generation of a band of rows, which lie end to end as a board holds them.
//!
//! It goes column by column, with the sums of the last two rows in registers, unless the rows are
//! [so short](super::short_rows) that most lanes would be idle.

use super::row_ends::{Beyond, RowEnds};
use super::short_rows;
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, Row, Vector, outlined, with_kernel};

pub struct Band<'a> {
    pub width: usize,
    /// A spare cache line, the row above the band, its own rows and the row below. Then a spare row
    /// if their number is odd, and three spare cache lines.
    pub old: &'a [u64],
    /// What lies beside each of those rows; or nothing, if it is all dead.
    pub beyond: &'a [Beyond],
}

impl Band<'_> {
    /// Fills `new` with the next generation of the band's own rows.
    #[inline(never)]
    pub fn step(&self, kernel: &Kernel, new: &mut [u64]) {
        let stride = self.width.div_ceil(64);
        if short_rows::suit(self.width, kernel.backend) {
            return short_rows::step(kernel, self.width, Some(self), new);
        }
        with_kernel!(kernel, |cpu, circuit| self.step_columns(cpu, *circuit, stride, new))
    }

    #[inline(always)]
    fn step_columns<C: Cpu, K: Circuit>(&self, cpu: C, circuit: K, stride: usize, new: &mut [u64]) {
        let last = stride.saturating_sub(C::LANES);
        // The last column may overlap the one before it.
        for x in (0..stride).step_by(C::LANES).map(|x| x.min(last)) {
            let (old, new) = (&self.old[MOST_LANES - 1 + x..], &mut new[x..]);
            if 0 < x && x < last {
                outlined!(cpu, step_column(circuit, stride, old, new, Inner(cpu)));
                continue;
            }
            let first = Vector::lane(cpu, if x == 0 { 0 } else { C::LANES });
            let ends = RowEnds::new(first, Vector::lane(cpu, stride - 1 - x), self.width);
            match self.beyond {
                [] => outlined!(cpu, step_column(circuit, stride, old, new, Outer(ends, ()))),
                beyond => outlined!(
                    cpu,
                    step_column(circuit, stride, old, new, Outer(ends, beyond.iter()))
                ),
            }
        }
    }
}

/// Goes down the column that begins at `old[1]`, two rows at a time, until `new` is full.
#[inline(always)]
fn step_column<C: Cpu>(
    circuit: impl Circuit,
    stride: usize,
    old: &[u64],
    mut new: &mut [u64],
    mut column: impl Column<C>,
) {
    // This tells the compiler that no sum of indices overflows, which spares bounds checks.
    let stride = stride as u32 as usize;
    let mut before = [column.read(old), column.read(&old[stride..])];
    let mut old = &old[2 * stride..];
    while !new.is_empty() {
        let two_rows = &old[..stride + C::LANES + 2];
        let after = [column.read(two_rows), column.read(&two_rows[stride..])];
        let [upper, lower] = circuit.next([before[0], before[1], after[0], after[1]]);
        let (upper, lower) = (column.on_board(upper), column.on_board(lower));
        // A row that is shorter than a vector spoils the next, which is written after it.
        if let Some(two_rows) = new.get_mut(..stride + C::LANES) {
            upper.store(two_rows);
            lower.store(&mut two_rows[stride..]);
        } else {
            upper.store_what_fits(new);
            lower.store_what_fits(new.get_mut(stride..).unwrap_or_default());
        }
        let Some(rest) = new.get_mut(2 * stride..) else { return };
        (before, old, new) = (after, &old[2 * stride..], rest);
    }
}

/// How the vectors of one column find their neighbours.
trait Column<C: Cpu> {
    /// The next row down, whose cells begin at `words[1]`.
    fn read(&mut self, words: &[u64]) -> Row<Vector<C>>;

    /// Clears the bits past the end of the row.
    fn on_board(&self, cells: Vector<C>) -> Vector<C>;
}

/// A column that holds neither end of a row.
struct Inner<C>(C);

impl<C: Cpu> Column<C> for Inner<C> {
    #[inline(always)]
    fn read(&mut self, words: &[u64]) -> Row<Vector<C>> {
        let [west, cells, east] = three_vectors(self.0, words);
        Row::new(cells.west_neighbours(west), cells, cells.east_neighbours(east))
    }

    #[inline(always)]
    fn on_board(&self, cells: Vector<C>) -> Vector<C> {
        cells
    }
}

/// The first column or the last, with what lies beside its rows.
struct Outer<C: Cpu, B>(RowEnds<C>, B);

impl<C: Cpu, B: Beside> Column<C> for Outer<C, B> {
    #[inline(always)]
    fn read(&mut self, words: &[u64]) -> Row<Vector<C>> {
        let cpu = self.0.cpu();
        self.0.row(three_vectors(cpu, words), self.1.next_row(cpu))
    }

    #[inline(always)]
    fn on_board(&self, cells: Vector<C>) -> Vector<C> {
        self.0.on_board(cells)
    }
}

/// What lies beside one row after another: `()` if it is dead.
trait Beside {
    fn next_row<C: Cpu>(&mut self, cpu: C) -> Option<[Vector<C>; 2]>;
}

impl Beside for () {
    #[inline(always)]
    fn next_row<C: Cpu>(&mut self, _: C) -> Option<[Vector<C>; 2]> {
        None
    }
}

impl Beside for std::slice::Iter<'_, Beyond> {
    #[inline(always)]
    fn next_row<C: Cpu>(&mut self, cpu: C) -> Option<[Vector<C>; 2]> {
        let &[west, east] = self.next().unwrap_or(&[0; 2]);
        Some([Vector::splat(cpu, west), Vector::splat(cpu, east)])
    }
}

/// The vectors that begin at each of the first three words.
#[inline(always)]
fn three_vectors<C: Cpu>(cpu: C, words: &[u64]) -> [Vector<C>; 3] {
    let words = &words[..C::LANES + 2];
    [
        Vector::from_slice(cpu, words),
        Vector::from_slice(cpu, &words[1..]),
        Vector::from_slice(cpu, &words[2..]),
    ]
}
