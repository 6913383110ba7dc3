//! One generation on the caller's cells, in O(1) extra space.
//!
//! An array of bytes usually goes to [`integers`]. Otherwise:
//!
//! Rows [stream] through a fixed buffer, so the old state of a row outlives its overwriting for as long
//! as the next row needs it. A board too wide for that goes in strips, from west to east. The last
//! column of a strip is still needed by the next, and there is nowhere to keep a whole column. So
//! its cells **hold both generations**, the old in bit 0 and the new in bit 1, until the next strip
//! has read them. On a torus the first column waits for the last strip in the same way.

use super::buffer::{BUFFER_LINES, with_buffer};
use super::view::View;
use super::{Job, integers};
use crate::board::engine::stream::{self, Beyond, Rows, Sides, Stream};
use crate::kernel::Kernel;
use crate::{Backend, Edges, threads};
use std::ops::Range;

/// The most cells in a row of a strip.
const WIDEST: usize = 16384;

/// The bytes of cells in a band, which then stay in the L1 cache from being read to being written.
const BAND_BYTES: usize = 16 << 10;

const _: () =
    assert!(Stream::new(WIDEST, usize::MAX, BAND_BYTES / 64).buffer_length() <= BUFFER_LINES);

/// Steps cells that have been checked, and whose edges are dead or a torus.
pub fn step(view: &mut View, job: &Job) {
    if integers::step(view, 1, job) {
        return;
    }
    let kernel = Kernel::new(&job.rule, job.context.backend);
    let wraps = job.edges == Edges::Torus;
    let width = view.width;
    // The threads start afresh on each strip.
    let work = view.work() / width.div_ceil(WIDEST) as u64;
    let rows = view.band_rows(job.context.threads_for_work(work, view.height));
    for start in (0..width).step_by(WIDEST) {
        let strip = Strip { columns: start..width.min(start + WIDEST), wraps };
        match rows {
            Some(rows) => view.with_bands(rows, &mut |bands| strip.step_bands(&kernel, bands)),
            None if wraps => {
                let [top, bottom] = &strip.save_ends(&kernel, view);
                strip.step(&kernel, view, Some(bottom), Some(top));
            }
            None => strip.step(&kernel, view, None, None),
        }
    }
}

struct Strip {
    columns: Range<usize>,
    wraps: bool,
}

/// A row of a strip as it was, for a neighbour that reads it after it has been overwritten.
struct SavedRow {
    words: [u64; WIDEST / 64],
    beyond: Beyond,
}

impl SavedRow {
    const DEAD: Self = Self { words: [0; WIDEST / 64], beyond: [0; 2] };
}

impl Strip {
    fn step_bands(&self, kernel: &Kernel, bands: &mut [View]) {
        let ends: Vec<_> = bands.iter_mut().map(|band| self.save_ends(kernel, band)).collect();
        let count = bands.len();
        threads::for_each(count, bands.iter_mut().enumerate(), |(index, band)| {
            let above = (index > 0 || self.wraps).then(|| &ends[(index + count - 1) % count][1]);
            let below = (index + 1 < count || self.wraps).then(|| &ends[(index + 1) % count][0]);
            self.step(kernel, band, above, below);
        });
    }

    #[inline]
    fn step(
        &self,
        kernel: &Kernel,
        view: &mut View,
        above: Option<&SavedRow>,
        below: Option<&SavedRow>,
    ) {
        let band_words = BAND_BYTES >> (64 * view.encoding.size()).ilog2();
        let stream = Stream::new(self.columns.len(), view.height, band_words);
        let sides = match self.columns.len() < view.width {
            true => Sides::Given,
            false if self.wraps => Sides::Joined,
            false => Sides::Dead,
        };
        let mut slab = Slab { strip: self, view, above, below, backend: kernel.backend };
        with_buffer(|buffer| stream.step(kernel, &mut slab, sides, buffer));
    }

    /// The first and the last row.
    fn save_ends(&self, kernel: &Kernel, view: &mut View) -> [SavedRow; 2] {
        let mut ends = [SavedRow::DEAD; 2];
        for (end, y) in ends.iter_mut().zip([0, view.height - 1]) {
            view.read(kernel.backend, self.columns.clone(), y..y + 1, &mut end.words);
            end.beyond = self.beyond(view, y);
        }
        ends
    }

    /// The old state of the cells on either side of the strip in row `y`.
    #[inline(never)]
    fn beyond(&self, view: &mut View, y: usize) -> Beyond {
        let (encoding, width, Range { start, end }) =
            (view.encoding, view.width, self.columns.clone());
        let west = match start {
            0 => self.wraps && encoding.is_alive(view.cell(width - 1, y)),
            _ => encoding.held(view.cell(start - 1, y)).0,
        };
        let east = match end < width {
            true => encoding.is_alive(view.cell(end, y)),
            false => self.wraps && encoding.held(view.cell(0, y)).0,
        };
        stream::beyond(end - start, west, east)
    }

    /// The columns that later strips will read, with their old states in row `y`.
    #[inline(never)]
    fn old_seams(&self, view: &mut View, y: usize) -> [Option<(usize, bool)>; 2] {
        let Range { start, end } = self.columns;
        let needed_later =
            [(start == 0 && self.wraps).then_some(0), (end < view.width).then(|| end - 1)];
        needed_later.map(|x| x.map(|x| (x, view.encoding.is_alive(view.cell(x, y)))))
    }

    /// Once row `y` is overwritten, makes those cells hold both generations, and drops the old one
    /// from the cells that this strip was the last to read.
    #[inline(never)]
    fn write_seams(&self, view: &mut View, y: usize, old: [Option<(usize, bool)>; 2]) {
        let (encoding, width, Range { start, end }) =
            (view.encoding, view.width, self.columns.clone());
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

/// Some rows of a strip, with the rows beyond them unless those are dead.
struct Slab<'a, 'b> {
    strip: &'a Strip,
    view: &'a mut View<'b>,
    above: Option<&'a SavedRow>,
    below: Option<&'a SavedRow>,
    backend: Backend,
}

impl Rows for Slab<'_, '_> {
    #[inline]
    fn read(&mut self, rows: Range<isize>, words: &mut [u64], beyond: &mut [Beyond]) {
        let stride = self.strip.columns.len().div_ceil(64);
        let ([above, middle, below], own) =
            stream::split_rows(&rows, self.view.height, stride, words);
        self.view.read(self.backend, self.strip.columns.clone(), own, middle);
        stream::copy_or_clear(above, self.above.map(|saved| &saved.words[..]));
        stream::copy_or_clear(below, self.below.map(|saved| &saved.words[..]));
        if self.strip.columns.len() == self.view.width {
            return;
        }
        for (y, beyond) in rows.zip(beyond) {
            *beyond = match usize::try_from(y) {
                Ok(y) if y < self.view.height => self.strip.beyond(self.view, y),
                Ok(_) => self.below.unwrap_or(&SavedRow::DEAD).beyond,
                Err(_) => self.above.unwrap_or(&SavedRow::DEAD).beyond,
            };
        }
    }

    #[inline]
    fn write(&mut self, rows: Range<usize>, words: &mut [u64], step: impl FnOnce(&mut [u64])) {
        step(words);
        let (strip, columns) = (self.strip, &self.strip.columns);
        if columns.len() == self.view.width {
            return self.view.write(self.backend, columns.clone(), rows, words);
        }
        for (y, row) in rows.zip(words.chunks_exact(columns.len().div_ceil(64))) {
            let old = strip.old_seams(self.view, y);
            self.view.write(self.backend, columns.clone(), y..y + 1, row);
            strip.write_seams(self.view, y, old);
        }
    }
}
