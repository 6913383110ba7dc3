//! Sharing work between threads, cheaply enough for jobs of a few microseconds.

use crate::{Options, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

thread_local! {
    /// This thread's helpers, and the process that started them. Rayon's global pool would hang
    /// in a forked child, which inherits the pool but not its threads.
    static HELPERS: Cell<Option<(u32, ThreadPool)>> = const { Cell::new(None) };
}

/// More threads than this are a slip of the keyboard.
const MOST_THREADS: usize = 1024;

/// How many spins the caller waits for its helpers before it sleeps: about as long as waking takes.
const SPINS: usize = 2000;

/// How often a caller with no work left reports progress, and so can stop its helpers.
const IDLE_REPORT: Duration = Duration::from_millis(20);

impl Options<'_> {
    /// The options for one of many short jobs that run side by side.
    pub(crate) fn on_one_thread(&self) -> Self {
        Self { threads: Some(1), progress: None, ..*self }
    }

    /// How many threads to use on a job that has enough work for `shares` of them.
    #[inline]
    pub(crate) fn threads_for(&self, shares: usize) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        if shares < 2 {
            return 1;
        }
        self.threads.unwrap_or_else(|| *CORES).clamp(1, shares.min(MOST_THREADS))
    }
}

/// Calls `work` on every item, on up to `threads` threads, the caller's among them.
/// With one thread it allocates nothing.
pub(crate) fn for_each<I: Iterator + Send>(
    threads: usize,
    items: I,
    work: impl Fn(I::Item) + Sync,
) {
    let Some(pool) = (threads > 1).then(|| take_helpers(threads - 1)).flatten() else {
        return items.for_each(work);
    };
    let items = Mutex::new(items);
    let next = || lock(&items).next();
    let busy = AtomicUsize::new(threads - 1);
    pool.in_place_scope(|scope| {
        // Taken first, so that a repeated job finds the same cells in the same core's cache.
        let first = next();
        for _ in 1..threads {
            scope.spawn(|_| {
                std::iter::from_fn(next).for_each(&work);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        first.into_iter().chain(std::iter::from_fn(next)).for_each(&work);
        for _ in (0..SPINS).take_while(|_| busy.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
    HELPERS.set(Some((std::process::id(), pool)));
}

/// The same, on one thread for each of `tools`: the working memory that `work` needs.
pub(crate) fn for_each_with<T: Send, I: Iterator + Send>(
    tools: &mut [T],
    items: I,
    work: impl Fn(&mut T, I::Item) + Sync,
) {
    let items = Mutex::new(items);
    for_each(tools.len(), tools.iter_mut(), |tool| {
        std::iter::from_fn(|| lock(&items).next()).for_each(|item| work(tool, item));
    });
}

/// Calls `run` on every item, for jobs that are long enough to watch. Each gets options of its own:
/// with one thread if `threads` are running side by side, and with a progress callback that stops it
/// once any has failed or the caller has asked.
pub(crate) fn try_for_each_job<I: ExactSizeIterator + Send>(
    threads: usize,
    items: I,
    options: &Options,
    run: impl Fn(I::Item, &Options) -> Result<()> + Sync,
) -> Result<()> {
    let (count, items) = (items.len() as f64, Mutex::new(items.enumerate()));
    let (caller, failure, at_work) = (thread::current(), OnceLock::new(), RwLock::new(()));
    let note = |outcome: Result<()>| drop(outcome.map_err(|error| failure.set(error)));
    let next = || lock(&items).next().filter(|_| failure.get().is_none());
    let options =
        &Options { threads: if threads > 1 { Some(1) } else { options.threads }, ..*options };
    for_each(threads, 0..threads, |worker| {
        let is_caller = worker == 0;
        let working = at_work.read();
        while let Some((index, item)) = next() {
            let progress = |share| {
                if is_caller {
                    note(options.report((index as f64 + share) / count));
                }
                failure.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
            };
            note(run(item, &Options { progress: Some(&progress), ..*options }));
        }
        drop(working);
        caller.unpark();
        while is_caller && at_work.try_write().is_err() {
            note(options.report(1.0));
            thread::park_timeout(IDLE_REPORT);
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Locks a mutex, even a poisoned one: the panic that poisoned it is on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A pool of at least `count` threads, or `None` if the system will not start them.
fn take_helpers(count: usize) -> Option<ThreadPool> {
    match HELPERS.take() {
        Some((process, pool)) if process != std::process::id() => std::mem::forget(pool),
        Some((_, pool)) if pool.current_num_threads() >= count => return Some(pool),
        _ => {}
    }
    ThreadPoolBuilder::new().num_threads(count).build().ok()
}
