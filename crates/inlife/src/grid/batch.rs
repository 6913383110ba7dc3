//! Many boards in one array.
//!
//! A short job goes a few boards at a time, which stay in the cache from packing to unpacking. A
//! long one packs them all and unpacks them at the very end, so that stopping it changes nothing.

use super::array::{Array, Geometry};
use super::view::{BYTES_A_THREAD, View};
use super::{Encoding, Job, in_place};
use crate::board::batch::Batch;
use crate::kernel::LANES;
use crate::{Backend, Board, Device, Error, Options, Result, parallel};
use std::ops::Range;
use std::sync::Mutex;

/// The number of packed words in the boards that go together.
const CHUNK_WORDS: usize = 4096;

/// The most cells times generations in a short job: a few hundredths of a second.
const SHORT_JOB: u128 = 1 << 33;

/// Some boards in a row, with the bytes that hold them.
struct Chunk<'a> {
    boards: Range<usize>,
    bytes: &'a mut [u8],
    /// How far into the array's bytes those begin.
    start: usize,
    geometry: &'a Geometry,
    batch: &'a [(usize, isize)],
}

impl Chunk<'_> {
    #[inline]
    fn view(&mut self, board: usize) -> View<'_> {
        self.geometry.view(self.bytes, offset(self.batch, board) - self.start as isize)
    }

    /// Calls `visit` on all the boards as one tall one if their rows are evenly spaced, or else on
    /// each; and gives it the range of words that they pack into.
    fn for_each_view(&mut self, mut visit: impl FnMut(&mut View, Range<usize>)) {
        let Geometry { width, height, strides, .. } = *self.geometry;
        let stacked = self.batch.iter().try_rfold(
            height as isize * strides.down,
            |next, &(length, stride)| {
                (length == 1 || stride == next).then(|| next * length as isize)
            },
        );
        let together = if stacked.is_some() { self.boards.len() } else { 1 };
        let words = together * height * width.div_ceil(64);
        for (index, board) in self.boards.clone().step_by(together).enumerate() {
            visit(
                &mut View { height: together * height, ..self.view(board) },
                index * words..(index + 1) * words,
            );
        }
    }

    fn pack(&mut self, options: &Options, words: &mut [u64]) {
        self.for_each_view(|view, part| view.pack(options.backend, &mut words[part]));
    }

    fn unpack(&mut self, options: &Options, words: &[u64]) {
        self.for_each_view(|view, part| view.unpack(options.backend, &words[part]));
    }
}

/// The distance in bytes from the first board to this one.
#[inline]
fn offset(batch: &[(usize, isize)], board: usize) -> isize {
    indices(batch, board).zip(batch.iter().rev()).map(|(index, axis)| index as isize * axis.1).sum()
}

/// A board's index along each axis, from the last to the first.
#[inline]
fn indices(batch: &[(usize, isize)], board: usize) -> impl Iterator<Item = usize> {
    batch
        .iter()
        .rev()
        .scan(board, |rest, &(length, _)| Some(std::mem::replace(rest, *rest / length) % length))
}

impl Array<'_> {
    pub(super) fn advance_batch(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        let (Geometry { width, height, .. }, boards, options) =
            (self.geometry, self.boards(), job.options);
        let (words_each, longest) =
            (self.words_each(), generations.iter().copied().max().unwrap_or(0));
        let threads = self.threads(options);
        let of = |boards: Range<usize>| {
            if generations.len() == 1 { generations } else { &generations[boards] }
        };
        let one_thread = Options { threads: Some(1), progress: None, ..*options };

        self.check_batch(options)?;
        let work = longest as u128 * (64 * words_each * boards) as u128;
        if longest <= 1
            && words_each > CHUNK_WORDS
            && self.geometry.view(self.bytes, 0).can_stream(job)
        {
            for board in (0..boards).filter(|&board| of(board..board + 1) == [1]) {
                in_place::step(
                    &mut self.geometry.view(self.bytes, offset(&self.batch, board)),
                    job,
                );
            }
            Ok(())
        } else if (longest <= 1 || work <= SHORT_JOB)
            && words_each <= CHUNK_WORDS
            && options.device == Device::Cpu
        {
            let threads = threads.max(options.threads_for((work >> 24) as usize));
            self.try_chunks(threads, std::iter::repeat(()), |chunk, ()| {
                let mut words = vec![0; chunk.boards.len() * words_each];
                chunk.pack(options, &mut words);
                let batch = Batch { width, height, generations: of(chunk.boards.clone()) };
                batch.advance(&mut words, &Job { options: &one_thread, ..*job })?;
                chunk.unpack(options, &words);
                Ok(())
            })
        } else {
            let mut packed = self.pack_batch(options)?;
            Batch { width, height, generations }.advance(packed.words_mut(), job)?;
            self.try_chunks(
                threads,
                packed.words().chunks(self.together() * words_each),
                |chunk, words| {
                    chunk.unpack(options, words);
                    Ok(())
                },
            )
        }
    }

    /// A packed copy of all the boards, each below the one before.
    pub(crate) fn stacked(&mut self, options: &Options) -> Result<Board> {
        if self.words_each() == 0 {
            return Board::new(
                self.geometry.width,
                self.geometry.height.saturating_mul(self.boards()),
            );
        }
        self.check_batch(options).or_else(|_| self.find_fault())?;
        self.pack_batch(options)
    }

    /// Fails at some cell that is neither 0 nor 1; [`Array::find_fault`] says where.
    fn check_batch(&mut self, options: &Options) -> Result<()> {
        if self.geometry.encoding == Encoding::BOOL {
            return Ok(());
        }
        self.try_chunks(self.threads(options), std::iter::repeat(()), |chunk, ()| {
            let mut valid = true;
            chunk.for_each_view(|view, _| valid &= view.is_valid(options.backend));
            valid.then_some(()).ok_or(Error::Cell { board: Vec::new(), row: 0, column: 0 })
        })
    }

    fn pack_batch(&mut self, options: &Options) -> Result<Board> {
        let Geometry { width, height, .. } = self.geometry;
        let mut packed = Board::new_within(width, height * self.boards(), options.max_memory)?;
        let parts = packed.words_mut().chunks_mut(self.together() * self.words_each());
        self.try_chunks(self.threads(options), parts, |chunk, words| {
            chunk.pack(options, words);
            Ok(())
        })?;
        Ok(packed)
    }

    fn words_each(&self) -> usize {
        self.geometry.width.div_ceil(64) * self.geometry.height
    }

    /// The number of boards in a chunk.
    fn together(&self) -> usize {
        match CHUNK_WORDS / self.words_each() {
            0 => 1,
            boards => boards.next_multiple_of(LANES),
        }
    }

    /// The number of threads that it pays to pack and unpack with.
    fn threads(&self, options: &Options) -> usize {
        let Geometry { width, height, encoding, .. } = self.geometry;
        options.threads_for(self.boards() * width * height * encoding.size() / BYTES_A_THREAD)
    }

    /// Calls `work` on each chunk, with the next of `extras`.
    fn try_chunks<T>(
        &mut self,
        threads: usize,
        extras: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Chunk, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (boards, geometry, batch) = (self.boards(), &self.geometry, &self.batch[..]);
        let together = self.together();
        let ranges = (0..boards).step_by(together).map(|first| first..boards.min(first + together));
        if !self.boards_lie_in_order() {
            let bytes = &mut *self.bytes;
            return ranges.zip(extras).try_for_each(|(boards, extra)| {
                work(&mut Chunk { boards, bytes, start: 0, geometry, batch }, extra)
            });
        }
        let mut rest = &mut *self.bytes;
        let chunks = ranges.map(|range| {
            let start = offset(batch, range.start) as usize;
            let length = if range.end < boards {
                offset(batch, range.end) as usize - start
            } else {
                rest.len()
            };
            Chunk {
                boards: range,
                bytes: rest.split_off_mut(..length).unwrap_or_default(),
                start,
                geometry,
                batch,
            }
        });
        let outcome = Mutex::new(Ok(()));
        parallel::for_each(threads, chunks.zip(extras), |(mut chunk, extra)| {
            if let Err(error) = work(&mut chunk, extra) {
                *parallel::lock(&outcome) = Err(error);
            }
        });
        std::mem::replace(&mut parallel::lock(&outcome), Ok(()))
    }

    /// Whether each board ends before the next begins, so that threads can share out the bytes.
    fn boards_lie_in_order(&self) -> bool {
        let Geometry { width, height, strides, encoding } = self.geometry;
        let reach = |length: usize, stride: isize| (length as isize - 1) * stride.abs();
        let board =
            reach(width, strides.across) + reach(height, strides.down) + encoding.size() as isize;
        let outward = |span, &(length, stride)| {
            (length == 1 || stride >= span).then(|| span + reach(length, stride))
        };
        self.batch.iter().try_rfold(board, outward).is_some()
    }

    /// Fails at the first cell that is neither 0 nor 1, by the caller's own indices.
    pub(super) fn find_fault(&mut self) -> Result<()> {
        for board in 0..self.boards() {
            let mut view = self.geometry.view(self.bytes, offset(&self.batch, board));
            if !view.is_valid(Backend::default())
                && let Err(Error::Cell { row, column, .. }) = view.find_fault()
            {
                let mut board: Vec<usize> = indices(&self.batch, board).collect();
                board.reverse();
                return Err(Error::Cell { board, row, column });
            }
        }
        Ok(())
    }
}
