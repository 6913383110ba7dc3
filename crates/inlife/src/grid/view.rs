//! One board in the caller's memory, whatever its type and layout, as rows of bits.

use super::scattered::Scattered;
use super::{Encoding, Job, in_place};
use crate::board::Shape;
use crate::kernel::{Cpu, with_cpu};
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
    Strided(&'a mut [u8], Strides),
    Nested(&'a mut dyn Nested),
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

    pub fn is_valid(&mut self, backend: Backend) -> bool {
        let (encoding, width, height) = (self.encoding, self.width, self.height);
        with_cpu!(backend, |cpu| {
            if let Some(cells) = self.whole() {
                return encoding.all_valid(cpu, cells);
            }
            let mut valid = true;
            for y in (0..height).rev() {
                valid &= match self.run(0..width, y) {
                    Some(cells) => encoding.all_valid(cpu, cells),
                    None => self.scattered(0..width, y).all_valid(cpu),
                };
            }
            valid
        })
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
        let (width, stride) = (self.width, self.width.div_ceil(64));
        with_cpu!(backend, |cpu| {
            let done = self.read_short_rows(cpu, 0, words);
            for y in done..self.height {
                self.read(cpu, 0..width, y, &mut words[y * stride..][..stride]);
            }
        })
    }

    pub fn unpack(&mut self, backend: Backend, words: &[u64]) {
        let (width, stride) = (self.width, self.width.div_ceil(64));
        with_cpu!(backend, |cpu| {
            let done = self.write_short_rows(cpu, 0, words);
            for y in done..self.height {
                self.write(cpu, 0..width, y, &words[y * stride..][..stride]);
            }
        })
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
            Memory::Strided(bytes, strides) => bytes[strides.origin..]
                .chunks_mut(rows * strides.down as usize)
                .map(|band| Memory::Strided(band, Strides { origin: 0, ..*strides }))
                .take(height.div_ceil(rows))
                .collect(),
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

/// Reaching the cells.
impl View<'_> {
    pub fn cell(&mut self, x: usize, y: usize) -> &mut [u8] {
        let size = self.encoding.size();
        match &mut self.memory {
            Memory::Strided(bytes, strides) => &mut bytes[strides.offset(x, y)..][..size],
            Memory::Nested(rows) => &mut rows.row(y)[x * size..][..size],
        }
    }

    /// All the cells, if they lie side by side.
    #[inline(always)]
    pub fn whole(&mut self) -> Option<&mut [u8]> {
        let row_bytes = (self.width * self.encoding.size()) as isize;
        let rows_touch =
            matches!(self.memory, Memory::Strided(_, strides) if strides.down == row_bytes);
        if rows_touch { self.run(0..self.width * self.height, 0) } else { None }
    }

    /// These columns of a row, if they lie side by side.
    #[inline(always)]
    fn run(&mut self, columns: Range<usize>, y: usize) -> Option<&mut [u8]> {
        let size = self.encoding.size();
        let row = match &mut self.memory {
            Memory::Strided(_, strides) if strides.across != size as isize => return None,
            Memory::Strided(bytes, strides) => &mut bytes[strides.offset(0, y)..],
            Memory::Nested(rows) => rows.row(y),
        };
        Some(&mut row[columns.start * size..columns.end * size])
    }

    #[inline(always)]
    pub fn read<C: Cpu>(&mut self, cpu: C, columns: Range<usize>, y: usize, words: &mut [u64]) {
        let encoding = self.encoding;
        match self.run(columns.clone(), y) {
            Some(cells) => encoding.pack_on(cpu, cells, words),
            None => self.scattered(columns, y).read(cpu, words),
        }
    }

    #[inline(always)]
    pub fn write<C: Cpu>(&mut self, cpu: C, columns: Range<usize>, y: usize, words: &[u64]) {
        let encoding = self.encoding;
        match self.run(columns.clone(), y) {
            Some(cells) => encoding.unpack_on(cpu, words, cells),
            None => self.scattered(columns, y).write(cpu, words),
        }
    }

    /// If rows are shorter than a word and lie end to end, packs most of those from `first` on that
    /// `words` has room for. Returns how many.
    #[inline(always)]
    pub fn read_short_rows<C: Cpu>(&mut self, cpu: C, first: usize, words: &mut [u64]) -> usize {
        let Self { encoding, width, .. } = *self;
        match self.short_rows(first) {
            Some(cells) => encoding.pack_short_rows(cpu, cells, width, words),
            None => 0,
        }
    }

    /// The reverse. The rest of the rows in `words` are spoilt, and must be written next.
    #[inline(always)]
    pub fn write_short_rows<C: Cpu>(&mut self, cpu: C, first: usize, words: &[u64]) -> usize {
        let Self { encoding, width, .. } = *self;
        match self.short_rows(first) {
            Some(cells) => encoding.unpack_short_rows(cpu, words, width, cells),
            None => 0,
        }
    }

    #[inline(always)]
    fn short_rows(&mut self, first: usize) -> Option<&mut [u8]> {
        let skipped = first * self.width * self.encoding.size();
        if self.width < 64 { Some(&mut self.whole()?[skipped..]) } else { None }
    }

    #[inline(always)]
    fn scattered(&mut self, columns: Range<usize>, y: usize) -> Scattered<'_> {
        let Memory::Strided(bytes, strides) = &mut self.memory else {
            unreachable!("the cells of a nested row lie side by side")
        };
        Scattered { encoding: self.encoding, bytes, strides: *strides, columns, y }
    }
}
