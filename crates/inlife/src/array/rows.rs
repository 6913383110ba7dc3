//! Checking, packing and unpacking the rows of a [`View`], by the fastest way that its layout allows.

use super::scattered::Scattered;
use super::view::{Area, Memory, View};
use crate::kernel::{Backend, Cpu, with_cpu};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

impl View<'_> {
    /// Clears `valid`, which threads may share, if a cell is neither 0 nor 1.
    pub fn check(&mut self, backend: Backend, valid: &AtomicBool) {
        if !self.is_valid(backend) {
            valid.store(false, Ordering::Relaxed);
        }
    }

    pub fn is_valid(&mut self, backend: Backend) -> bool {
        if let Some(mut scattered) = self.scattered(&self.all()) {
            return scattered.all_valid(backend);
        }
        let Self { encoding, width, height, .. } = *self;
        let (cells, runs) = if self.rows_touch() { (width * height, 1) } else { (width, height) };
        let (bytes, mut valid) = (0..cells * encoding.size(), true);
        with_cpu!(backend, |cpu| for y in (0..runs).rev() {
            valid &= encoding.all_valid(cpu.simd(), self.memory.row(y, bytes.clone()));
        });
        valid
    }

    /// Packs an area, as a board of that width holds it.
    pub fn pack(&mut self, backend: Backend, area: Area, words: &mut [u64]) {
        if let Some(mut scattered) = self.scattered(&area) {
            return scattered.pack(backend, words);
        }
        let RowRuns { bytes, mut rows, stride, subword_rows } = self.runs(area);
        with_cpu!(backend, |cpu| {
            let (simd, encoding, mut done) = (cpu.simd(), *self.encoding, 0);
            if let Some(all) = subword_rows {
                let (cells, words) = (self.memory.row(rows.start, all), &mut words[..rows.len()]);
                done = encoding.pack_subword_rows(simd, cells, self.width, words);
                rows.start += done;
            }
            for y in rows {
                encoding.pack_on(simd, self.memory.row(y, bytes.clone()), &mut words[done..]);
                done += stride;
            }
        })
    }

    pub fn unpack(&mut self, backend: Backend, area: Area, words: &[u64]) {
        if let Some(mut scattered) = self.scattered(&area) {
            return scattered.unpack(backend, words);
        }
        let RowRuns { bytes, mut rows, stride, subword_rows } = self.runs(area);
        with_cpu!(backend, |cpu| {
            let (simd, encoding, mut done) = (cpu.simd(), *self.encoding, 0);
            if let Some(all) = subword_rows {
                let (cells, words) = (self.memory.row_mut(rows.start, all), &words[..rows.len()]);
                done = encoding.unpack_subword_rows(simd, words, self.width, cells);
                rows.start += done;
            }
            for y in rows {
                encoding.unpack_on(simd, &words[done..], self.memory.row_mut(y, bytes.clone()));
                done += stride;
            }
        })
    }

    /// Whether all the cells lie side by side.
    #[inline]
    pub fn rows_touch(&self) -> bool {
        let size = self.encoding.size() as isize;
        matches!(self.memory, Memory::Strided(_, strides)
            if (strides.across, strides.down) == (size, self.width as isize * size))
    }

    #[inline]
    fn runs(&self, (columns, rows): Area) -> RowRuns {
        let (size, stride) = (self.encoding.size(), columns.len().div_ceil(64));
        let touch = self.rows_touch() && columns.len() == self.width;
        let all = 0..rows.len() * self.width * size;
        if touch && self.width.is_multiple_of(64) {
            let rows = rows.start..rows.end.min(rows.start + 1);
            return RowRuns { bytes: all, rows, stride, subword_rows: None };
        }
        let subword_rows = (touch && self.width < 64).then_some(all);
        RowRuns { bytes: columns.start * size..columns.end * size, rows, stride, subword_rows }
    }

    #[inline]
    fn scattered(&mut self, area: &Area) -> Option<Scattered<'_>> {
        let Memory::Strided(span, strides) = &mut self.memory else { return None };
        let (encoding, strides, area) = (self.encoding, *strides, area.clone());
        let has_gaps = strides.across != encoding.size() as isize;
        has_gaps.then(|| Scattered { encoding, span: span.reborrow(), strides, area })
    }
}

/// Some cells as runs of adjacent ones: a run for each row, or one for all rows if
/// they touch and are whole words.
struct RowRuns {
    /// Where a run lies, from the start of its row.
    bytes: Range<usize>,
    rows: Range<usize>,
    /// The words from one run to the next, once packed.
    stride: usize,
    /// The bytes of all the rows, if they touch and are shorter than a word.
    subword_rows: Option<Range<usize>>,
}
