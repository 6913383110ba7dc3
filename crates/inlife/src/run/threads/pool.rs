//! The one pool of worker threads that all callers share.
//!
//! A job takes only workers that are idle, so it never waits behind another caller's. Rayon's global
//! pool would also hang in a forked child, which inherits the pool but not its threads.

use crate::run::budget;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, RwLock};

/// How many spins the caller waits for the workers before it sleeps: about as long as waking takes.
const SPINS: usize = 2000;

/// Nothing waits for this lock, since a forked child may inherit it locked.
static POOL: RwLock<Option<Arc<Pool>>> = RwLock::new(None);

struct Pool {
    threads: ThreadPool,
    /// The process that started them.
    process: u32,
    idle: AtomicUsize,
}

/// Calls `first` and then `shared` on this thread, and `shared` on up to `wanted` workers meanwhile.
pub fn run(wanted: usize, first: &mut dyn FnMut(), shared: &(dyn Fn() + Sync)) {
    let Some(pool) = pool_of(wanted) else {
        first();
        return shared();
    };
    let take = |idle: usize| Some(idle.saturating_sub(wanted));
    let workers = pool.idle.fetch_update(Relaxed, Relaxed, take).map_or(0, |idle| idle.min(wanted));
    let busy = AtomicUsize::new(workers);
    pool.threads.in_place_scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|_| {
                // A worker is idle again even after a panic.
                let outcome = catch_unwind(AssertUnwindSafe(shared));
                pool.idle.fetch_add(1, Relaxed);
                busy.fetch_sub(1, Relaxed);
                outcome.unwrap_or_else(|panic| resume_unwind(panic));
            });
        }
        first();
        shared();
        (0..SPINS).take_while(|_| busy.load(Relaxed) > 0).for_each(|_| std::hint::spin_loop());
        // A caller that belongs to another rayon pool runs that pool's jobs while it waits here.
        budget::suspend()
    });
}

/// A pool of at least `count` workers, unless the system will not start them.
fn pool_of(count: usize) -> Option<Arc<Pool>> {
    let process = std::process::id();
    let suits =
        |pool: &Arc<Pool>| pool.process == process && pool.threads.current_num_threads() >= count;
    if let Some(pool) = POOL.try_read().ok()?.clone().filter(suits) {
        return Some(pool);
    }
    let mut current = POOL.try_write().ok()?;
    // Dropping a parent's pool would wait on locks that its threads may hold.
    std::mem::forget(current.take_if(|pool| pool.process != process));
    let idle = count.max(*super::CORES - 1);
    let threads = ThreadPoolBuilder::new().num_threads(idle).build().ok()?;
    Some(current.insert(Arc::new(Pool { threads, process, idle: idle.into() })).clone())
}
