//! Checking, packing and unpacking the rows of a [`View`], by the fastest way that its layout allows.

use super::scattered::Scattered;
use super::view::{Memory, View};
use crate::Backend;
use crate::kernel::{Cpu, with_cpu};
use std::ops::Range;

impl View<'_> {
    pub fn is_valid(&mut self, backend: Backend) -> bool {
        let (columns, rows) = (0..self.width, 0..self.height);
        if let Some(mut scattered) = self.scattered(columns.clone(), rows.clone()) {
            return scattered.all_valid(backend);
        }
        let (columns, rows) =
            if self.rows_touch() { (0..self.width * self.height, 0..1) } else { (columns, rows) };
        let (encoding, mut valid) = (self.encoding, true);
        let bytes = columns.start * encoding.size()..columns.end * encoding.size();
        with_cpu!(backend, |cpu| for y in rows.rev() {
            valid &= encoding.all_valid(cpu.simd(), self.memory.row(y, bytes.clone()));
        });
        valid
    }

    /// Packs these columns of these rows, as a board of that width holds them.
    pub fn read(
        &mut self,
        backend: Backend,
        columns: Range<usize>,
        rows: Range<usize>,
        words: &mut [u64],
    ) {
        if let Some(mut scattered) = self.scattered(columns.clone(), rows.clone()) {
            return scattered.read(backend, words);
        }
        let Rectangle { bytes, mut rows, stride, subword_rows } = self.rectangle(columns, rows);
        with_cpu!(backend, |cpu| {
            let (simd, encoding, mut done) = (cpu.simd(), *self.encoding, 0);
            if let Some(all) = subword_rows {
                let cells = self.memory.row(rows.start, all);
                done =
                    encoding.pack_subword_rows(simd, cells, self.width, &mut words[..rows.len()]);
                rows.start += done;
            }
            for y in rows {
                encoding.pack_on(simd, self.memory.row(y, bytes.clone()), &mut words[done..]);
                done += stride;
            }
        })
    }

    /// The reverse.
    pub fn write(
        &mut self,
        backend: Backend,
        columns: Range<usize>,
        rows: Range<usize>,
        words: &[u64],
    ) {
        if let Some(mut scattered) = self.scattered(columns.clone(), rows.clone()) {
            return scattered.write(backend, words);
        }
        let Rectangle { bytes, mut rows, stride, subword_rows } = self.rectangle(columns, rows);
        with_cpu!(backend, |cpu| {
            let (simd, encoding, mut done) = (cpu.simd(), *self.encoding, 0);
            if let Some(all) = subword_rows {
                let cells = self.memory.row_mut(rows.start, all);
                done = encoding.unpack_subword_rows(simd, &words[..rows.len()], self.width, cells);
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
    fn rectangle(&self, columns: Range<usize>, rows: Range<usize>) -> Rectangle {
        let (size, stride) = (self.encoding.size(), columns.len().div_ceil(64));
        let (bytes, all) =
            (columns.start * size..columns.end * size, 0..rows.len() * self.width * size);
        match self.rows_touch() && columns.len() == self.width {
            true if self.width.is_multiple_of(64) => Rectangle {
                bytes: all,
                rows: rows.start..rows.end.min(rows.start + 1),
                stride,
                subword_rows: None,
            },
            touch => Rectangle {
                bytes,
                rows,
                stride,
                subword_rows: (touch && self.width < 64).then_some(all),
            },
        }
    }

    #[inline]
    fn scattered(&mut self, columns: Range<usize>, rows: Range<usize>) -> Option<Scattered<'_>> {
        let encoding = self.encoding;
        match &mut self.memory {
            Memory::Strided(span, strides) if strides.across != encoding.size() as isize => {
                Some(Scattered {
                    encoding,
                    span: span.reborrow(),
                    strides: *strides,
                    columns,
                    rows,
                })
            }
            _ => None,
        }
    }
}

/// Some cells as runs of adjacent ones: a run for each row, or one for all rows if
/// they touch and are whole words.
struct Rectangle {
    /// Where a run lies, from the start of its row.
    bytes: Range<usize>,
    rows: Range<usize>,
    /// The words from one run to the next, once packed.
    stride: usize,
    /// The bytes of all the rows, if they touch and are shorter than a word.
    subword_rows: Option<Range<usize>>,
}
