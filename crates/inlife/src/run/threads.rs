//! Sharing work between threads, cheaply enough for jobs of a few microseconds.

use super::budget::{self, Budget};
use super::context::Context;
use super::route::{WORDS_A_TILE, WORK_A_PANEL, WORK_A_SLEEPING_THREAD, WORK_A_THREAD};
use crate::{Error, Result};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

#[cfg(feature = "threads")]
mod pool;
#[cfg(all(test, feature = "threads"))]
#[path = "../../tests/unit/threads.rs"]
mod tests;

/// A request for more threads than this is taken to be a mistake, and gets this many.
const MOST_THREADS: usize = 1024;

/// What a thread's stack and fixed buffer take. The first few are within the limit's allowance.
const THREAD_BYTES: usize = 256 << 10;
const THREADS_NOT_COUNTED: usize = 16;

/// How often a caller with no work left polls, and so can stop the workers.
const IDLE_POLL: Duration = Duration::from_millis(20);

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

impl Context<'_> {
    /// How many threads to use on a job that has enough work for `shares` of them.
    #[inline]
    pub fn threads_for(&self, shares: usize) -> usize {
        if shares < 2 || !cfg!(feature = "threads") {
            return 1;
        }
        let most = MOST_THREADS.min(THREADS_NOT_COUNTED + budget::room() / THREAD_BYTES);
        self.threads.unwrap_or_else(|| *CORES).clamp(1, shares.min(most))
    }

    /// The threads for work of a kind that comes in quick succession, and that can be cut into at
    /// most so many `pieces`.
    #[inline]
    pub fn threads_for_work(&self, work: u64, pieces: usize) -> usize {
        self.threads_for((work / WORK_A_THREAD).min(pieces as u64) as usize)
    }

    /// The same, for work before which the threads will have gone to sleep.
    #[inline]
    pub fn threads_to_wake(&self, work: u64, pieces: usize) -> usize {
        self.threads_for((work / WORK_A_SLEEPING_THREAD).min(pieces as u64) as usize)
    }

    /// The threads for many generations on one board.
    pub fn threads_for_panels(&self, words: usize, generations: u64) -> usize {
        let work = (words as u64).saturating_mul(generations);
        self.threads_for((work / WORK_A_PANEL).min(words as u64 / WORDS_A_TILE) as usize)
    }

    /// Calls `run` on every item, on up to `threads` threads: as many as have memory for `bytes_each`.
    /// Each call gets a context that stops it once any has failed or panicked, or the caller has
    /// asked to stop.
    pub fn try_for_each_job<I: ExactSizeIterator + Send>(
        &self,
        threads: usize,
        bytes_each: usize,
        items: I,
        run: impl Fn(I::Item, &Context) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = threads.min(budget::room() / bytes_each.saturating_add(THREAD_BYTES)).max(1);
        let (count, items) = (items.len() as f64, Mutex::new(items.enumerate()));
        let (caller, failure, at_work) = (thread::current(), OnceLock::new(), RwLock::new(()));
        let note = |outcome: Result<()>| drop(outcome.map_err(|error| failure.set(error)));
        let next = || lock(&items).next().filter(|_| failure.get().is_none());
        let budget = Budget::share(threads);
        let each = if threads > 1 { self.on_one_thread() } else { *self };
        let work = |is_caller: bool| {
            let (_scope, working) = (budget.enter(), at_work.read());
            while let Some((index, item)) = next() {
                let progress = |share: f64| {
                    if is_caller {
                        note(self.part((index as f64 + share) / count..1.0).poll());
                    }
                    failure.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
                };
                note(run(item, &Context { progress: Some(&progress), span: (0.0, 1.0), ..each }));
            }
            drop(working);
            caller.unpark();
            // Only the caller's thread may report progress, so it polls until the others finish.
            while is_caller && at_work.try_write().is_err() {
                note(self.part(1.0..1.0).poll());
                thread::park_timeout(IDLE_POLL);
            }
        };
        for_each(threads, 0..threads, |worker| {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(worker == 0))) {
                note(Err(Error::Interrupted));
                resume_unwind(panic);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Calls `work` on every item, on up to `threads` threads. The caller's is among them, and takes the
/// first item. With one thread it allocates nothing.
pub fn for_each<I: Iterator + Send>(threads: usize, mut items: I, work: impl Fn(I::Item) + Sync) {
    if threads <= 1 {
        return items.for_each(work);
    }
    // Taken first, so that a repeated job finds the same cells in the same core's cache.
    let first = items.next();
    with_helpers(threads - 1, || first.into_iter().for_each(&work), items, &work);
}

/// The same, on one thread for each of `scratch`: the working memory that `work` needs.
pub fn for_each_with<T: Send, I: Iterator + Send>(
    scratch: &mut [T],
    items: I,
    work: impl Fn(&mut T, I::Item) + Sync,
) {
    let items = Mutex::new(items);
    for_each(scratch.len(), scratch.iter_mut(), |scratch| {
        std::iter::from_fn(|| lock(&items).next()).for_each(|item| work(scratch, item));
    });
}

/// Calls `lead` on this thread, while up to `helpers` others call `help` on the items. This thread
/// then takes any items that are left.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn with_helpers<T, I: Iterator + Send>(
    helpers: usize,
    lead: impl FnOnce() -> T,
    items: I,
    help: impl Fn(I::Item) + Sync,
) -> T {
    #[cfg(feature = "threads")]
    if helpers > 0 {
        let (items, mut lead, mut result) = (Mutex::new(items), Some(lead), None);
        let rest = || std::iter::from_fn(|| lock(&items).next()).for_each(&help);
        pool::run(helpers, &mut || result = lead.take().map(|lead| lead()), &rest);
        return result.expect("the pool calls it once");
    }
    let result = lead();
    items.for_each(help);
    result
}

/// Locks a mutex, even a poisoned one: the panic that poisoned it is on its way to the caller.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
