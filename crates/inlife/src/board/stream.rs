//! The engine for one generation: rows stream through a small buffer, a band at a time, wherever
//! they are kept and in whatever form.
//!
//! A band is read, with the row after it, before it is written, and its last rows stay in the
//! buffer for the next band. So no row is overwritten before its neighbours have used it.

use super::last_word_mask;
use crate::kernel::{
    Circuit, Cpu, Kernel, LANES, Row, Vector, Wires, Words, with_cpu, with_kernel,
};
use bytemuck::cast_slice_mut;
use std::ops::Range;

/// The cells beyond the west and the east end of a row, each as all ones or all zeros.
pub type Beyond = [u64; 2];

/// Somewhere that rows come from and go back to. They pass as a board holds them, end to end.
pub trait Rows {
    /// Fills `words` with rows from `first` on, and `beyond` with what lies beside each; that is
    /// all zeros to begin with. Rows -1 and `height` are those beyond the top and the bottom.
    fn read<C: Cpu>(&mut self, cpu: C, first: isize, words: &mut [u64], beyond: &mut [Beyond]);

    /// Stores the next generation of rows from `first` on.
    fn write<C: Cpu>(&mut self, cpu: C, first: usize, words: &[u64]);
}

/// Of `count` rows from `first` on: how many lie above the board, and which lie on it.
#[inline(always)]
pub fn on_board(first: isize, count: usize, height: usize) -> (usize, Range<usize>) {
    (usize::from(first < 0), first.max(0) as usize..height.min(count.wrapping_add_signed(first)))
}

/// The vectors of buffer for the old rows of a band, its new rows, and what lies beside them. The
/// first two have a vector to spare on either side, since rows are not whole vectors.
const fn parts(stride: usize, height: usize) -> [usize; 3] {
    let rows = band_rows(stride, height);
    [
        ((rows + 2) * stride).div_ceil(LANES) + 2,
        (rows * stride).div_ceil(LANES) + 1,
        (rows + 2).div_ceil(LANES / 2),
    ]
}

/// The size of the buffer for rows of `stride` words.
pub const fn buffer_vectors(stride: usize, height: usize) -> usize {
    let [old, new, beyond] = parts(stride, height);
    old + new + beyond
}

/// The rows in a band: enough to spread the cost of starting one, and few enough to stay cached.
const fn band_rows(stride: usize, height: usize) -> usize {
    let rows = if stride <= 16 {
        64
    } else if stride <= 64 {
        16
    } else {
        8
    };
    if height < rows { height.next_multiple_of(2) } else { rows }
}

/// Advances `width` by `height` cells, neither 0, by one generation. `buffer` is all zeros, or was
/// last used for the same rows.
pub fn step(
    kernel: &Kernel,
    rows: &mut impl Rows,
    width: usize,
    height: usize,
    buffer: &mut [Words],
) {
    let stride = width.div_ceil(64);
    let (band, [old, new, _]) = (band_rows(stride, height), parts(stride, height));
    let (old, rest) = cast_slice_mut::<Words, u64>(buffer).split_at_mut(old * LANES);
    let (new, beyond) = rest.split_at_mut(new * LANES);
    // The rows begin at `old[1]`, on a cache line.
    let (old, beyond): (_, &mut [Beyond]) = (&mut old[LANES - 1..], beyond.as_chunks_mut().0);
    with_cpu!(kernel.backend, |cpu| for top in (0..height).step_by(band) {
        let count = band.min(height - top);
        let kept = if top == 0 { 0 } else { 2 };
        if kept > 0 {
            old.copy_within(1 + band * stride..1 + (band + 2) * stride, 1);
            beyond.copy_within(band..band + 2, 0);
        }
        let unread = &mut old[1 + kept * stride..1 + (count + 2) * stride];
        rows.read(cpu, (top + kept) as isize - 1, unread, &mut beyond[kept..count + 2]);
        step_band(kernel, old, &beyond[..count.next_multiple_of(2) + 2], new, width);
        rows.write(cpu, top, &new[..count * stride]);
    })
}

/// Fills `new` with the next generation of the rows in `old`, all but its first and last.
#[inline(never)]
fn step_band(kernel: &Kernel, old: &[u64], beyond: &[Beyond], new: &mut [u64], width: usize) {
    let stride = width.div_ceil(64);
    let Some(([above, top], pairs)) = beyond.as_chunks::<2>().0.split_first() else { return };
    with_kernel!(kernel, |cpu, circuit| {
        let circuit = *circuit;
        // From east to west, since the last vector of a row may spill into the next row.
        for x in (0..stride.div_ceil(LANES)).rev().map(|column| column * LANES) {
            let column = Column::new(cpu, x, width);
            let mut before = [column.row(&old[x..], above), column.row(&old[x + stride..], top)];
            for (pair, [upper, lower]) in pairs.iter().enumerate() {
                let at = x + 2 * pair * stride;
                let old = &old[at + 2 * stride..at + 3 * stride + LANES + 2];
                let new = &mut new[at..at + stride + LANES];
                let after = [column.row(old, upper), column.row(&old[stride..], lower)];
                let next = circuit.next([before[0], before[1], after[0], after[1]]);
                new[..LANES].copy_from_slice(&(next[0] & column.inside).words());
                new[stride..].copy_from_slice(&(next[1] & column.inside).words());
                before = after;
            }
        }
    })
}

/// A column of vectors: which of its cells are first in their row, last in it, and on the board.
struct Column<C: Cpu> {
    cpu: C,
    first: Vector<C>,
    last: Vector<C>,
    inside: Vector<C>,
}

impl<C: Cpu> Column<C> {
    /// The column that begins at word `x`.
    #[inline(always)]
    fn new(cpu: C, x: usize, width: usize) -> Self {
        let last_word = Vector::lane(cpu, (width - 1) / 64 - x);
        Self {
            cpu,
            first: Vector::lane(cpu, x) & Vector::splat(cpu, 1),
            last: last_word & Vector::splat(cpu, 1 << ((width - 1) % 64)),
            inside: !last_word | Vector::splat(cpu, last_word_mask(width)),
        }
    }

    /// The row whose cells begin at `words[1]`.
    #[inline(always)]
    fn row(&self, words: &[u64], &[beyond_west, beyond_east]: &Beyond) -> Row<Vector<C>> {
        let (cpu, words) = (self.cpu, &words[..LANES + 2]);
        let cells = Vector::from_slice(cpu, &words[1..]);
        let west = cells.west_neighbours(Vector::from_slice(cpu, words));
        let east = cells.east_neighbours(Vector::from_slice(cpu, &words[2..]));
        Row::new(
            self.first.select(Vector::splat(cpu, beyond_west), west),
            cells,
            self.last.select(Vector::splat(cpu, beyond_east), east),
        )
    }
}
