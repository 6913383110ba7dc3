//! Many boards in one array.
//!
//! A short job goes a [chunk](super::chunk) at a time, which stays in the cache from packing to
//! unpacking. A long one packs all the boards and unpacks them at the very end, so that stopping it
//! changes nothing.

use super::chunk::{evenly_spaced, indices, is_interleaved, offset};
use super::flat::{Array, Geometry};
use super::ribbon::Ribbon;
use super::view::View;
use super::{Encoding, Job, integers};
use crate::board::{Board, Shape, batch};
use crate::kernel::{Backend, Kernel};
use crate::run::{
    ArrayFacts, ArrayRoute, BatchFacts, CHUNK_BYTES, Context, budget, byte_work, threads,
};
use crate::{Error, Result};
use std::iter::repeat;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

/// The counts for these boards, out of one count for all boards or one for each.
fn counts_for(generations: &[u64], boards: Range<usize>) -> &[u64] {
    if generations.len() == 1 { generations } else { &generations[boards] }
}

impl Array<'_> {
    /// Advances several boards, whose cells have been checked.
    pub(super) fn advance_batch(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        let (facts, boards) = (self.facts(generations, job), self.boards());
        match job.context.route_for(&facts) {
            ArrayRoute::Channels => integers::step(&mut self.view(0), boards, job),
            ArrayRoute::Ribbon => self.step_ribbons(job),
            ArrayRoute::Chunks => self.advance_chunks(facts.generations, generations, job)?,
            ArrayRoute::Packed => self.advance_packed(generations, job)?,
            route => self.step_each_board(route, generations, job),
        }
        Ok(())
    }

    fn facts(&mut self, generations: &[u64], job: &Job) -> ArrayFacts {
        let (Geometry { width, height, encoding, .. }, boards) = (self.geometry, self.boards());
        let are_channels = evenly_spaced(&self.batch, encoding.size() as isize);
        let has_no_gaps = self.bytes.len() == boards * width * height * encoding.size();
        let lie_in_order = self.boards_lie_in_order();
        let batch = Some(BatchFacts {
            boards,
            share_one_count: generations.len() == 1,
            suit_channels: are_channels
                && integers::suit(&self.view(0), boards, job.context.backend),
            lie_in_order,
            lie_end_to_end: lie_in_order && has_no_gaps && self.view(0).rows_touch(),
            are_interleaved: is_interleaved(&self.geometry, &self.batch),
            room: budget::room(),
        });
        let longest = generations.iter().copied().fold(0, u64::max);
        ArrayFacts { batch, ..self.view(0).facts(longest, job) }
    }

    fn view(&mut self, board: usize) -> View<'_> {
        self.geometry.view(&mut self.bytes, offset(&self.batch, board))
    }

    /// No generation or one, on large boards. Threads share out the boards, or else their rows.
    fn step_each_board(&mut self, route: ArrayRoute, generations: &[u64], job: &Job) {
        let threads = self.threads(job.context);
        let by_board = self.boards() >= threads && self.boards_lie_in_order();
        let context = if by_board { job.context.on_one_thread() } else { *job.context };
        self.for_each_chunk(if by_board { threads } else { 1 }, repeat(()), |chunk, ()| {
            for board in chunk.boards.clone() {
                if counts_for(generations, board..board + 1) == [1] {
                    chunk.view(board).step(route, &Job { context: &context, ..*job });
                }
            }
        });
    }

    fn step_ribbons(&mut self, job: &Job) {
        let Geometry { width, height, encoding, .. } = self.geometry;
        let ribbon = Ribbon::new(Shape::of(width, height, job.edges));
        let kernel = Kernel::new(&job.rule, job.context.backend);
        let threads = self.threads(job.context);
        let share = self.boards().div_ceil(threads) * width * height * encoding.size();
        let shares = self.bytes.cells_mut(0..self.bytes.len()).chunks_mut(share);
        threads::for_each(threads, shares, |bytes| ribbon.advance(&kernel, &encoding, bytes));
    }

    fn advance_chunks(&mut self, longest: u64, generations: &[u64], job: &Job) -> Result<()> {
        let (size, words) = ((self.geometry.width, self.geometry.height), self.geometry.words());
        let work = longest * (words * self.boards()) as u64;
        let threads = job.context.threads_to_wake(work, usize::MAX).max(self.threads(job.context));
        let (context, failure) = (&job.context.on_one_thread(), OnceLock::new());
        self.for_each_chunk(threads.min(budget::room() / CHUNK_BYTES), repeat(()), |chunk, ()| {
            let mut words = vec![0; chunk.boards.len() * words];
            chunk.pack(context.backend, &mut words);
            let generations = counts_for(generations, chunk.boards.clone());
            match batch::advance(size, &mut words, generations, &Job { context, ..*job }) {
                Ok(()) => chunk.unpack(context.backend, &words),
                Err(error) => drop(failure.set(error)),
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn advance_packed(&mut self, generations: &[u64], job: &Job) -> Result<()> {
        let (Geometry { width, height, .. }, backend) = (self.geometry, job.context.backend);
        let (mut packed, threads) = (self.pack_batch(job.context)?, self.threads(job.context));
        batch::advance((width, height), packed.words_mut(), generations, job)?;
        let parts = packed.words().chunks(self.together() * self.geometry.words());
        self.for_each_chunk(threads, parts, |chunk, words| chunk.unpack(backend, words));
        Ok(())
    }

    /// A packed copy of all the boards, each below the one before.
    pub(crate) fn stacked(&mut self, context: &Context) -> Result<Board> {
        let Geometry { width, height, .. } = self.geometry;
        if [width, height, self.boards()].contains(&0) {
            return Board::new(width, height.saturating_mul(self.boards()));
        }
        self.check_batch(context)?;
        self.pack_batch(context)
    }

    /// Fails at the first cell that is neither 0 nor 1.
    pub(super) fn check_batch(&mut self, context: &Context) -> Result<()> {
        let (threads, valid) = (self.threads(context), AtomicBool::new(true));
        if self.geometry.encoding != Encoding::BOOL {
            self.in_memory_order().for_each_chunk(threads, repeat(()), |chunk, ()| {
                chunk.for_each_view(|view, _| view.check(context.backend, &valid));
            });
        }
        if valid.into_inner() { Ok(()) } else { self.find_fault(context.backend) }
    }

    fn pack_batch(&mut self, context: &Context) -> Result<Board> {
        let (Geometry { width, height, .. }, threads) = (self.geometry, self.threads(context));
        let mut packed = Board::new(width, height * self.boards())?;
        let parts = packed.words_mut().chunks_mut(self.together() * self.geometry.words());
        self.for_each_chunk(threads, parts, |chunk, words| chunk.pack(context.backend, words));
        Ok(packed)
    }

    /// The number of threads that it pays to pack and unpack with.
    fn threads(&self, context: &Context) -> usize {
        let Geometry { width, height, encoding, .. } = self.geometry;
        let work = byte_work(self.boards() * width * height * encoding.size());
        context.threads_for_work(work, usize::MAX)
    }

    /// Fails at the first cell that is neither 0 nor 1, by the caller's own indices.
    pub(super) fn find_fault(&mut self, backend: Backend) -> Result<()> {
        for board in 0..self.boards() {
            let mut view = self.view(board);
            if !view.is_valid(backend)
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
