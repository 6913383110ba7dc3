//! One board in the caller's memory, whatever its type and layout, as rows of bits.

use super::raw::Span;
use super::{Encoding, Job, in_place};
use crate::board::Shape;
use crate::{Backend, Board, Device, Error, Options, Result, parallel};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// A thread needs this many bytes of cells to earn back the time that it takes to start on them;
/// and more where it will have gone to sleep since its last job.
pub const BYTES_A_THREAD: usize = 1 << 19;
const BYTES_A_SLEEPING_THREAD: usize = 1 << 22;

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
        self.check(if streams { BYTES_A_THREAD } else { BYTES_A_SLEEPING_THREAD }, job.options)?;
        match generations {
            0 => {}
            _ if streams => in_place::step(self, job),
            _ => {
                let mut board = self.packed(job.options)?;
                board.set_rule(job.rule);
                board.set_edges(job.edges)?;
                board.advance_with(generations, job.options)?;
                self.copy_from(&board, job.options);
            }
        }
        Ok(())
    }

    /// Whether one generation can be done without a packed copy.
    pub fn can_stream(&self, job: &Job) -> bool {
        Shape::of(self.width, self.height, job.edges).is_some() && job.options.device == Device::Cpu
    }

    /// Fails at the first cell that is neither 0 nor 1.
    fn check(&mut self, bytes_a_thread: usize, options: &Options) -> Result<()> {
        let valid = AtomicBool::new(true);
        if *self.encoding != Encoding::BOOL {
            match self.band_rows(bytes_a_thread, options) {
                None => valid.store(self.is_valid(options.backend), Ordering::Relaxed),
                Some(rows) => self.with_bands(rows, &mut |bands| {
                    parallel::for_each(bands.len(), bands.iter_mut(), |band| {
                        valid.fetch_and(band.is_valid(options.backend), Ordering::Relaxed);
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
    fn packed(&mut self, options: &Options) -> Result<Board> {
        let mut board = Board::new_within(self.width, self.height, options.max_memory)?;
        let (rows, stride) = (
            self.band_rows(BYTES_A_SLEEPING_THREAD, options).unwrap_or(self.height),
            board.stride(),
        );
        self.with_bands(rows, &mut |bands| {
            let (threads, words) = (bands.len(), board.words_mut().chunks_mut(rows * stride));
            parallel::for_each(threads, bands.iter_mut().zip(words), |(band, words)| {
                band.pack(options.backend, words);
            });
        });
        Ok(board)
    }

    pub fn copy_from(&mut self, board: &Board, options: &Options) {
        let rows = self.band_rows(BYTES_A_SLEEPING_THREAD, options).unwrap_or(self.height);
        self.with_bands(rows, &mut |bands| {
            let (threads, words) = (bands.len(), board.words().chunks(rows * board.stride()));
            parallel::for_each(threads, bands.iter_mut().zip(words), |(band, words)| {
                band.unpack(options.backend, words);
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
    /// The number of rows for each thread, if it pays to use more than one.
    #[inline]
    pub fn band_rows(&self, bytes_a_thread: usize, options: &Options) -> Option<usize> {
        let bytes = self.width * self.height * self.encoding.size();
        let threads = options.threads_for((bytes / bytes_a_thread).min(self.height));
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
