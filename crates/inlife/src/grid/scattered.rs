//! Rows whose cells do not touch, as in NumPy's `board[::2, ::2]`.
//!
//! A stretch of such a row is copied to a buffer, where the cells do touch and vectors can work on
//! them. The bytes between the cells are not ours, and are never read or written.

use super::Encoding;
use super::view::Strides;
use crate::kernel::Cpu;
use std::ops::Range;

/// The size of the buffer: room for 64 of the widest cells.
const BYTES: usize = 1024;

/// Some columns of one row.
pub struct Scattered<'a> {
    pub encoding: &'a Encoding,
    pub bytes: &'a mut [u8],
    pub strides: Strides,
    pub columns: Range<usize>,
    pub y: usize,
}

#[derive(Clone, Copy)]
enum Way {
    ToBuffer,
    FromBuffer,
}

impl Scattered<'_> {
    #[inline(never)]
    pub fn all_valid<C: Cpu>(mut self, cpu: C) -> bool {
        let (encoding, mut buffer, mut valid) = (self.encoding, [0; BYTES], true);
        while let Some(cells) = self.next_stretch(&mut buffer) {
            self.copy(Way::ToBuffer, cells);
            valid &= cpu.vectorize(
                #[inline(always)]
                || encoding.all_valid(cpu, cells),
            );
        }
        valid
    }

    #[inline(never)]
    pub fn read<C: Cpu>(mut self, cpu: C, words: &mut [u64]) {
        let (encoding, mut buffer, mut done) = (self.encoding, [0; BYTES], 0);
        while let Some(cells) = self.next_stretch(&mut buffer) {
            self.copy(Way::ToBuffer, cells);
            cpu.vectorize(
                #[inline(always)]
                || encoding.pack_on(cpu, cells, &mut words[done..]),
            );
            done += self.stretch() / 64;
        }
    }

    #[inline(never)]
    pub fn write<C: Cpu>(mut self, cpu: C, words: &[u64]) {
        let (encoding, mut buffer, mut done) = (self.encoding, [0; BYTES], 0);
        while let Some(cells) = self.next_stretch(&mut buffer) {
            cpu.vectorize(
                #[inline(always)]
                || encoding.unpack_on(cpu, &words[done..], cells),
            );
            self.copy(Way::FromBuffer, cells);
            done += self.stretch() / 64;
        }
    }

    /// The number of cells that fill the buffer.
    fn stretch(&self) -> usize {
        BYTES >> self.encoding.size().ilog2()
    }

    /// As much of the buffer as the next cells need, if there are any.
    fn next_stretch<'b>(&self, buffer: &'b mut [u8; BYTES]) -> Option<&'b mut [u8]> {
        let bytes = BYTES.min(self.columns.len() * self.encoding.size());
        (bytes > 0).then(|| &mut buffer[..bytes])
    }

    /// Copies the next cells, and moves past them.
    #[inline(always)]
    fn copy(&mut self, way: Way, buffer: &mut [u8]) {
        match self.encoding.size() {
            1 => self.copy_cells::<1>(way, buffer.as_chunks_mut().0),
            2 => self.copy_cells::<2>(way, buffer.as_chunks_mut().0),
            4 => self.copy_cells::<4>(way, buffer.as_chunks_mut().0),
            8 => self.copy_cells::<8>(way, buffer.as_chunks_mut().0),
            _ => self.copy_cells::<16>(way, buffer.as_chunks_mut().0),
        }
    }

    #[inline(always)]
    fn copy_cells<const SIZE: usize>(&mut self, way: Way, buffer: &mut [[u8; SIZE]]) {
        let copy = |bytes: &mut [u8], buffered: &mut [u8; SIZE]| match way {
            Way::ToBuffer => buffered.copy_from_slice(&bytes[..SIZE]),
            Way::FromBuffer => bytes[..SIZE].copy_from_slice(buffered),
        };
        let (strides, first, y) = (self.strides, self.columns.start, self.y);
        let mut done = 0;
        // Eight at a time, which lifts the bounds checks out of the loop.
        if let Ok(step @ 1..) = usize::try_from(strides.across) {
            let groups = self.bytes[strides.offset(first, y)..].chunks_exact_mut(8 * step);
            for (bytes, group) in groups.zip(buffer.as_chunks_mut::<8>().0) {
                for (index, buffered) in group.iter_mut().enumerate() {
                    copy(&mut bytes[index * step..], buffered);
                }
                done += 8;
            }
        }
        for (x, buffered) in (first + done..).zip(&mut buffer[done..]) {
            copy(&mut self.bytes[strides.offset(x, y)..], buffered);
        }
        self.columns.start += buffer.len();
    }
}
