//! One generation on the caller's cells, in O(1) extra space.
//!
//! Rows pass as a [`Stream`] through a fixed buffer, which keeps the old state of a row for as long
//! as the next row needs it. A board too wide for that goes in sections, from west to east. The next
//! section needs the last column of each, and there is nowhere to keep a whole column. So its cells
//! **hold both generations**, the old in bit 0 and the new in bit 1, until the next section has read
//! them. On a torus the first column waits for the last section in the same way.

use super::Job;
use super::buffer::{BUFFER_LINES, with_buffer};
use super::view::View;
use crate::board::engine::halo::{SideHalo, Sides, side_halo};
use crate::board::engine::slab::{Slabs, cut};
use crate::board::engine::stream::{RowStore, Stream};
use crate::geometry::Edges;
use crate::kernel::Kernel;
use std::ops::Range;

/// The most cells in a row of a section.
const WIDEST: usize = 16384;

/// The words in a saved row: its cells, and at the very end its [`SideHalo`].
const SAVED_WORDS: usize = WIDEST / 64 + 2;

/// The bytes of cells in a band, which then stay in the L1 cache from being read to being written.
const BAND_BYTES: usize = 16 << 10;

const _: () =
    assert!(Stream::new(WIDEST, usize::MAX, BAND_BYTES / 64).buffer_length() <= BUFFER_LINES);

/// Steps cells that have been checked, and whose edges are dead or a torus.
pub fn step(view: &mut View, job: &Job) {
    let (kernel, wraps) = (&Kernel::new(&job.rule, job.context.backend), job.edges == Edges::Torus);
    let (width, height) = (view.width, view.height);
    // The threads start afresh on each section.
    let work = view.work() / width.div_ceil(WIDEST) as u64;
    let slab_rows = view.slab_rows(job.context.threads_for_work(work, height));
    let slabs = Slabs { height, slab_rows, wraps };
    for columns in cut(width, WIDEST) {
        let section = Section { columns, wraps, kernel };
        // One thread must not allocate.
        match slabs.halo_rows() {
            0 => section.step(view, [&[]; 2]),
            2 => section.step_slabs(view, slabs, &mut [0; 2 * SAVED_WORDS]),
            rows => section.step_slabs(view, slabs, &mut vec![0; rows * SAVED_WORDS]),
        }
    }
}

/// Some columns, of all the rows.
struct Section<'a> {
    columns: Range<usize>,
    wraps: bool,
    kernel: &'a Kernel,
}

impl Section<'_> {
    fn step_slabs(&self, view: &mut View, slabs: Slabs, saved: &mut [u64]) {
        let halos = slabs.save_halos(saved, SAVED_WORDS, &mut |y, row| {
            view.pack(self.kernel.backend, (self.columns.clone(), y..y + 1), row);
            if self.columns.len() < view.width {
                row[SAVED_WORDS - 2..].copy_from_slice(&self.side_halo(view, y));
            }
        });
        view.for_each_slab(slabs.slab_rows, halos, |slab, halo| self.step(slab, halo));
    }

    #[inline]
    fn step(&self, view: &mut View, halo: [&[u64]; 2]) {
        let band_words = BAND_BYTES >> (64 * view.encoding.size()).ilog2();
        let stream = Stream::new(self.columns.len(), view.height, band_words);
        let sides = match self.columns.len() < view.width {
            true => Sides::Given,
            false if self.wraps => Sides::Joined,
            false => Sides::Dead,
        };
        let mut slab = ArraySlab { section: self, view, halo };
        with_buffer(|buffer| stream.step(self.kernel, &mut slab, (sides, halo), buffer));
    }

    /// The old state of the cells on either side of the section in row `y`.
    #[inline(never)]
    fn side_halo(&self, view: &mut View, y: usize) -> SideHalo {
        let View { encoding, width, .. } = *view;
        let Range { start, end } = self.columns;
        let west = match start {
            0 => self.wraps && encoding.is_alive(view.cell(width - 1, y)),
            _ => encoding.held(view.cell(start - 1, y)).0,
        };
        let east = match end < width {
            true => encoding.is_alive(view.cell(end, y)),
            false => self.wraps && encoding.held(view.cell(0, y)).0,
        };
        side_halo(end - start, west, east)
    }

    /// The columns that later sections will read, with their old states in row `y`.
    #[inline(never)]
    fn old_edge_cells(&self, view: &mut View, y: usize) -> [Option<(usize, bool)>; 2] {
        let Range { start, end } = self.columns;
        let needed_later =
            [(start == 0 && self.wraps).then_some(0), (end < view.width).then(|| end - 1)];
        needed_later.map(|x| x.map(|x| (x, view.encoding.is_alive(view.cell(x, y)))))
    }

    /// Once row `y` is overwritten, makes those cells hold both generations, and drops the old one
    /// from the cells that this section was the last to read.
    #[inline(never)]
    fn hold_edge_cells(&self, view: &mut View, y: usize, old: [Option<(usize, bool)>; 2]) {
        let View { encoding, width, .. } = *view;
        let Range { start, end } = self.columns;
        for (x, old) in old.into_iter().flatten() {
            let new = encoding.is_alive(view.cell(x, y));
            encoding.hold(view.cell_mut(x, y), old, new);
        }
        let done_with = [start.checked_sub(1), (end == width && self.wraps).then_some(0)];
        for x in done_with.into_iter().flatten() {
            let (_, new) = encoding.held(view.cell(x, y));
            encoding.set(view.cell_mut(x, y), new);
        }
    }
}

/// Some rows of a section, with the saved rows above and below them.
struct ArraySlab<'a, 'b> {
    section: &'a Section<'a>,
    view: &'a mut View<'b>,
    halo: [&'a [u64]; 2],
}

impl RowStore for ArraySlab<'_, '_> {
    #[inline]
    fn read(&mut self, rows: Range<usize>, words: &mut [u64]) {
        self.view.pack(self.section.kernel.backend, (self.section.columns.clone(), rows), words);
    }

    #[inline]
    fn side_halo(&mut self, y: isize) -> SideHalo {
        match usize::try_from(y) {
            Ok(y) if y < self.view.height => self.section.side_halo(self.view, y),
            // An empty row is dead.
            _ => *self.halo[usize::from(y >= 0)].last_chunk().unwrap_or(&[0; 2]),
        }
    }

    #[inline]
    fn write(&mut self, rows: Range<usize>, words: &mut [u64], step: impl FnOnce(&mut [u64])) {
        step(words);
        let section @ Section { columns, kernel, .. } = self.section;
        if columns.len() == self.view.width {
            return self.view.unpack(kernel.backend, (columns.clone(), rows), words);
        }
        for (y, row) in rows.zip(words.chunks_exact(columns.len().div_ceil(64))) {
            let old = section.old_edge_cells(self.view, y);
            self.view.unpack(kernel.backend, (columns.clone(), y..y + 1), row);
            section.hold_edge_cells(self.view, y, old);
        }
    }
}
