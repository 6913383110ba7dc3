//! The inner loop of a [sweep](super::sweep): down a column of vectors, two rows at a time, with the
//! two rows before kept in registers. Each result is written over the first vector that it was made from.

use super::layout::PanelLayout;
use crate::geometry::last_word_mask;
use crate::kernel::{Circuit, Cpu, Row, Stored, Vector, Wires};

/// Steps each column of a segment of `length`. `vectors` begins with the north-west corner of its
/// neighbourhood, and ends with the south-east corner.
#[inline(always)]
pub fn sweep_segment<C: Cpu, K: Circuit>(
    cpu: C,
    circuit: K,
    vectors: &mut [Stored<C>],
    stride: usize,
    length: usize,
) {
    let end = vectors.len() - length;
    if const { C::HAS_32_REGISTERS && K::SMALL } && length > 1 {
        for x in (0..length).step_by(2) {
            sweep_down(&circuit, &mut vectors[x..end + x + 2], stride, &InSegment::<C, 2>(cpu));
        }
    } else {
        for x in 0..length {
            sweep_down(&circuit, &mut vectors[x..end + x + 1], stride, &InSegment::<C, 1>(cpu));
        }
    }
}

/// `N` columns side by side, and how they find their neighbours.
trait Columns<C: Cpu, const N: usize> {
    /// The vectors of a row that they read.
    const SPAN: usize;

    fn read(&self, row: &[Stored<C>]) -> [Row<Vector<C>>; N];
}

/// Columns whose neighbours are simply the columns beside them.
struct InSegment<C, const N: usize>(C);

impl<C: Cpu, const N: usize> Columns<C, N> for InSegment<C, N> {
    const SPAN: usize = N + 2;

    #[inline(always)]
    fn read(&self, row: &[Stored<C>]) -> [Row<Vector<C>>; N] {
        let (west, first) = (Vector::load(self.0, &row[0]), Vector::load(self.0, &row[1]));
        let (last, east) = (Vector::load(self.0, &row[N]), Vector::load(self.0, &row[N + 1]));
        sums(west, first, last, east)
    }
}

/// The rows of one column, or of the first two, given their cells and their outer neighbours.
#[inline(always)]
fn sums<W: Wires, const N: usize>(west: W, first: W, last: W, east: W) -> [Row<W>; N] {
    let mut rows = [Row::new(west, first, east); N];
    if N >= 2 {
        [rows[0], rows[1]] = Row::two_abreast(west, first, last, east);
    }
    rows
}

/// Whole rows of `N` words, whose ends meet in registers.
pub struct NarrowRows<C: Cpu, const N: usize, const WRAPS: bool> {
    /// If boards share a word, the first and the last cell of each. Otherwise the cells of the words
    /// of a row's last segment.
    masks: [Vector<C>; 2],
    /// The bit of a row's last cell, as a count to shift by.
    last_bit: Vector<C>,
    is_odd: bool,
    is_shared: bool,
}

impl<C: Cpu, const N: usize, const WRAPS: bool> NarrowRows<C, N, WRAPS> {
    #[inline(always)]
    pub fn new(cpu: C, layout: &PanelLayout) -> Self {
        let width = layout.shape.width;
        let (is_odd, is_shared) = (width % 2 == 1, layout.abreast > 1);
        let masks = match N {
            1 if is_shared => {
                let firsts = (0..layout.abreast).fold(0, |bits, board| bits | 1 << (board * width));
                [firsts, firsts << (width - 1)]
            }
            2 => [width.div_ceil(2), width / 2].map(last_word_mask),
            _ => [last_word_mask(width); 2],
        };
        let last_bit = if N == 2 { (width - 1) / 2 } else { (width - 1) % 64 };
        let masks = [Vector::splat(cpu, masks[0]), Vector::splat(cpu, masks[1])];
        Self { masks, last_bit: masks[0].constant(last_bit as u64), is_odd, is_shared }
    }

    /// Steps all the rows of `vectors` but the first and the last.
    #[inline(always)]
    pub fn sweep(&self, circuit: &impl Circuit, vectors: &mut [Stored<C>]) {
        if const { N > 0 } {
            sweep_down(circuit, vectors, N, self);
        }
    }

    #[inline(always)]
    fn read_shared_word(&self, cells: Vector<C>) -> [Row<Vector<C>>; N] {
        let [firsts, lasts] = self.masks;
        let (west, east) = match WRAPS {
            true => (
                firsts.select(cells.shift_down(self.last_bit), cells << 1),
                lasts.select(cells.shift_up(self.last_bit), cells >> 1),
            ),
            false => (cells << 1 & !firsts, cells >> 1 & !lasts),
        };
        sums(west, cells, cells, east)
    }

    #[inline(always)]
    fn read_two_words(&self, even: Vector<C>, odd: Vector<C>) -> [Row<Vector<C>>; N] {
        let (even, odd) = (even & self.masks[0], odd & self.masks[1]);
        if !WRAPS {
            return sums(odd << 1, even, odd, even >> 1);
        }
        // The first cell goes to the east of the last, which is an even cell if the width is odd.
        let first_cell = (even & even.constant(1)).shift_up(self.last_bit);
        let (last_word, east_of_even, east_of_odd) = match self.is_odd {
            true => (even, odd | first_cell, even >> 1),
            false => (odd, odd, even >> 1 | first_cell),
        };
        sums(odd << 1 | last_word.shift_down(self.last_bit), even, east_of_even, east_of_odd)
    }

    /// One word or three. Of three, the first two are a segment and the last is another.
    #[inline(always)]
    fn read_odd_words(&self, cpu: C, row: &[Stored<C>]) -> [Row<Vector<C>>; N] {
        let last = Vector::load(cpu, &row[N - 1]) & self.masks[0];
        let even = if N == 1 { last } else { Vector::load(cpu, &row[0]) };
        let odd = if N == 1 { last } else { Vector::load(cpu, &row[1]) };
        let (mut west, mut east) = (odd << 1, last >> 1);
        if WRAPS {
            west = west | last.shift_down(self.last_bit);
            east = east | even.shift_up(self.last_bit);
        }
        let mut rows = sums(west, even, odd, even.east_neighbours(last));
        rows[N - 1] = Row::new(if N == 1 { west } else { last.west_neighbours(odd) }, last, east);
        rows
    }
}

impl<C: Cpu, const N: usize, const WRAPS: bool> Columns<C, N> for NarrowRows<C, N, WRAPS> {
    const SPAN: usize = N;

    #[inline(always)]
    fn read(&self, row: &[Stored<C>]) -> [Row<Vector<C>>; N] {
        let cpu = self.last_bit.cpu;
        match N {
            1 if self.is_shared => self.read_shared_word(Vector::load(cpu, &row[0])),
            2 => self.read_two_words(Vector::load(cpu, &row[0]), Vector::load(cpu, &row[1])),
            _ => self.read_odd_words(cpu, row),
        }
    }
}

/// Goes down some columns until `vectors` ends, which it does with their last row's span.
#[inline(always)]
fn sweep_down<C: Cpu, K: Circuit, R: Columns<C, N>, const N: usize>(
    circuit: &K,
    mut vectors: &mut [Stored<C>],
    stride: usize,
    columns: &R,
) {
    // This tells the compiler that no sum of indices overflows, which spares all the bounds checks.
    let stride = stride as u32 as usize;
    let mut before =
        [columns.read(&vectors[..R::SPAN]), columns.read(&vectors[stride..][..R::SPAN])];
    // Zen 5 takes 512-bit stores faster in bursts than one by one among the gates.
    while const { C::LANES == 8 && K::SMALL } && vectors.len() >= 5 * stride + R::SPAN {
        step_pairs::<C, R, N, 2>(circuit, vectors, stride, &mut before, columns);
        vectors = &mut vectors[4 * stride..];
    }
    while vectors.len() >= 3 * stride + R::SPAN {
        step_pairs::<C, R, N, 1>(circuit, vectors, stride, &mut before, columns);
        vectors = &mut vectors[2 * stride..];
    }
}

#[inline(always)]
fn step_pairs<C: Cpu, R: Columns<C, N>, const N: usize, const PAIRS: usize>(
    circuit: &impl Circuit,
    vectors: &mut [Stored<C>],
    stride: usize,
    before: &mut [[Row<Vector<C>>; N]; 2],
    columns: &R,
) {
    let vectors = &mut vectors[..(2 * PAIRS + 1) * stride + R::SPAN];
    let mut next = [[[before[0][0].cells; 2]; N]; PAIRS];
    for (pair, next) in next.iter_mut().enumerate() {
        let (lower, below) = ((2 * pair + 2) * stride, (2 * pair + 3) * stride);
        let rows = [&vectors[lower..lower + R::SPAN], &vectors[below..below + R::SPAN]];
        // As a loop this would not always be unrolled, and would then take twice as long.
        next[0] = step_pair(circuit, columns, 0, before, rows);
        if const { N > 1 } {
            next[1] = step_pair(circuit, columns, 1, before, rows);
        }
        if const { N > 2 } {
            next[2] = step_pair(circuit, columns, 2, before, rows);
        }
    }
    for y in 0..2 * PAIRS {
        for x in 0..N {
            vectors[y * stride + x] = next[y / 2][x][y % 2].stored();
        }
    }
}

/// Moves column `x` on by two `rows`. The compiler drops what is read for the other columns.
#[inline(always)]
fn step_pair<C: Cpu, const N: usize>(
    circuit: &impl Circuit,
    columns: &impl Columns<C, N>,
    x: usize,
    before: &mut [[Row<Vector<C>>; N]; 2],
    rows: [&[Stored<C>]; 2],
) -> [Vector<C>; 2] {
    let above = std::mem::replace(&mut before[0][x], columns.read(rows[0])[x]);
    let upper = std::mem::replace(&mut before[1][x], columns.read(rows[1])[x]);
    circuit.next([above, upper, before[0][x], before[1][x]])
}
