//! Rows whose cells do not touch, as in NumPy's `board[::2, ::2]`.
//!
//! A stretch of such a row is copied to a buffer, where the cells do touch and vectors can work on
//! them. The bytes between the cells are not ours, and are never read or written.

use super::Encoding;
use super::raw::RawBytes;
use super::view::{Area, Strides};
use crate::kernel::{Backend, Cpu, with_cpu};
use std::ops::Range;

/// The size of the buffer: room for 64 of the widest cells.
const BYTES: usize = 1024;

pub struct Scattered<'a> {
    pub encoding: &'a Encoding,
    pub span: RawBytes<'a>,
    pub strides: Strides,
    pub area: Area,
}

/// As many cells of a row as fit in the buffer.
struct Stretch {
    /// Where the first is in the span, and in the packed words.
    offset: usize,
    word: usize,
    bytes: usize,
}

impl Scattered<'_> {
    pub fn all_valid(&mut self, backend: Backend) -> bool {
        let (mut buffer, mut valid) = ([0; BYTES], true);
        with_cpu!(backend, |cpu| for stretch in self.stretches() {
            valid &= self.encoding.all_valid(cpu.simd(), self.gather(&stretch, &mut buffer));
        });
        valid
    }

    pub fn pack(&mut self, backend: Backend, words: &mut [u64]) {
        let mut buffer = [0; BYTES];
        with_cpu!(backend, |cpu| for stretch in self.stretches() {
            let cells = self.gather(&stretch, &mut buffer);
            self.encoding.pack_on(cpu.simd(), cells, &mut words[stretch.word..]);
        });
    }

    pub fn unpack(&mut self, backend: Backend, words: &[u64]) {
        let mut buffer = [0; BYTES];
        with_cpu!(backend, |cpu| for stretch in self.stretches() {
            let cells = &mut buffer[..stretch.bytes];
            self.encoding.unpack_on(cpu.simd(), &words[stretch.word..], cells);
            self.scatter(&stretch, cells);
        });
    }

    fn stretches(&self) -> impl Iterator<Item = Stretch> + use<> {
        let ((Range { start, end }, rows), strides) = (self.area.clone(), self.strides);
        let (size, stride, top) = (self.encoding.size(), (end - start).div_ceil(64), rows.start);
        rows.flat_map(move |y| {
            (start..end).step_by(BYTES / size).map(move |x| Stretch {
                offset: strides.offset(x, y),
                word: (y - top) * stride + (x - start) / 64,
                bytes: BYTES.min((end - x) * size),
            })
        })
    }

    #[inline(never)]
    fn gather<'b>(&mut self, stretch: &Stretch, buffer: &'b mut [u8; BYTES]) -> &'b [u8] {
        let cells = &mut buffer[..stretch.bytes];
        match self.encoding.size() {
            1 => self.gather_cells::<1>(stretch, cells.as_chunks_mut().0),
            2 => self.gather_cells::<2>(stretch, cells.as_chunks_mut().0),
            4 => self.gather_cells::<4>(stretch, cells.as_chunks_mut().0),
            8 => self.gather_cells::<8>(stretch, cells.as_chunks_mut().0),
            _ => self.gather_cells::<16>(stretch, cells.as_chunks_mut().0),
        }
        cells
    }

    #[inline(never)]
    fn scatter(&mut self, stretch: &Stretch, cells: &[u8]) {
        match self.encoding.size() {
            1 => self.scatter_cells::<1>(stretch, cells.as_chunks().0),
            2 => self.scatter_cells::<2>(stretch, cells.as_chunks().0),
            4 => self.scatter_cells::<4>(stretch, cells.as_chunks().0),
            8 => self.scatter_cells::<8>(stretch, cells.as_chunks().0),
            _ => self.scatter_cells::<16>(stretch, cells.as_chunks().0),
        }
    }

    #[inline(always)]
    fn gather_cells<const SIZE: usize>(&mut self, stretch: &Stretch, buffer: &mut [[u8; SIZE]]) {
        let cells = self.span.runs(stretch.offset, self.strides.across, buffer.len(), SIZE);
        let copies = buffer.iter_mut().enumerate();
        copies.for_each(|(x, copy)| copy.copy_from_slice(cells.get(x, 0..SIZE)));
    }

    #[inline(always)]
    fn scatter_cells<const SIZE: usize>(&mut self, stretch: &Stretch, buffer: &[[u8; SIZE]]) {
        let mut cells = self.span.runs(stretch.offset, self.strides.across, buffer.len(), SIZE);
        let copies = buffer.iter().enumerate();
        copies.for_each(|(x, copy)| cells.get_mut(x, 0..SIZE).copy_from_slice(copy));
    }
}
