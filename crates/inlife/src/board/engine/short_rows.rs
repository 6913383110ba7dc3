//! One generation of rows so short that a vector holds one or more of them.
//!
//! A single pass then reads every row before it is overwritten, so they are stepped where they lie.

use super::halo::{SideHalo, Sides};
use crate::geometry::last_word_mask;
use crate::kernel::{Backend, Circuit, Cpu, Kernel, Row, Vector, Wires, with_kernel};
use fearless_simd::prelude::*;

/// Whether rows of this width are short.
#[inline]
pub fn suit(width: usize, backend: Backend) -> bool {
    width <= 64 * backend.lanes()
}

/// What lies around a band of rows.
pub struct BandHalo<'a> {
    /// The row above, the band's own rows and the row below.
    pub rows: &'a [u64],
    /// What lies beside each of those, if the sides are given.
    pub sides: &'a [SideHalo],
}

type Halo<'a> = Option<&'a BandHalo<'a>>;

/// Advances `words`, which are a copy of a band's own rows. Without a halo they are a whole board,
/// whose top and bottom are like its sides.
// Inlined, all its kernels would be compiled again for each caller, which doubles the build.
#[inline(never)]
pub fn step(kernel: &Kernel, width: usize, sides: Sides, halo: Halo, words: &mut [u64]) {
    match sides {
        Sides::Dead => with_kernel!(kernel, |cpu, circuit| {
            ShortRows::<_, false>::step(cpu, circuit, width, halo, words)
        }),
        _ => with_kernel!(kernel, |cpu, circuit| {
            ShortRows::<_, true>::step(cpu, circuit, width, halo, words)
        }),
    }
}

/// Rows of `stride` words, `count` to a vector. The sides are `OPEN` unless they are dead.
struct ShortRows<'a, C: Cpu, const OPEN: bool> {
    stride: usize,
    count: usize,
    halo: Halo<'a>,
    /// The lanes that hold the first word of a row, and the last.
    first: Vector<C>,
    last: Vector<C>,
    /// The bit of a row's last cell, as a count to shift by.
    last_bit: Vector<C>,
    on_board: Vector<C>,
}

impl<'a, C: Cpu, const OPEN: bool> ShortRows<'a, C, OPEN> {
    #[inline(always)]
    fn step(cpu: C, circuit: &impl Circuit, width: usize, halo: Halo<'a>, words: &mut [u64]) {
        match width.div_ceil(64) {
            1 => Self::new(cpu, width, 1, halo).step_together(circuit, words),
            2 if C::LANES > 2 => Self::new(cpu, width, 2, halo).step_together(circuit, words),
            4 if C::LANES > 4 => Self::new(cpu, width, 4, halo).step_together(circuit, words),
            // The limits hold already, but the compiler can use them.
            n => Self::new(cpu, width, n.max(3).min(C::LANES), halo).step_alone(circuit, words),
        }
    }

    #[inline(always)]
    fn new(cpu: C, width: usize, stride: usize, halo: Halo<'a>) -> Self {
        let count = if stride == 3 || 2 * stride > C::LANES { 1 } else { C::LANES / stride };
        let (mut first, mut last) = (Vector::splat(cpu, 0), Vector::splat(cpu, 0));
        for row in 0..count {
            first = first | Vector::lane(cpu, row * stride);
            last = last | Vector::lane(cpu, row * stride + stride - 1);
        }
        let on_board = !(last & last.constant(!last_word_mask(width)));
        let last_bit = last.constant((width as u64 - 1) % 64);
        Self { stride, count, halo, first, last, last_bit, on_board }
    }

    /// The row above and the row below, each in every place for a row that a vector has.
    #[inline(always)]
    fn outer_rows(&self, words: &[u64]) -> [Vector<C>; 2] {
        let (stride, mut rows) = (self.stride, [self.first.constant(0); 2]);
        let (words, above, below) = match self.halo {
            Some(halo) => (halo.rows, 0, stride + words.len()),
            None if OPEN => (words, words.len() - stride, 0),
            None => return rows,
        };
        for lane in 0..C::LANES {
            let word = if self.count == 1 { lane.min(stride - 1) } else { lane % stride };
            (rows[0].lanes[lane], rows[1].lanes[lane]) = (words[above + word], words[below + word]);
        }
        rows
    }

    /// Steps rows that have a vector each, two at a time.
    #[inline(always)]
    fn step_alone(&self, circuit: &impl Circuit, mut words: &mut [u64]) {
        let (stride, [above, below], mut y) = (self.stride, self.outer_rows(words), 0);
        let mut before = [self.row(-1, above), self.row(0, Vector::load_or(words, below))];
        while let Some(three_rows) = words.get_mut(..2 * stride + C::LANES + 1) {
            let lower = self.read(y + 1, &three_rows[stride - 1..]);
            let after = self.read(y + 2, &three_rows[2 * stride - 1..]);
            let [upper_next, lower_next] = circuit.next([before[0], before[1], lower, after]);
            self.write(upper_next & self.on_board, three_rows);
            self.write(lower_next & self.on_board, &mut three_rows[stride..]);
            (before, words, y) = ([lower, after], &mut words[2 * stride..], y + 2);
        }
        while let Some((row, rest)) = words.split_at_mut_checked(stride) {
            let after = self.row(y + 1, Vector::load_or(rest, below));
            self.next(circuit, [before[0], before[1], after]).store_what_fits(row);
            (before, words, y) = ([before[1], after], rest, y + 1);
        }
    }

    /// Row `y`, which begins at `words[1]`. On Zen 3, loads are much faster than [`Cpu::permute`].
    #[inline(always)]
    fn read(&self, y: isize, words: &[u64]) -> Row<Vector<C>> {
        let Self { first, last, .. } = *self;
        let [mut before, cells, mut after] = Vector::three_from(first.cpu, words);
        if OPEN {
            before = first.select(first.constant(words[self.stride]), before);
            // The lane is known only at run time, when a blend is a third of the gates of a `select`.
            after.lanes = last.lanes.simd_eq(0).select(after.lanes, last.constant(words[1]).lanes);
        }
        self.row_between(y, [before, cells, after])
    }

    /// Overwrites a row. That may spoil the next one, which has been read already, but no more.
    #[inline(always)]
    fn write(&self, cells: Vector<C>, words: &mut [u64]) {
        match C::LANES > 4 && self.stride == 3 {
            true => cells.store_what_fits(&mut words[..4]),
            false => cells.store(words),
        }
    }

    /// Steps rows that share a vector. Those above and below are the same words, moved along by a row.
    #[inline(always)]
    fn step_together(&self, circuit: &impl Circuit, mut words: &mut [u64]) {
        let (cpu, stride, [above, below]) = (self.first.cpu, self.stride, self.outer_rows(words));
        let (mut cells, mut y) = (Vector::load_or(words, below), 0);
        let mut north = above.slide(cells, C::LANES - stride);
        // On Zen 3, loads are much faster than slides.
        while let Some(two_vectors) = words.get_mut(..2 * C::LANES) {
            let from = |word: usize| &two_vectors[word..];
            let rows = [north, cells, Vector::from_slice(cpu, from(stride))];
            north = Vector::from_slice(cpu, from(C::LANES - stride));
            cells = Vector::from_slice(cpu, from(C::LANES));
            self.next_together(circuit, y, rows).store(two_vectors);
            (words, y) = (&mut words[C::LANES..], y + self.count as isize);
        }
        while !words.is_empty() {
            let (own, rest) = words.split_at_mut(words.len().min(C::LANES));
            let later = Vector::load_or(rest, below);
            let rows = [north, cells, cells.slide(later, stride)];
            self.next_together(circuit, y, rows).store_what_fits(own);
            (north, cells) = (cells.slide(later, C::LANES - stride), later);
            (words, y) = (rest, y + self.count as isize);
        }
    }

    /// The next generation of `cells`, whose first row is row `y`.
    #[inline(always)]
    fn next_together<K: Circuit>(
        &self,
        circuit: &K,
        y: isize,
        [north, cells, south]: [Vector<C>; 3],
    ) -> Vector<C> {
        if !K::ADDS || OPEN && self.halo.is_some_and(|halo| !halo.sides.is_empty()) {
            return self.next(
                circuit,
                [self.row(y - 1, north), self.row(y, cells), self.row(y + 1, south)],
            );
        }
        // A circuit that only adds can be given columns for rows. Then one sum serves for all three.
        let column = Row::new(north, cells, south);
        let (ones, twos) = (self.row(y, column.ones), self.row(y, column.twos));
        let west = K::row(cells, [ones.west, twos.west]);
        self.next(circuit, [west, column, K::row(cells, [ones.east, twos.east])])
    }

    /// The next generation of the middle one of three rows.
    #[inline(always)]
    fn next(&self, circuit: &impl Circuit, [a, b, c]: [Row<Vector<C>>; 3]) -> Vector<C> {
        circuit.next([a, b, c, c])[0] & self.on_board
    }

    /// The rows in a vector, of which the first is row `y`.
    #[inline(always)]
    fn row(&self, y: isize, cells: Vector<C>) -> Row<Vector<C>> {
        let lanes = Vector::from_slice(cells.cpu, &[0, 1, 2, 3, 4, 5, 6, 7]).lanes;
        let across = self.stride as u64 - 1;
        let before = self.first.select(cells.with(lanes + across), cells.with(lanes - 1));
        let after = self.last.select(cells.with(lanes - across), cells.with(lanes + 1));
        self.row_between(y, [C::permute(cells, before), cells, C::permute(cells, after)])
    }

    /// The same, given the word before and the word after each, as if every row wrapped round.
    #[inline(always)]
    fn row_between(&self, y: isize, words: [Vector<C>; 3]) -> Row<Vector<C>> {
        let [mut before, cells, mut after] = words;
        let Self { first, last, last_bit, .. } = *self;
        if !OPEN {
            let west = cells.west_neighbours(before & !first);
            return Row::new(west, cells, cells.east_neighbours(after & !last));
        }
        if let Some(BandHalo { sides: sides @ [_, ..], .. }) = self.halo {
            let (mut west, mut east) = (before, after);
            for lane in 0..C::LANES {
                let halo = sides.get((lane * self.count / C::LANES).wrapping_add_signed(y + 1));
                [west.lanes[lane], east.lanes[lane]] = *halo.unwrap_or(&[0; 2]);
            }
            (before, after) = (first.select(west, before), last.select(east, after));
        }
        let west = cells << 1 | before.shift_down(first.select(last_bit, cells.constant(63)));
        let east = cells >> 1 | after.shift_up(last.select(last_bit, cells.constant(63)));
        Row::new(west, cells, east)
    }
}
