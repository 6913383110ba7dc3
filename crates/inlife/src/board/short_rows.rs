//! One generation of rows so short that a vector holds two or more of them exactly.
//!
//! The rows above and below a vector are then the same words moved along by a row's length, which
//! is a shuffle of two vectors.

use super::band::Band;
use super::row_ends::RowEnds;
use crate::Backend;
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, Row, Stored, Vector, with_kernel};
use bytemuck::{cast_slice, cast_slice_mut};

/// Whether rows of this width are short.
#[inline]
pub fn suit(width: usize, backend: Backend) -> bool {
    let stride = width.div_ceil(64);
    stride < backend.lanes() && stride != 3 && stride <= 4
}

/// Fills `new` with the next generation of a band. Without one, `new` is a whole board with dead
/// edges, and is stepped where it lies.
#[inline(always)]
pub fn step(kernel: &Kernel, width: usize, band: Option<&Band>, new: &mut [u64]) {
    match width.div_ceil(64) {
        1 => step_stride::<1>(kernel, width, band, new),
        2 => step_stride::<2>(kernel, width, band, new),
        _ => step_stride::<4>(kernel, width, band, new),
    }
}

#[inline(always)]
fn step_stride<const STRIDE: usize>(
    kernel: &Kernel,
    width: usize,
    band: Option<&Band>,
    new: &mut [u64],
) {
    match band {
        None => with_kernel!(kernel, |cpu, circuit| ShortRows::<_, STRIDE>::new(cpu, width, None)
            .step(*circuit, new)),
        Some(band) => {
            with_kernel!(kernel, |cpu, circuit| ShortRows::<_, STRIDE>::new(cpu, width, Some(band))
                .step(*circuit, new))
        }
    }
}

struct ShortRows<'a, C: Cpu, const STRIDE: usize> {
    ends: RowEnds<C>,
    band: Option<&'a Band<'a>>,
}

impl<'a, C: Cpu, const STRIDE: usize> ShortRows<'a, C, STRIDE> {
    #[inline(always)]
    fn new(cpu: C, width: usize, band: Option<&'a Band<'a>>) -> Self {
        let (mut first, mut last) = (Vector::splat(cpu, 0), Vector::splat(cpu, 0));
        for row in 0..C::LANES / STRIDE {
            first = first | Vector::lane(cpu, row * STRIDE);
            last = last | Vector::lane(cpu, row * STRIDE + STRIDE - 1);
        }
        Self { ends: RowEnds::new(first, last, width), band }
    }

    #[inline(always)]
    fn step(&self, circuit: impl Circuit, new: &mut [u64]) {
        if const { STRIDE < C::LANES } {
            self.step_vectors(&circuit, new);
        }
    }

    #[inline(always)]
    fn step_vectors<K: Circuit>(&self, circuit: &K, new: &mut [u64]) {
        let (cpu, count) = (self.ends.cpu(), new.len() / C::LANES);
        let (whole, rest) = new.split_at_mut(count * C::LANES);
        let (whole, zero) = (cast_slice_mut::<_, Stored<C>>(whole), Vector::splat(cpu, 0));
        // The vector that ends with the row above, and then the band's own.
        let old: Option<&[Stored<C>]> = self.band.map(|band| {
            cast_slice(&band.old[MOST_LANES + STRIDE - C::LANES..][..(count + 3) * C::LANES])
        });
        let [before, first, last, after] = match old {
            Some(old) => [&old[0], &old[1], &old[count + 1], &old[count + 2]].map(
                #[inline(always)]
                |words| Vector::load(cpu, words),
            ),
            None => {
                let last = Vector::load_what_is_there(cpu, rest);
                [zero, if count > 0 { Vector::load(cpu, &whole[0]) } else { last }, last, zero]
            }
        };
        let mut rows = [self.row(0, before), self.row(1, first)];
        for index in 0..count {
            let cells = match old {
                Some(old) => Vector::load(cpu, &old[index + 2]),
                None if index + 1 < count => Vector::load(cpu, &whole[index + 1]),
                None => last,
            };
            let later = self.row(index + 2, cells);
            whole[index] = self.next(circuit, [rows[0], rows[1], later]).stored();
            rows = [rows[1], later];
        }
        if !rest.is_empty() {
            self.next(circuit, [rows[0], rows[1], self.row(count + 2, after)])
                .store_what_fits(rest);
        }
    }

    /// Vector `index` of the old cells, with their neighbours.
    #[inline(always)]
    fn row(&self, index: usize, cells: Vector<C>) -> Row<Vector<C>> {
        let words = [cells.slide(cells, C::LANES - 1), cells, cells.slide(cells, 1)];
        let Some(band) = self.band.filter(|band| !band.beyond.is_empty()) else {
            return self.ends.row(words, None);
        };
        let (rows, mut beyond) = (C::LANES / STRIDE, [cells; 2]);
        for row in 0..rows {
            let y = (index * rows + row + 1).wrapping_sub(rows);
            let &[west, east] = band.beyond.get(y).unwrap_or(&[0; 2]);
            (beyond[0].lanes[row * STRIDE], beyond[1].lanes[row * STRIDE + STRIDE - 1]) =
                (west, east);
        }
        self.ends.row(words, Some(beyond))
    }

    /// The next generation of the middle one of three vectors.
    #[inline(always)]
    fn next<K: Circuit>(
        &self,
        circuit: &K,
        [before, middle, after]: [Row<Vector<C>>; 3],
    ) -> Vector<C> {
        let above = Self::slide::<K>(before, middle, C::LANES - STRIDE);
        let below = Self::slide::<K>(middle, after, STRIDE);
        self.ends.on_board(circuit.next([above, middle, below, below])[0])
    }

    /// The words of two vectors from lane `by` of the first on, with their neighbours.
    #[inline(always)]
    fn slide<K: Circuit>(
        first: Row<Vector<C>>,
        second: Row<Vector<C>>,
        by: usize,
    ) -> Row<Vector<C>> {
        let ([a, b], [c, d]) = (K::summary(first), K::summary(second));
        K::row(first.cells.slide(second.cells, by), [a.slide(c, by), b.slide(d, by)])
    }
}
