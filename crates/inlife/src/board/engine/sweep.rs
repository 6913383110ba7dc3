//! Stepping the cells of a [`Panel`](super::panel::Panel).
//!
//! **It slides instead of swapping buffers.** A word's next generation is written over the word to
//! its north-west, which nothing needs any more. So the cells move towards the start of the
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

use super::columns::{self, NarrowRows};
use super::lane_copy::{CellCopy, LaneCopy, LoadedCopy};
use super::layout::PanelLayout;
use super::segment::Segment;
use crate::kernel::{CacheLine, Circuit, Cpu, Kernel, Stored, Vector, outlined, with_kernel};
use std::ops::Range;

/// The number of rows that go through a whole pass before the next are begun. On Zen 5, shorter
/// bands lose more in starting each column than they gain by staying in the L1 cache.
const BAND: usize = 64;

/// The same for a narrow board, whose rows are so short that more of them fit.
const NARROW_BAND: usize = 256;

/// The index of row 0, column 0 before the cells have slid at all.
pub fn home(layout: &PanelLayout) -> usize {
    let generations_between_moves = layout.down.length.clamp(16, 128);
    (generations_between_moves + layout.depth) * (layout.stride() + 1)
}

/// Advances the cells whose row 0, column 0 is at `origin`, and returns where that has slid to.
pub fn advance(
    kernel: &Kernel,
    layout: &PanelLayout,
    memory: &mut [CacheLine],
    origin: usize,
    generations: u64,
) -> usize {
    with_kernel!(kernel, |cpu, circuit| {
        let vectors = bytemuck::cast_slice_mut(memory);
        Sweeper { cpu, circuit: *circuit, layout, vectors, stride: layout.stride() }
            .run(origin, generations)
    })
}

/// A panel at work, on one instruction set and one circuit.
struct Sweeper<'a, C: Cpu, R> {
    cpu: C,
    circuit: R,
    layout: &'a PanelLayout,
    vectors: &'a mut [Stored<C>],
    stride: usize,
}

impl<C: Cpu, R: Circuit> Sweeper<'_, C, R> {
    #[inline(always)]
    fn run(&mut self, origin: usize, generations: u64) -> usize {
        let (cpu, layout) = (self.cpu, self.layout);
        match (layout.is_narrow(), layout.across.length, layout.shape.wraps_x) {
            (false, ..) => outlined!(cpu, self.run_passes::<0, false>(origin, generations)),
            (true, 1, false) => outlined!(cpu, self.run_passes::<1, false>(origin, generations)),
            (true, 1, true) => outlined!(cpu, self.run_passes::<1, true>(origin, generations)),
            (true, 2, false) => outlined!(cpu, self.run_passes::<2, false>(origin, generations)),
            (true, 2, true) => outlined!(cpu, self.run_passes::<2, true>(origin, generations)),
            (true, _, false) => outlined!(cpu, self.run_passes::<3, false>(origin, generations)),
            (true, _, true) => outlined!(cpu, self.run_passes::<3, true>(origin, generations)),
        }
    }

    /// `WORDS` is the number of words in a row of a narrow board, and 0 for any other.
    #[inline(always)]
    fn run_passes<const WORDS: usize, const WRAPS: bool>(
        &mut self,
        mut origin: usize,
        mut generations: u64,
    ) -> usize {
        let (layout, circuit) = (self.layout, self.circuit);
        let (stride, west_halo) = if WORDS > 0 { (WORDS, 0) } else { (self.stride, 1) };
        let (rows, home, slide) = (layout.down.length, home(layout), stride + west_halo);
        let narrow_rows = NarrowRows::<C, WORDS, WRAPS>::new(self.cpu, layout);
        let row_halos = [layout.row_halos[0].load(self.cpu), layout.row_halos[1].load(self.cpu)];
        if WORDS == 0 {
            self.fill_column_halos(origin, rows);
        }
        while generations > 0 {
            let depth = generations.min(layout.depth as u64) as usize;
            if origin < (layout.depth + 1) * slide {
                self.vectors
                    .copy_within(origin - west_halo..origin + rows * stride, home - west_halo);
                origin = home;
            }
            if WORDS == 1 && layout.depth == 1 {
                // A small board's generation takes less time than the loops below take to start.
                self.fill_row_halos(origin, WORDS, 1, &row_halos);
                (origin, generations) = (origin - WORDS, generations - 1);
                let vectors = &mut self.vectors[origin..][..(rows.next_multiple_of(2) + 2) * WORDS];
                narrow_rows.sweep(&circuit, vectors);
                continue;
            }
            self.fill_row_halos(origin - west_halo, stride, layout.depth, &row_halos);
            let top = origin - depth * stride;
            let band = if WORDS > 0 { NARROW_BAND } else { BAND };
            for first in (0..rows + 2 * depth - 2).step_by(band) {
                for done in 0..depth {
                    let start = first.saturating_sub(2 * done);
                    let end = (first + band).saturating_sub(2 * done);
                    let end = end.min((rows + 2 * (depth - done - 1)).next_multiple_of(2));
                    if start >= end {
                        continue;
                    }
                    let corner = top + start * stride - done * west_halo - west_halo;
                    if WORDS > 0 {
                        let vectors = &mut self.vectors[corner..][..(end - start + 2) * WORDS];
                        narrow_rows.sweep(&circuit, vectors);
                    } else {
                        self.sweep(corner, end - start);
                        self.fill_column_halos(corner, end - start);
                    }
                    self.clear_dead_halos(corner - west_halo, start..end, depth - done - 1);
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
        let (cpu, circuit, stride) = (self.cpu, self.circuit, self.stride);
        for segment in &self.layout.segments {
            let vectors = &mut self.vectors[corner + segment.column..];
            let vectors = &mut vectors[..(rows + 1) * stride + segment.length + 2];
            outlined!(cpu, columns::sweep_segment(cpu, circuit, vectors, stride, segment.length));
        }
    }

    /// Fills the halos of the segments of `rows` rows, whose column 0 begins at `start`.
    #[inline(always)]
    fn fill_column_halos(&mut self, start: usize, rows: usize) {
        let (layout, copies) = (self.layout, &self.layout.column_halos);
        if let Some(copy) = &copies.after_last_cell {
            self.copy_cell(copy, start, rows);
        }
        for (segment, halos) in layout.segments.iter().zip(&copies.halos) {
            match layout.across.pieces > 1 {
                true => self.fill_segment_halos::<true>(segment, halos, start, rows),
                false => self.fill_segment_halos::<false>(segment, halos, start, rows),
            }
        }
        if let Some(copy) = &copies.before_first_cell {
            self.copy_cell(copy, start, rows);
        }
    }

    #[inline(always)]
    fn fill_segment_halos<const BETWEEN_LANES: bool>(
        &mut self,
        segment: &Segment,
        [west, east]: &[LaneCopy; 2],
        start: usize,
        rows: usize,
    ) {
        let (cpu, stride) = (self.cpu, self.stride);
        // A row begins with its west halo. Saying that these lie within it spares the bounds checks.
        let index = |column: isize| ((column + 1) as usize).min(stride - 1);
        let (first, last) = (index(segment.column as isize), index(segment.last_column() as isize));
        let ([before, after], [west_halo, east_halo]) =
            ([index(west.from), index(east.from)], [index(west.to), index(east.to)]);
        let (west, east) = (west.load(cpu), east.load(cpu));
        for row in self.vectors[start - 1..][..rows * stride].chunks_exact_mut(stride) {
            let (before, after) = (Vector::load(cpu, &row[before]), Vector::load(cpu, &row[after]));
            let (before, after) = match BETWEEN_LANES {
                true => (west.apply(before), east.apply(after)),
                false => (west.apply_within_lanes(before), east.apply_within_lanes(after)),
            };
            row[west_halo] = Vector::load(cpu, &row[last]).west_neighbours(before).stored();
            row[east_halo] = Vector::load(cpu, &row[first]).east_neighbours(after).stored();
        }
    }

    #[inline(always)]
    fn copy_cell(&mut self, cell: &CellCopy, start: usize, rows: usize) {
        let (cpu, stride, copy) = (self.cpu, self.stride, cell.copy.load(self.cpu));
        let (from, to) = ((cell.copy.from + 1) as usize, (cell.copy.to + 1) as usize);
        let rows = self.vectors[start - 1..][..rows * stride].chunks_exact_mut(stride);
        if self.layout.shape.wraps_x {
            let down = Vector::splat(cpu, cell.from_bit.into());
            let up = Vector::splat(cpu, cell.to_bit.into());
            for row in rows {
                let source = Vector::load(cpu, &row[from]).shift_down(down).shift_up(up);
                row[to] = copy.merge(source, Vector::load(cpu, &row[to])).stored();
            }
        } else {
            for row in rows {
                row[to] = (Vector::load(cpu, &row[to]) & copy.keep).stored();
            }
        }
    }

    /// Fills `depth` rows above and below the pieces, whose row 0 begins at `start`. The first two of
    /// the layout's copies are already loaded.
    #[inline(always)]
    fn fill_row_halos(
        &mut self,
        start: usize,
        stride: usize,
        depth: usize,
        [above, below]: &[LoadedCopy<C>; 2],
    ) {
        let (cpu, layout) = (self.cpu, self.layout);
        let (halo, piece) = (depth * stride, layout.down.length * stride);
        let vectors = &mut self.vectors[start - halo..][..piece + 2 * halo];
        for x in 0..halo {
            vectors[x] = above.apply(Vector::load(cpu, &vectors[piece + x])).stored();
            vectors[halo + piece + x] = below.apply(Vector::load(cpu, &vectors[halo + x])).stored();
        }
        for copy in &layout.row_halos[2..] {
            let row = |y: isize| halo.wrapping_add_signed(y * stride as isize);
            let (from, to, copy) = (row(copy.from), row(copy.to), copy.load(cpu));
            for x in 0..halo {
                let (source, old) =
                    (Vector::load(cpu, &vectors[from + x]), Vector::load(cpu, &vectors[to + x]));
                vectors[to + x] = copy.merge(source, old).stored();
            }
        }
    }

    /// Clears the halo row next to a dead top or bottom, in these `rows` of a generation that has
    /// `halo_rows` rows above row 0. They begin at `start`.
    #[inline(always)]
    fn clear_dead_halos(&mut self, start: usize, rows: Range<usize>, halo_rows: usize) {
        for halo in if halo_rows > 0 { &self.layout.dead_halos[..] } else { &[] } {
            let row = halo_rows.wrapping_add_signed(halo.to);
            if rows.contains(&row) {
                let (start, keep) =
                    (start + (row - rows.start) * self.stride, halo.load(self.cpu).keep);
                for vector in &mut self.vectors[start..][..self.stride] {
                    *vector = (Vector::load(self.cpu, vector) & keep).stored();
                }
            }
        }
    }
}
