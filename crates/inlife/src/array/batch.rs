//! Many boards in one array.
//!
//! A short job goes a [chunk](super::chunk) at a time, which stays in the cache from packing to
//! unpacking. A long one packs all the boards and unpacks them at the very end, so that stopping it
//! changes nothing.

use super::chunk::{CHUNK_WORDS, evenly_spaced, indices, offset};
use super::flat::{Array, Geometry};
use super::ribbon::{self, Ribbon};
use super::{Encoding, Job, in_place, integers};
use crate::board::Shape;
use crate::board::batch::Batch;
use crate::kernel::Kernel;
use crate::run::route::byte_work;
use crate::{Backend, Board, Context, Device, Error, Result, threads};
use std::iter::repeat;
use std::ops::Range;

/// The most cells times generations in a short job: a few hundredths of a second.
const SHORT_JOB: u128 = 1 << 33;

/// The counts for these boards, out of one count for all boards or one for each.
fn counts_for(generations: &[u64], boards: Range<usize>) -> &[u64] {
    if generations.len() == 1 { generations } else { &generations[boards] }
}

impl Array<'_> {
    pub(super) fn advance_batch(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        self.check_batch(job.context)?;
        let (words, longest) = (self.geometry.words(), *generations.iter().max().unwrap_or(&0));
        let work = longest as u128 * 64 * words as u128 * self.boards() as u128;
        let plain = self.geometry.view(&mut self.bytes, 0).can_stream(job);
        let short = match longest {
            0 | 1 => job.context.device == Device::Cpu,
            _ => plain && work <= SHORT_JOB && self.boards_lie_in_order(),
        };
        if plain && generations == [1] && self.step_adjacent_boards(job) {
            Ok(())
        } else if longest <= 1 && plain && (words > CHUNK_WORDS || self.together() == 1) {
            self.stream_each(generations, job)
        } else if let Some(shape) = self.ribbon_shape(generations, job).filter(|_| plain) {
            self.advance_ribbons(shape, job)
        } else if short && words <= CHUNK_WORDS {
            let threads = job.context.threads_to_wake((work / 64) as u64, usize::MAX);
            self.advance_chunks(threads.max(self.threads(job.context)), generations, job)
        } else {
            self.advance_copy(generations, job)
        }
    }

    /// One generation on boards whose cells lie next to one another's, if they suit [`integers`].
    fn step_adjacent_boards(&mut self, job: &Job) -> bool {
        let boards = self.boards();
        evenly_spaced(&self.batch, self.geometry.encoding.size() as isize)
            && integers::step(&mut self.geometry.view(&mut self.bytes, 0), boards, job)
    }

    /// No generation or one, on large boards. Threads share out the boards, or else their rows.
    fn stream_each(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        let threads = self.threads(job.context);
        let by_board = self.boards() >= threads && self.boards_lie_in_order();
        let context = if by_board { job.context.on_one_thread() } else { *job.context };
        self.try_chunks(if by_board { threads } else { 1 }, repeat(()), |chunk, ()| {
            for board in chunk.boards.clone() {
                if counts_for(generations, board..board + 1) == [1] {
                    in_place::step(&mut chunk.view(board), &Job { context: &context, ..*job });
                }
            }
            Ok(())
        })
    }

    /// The boards' shape, if the job is one for a [`Ribbon`], and large enough to pay for its masks.
    fn ribbon_shape(&mut self, generations: &[u64], job: &Job) -> Option<Shape> {
        let Geometry { width, height, encoding, .. } = self.geometry;
        let cells = width * height * self.boards();
        let end_to_end = self.bytes.len() == cells * encoding.size()
            && self.boards_lie_in_order()
            && self.geometry.view(&mut self.bytes, 0).rows_touch();
        let suits = generations == [1] && width * height <= ribbon::LENGTH / 2;
        (end_to_end && suits && cells >= 4 * ribbon::LENGTH)
            .then(|| Shape::of(width, height, job.edges))
    }

    fn advance_ribbons(&mut self, shape: Shape, job: &Job) -> Result<()> {
        let (ribbon, kernel) = (Ribbon::new(shape), Kernel::new(&job.rule, job.context.backend));
        let (threads, encoding) = (self.threads(job.context), self.geometry.encoding);
        let share = self.boards().div_ceil(threads) * shape.width * shape.height * encoding.size();
        threads::for_each(
            threads,
            self.bytes.cells_mut(0..self.bytes.len()).chunks_mut(share),
            |bytes| ribbon.advance(&kernel, &encoding, bytes),
        );
        Ok(())
    }

    fn advance_chunks(&mut self, threads: usize, generations: &[u64], job: &Job) -> Result<()> {
        let (geometry @ Geometry { width, height, .. }, context) =
            (self.geometry, job.context.on_one_thread());
        self.try_chunks(threads, repeat(()), |chunk, ()| {
            let mut words = vec![0; chunk.boards.len() * geometry.words()];
            chunk.pack(context.backend, &mut words);
            let generations = counts_for(generations, chunk.boards.clone());
            Batch { width, height, generations }
                .advance(&mut words, &Job { context: &context, ..*job })?;
            chunk.unpack(context.backend, &words);
            Ok(())
        })
    }

    fn advance_copy(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        let Geometry { width, height, .. } = self.geometry;
        let mut packed = self.pack_batch(job.context)?;
        Batch { width, height, generations }.advance(packed.words_mut(), job)?;
        let parts = packed.words().chunks(self.together() * self.geometry.words());
        self.try_chunks(self.threads(job.context), parts, |chunk, words| {
            chunk.unpack(job.context.backend, words);
            Ok(())
        })
    }

    /// A packed copy of all the boards, each below the one before.
    pub(crate) fn stacked(&mut self, context: &Context) -> Result<Board> {
        let Geometry { width, height, .. } = self.geometry;
        if [width, height, self.boards()].contains(&0) {
            return Board::new(width, height.saturating_mul(self.boards()));
        }
        self.check_batch(context).or_else(|_| self.find_fault())?;
        self.pack_batch(context)
    }

    /// Fails at some cell that is neither 0 nor 1; [`Array::find_fault`] says where.
    fn check_batch(&mut self, context: &Context) -> Result<()> {
        if self.geometry.encoding == Encoding::BOOL {
            return Ok(());
        }
        let threads = self.threads(context);
        self.in_memory_order().try_chunks(threads, repeat(()), |chunk, ()| {
            let mut valid = true;
            chunk.for_each_view(|view, _| valid &= view.is_valid(context.backend));
            valid.then_some(()).ok_or(Error::Cell { board: Vec::new(), row: 0, column: 0 })
        })
    }

    fn pack_batch(&mut self, context: &Context) -> Result<Board> {
        let Geometry { width, height, .. } = self.geometry;
        let mut packed = Board::new(width, height * self.boards())?;
        let parts = packed.words_mut().chunks_mut(self.together() * self.geometry.words());
        self.try_chunks(self.threads(context), parts, |chunk, words| {
            chunk.pack(context.backend, words);
            Ok(())
        })?;
        Ok(packed)
    }

    /// The number of threads that it pays to pack and unpack with.
    fn threads(&self, context: &Context) -> usize {
        let Geometry { width, height, encoding, .. } = self.geometry;
        let work = byte_work(self.boards() * width * height * encoding.size());
        context.threads_for_work(work, usize::MAX)
    }

    /// Fails at the first cell that is neither 0 nor 1, by the caller's own indices.
    pub(super) fn find_fault(&mut self) -> Result<()> {
        for board in 0..self.boards() {
            let mut view = self.geometry.view(&mut self.bytes, offset(&self.batch, board));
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
