//! Cutting a batch into chunks: a few boards that stay in the cache together, and go to one thread.

use super::flat::{Array, Geometry};
use super::raw::RawBytes;
use super::view::View;
use crate::board::engine::slab::cut;
use crate::kernel::{Backend, MOST_LANES};
use crate::run::{CHUNK_WORDS, FEWEST_INTERLEAVED, LARGEST_SHARING, threads};
use std::ops::Range;

/// The most chunks that a thread takes at once: more than any cache holds.
const LONGEST_STRETCH: usize = 1024;

/// Some boards in a row, with the bytes that hold them.
pub struct Chunk<'a> {
    pub boards: Range<usize>,
    pub bytes: RawBytes<'a>,
    /// How far into the array's bytes those begin.
    start: usize,
    pub geometry: &'a Geometry,
    batch: &'a [(usize, isize)],
}

impl Chunk<'_> {
    #[inline]
    pub fn view(&mut self, board: usize) -> View<'_> {
        self.geometry.view(&mut self.bytes, offset(self.batch, board) - self.start as isize)
    }

    /// Calls `visit` on all the boards as one tall one if their rows are evenly spaced, or else on
    /// each; and gives it the range of words that they pack into.
    pub fn for_each_view(&mut self, mut visit: impl FnMut(&mut View, Range<usize>)) {
        let Geometry { height, strides, .. } = *self.geometry;
        let stacked = evenly_spaced(self.batch, height as isize * strides.down);
        let together = if stacked { self.boards.len() } else { 1 };
        let words = together * self.geometry.words();
        for (index, board) in self.boards.clone().step_by(together).enumerate() {
            let mut view = View { height: together * height, ..self.view(board) };
            visit(&mut view, index * words..(index + 1) * words);
        }
    }

    pub fn pack(&mut self, backend: Backend, words: &mut [u64]) {
        match is_interleaved(self.geometry, self.batch) {
            true => self.pack_interleaved(backend, words),
            false => self.for_each_view(|view, at| view.pack(backend, view.all(), &mut words[at])),
        }
    }

    pub fn unpack(&mut self, backend: Backend, words: &[u64]) {
        match is_interleaved(self.geometry, self.batch) {
            true => self.unpack_interleaved(backend, words),
            false => self.for_each_view(|view, at| view.unpack(backend, view.all(), &words[at])),
        }
    }
}

/// The distance in bytes from the first board to this one.
#[inline]
pub fn offset(batch: &[(usize, isize)], board: usize) -> isize {
    indices(batch, board).zip(batch.iter().rev()).map(|(index, axis)| index as isize * axis.1).sum()
}

/// A board's index along each axis, from the last to the first.
#[inline]
pub fn indices(batch: &[(usize, isize)], board: usize) -> impl Iterator<Item = usize> {
    let lengths = batch.iter().rev().map(|axis| axis.0);
    lengths.scan(board, |rest, length| Some(std::mem::replace(rest, *rest / length) % length))
}

/// Whether every board is `distance` bytes after the one before.
pub fn evenly_spaced(batch: &[(usize, isize)], distance: isize) -> bool {
    let outward =
        |next, &(length, stride)| (length == 1 || stride == next).then(|| next * length as isize);
    batch.iter().try_rfold(distance, outward).is_some()
}

/// Whether they are packed as [interleaved](super::interleaved) boards. Those of one cell never need it.
pub fn is_interleaved(geometry: &Geometry, batch: &[(usize, isize)]) -> bool {
    evenly_spaced(batch, geometry.encoding.size() as isize)
        && batch.iter().map(|axis| axis.0).product::<usize>() >= FEWEST_INTERLEAVED
        && (geometry.width, geometry.height) != (1, 1)
}

impl Array<'_> {
    /// The number of boards in a chunk.
    pub(super) fn together(&self) -> usize {
        let boards = (CHUNK_WORDS / self.geometry.words()).max(1);
        match self.geometry.words() {
            _ if is_interleaved(&self.geometry, &self.batch) => boards.next_multiple_of(64),
            ..=LARGEST_SHARING => boards.next_multiple_of(MOST_LANES),
            _ => 1,
        }
    }

    /// Calls `work` on each chunk, with the next of `extras`. Only boards that
    /// [lie in order](Array::boards_lie_in_order) are shared among threads.
    pub(super) fn for_each_chunk<T>(
        &mut self,
        threads: usize,
        extras: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Chunk, T) + Sync,
    ) {
        let (all, geometry, batch) = (self.boards(), &self.geometry, &self.batch[..]);
        let ranges = cut(all, self.together());
        if !self.boards_lie_in_order() {
            return ranges.zip(extras).for_each(|(boards, extra)| {
                let bytes = self.bytes.reborrow();
                work(&mut Chunk { boards, bytes, start: 0, geometry, batch }, extra);
            });
        }
        let (count, mut rest) = (ranges.len(), self.bytes.reborrow());
        let mut chunks = ranges.zip(extras).map(|(boards, extra)| {
            let start = offset(batch, boards.start) as usize;
            let end =
                if boards.end < all { offset(batch, boards.end) as usize } else { usize::MAX };
            let bytes = rest.split_off_front(end - start);
            (Chunk { boards, bytes, start, geometry, batch }, extra)
        });
        // One stretch a thread, so that each pass over the array finds it in the same core's cache.
        let each = count.div_ceil(threads).min(LONGEST_STRETCH);
        let stretches = cut(count, each).map(|_| Vec::from_iter(chunks.by_ref().take(each)));
        threads::for_each(threads.min(stretches.len()), stretches, |stretch| {
            stretch.into_iter().for_each(|(mut chunk, extra)| work(&mut chunk, extra));
        });
    }

    /// Whether each board ends before the next begins, so that threads can share out the bytes.
    pub(super) fn boards_lie_in_order(&self) -> bool {
        let Geometry { width, height, strides, encoding } = self.geometry;
        let reach = |length: usize, stride: isize| (length as isize - 1) * stride.abs();
        let board =
            reach(width, strides.across) + reach(height, strides.down) + encoding.size() as isize;
        let outward = |span, &(length, stride)| {
            (length == 1 || stride >= span).then(|| span + reach(length, stride))
        };
        self.batch.iter().try_rfold(board, outward).is_some()
    }
}
