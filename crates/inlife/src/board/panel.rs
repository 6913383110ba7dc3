//! The engine for many generations: a copy of a board that fits in the cache, in the
//! [`Layout`] that keeps every lane busy.
//!
//! **It slides instead of swapping buffers.** A word's next generation is written over the word to
//! its north-west, which nothing needs any more. So the cells creep towards the start of the
//! buffer, and now and then are moved back.
//!
//! **It goes deep before it goes on.** A pass takes a band of rows through several generations
//! while the band is in the L1 cache. Each generation has to stop two rows short of the one before,
//! and the next band picks up from there:
//!
//! ```text
//!               rows →
//! generation 1  aaaaaaaabbbbbbbbcccccccc
//! generation 2  aaaaaabbbbbbbbcccccccc
//! generation 3  aaaabbbbbbbbcccccccc
//! ```

use super::last_word_mask;
use super::layout::{Layout, Link};
use crate::Result;
use crate::kernel::{Circuit, Cpu, Kernel, Row, Vector, Words, with_kernel};
use crate::memory::Zeroed;
use std::ops::Range;

pub struct Panel {
    layout: Layout,
    vectors: Zeroed<Words>,
    /// The index of row 0, column 0.
    origin: usize,
}

/// Where the origin is before it has slid at all.
fn home(layout: &Layout) -> usize {
    let generations_between_moves = layout.down.length.clamp(16, 128);
    (generations_between_moves + layout.depth) * (layout.stride() + 1)
}

impl Panel {
    pub fn new(layout: &Layout) -> Result<Self> {
        Self::with_capacity(layout, Self::capacity_for(layout))
    }

    pub fn with_capacity(layout: &Layout, vectors: usize) -> Result<Self> {
        Ok(Self { layout: layout.clone(), vectors: Zeroed::new(vectors)?, origin: home(layout) })
    }

    /// The number of vectors that a layout needs.
    pub fn capacity_for(layout: &Layout) -> usize {
        home(layout) + (layout.down.length + layout.depth + 3) * layout.stride()
    }

    /// Changes to another layout, for which there must be capacity.
    pub fn reshape(&mut self, layout: &Layout) {
        (self.layout, self.origin) = (layout.clone(), home(layout));
    }

    /// The vectors that hold row `y` of the board, and the first lane that does.
    #[inline(always)]
    fn place(&self, y: usize) -> (Range<usize>, usize) {
        let Layout { across, down, .. } = &self.layout;
        let (piece, row) =
            if y < down.length { (0, y) } else { (y / down.length, y % down.length) };
        let start = self.origin + row * self.layout.stride();
        (start..start + across.length, piece * down.spacing)
    }

    /// Copies in row `y`. Where the lanes are separate boards, `board` says which.
    #[inline(always)]
    pub fn set_row(&mut self, board: usize, y: usize, words: &[u64]) {
        let (place, first) = self.place(y);
        let vectors = &mut self.vectors[place];
        for (piece, lane) in words.chunks(vectors.len()).zip(board + first..) {
            for (vector, word) in vectors.iter_mut().zip(piece) {
                vector.0[lane % 8] = *word;
            }
        }
    }

    /// Copies out row `y`.
    #[inline(always)]
    pub fn get_row(&self, board: usize, y: usize, words: &mut [u64]) {
        let (place, first) = self.place(y);
        let vectors = &self.vectors[place];
        for (piece, lane) in words.chunks_mut(vectors.len()).zip(board + first..) {
            for (vector, word) in vectors.iter().zip(piece) {
                *word = vector.0[lane % 8];
            }
        }
        words[words.len() - 1] &= last_word_mask(self.layout.shape.width);
    }

    /// Copies in a whole board.
    pub fn load(&mut self, board: usize, words: &[u64]) {
        for (y, row) in words.chunks_exact(self.layout.shape.stride()).enumerate() {
            self.set_row(board, y, row);
        }
    }

    /// Copies out a whole board.
    pub fn store(&self, board: usize, words: &mut [u64]) {
        for (y, row) in words.chunks_exact_mut(self.layout.shape.stride()).enumerate() {
            self.get_row(board, y, row);
        }
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64) {
        with_kernel!(kernel, |cpu, circuit| {
            let (layout, vectors) = (&self.layout, &mut *self.vectors);
            let mut sweeper = Sweeper { cpu, circuit, layout, vectors, stride: layout.stride() };
            self.origin = sweeper.run(self.origin, generations);
        })
    }
}

/// A panel at work, on one instruction set and one circuit.
struct Sweeper<'a, C, R> {
    cpu: C,
    circuit: &'a R,
    layout: &'a Layout,
    vectors: &'a mut [Words],
    stride: usize,
}

impl<C: Cpu, R: Circuit> Sweeper<'_, C, R> {
    /// Returns where the origin has slid to.
    #[inline(always)]
    fn run(&mut self, mut origin: usize, mut generations: u64) -> usize {
        let (layout, stride) = (self.layout, self.stride);
        let (rows, band, home) = (layout.down.length, layout.band(), home(layout));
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
            for first in (0..rows + 2 * depth - 2).step_by(band) {
                for done in 0..depth {
                    let start = first.saturating_sub(2 * done);
                    let end = (first + band).saturating_sub(2 * done);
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
        let cpu = self.cpu;
        if self.layout.is_narrow() {
            let shape = self.layout.shape;
            let far = shape.width as u32 - 1;
            let inside = Vector::splat(cpu, last_word_mask(shape.width));
            let wrap = Vector::splat(cpu, u64::from(shape.wraps_x).wrapping_neg());
            return self.sweep_down(
                corner,
                rows,
                1,
                #[inline(always)]
                |row| {
                    let cells = Vector::new(cpu, &row[0].0) & inside;
                    [Row::new(
                        cells << 1 | cells >> far & wrap,
                        cells,
                        cells >> 1 | cells << far & wrap,
                    )]
                },
            );
        }
        let (mut column, end) = (corner, corner + self.layout.across.length);
        if C::ROOMY && R::SMALL {
            while column + 4 <= end {
                self.sweep_columns::<4>(column, rows);
                column += 4;
            }
            if column + 2 <= end {
                self.sweep_columns::<2>(column, rows);
                column += 2;
            }
        }
        for column in column..end {
            self.sweep_columns::<1>(column, rows);
        }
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
        for pair in 0..rows / 2 {
            let (output, input) = vectors[2 * pair * stride..].split_at_mut(2 * stride);
            let after = [read(&input[..span]), read(&input[stride..][..span])];
            let (upper, lower) = output.split_at_mut(stride);
            let (upper, lower) = (&mut upper[..N], &mut lower[..N]);
            for x in 0..N {
                let next =
                    self.circuit.next([before[0][x], before[1][x], after[0][x], after[1][x]]);
                (upper[x].0, lower[x].0) = (next[0].words(), next[1].words());
            }
            before = after;
        }
    }

    /// Fills the columns on either side of `rows` rows, whose column 0 begins at `start`.
    #[inline(always)]
    fn link_columns(&mut self, start: usize, rows: usize) {
        let [west, east, patches @ ..] = &self.layout.column_links[..] else { return };
        if self.layout.is_narrow() {
            return;
        }
        let (cpu, stride) = (self.cpu, self.stride);
        let vectors = &mut self.vectors[start - 1..][..rows * stride];
        for row in vectors.chunks_exact_mut(stride) {
            (row[0].0, row[stride - 1].0) =
                (west.copy(cpu, &row[stride - 2]).words(), east.copy(cpu, &row[1]).words());
        }
        for link in patches {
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
        for link in &layout.row_links {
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
