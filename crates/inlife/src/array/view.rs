//! One board in the caller's memory, whatever its type and layout, as rows of bits.

use super::raw::Span;
use super::{Encoding, Job, in_place};
use crate::run::route::byte_work;
use crate::{Backend, Board, Context, Device, Error, Result, threads};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct View<'a> {
    pub encoding: &'a Encoding,
    pub width: usize,
    pub height: usize,
    pub memory: Memory<'a>,
}

pub enum Memory<'a> {
    Strided(Span<'a>, Strides),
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

    #[inline(always)]
    fn in_row(&self, y: usize, bytes: Range<usize>) -> Range<usize> {
        self.offset(0, y) + bytes.start..self.offset(0, y) + bytes.end
    }
}

/// Rows that each lie in a place of their own.
pub trait Nested: Send {
    fn row(&mut self, y: usize) -> &mut [u8];

    fn bands(&mut self, rows: usize) -> Vec<Box<dyn Nested + '_>>;
}

impl View<'_> {
    pub fn advance(&mut self, generations: u64, job: &Job) -> Result<()> {
        job.edges.check(self.width, self.height)?;
        if self.width == 0 || self.height == 0 {
            return Ok(());
        }
        let streams = generations == 1 && self.can_stream(job);
        let threads = match streams {
            true => job.context.threads_for_work(self.work(), self.height),
            false => job.context.threads_to_wake(self.work(), self.height),
        };
        self.check(threads, job.context)?;
        match generations {
            0 => {}
            _ if streams => in_place::step(self, job),
            _ => {
                let mut board = self.packed(job.context)?;
                board.set_rule(job.rule);
                board.set_edges(job.edges)?;
                board.run(generations.into(), job.context)?;
                self.copy_from(&board, job.context);
            }
        }
        Ok(())
    }

    /// Whether one generation can be done without a packed copy.
    pub fn can_stream(&self, job: &Job) -> bool {
        job.edges.are_untwisted() && job.context.device == Device::Cpu
    }

    /// Fails at the first cell that is neither 0 nor 1.
    fn check(&mut self, threads: usize, context: &Context) -> Result<()> {
        let valid = AtomicBool::new(true);
        if *self.encoding != Encoding::BOOL {
            match self.band_rows(threads) {
                None => valid.store(self.is_valid(context.backend), Ordering::Relaxed),
                Some(rows) => self.with_bands(rows, &mut |bands| {
                    threads::for_each(bands.len(), bands.iter_mut(), |band| {
                        valid.fetch_and(band.is_valid(context.backend), Ordering::Relaxed);
                    });
                }),
            }
        }
        if valid.into_inner() { Ok(()) } else { self.find_fault() }
    }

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

    /// A packed copy of cells that have been checked.
    fn packed(&mut self, context: &Context) -> Result<Board> {
        let mut board = Board::new(self.width, self.height)?;
        let (rows, stride) = (self.rows_to_copy(context), board.stride());
        self.with_bands(rows, &mut |bands| {
            let (threads, words) = (bands.len(), board.words_mut().chunks_mut(rows * stride));
            threads::for_each(threads, bands.iter_mut().zip(words), |(band, words)| {
                band.pack(context.backend, words);
            });
        });
        Ok(board)
    }

    pub fn copy_from(&mut self, board: &Board, context: &Context) {
        let rows = self.rows_to_copy(context);
        self.with_bands(rows, &mut |bands| {
            let (threads, words) = (bands.len(), board.words().chunks(rows * board.stride()));
            threads::for_each(threads, bands.iter_mut().zip(words), |(band, words)| {
                band.unpack(context.backend, words);
            });
        });
    }

    /// Packs every row, as a board holds them.
    pub fn pack(&mut self, backend: Backend, words: &mut [u64]) {
        self.read(backend, 0..self.width, 0..self.height, words);
    }

    pub fn unpack(&mut self, backend: Backend, words: &[u64]) {
        self.write(backend, 0..self.width, 0..self.height, words);
    }

    pub fn cell(&mut self, x: usize, y: usize) -> &[u8] {
        let size = self.encoding.size();
        match &mut self.memory {
            Memory::Strided(span, strides) => {
                span.cells(strides.offset(x, y)..strides.offset(x, y) + size)
            }
            Memory::Nested(rows) => &rows.row(y)[x * size..][..size],
        }
    }

    pub fn cell_mut(&mut self, x: usize, y: usize) -> &mut [u8] {
        let size = self.encoding.size();
        match &mut self.memory {
            Memory::Strided(span, strides) => {
                span.cells_mut(strides.offset(x, y)..strides.offset(x, y) + size)
            }
            Memory::Nested(rows) => &mut rows.row(y)[x * size..][..size],
        }
    }
}

/// Sharing the rows out among threads.
impl View<'_> {
    /// The work of one pass over the cells.
    #[inline]
    pub fn work(&self) -> u64 {
        byte_work(self.width * self.height * self.encoding.size())
    }

    /// The number of rows for each thread that packs or unpacks.
    fn rows_to_copy(&self, context: &Context) -> usize {
        self.band_rows(context.threads_to_wake(self.work(), self.height)).unwrap_or(self.height)
    }

    /// The number of rows for each thread, if there are several and the rows can be shared out.
    #[inline]
    pub fn band_rows(&self, threads: usize) -> Option<usize> {
        let divisible = match self.memory {
            Memory::Strided(_, strides) => 0 < strides.across && strides.across < strides.down,
            Memory::Nested(_) => true,
        };
        (threads > 1 && divisible).then(|| self.height.div_ceil(threads))
    }

    /// Calls `work` on the view cut into bands of `rows` rows.
    pub fn with_bands(&mut self, rows: usize, work: &mut dyn FnMut(&mut [View])) {
        let Self { encoding, width, height, .. } = *self;
        if rows >= height {
            return work(std::slice::from_mut(self));
        }
        let mut nested_bands;
        let memories: Vec<Memory> = match &mut self.memory {
            Memory::Strided(span, strides) => {
                let (mut rest, from_zero) = (span.reborrow(), Strides { origin: 0, ..*strides });
                rest.split_off_front(strides.origin);
                let band = |_| {
                    Memory::Strided(rest.split_off_front(rows * strides.down as usize), from_zero)
                };
                (0..height.div_ceil(rows)).map(band).collect()
            }
            Memory::Nested(nested) => {
                nested_bands = nested.bands(rows);
                nested_bands.iter_mut().map(|band| Memory::Nested(&mut **band)).collect()
            }
        };
        let tops = (0..height).step_by(rows);
        let view = |(memory, top)| View { encoding, width, height: rows.min(height - top), memory };
        work(&mut memories.into_iter().zip(tops).map(view).collect::<Vec<_>>());
    }
}
