//! One board in the caller's memory, whatever its type and layout, as rows of bits.

use super::Encoding;
use super::raw::{Nested, RawBytes};
use crate::board::engine::slab::cut;
use crate::run::{byte_work, threads};
use crate::{Error, Result};
use std::ops::Range;

/// Some columns of some rows.
pub type Area = (Range<usize>, Range<usize>);

pub struct View<'a> {
    pub encoding: &'a Encoding,
    pub width: usize,
    pub height: usize,
    pub memory: Memory<'a>,
}

pub enum Memory<'a> {
    Strided(RawBytes<'a>, Strides),
    Nested(&'a mut dyn Nested),
}

impl Memory<'_> {
    /// Some adjacent cells, whose bytes are counted from the start of row `y`.
    #[inline(always)]
    pub fn row(&mut self, y: usize, bytes: Range<usize>) -> &[u8] {
        match self {
            Self::Strided(span, strides) => span.cells(strides.in_row(y, bytes)),
            Self::Nested(rows) => &rows.row(y)[bytes],
        }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize, bytes: Range<usize>) -> &mut [u8] {
        match self {
            Self::Strided(span, strides) => span.cells_mut(strides.in_row(y, bytes)),
            Self::Nested(rows) => &mut rows.row(y)[bytes],
        }
    }
}

/// Where the top left cell is, and the way from a cell to the next, all in bytes.
#[derive(Clone, Copy)]
pub struct Strides {
    pub origin: usize,
    pub down: isize,
    pub across: isize,
}

impl Strides {
    #[inline(always)]
    pub fn offset(&self, x: usize, y: usize) -> usize {
        self.origin.wrapping_add_signed(y as isize * self.down + x as isize * self.across)
    }

    /// So many bytes from a cell on.
    #[inline(always)]
    pub fn bytes(&self, x: usize, y: usize, length: usize) -> Range<usize> {
        self.offset(x, y)..self.offset(x, y) + length
    }

    #[inline(always)]
    fn in_row(&self, y: usize, bytes: Range<usize>) -> Range<usize> {
        self.offset(0, y) + bytes.start..self.offset(0, y) + bytes.end
    }
}

impl View<'_> {
    #[inline]
    pub fn all(&self) -> Area {
        (0..self.width, 0..self.height)
    }

    /// Fails at the first cell that is neither 0 nor 1.
    #[cold]
    pub fn find_fault(&mut self) -> Result<()> {
        let encoding = self.encoding;
        for row in 0..self.height {
            if let Some(column) = (0..self.width).find(|&x| !encoding.is_valid(self.cell(x, row))) {
                return Err(Error::Cell { board: Vec::new(), row, column });
            }
        }
        Ok(())
    }

    pub fn cell(&mut self, x: usize, y: usize) -> &[u8] {
        let size = self.encoding.size();
        match &mut self.memory {
            Memory::Strided(span, strides) => span.cells(strides.bytes(x, y, size)),
            Memory::Nested(rows) => &rows.row(y)[x * size..][..size],
        }
    }

    pub fn cell_mut(&mut self, x: usize, y: usize) -> &mut [u8] {
        let size = self.encoding.size();
        match &mut self.memory {
            Memory::Strided(span, strides) => span.cells_mut(strides.bytes(x, y, size)),
            Memory::Nested(rows) => &mut rows.row(y)[x * size..][..size],
        }
    }

    /// The work of one pass over the cells.
    #[inline]
    pub fn work(&self) -> u64 {
        byte_work(self.width * self.height * self.encoding.size())
    }

    /// The number of rows for each thread: all of them, if they cannot be shared out.
    #[inline]
    pub fn slab_rows(&self, threads: usize) -> usize {
        let divisible = match self.memory {
            Memory::Strided(_, strides) => 0 < strides.across && strides.across < strides.down,
            Memory::Nested(_) => true,
        };
        if threads > 1 && divisible { self.height.div_ceil(threads) } else { self.height }
    }

    /// Calls `work` on each slab of `rows` rows with the next of `extras`, each on its own thread.
    #[inline]
    pub fn for_each_slab<T>(
        &mut self,
        rows: usize,
        mut extras: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut View, T) + Sync,
    ) {
        let Self { encoding, width, height, .. } = *self;
        if rows >= height {
            return work(self, extras.next().expect("there is one for each slab"));
        }
        let (slabs, mut nested) = (cut(height, rows), Vec::new());
        let memories: Vec<Memory> = match &mut self.memory {
            Memory::Strided(span, strides) => {
                let pieces = span.pieces(strides.origin, rows * strides.down as usize);
                let strides = Strides { origin: 0, ..*strides };
                pieces.take(slabs.len()).map(|span| Memory::Strided(span, strides)).collect()
            }
            Memory::Nested(all) => {
                nested.extend(all.slabs(rows));
                nested.iter_mut().map(|slab| Memory::Nested(&mut **slab)).collect()
            }
        };
        threads::for_each(
            slabs.len(),
            slabs.zip(memories).zip(extras),
            |((rows, memory), extra)| {
                work(&mut View { encoding, width, height: rows.len(), memory }, extra);
            },
        );
    }
}
