//! The thread pool after a panic, and inside a caller's own pool.

use super::*;
use crate::{Options, with_memory_limit};
use std::time::Instant;

/// Calls `work` on one of the pool's workers. Other tests may have them all, so it keeps trying.
fn on_a_worker(work: impl Fn() + Sync) {
    let (caller, done) = (thread::current().id(), OnceLock::new());
    for _ in 0..1000 {
        for_each(2, 0..2, |item| {
            if item == 0 {
                thread::sleep(Duration::from_millis(10));
            } else if thread::current().id() != caller {
                done.get_or_init(&work);
            }
        });
        if done.get().is_some() {
            return;
        }
    }
    panic!("no worker was ever idle");
}

#[test]
fn a_worker_that_panics_is_used_again() {
    for _ in 0..=*CORES {
        let panic = catch_unwind(|| on_a_worker(|| resume_unwind(Box::new(())))).unwrap_err();
        assert!(panic.is::<()>());
    }
}

#[test]
fn a_panic_in_the_progress_callback_stops_the_other_jobs() {
    let options = Options { progress: Some(&|_| panic!("in the callback")), ..Options::default() };
    let deadline = Instant::now() + Duration::from_secs(15);
    let job = |_, context: &Context| {
        while Instant::now() < deadline {
            thread::sleep(Duration::from_millis(100));
            context.poll()?;
        }
        Ok(())
    };
    let run = || options.run(0, |context| context.try_for_each_job(2, 0, 0..2, job));
    assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
    assert!(Instant::now() < deadline);
}

#[test]
fn a_limit_does_not_apply_to_the_other_jobs_of_a_callers_own_pool() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.scope(|scope| {
        scope.spawn(|_| assert_eq!(budget::limit(), None));
        with_memory_limit(Some(1 << 30), || {
            on_a_worker(|| thread::sleep(Duration::from_millis(200)));
            assert_eq!(budget::limit(), Some(1 << 30));
        });
    });
}
