//! Stepping the cells of a [`Panel`](super::panel::Panel).
//!
//! **It slides instead of swapping buffers.** A word's next generation is written over the word to
//! its north-west, which nothing needs any more. So the cells creep towards the start of the
//! buffer, and now and then are moved back.
//!
//! **It goes deep before it goes on.** A pass takes a band of rows through several generations
//! while the band is in the cache. Each generation has to stop two rows short of the one before,
//! and the next band picks up from there:
//!
//! ```text
//!               rows →
//! generation 1  aaaaaaaabbbbbbbbcccccccc
//! generation 2  aaaaaabbbbbbbbcccccccc
//! generation 3  aaaabbbbbbbbcccccccc
//! ```

use super::layout::{Layout, Link};
use crate::kernel::{Circuit, Cpu, Kernel, Row, Vector, Wires, Words, with_kernel};
use std::ops::Range;

/// The number of rows that go through a whole pass before the next are begun. On Zen 5, shorter
/// bands lose more in starting each column than they gain by staying in the L1 cache.
const BAND: usize = 64;

/// The index of row 0, column 0 before the cells have slid at all.
pub fn home(layout: &Layout) -> usize {
    let generations_between_moves = layout.down.length.clamp(16, 128);
    (generations_between_moves + layout.depth) * (layout.stride() + 1)
}

/// Advances the cells whose row 0, column 0 is at `origin`, and returns where that has slid to.
pub fn advance(
    kernel: &Kernel,
    layout: &Layout,
    vectors: &mut [Words],
    origin: usize,
    generations: u64,
) -> usize {
    with_kernel!(kernel, |cpu, circuit| {
        Sweeper { cpu, circuit: *circuit, layout, vectors, stride: layout.stride() }
            .run(origin, generations)
    })
}

/// A panel at work, on one instruction set and one circuit.
struct Sweeper<'a, C, R> {
    cpu: C,
    circuit: R,
    layout: &'a Layout,
    vectors: &'a mut [Words],
    stride: usize,
}

impl<C: Cpu, R: Circuit> Sweeper<'_, C, R> {
    #[inline(always)]
    fn run(&mut self, mut origin: usize, mut generations: u64) -> usize {
        let (layout, stride) = (self.layout, self.stride);
        let (rows, home) = (layout.down.length, home(layout));
        let margin = usize::from(!layout.is_narrow());
        let slide = stride + margin;
        self.link_columns(origin, rows);
        while generations > 0 {
            let depth = generations.min(layout.depth as u64) as usize;
            if origin < (layout.depth + 1) * slide {
                self.vectors.copy_within(origin - margin..origin + rows * stride, home - margin);
                origin = home;
            }
            self.link_rows(origin - margin);
            let top = origin - depth * stride;
            for first in (0..rows + 2 * depth - 2).step_by(BAND) {
                for done in 0..depth {
                    let start = first.saturating_sub(2 * done);
                    let end = (first + BAND).saturating_sub(2 * done);
                    let end = end.min((rows + 2 * (depth - done - 1)).next_multiple_of(2));
                    if start < end {
                        let corner = top + start * stride - done * margin - margin;
                        self.sweep(corner, end - start);
                        self.link_columns(corner, end - start);
                        self.build_walls(corner - margin, start..end, depth - done - 1);
                    }
                }
            }
            origin -= depth * slide;
            generations -= depth as u64;
        }
        origin
    }

    /// Writes `rows` rows of the next generation at `corner`, the north-west corner of their
    /// neighbourhood.
    #[inline(always)]
    fn sweep(&mut self, corner: usize, rows: usize) {
        let (mut column, end) = (corner, corner + self.layout.across.length);
        match self.stride {
            1 => return self.sweep_whole_rows::<1>(corner, rows),
            2 => return self.sweep_whole_rows::<2>(corner, rows),
            _ => {}
        }
        while C::ROOMY && R::SMALL && column + 2 <= end {
            self.sweep_columns::<2>(column, rows);
            column += 2;
        }
        for column in column..end {
            self.sweep_columns::<1>(column, rows);
        }
    }

    /// For rows of `N` words, whose ends meet in registers.
    #[inline(always)]
    fn sweep_whole_rows<const N: usize>(&mut self, corner: usize, rows: usize) {
        let (cpu, shape) = (self.cpu, self.layout.shape);
        let far = Vector::splat(cpu, (shape.width as u64 - 1) % 64);
        // The first cell of each board in a row's first word, and the last in its last word.
        let firsts =
            (0..self.layout.abreast).fold(0, |bits, board| bits | 1 << (board * shape.width));
        let firsts = Vector::splat(cpu, firsts);
        let lasts = Vector(firsts.0 << far.0);
        let wrap = Vector::splat(cpu, u64::from(shape.wraps_x).wrapping_neg());
        self.sweep_down(
            corner,
            rows,
            N,
            #[inline(always)]
            |row| {
                let (first, last) = (Vector::new(cpu, &row[0].0), Vector::new(cpu, &row[N - 1].0));
                let west = firsts.select(Vector(last.0 >> far.0) & wrap, first << 1);
                let east = lasts.select(Vector(first.0 << far.0) & wrap, last >> 1);
                let mut sums = [Row::new(west, first, east); N];
                if N == 2 {
                    sums[0] = Row::new(west, first, first.east_neighbours(last));
                    sums[N - 1] = Row::new(last.west_neighbours(first), last, east);
                }
                sums
            },
        );
    }

    #[inline(always)]
    fn sweep_columns<const N: usize>(&mut self, corner: usize, rows: usize) {
        let cpu = self.cpu;
        self.sweep_down(
            corner,
            rows,
            N + 2,
            #[inline(always)]
            |row| {
                let zero = Vector::splat(cpu, 0);
                let mut sums = [Row::new(zero, zero, zero); N];
                for (x, sum) in sums.iter_mut().enumerate() {
                    let (west, east) =
                        (Vector::new(cpu, &row[x].0), Vector::new(cpu, &row[x + 2].0));
                    let cells = Vector::new(cpu, &row[x + 1].0);
                    *sum =
                        Row::new(cells.west_neighbours(west), cells, cells.east_neighbours(east));
                }
                sums
            },
        );
    }

    /// Goes down `N` columns, two rows at a time, with the two rows before kept in registers.
    /// `read` is given `span` vectors of a row.
    #[inline(always)]
    fn sweep_down<const N: usize>(
        &mut self,
        corner: usize,
        rows: usize,
        span: usize,
        read: impl Fn(&[Words]) -> [Row<Vector<C>>; N],
    ) {
        let stride = self.stride;
        let vectors = &mut self.vectors[corner..];
        let mut before = [read(&vectors[..span]), read(&vectors[stride..][..span])];
        let mut done = 0;
        // Zen 5 takes 512-bit stores faster in bursts than one by one among the gates.
        while C::ROOMY && R::SMALL && done + 4 <= rows {
            Self::step_pairs::<N, 2>(
                &self.circuit,
                &mut vectors[done * stride..],
                stride,
                span,
                &mut before,
                &read,
            );
            done += 4;
        }
        while done < rows {
            Self::step_pairs::<N, 1>(
                &self.circuit,
                &mut vectors[done * stride..],
                stride,
                span,
                &mut before,
                &read,
            );
            done += 2;
        }
    }

    #[inline(always)]
    fn step_pairs<const N: usize, const PAIRS: usize>(
        circuit: &R,
        vectors: &mut [Words],
        stride: usize,
        span: usize,
        before: &mut [[Row<Vector<C>>; N]; 2],
        read: &impl Fn(&[Words]) -> [Row<Vector<C>>; N],
    ) {
        // These let the compiler drop all the other bounds checks.
        let stride = stride as u32 as usize;
        let vectors = &mut vectors[..(2 * PAIRS + 1) * stride + span];
        let mut next = [[[before[0][0].cells; 2]; N]; PAIRS];
        for (pair, next) in next.iter_mut().enumerate() {
            let at = (2 * pair + 2) * stride;
            let after =
                [read(&vectors[at..at + span]), read(&vectors[at + stride..at + stride + span])];
            for x in 0..N {
                next[x] = circuit.next([before[0][x], before[1][x], after[0][x], after[1][x]]);
            }
            *before = after;
        }
        for y in 0..2 * PAIRS {
            for x in 0..N {
                vectors[y * stride + x].0 = next[y / 2][x][y % 2].words();
            }
        }
    }

    /// Fills the columns on either side of `rows` rows, whose column 0 begins at `start`.
    #[inline(always)]
    fn link_columns(&mut self, start: usize, rows: usize) {
        let [west, east, patches @ ..] = &self.layout.column_links[..] else { return };
        if self.layout.is_narrow() {
            return;
        }
        let (cpu, stride, west, east) = (self.cpu, self.stride, *west, *east);
        let vectors = &mut self.vectors[start - 1..][..rows * stride];
        for row in vectors.chunks_exact_mut(stride) {
            (row[0].0, row[stride - 1].0) =
                (west.copy(cpu, &row[stride - 2]).words(), east.copy(cpu, &row[1]).words());
        }
        for &link in patches {
            let (from, to) = ((link.from + 1) as usize, (link.to + 1) as usize);
            for row in vectors.chunks_exact_mut(stride) {
                row[to].0 = link.merge(cpu, &row[from], &row[to]).words();
            }
        }
    }

    /// Fills the rows above and below the pieces, whose row 0 begins at `start`.
    #[inline(always)]
    fn link_rows(&mut self, start: usize) {
        let (layout, stride) = (self.layout, self.stride);
        let row = |y: isize| start.wrapping_add_signed(y * stride as isize);
        for &link in &layout.row_links {
            let (from, to) = (row(link.from), row(link.to));
            for x in 0..layout.depth * stride {
                let (source, old) = (&self.vectors[from + x], &self.vectors[to + x]);
                self.vectors[to + x].0 = link.merge(self.cpu, source, old).words();
            }
        }
    }

    /// Clears what has grown beyond a dead top or bottom, in these `rows` of a generation that has
    /// `margin` rows above row 0. They begin at `start`.
    #[inline(always)]
    fn build_walls(&mut self, start: usize, rows: Range<usize>, margin: usize) {
        for Link { to, keep, .. } in if margin > 0 { &self.layout.walls[..] } else { &[] } {
            let row = margin.wrapping_add_signed(*to);
            if rows.contains(&row) {
                let start = start + (row - rows.start) * self.stride;
                for vector in &mut self.vectors[start..][..self.stride] {
                    vector.0 =
                        (Vector::new(self.cpu, &vector.0) & Vector::new(self.cpu, &keep.0)).words();
                }
            }
        }
    }
}
