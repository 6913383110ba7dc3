//! One generation on the caller's cells, in O(1) extra space.
//!
//! Rows [stream] through the stack, so the old state of a row outlives its overwriting for as long
//! as the next row needs it. A board too wide for that goes in strips, from west to east. The last
//! column of a strip is still needed by the next, and there is nowhere to keep a whole column. So
//! its cells **hold both generations**, the old in bit 0 and the new in bit 1, until the next strip
//! has read them. On a torus the first column waits for the last strip in the same way.

use super::Job;
use super::view::{BYTES_A_THREAD, View};
use crate::board::stream::{self, Beyond, Rows};
use crate::kernel::{Cpu, Kernel, Words, with_cpu};
use crate::{Edges, parallel};
use std::ops::Range;

/// The most cells in a row of a strip.
const WIDEST: usize = 16384;

/// Steps cells that have been checked, and whose edges are dead or a torus.
pub fn step(view: &mut View, job: &Job) {
    let kernel = Kernel::new(&job.rule, job.options.backend);
    let wraps = job.edges == Edges::Torus;
    let width = view.width;
    // The threads start afresh on each strip.
    let rows = view.band_rows(BYTES_A_THREAD * width.div_ceil(WIDEST), job.options);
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
        parallel::for_each(count, bands.iter_mut().enumerate(), |(index, band)| {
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
        /// Clearing a buffer costs more than stepping a small board, so there are three sizes.
        #[inline(never)]
        fn on_stack<const VECTORS: usize>(work: &mut dyn FnMut(&mut [Words])) {
            work(&mut [Words::default(); VECTORS]);
        }
        const LARGEST: usize = stream::buffer_vectors(WIDEST / 64, usize::MAX);
        let (width, height) = (self.columns.len(), view.height);
        let mut band = Band { strip: self, view, above, below };
        let work =
            &mut |buffer: &mut [Words]| stream::step(kernel, &mut band, width, height, buffer);
        match stream::buffer_vectors(width.div_ceil(64), height) {
            ..=20 => on_stack::<20>(work),
            21..=80 => on_stack::<80>(work),
            _ => on_stack::<LARGEST>(work),
        }
    }

    /// The first and the last row.
    fn save_ends(&self, kernel: &Kernel, view: &mut View) -> [SavedRow; 2] {
        let mut ends = [SavedRow::DEAD; 2];
        with_cpu!(
            kernel.backend,
            |cpu| for (end, y) in ends.iter_mut().zip([0, view.height - 1]) {
                view.read(cpu, self.columns.clone(), y, &mut end.words);
                end.beyond = self.beyond(view, y, &end.words);
            }
        );
        ends
    }

    /// What lies beside row `y`, whose cells are `words`.
    #[inline(always)]
    fn beyond(&self, view: &mut View, y: usize, words: &[u64]) -> Beyond {
        let last = view.width - 1;
        let (west, east) = match self.columns.len() == view.width {
            true if self.wraps => (words[last / 64] >> (last % 64) & 1 == 1, words[0] & 1 == 1),
            true => (false, false),
            false => self.read_seams(view, y),
        };
        [u64::from(west).wrapping_neg(), u64::from(east).wrapping_neg()]
    }

    /// The old state of the cells on either side of the strip.
    #[inline(never)]
    fn read_seams(&self, view: &mut View, y: usize) -> (bool, bool) {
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
        (west, east)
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
            encoding.hold(view.cell(x, y), old, new);
        }
        let done_with = [start.checked_sub(1), (end == width && self.wraps).then_some(0)];
        for x in done_with.into_iter().flatten() {
            let (_, new) = encoding.held(view.cell(x, y));
            encoding.set(view.cell(x, y), new);
        }
    }
}

/// Some rows of a strip, with the rows beyond them unless those are dead.
struct Band<'a, 'b> {
    strip: &'a Strip,
    view: &'a mut View<'b>,
    above: Option<&'a SavedRow>,
    below: Option<&'a SavedRow>,
}

impl Rows for Band<'_, '_> {
    #[inline(always)]
    fn read<C: Cpu>(&mut self, cpu: C, first: isize, words: &mut [u64], beyond: &mut [Beyond]) {
        let stride = self.strip.columns.len().div_ceil(64);
        let (top, on_board) = stream::on_board(first, beyond.len(), self.view.height);
        let short_rows = &mut words[top..][..on_board.len()];
        let unread = on_board.start + self.view.read_short_rows(cpu, on_board.start, short_rows);
        for (index, beyond) in beyond.iter_mut().enumerate() {
            let words = &mut words[index * stride..][..stride];
            let saved = match index.checked_add_signed(first) {
                Some(y) if y < self.view.height => {
                    if y >= unread {
                        self.view.read(cpu, self.strip.columns.clone(), y, words);
                    }
                    *beyond = self.strip.beyond(self.view, y, words);
                    continue;
                }
                Some(_) => self.below,
                None => self.above,
            };
            let saved = saved.unwrap_or(&SavedRow::DEAD);
            words.copy_from_slice(&saved.words[..stride]);
            *beyond = saved.beyond;
        }
    }

    #[inline(always)]
    fn write<C: Cpu>(&mut self, cpu: C, first: usize, words: &[u64]) {
        let done = self.view.write_short_rows(cpu, first, words);
        let (strip, mut y, mut words) = (self.strip, first + done, &words[done..]);
        while let Some(row) = words.split_off(..strip.columns.len().div_ceil(64)) {
            let old =
                (strip.columns.len() < self.view.width).then(|| strip.old_seams(self.view, y));
            self.view.write(cpu, strip.columns.clone(), y, row);
            if let Some(old) = old {
                strip.write_seams(self.view, y, old);
            }
            y += 1;
        }
    }
}
