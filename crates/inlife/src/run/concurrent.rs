//! The parts of a table that many threads fill at once: its free places, the work of growing it,
//! and waiting for another thread.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// How often a waiting thread spins before it gives its core to any other that is ready.
const SPINS: u32 = 200;

/// A thread takes this many places beyond its needs, so that it seldom has to ask.
const MOST_SPARE: usize = 2048;

/// A value with cache lines of its own, so that writing it does not slow the readers of others.
#[derive(Default)]
#[repr(align(128))]
pub struct Padded<T>(pub T);

impl<T> Deref for Padded<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// Waits a moment for another thread. `tries` counts the calls since the wait began.
#[inline]
pub fn back_off(tries: &mut u32) {
    *tries = tries.saturating_add(1);
    if *tries < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}

/// The places in a table, which threads take in runs.
pub struct Places<'a> {
    taken: Padded<AtomicUsize>,
    /// The table's own count of them, which is brought up to date when this is dropped.
    count: &'a mut usize,
    /// The most places that a refused request would have needed.
    wanted: AtomicUsize,
    pub capacity: usize,
}

impl<'a> Places<'a> {
    pub fn new(count: &'a mut usize, capacity: usize) -> Self {
        Self { taken: Padded((*count).into()), count, wanted: 0.into(), capacity }
    }

    /// Makes `spare`, a thread's unused places, at least `count` long. If that fails, the table must
    /// grow. A run that cannot be lengthened is abandoned, and its places are never used.
    pub fn refill(&self, spare: &mut Range<usize>, count: usize) -> bool {
        let end = |start: usize| (start + count + MOST_SPARE.min(start / 8)).min(self.capacity);
        let take = |start| (start + count <= self.capacity).then(|| end(start));
        match self.taken.fetch_update(Relaxed, Relaxed, take) {
            Ok(start) => *spare = if spare.end == start { spare.start } else { start }..end(start),
            Err(taken) => _ = self.wanted.fetch_max(taken + count, Relaxed),
        }
        spare.len() >= count
    }

    /// The capacity that the table must grow to, if a request has been refused.
    pub fn shortage(&self) -> Option<usize> {
        Some(self.wanted.load(Relaxed)).filter(|&wanted| wanted > self.capacity)
    }

    /// Takes back a thread's `spare` places, if they are the last run.
    pub fn give_back(&self, spare: &mut Range<usize>) {
        if self.taken.compare_exchange(spare.end, spare.start, Relaxed, Relaxed).is_ok() {
            *spare = 0..0;
        }
    }
}

impl Drop for Places<'_> {
    fn drop(&mut self) {
        *self.count = self.taken.load(Relaxed);
    }
}

/// Work on the indices below some number, which any thread may help with.
#[derive(Default)]
pub struct Pieces {
    next: AtomicUsize,
    end: usize,
}

impl Pieces {
    pub fn below(end: usize) -> Self {
        Self { next: 0.into(), end }
    }

    /// Takes ranges of up to `length` until none is left.
    pub fn take(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let end = move |start: usize| self.end.min(start + length);
        let after = move |start| (start < self.end).then(|| end(start));
        std::iter::from_fn(move || self.next.fetch_update(Relaxed, Relaxed, after).ok())
            .map(move |start| start..end(start))
    }
}
