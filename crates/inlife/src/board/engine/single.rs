//! A board, one generation at a time, with any edges.
//!
//! The halo is copied first. After that the board is a plain rectangle for a [`Stream`] to step, in
//! a [slab](super::slab) for each thread.

use super::halo::{self, HaloLine, SideHalo, Sides};
use super::short_rows;
use super::slab::Slabs;
use super::stream::{RowStore, Stream};
use crate::Result;
use crate::geometry::Edges;
use crate::kernel::{CacheLine, Kernel, MOST_LANES};
use crate::run::{Buffer, Context, threads};
use bytemuck::cast_slice_mut;
use std::ops::Range;

/// The words in a band. With its copy in the buffer, it stays in the L1 cache.
const BAND_WORDS: usize = 1024;

/// What it takes to step one board. The board keeps it until its rule or edges change, so that a
/// caller who asks for a generation at a time pays for it once.
pub struct SingleSteps {
    kernel: Kernel,
    width: usize,
    height: usize,
    sides: Sides,
    /// Only edges that twist have one.
    halo: Option<[HaloLine; 4]>,
    /// Each thread's stream buffer, and then the slabs' halos.
    scratch: Buffer<CacheLine>,
}

impl SingleSteps {
    pub fn new(kernel: Kernel, width: usize, height: usize, edges: Edges) -> Result<Self> {
        let (sides, halo) = match edges {
            Edges::Dead => (Sides::Dead, None),
            Edges::Torus => (Sides::Joined, None),
            _ => (Sides::Given, Some(halo::around(width, height, edges)?)),
        };
        Ok(Self { kernel, width, height, sides, halo, scratch: Buffer::small(0) })
    }

    /// What it takes of the memory limit.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.halo.iter().flatten().fold(self.scratch.bytes(), |sum, line| sum + line.words.bytes())
    }

    #[inline]
    pub fn step(&mut self, words: &mut [u64], context: &Context) -> Result<()> {
        self.kernel.backend = context.backend;
        let threads = context.threads_for_work(words.len() as u64, self.height / 8);
        let is_short = short_rows::suit(self.width, context.backend);
        if is_short && threads == 1 && self.halo.is_none() {
            short_rows::step(&self.kernel, self.width, self.sides, None, words);
            return Ok(());
        }
        self.step_slabs(words, threads)
    }

    #[inline(never)]
    fn step_slabs(&mut self, words: &mut [u64], threads: usize) -> Result<()> {
        let Self { width, height, sides, .. } = *self;
        let (stride, slab_rows) = (width.div_ceil(64), height.div_ceil(threads));
        let slabs = Slabs { height, slab_rows, wraps: sides == Sides::Joined };
        let lines_each = Stream::new(width, slab_rows, BAND_WORDS).buffer_length();
        let halo_words = slabs.halo_rows() * stride;
        let lines = threads * lines_each + halo_words.div_ceil(MOST_LANES);
        if self.scratch.len() < lines {
            self.scratch = Buffer::zeroed(lines)?;
        }
        let (buffers, saved) = self.scratch.split_at_mut(threads * lines_each);
        let copy_row =
            &mut |y, row: &mut [u64]| row.copy_from_slice(&words[y * stride..][..stride]);
        let halos = slabs.save_halos(&mut cast_slice_mut(saved)[..halo_words], stride, copy_row);
        self.halo.iter_mut().flatten().for_each(|line| line.copy_from(words));
        let twisted = self.halo.as_ref().map(|lines| lines.each_ref().map(|line| &line.words[..]));
        let work =
            words.chunks_mut(slab_rows * stride).zip(buffers.chunks_mut(lines_each)).zip(halos);
        threads::for_each(
            threads,
            work.enumerate(),
            |(index, ((cells, buffer), [above, below]))| {
                let rows = index * slab_rows..height.min((index + 1) * slab_rows);
                let [north, south, west, east] = twisted.unwrap_or([above, below, &[], &[]]);
                let above = if rows.start == 0 { north } else { above };
                let below = if rows.end == height { south } else { below };
                let mut slab = BoardSlab { cells, width, top: rows.start, west, east };
                let stream = Stream::new(width, rows.len(), BAND_WORDS);
                stream.step(&self.kernel, &mut slab, (sides, [above, below]), buffer);
            },
        );
        Ok(())
    }
}

/// A board's rows from `top` on, and the columns beside the whole board if its edges twist.
struct BoardSlab<'a> {
    cells: &'a mut [u64],
    width: usize,
    top: usize,
    west: &'a [u64],
    east: &'a [u64],
}

impl RowStore for BoardSlab<'_> {
    #[inline]
    fn read(&mut self, rows: Range<usize>, words: &mut [u64]) {
        words.copy_from_slice(&self.cells[rows.start * self.width.div_ceil(64)..][..words.len()]);
    }

    #[inline]
    fn side_halo(&mut self, y: isize) -> SideHalo {
        let cell = self.top as u64 + (y + 1) as u64;
        halo::side_halo(self.width, halo::bit(self.west, cell), halo::bit(self.east, cell))
    }

    #[inline]
    fn write(&mut self, rows: Range<usize>, spare: &mut [u64], step: impl FnOnce(&mut [u64])) {
        step(&mut self.cells[rows.start * self.width.div_ceil(64)..][..spare.len()]);
    }
}
