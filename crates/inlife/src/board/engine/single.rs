//! A board, one generation at a time, with any edges.
//!
//! What lies beyond the edges is copied first. After that the board is a plain rectangle for a
//! [`Stream`] to step: on several threads a few slabs, each with a copy of its neighbours' nearest rows.

use super::halo::Halo;
use super::short_rows;
use super::stream::{self, Beyond, Rows, Sides, Stream};
use crate::Board;
use crate::kernel::{CacheLine, Kernel};
use crate::run::buffer::Buffer;
use crate::{Backend, Context, Edges, Result, threads};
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
    halo: Option<Halo>,
    /// One for each thread.
    buffers: Vec<Buffer<CacheLine>>,
    /// The first and the last row of each slab.
    slab_ends: Vec<u64>,
}

impl SingleSteps {
    pub fn new(board: &Board) -> Self {
        let Board { width, height, edges, .. } = *board;
        let (sides, halo) = match edges {
            Edges::Dead => (Sides::Dead, None),
            Edges::Torus => (Sides::Joined, None),
            _ => (Sides::Given, Some(Halo::new(board))),
        };
        let kernel = Kernel::new(&board.rule, Backend::default());
        Self { kernel, width, height, sides, halo, buffers: Vec::new(), slab_ends: Vec::new() }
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
        let stride = width.div_ceil(64);
        while self.buffers.len() < threads {
            self.buffers
                .push(Buffer::zeroed(Stream::new(width, height, BAND_WORDS).buffer_length())?);
        }
        if let Some(halo) = &mut self.halo {
            halo.copy_from(words);
        }
        let slab_rows = height.div_ceil(threads);
        self.slab_ends.clear();
        let needs_ends = threads > 1 || sides == Sides::Joined;
        for slab in words.chunks(slab_rows * stride).filter(|_| needs_ends) {
            self.slab_ends.extend(&slab[..stride]);
            self.slab_ends.extend(&slab[slab.len() - stride..]);
        }
        let (kernel, halo, ends) = (&self.kernel, self.halo.as_ref(), &self.slab_ends);
        let (north, south) = match halo {
            Some(halo) => (Some(halo.north()), Some(halo.south())),
            None if sides == Sides::Joined => (Some(&ends[ends.len() - stride..]), Some(&ends[..])),
            None => (None, None),
        };
        let slabs = words.chunks_mut(slab_rows * stride).zip(&mut self.buffers).enumerate();
        threads::for_each(threads, slabs, |(index, (cells, buffer))| {
            let rows = index * slab_rows..height.min((index + 1) * slab_rows);
            let above = if index > 0 { Some(&ends[(2 * index - 1) * stride..]) } else { north };
            let below =
                if rows.end < height { Some(&ends[(2 * index + 2) * stride..]) } else { south };
            let stream = Stream::new(width, rows.len(), BAND_WORDS);
            let mut slab = Slab { cells, stride, rows, above, below, halo };
            stream.step(kernel, &mut slab, sides, buffer);
        });
        Ok(())
    }
}

/// Some of a board's rows, with the rows beyond them unless those are dead.
struct Slab<'a> {
    cells: &'a mut [u64],
    stride: usize,
    rows: Range<usize>,
    above: Option<&'a [u64]>,
    below: Option<&'a [u64]>,
    halo: Option<&'a Halo>,
}

impl Rows for Slab<'_> {
    #[inline]
    fn read(&mut self, rows: Range<isize>, words: &mut [u64], beyond: &mut [Beyond]) {
        let stride = self.stride;
        let ([above, middle, below], own) =
            stream::split_rows(&rows, self.rows.len(), stride, words);
        middle.copy_from_slice(&self.cells[own.start * stride..own.end * stride]);
        stream::copy_or_clear(above, self.above);
        stream::copy_or_clear(below, self.below);
        if let Some(halo) = self.halo {
            halo.fill_beyond(self.rows.start as isize + rows.start, beyond);
        }
    }

    #[inline]
    fn write(&mut self, rows: Range<usize>, spare: &mut [u64], step: impl FnOnce(&mut [u64])) {
        step(&mut self.cells[rows.start * self.stride..][..spare.len()]);
    }
}
