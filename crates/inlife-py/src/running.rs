//! Long work: without the GIL, within memory, and stopped by Ctrl-C.

use crate::errors::exception;
use inlife::Options;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use std::cell::Cell;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Milliseconds between looks for a signal. Each needs the GIL, which another thread may hold.
const SIGNAL_INTERVAL: u64 = 100;

/// Up to this size, an array is not worth asking the system about.
const UNCHECKED_BYTES: u128 = 8 << 20;

/// Runs `work` without the GIL, within the memory limit of `options` or else a safe one. If a
/// signal handler raises, the work stops, and that is the error. Any other error is about the file
/// at `path`, if there is one.
pub fn detached<T: Send>(
    py: Python,
    options: Options,
    path: Option<&Path>,
    work: impl FnOnce(&Options) -> inlife::Result<T> + Send,
) -> PyResult<T> {
    let (start, next_look, raised) =
        (Instant::now(), AtomicU64::new(SIGNAL_INTERVAL), OnceLock::new());
    let progress = |_| {
        let now = start.elapsed().as_millis() as u64;
        if now >= next_look.load(Ordering::Relaxed) {
            next_look.store(now + SIGNAL_INTERVAL, Ordering::Relaxed);
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
        }
        if raised.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let watched = Options { progress: Some(&progress), ..options };
    // What is free does not include the cells that are already held, as the caller's own limit does.
    let free = options.max_memory.map_or_else(safe_memory, |_| None);
    let result = py.detach(|| inlife::with_memory_limit(free, || work(&watched)));
    match raised.into_inner() {
        Some(error) => Err(error),
        None => result.map_err(|error| exception(error, path)),
    }
}

/// The same, for work that takes no options.
pub fn simply<T: Send>(py: Python, work: impl FnOnce() -> inlife::Result<T> + Send) -> PyResult<T> {
    let free = safe_memory();
    py.detach(|| inlife::with_memory_limit(free, work)).map_err(|error| exception(error, None))
}

/// Raises MemoryError if an array of this many bytes would not fit in a safe limit. NumPy would
/// allocate it, and the system would end the process once it was filled.
#[pyfunction]
pub fn check_memory(bytes: u128) -> PyResult<()> {
    match (bytes > UNCHECKED_BYTES).then(safe_memory).flatten() {
        Some(limit) if bytes > limit as u128 => Err(PyMemoryError::new_err(format!(
            "no room for {} MiB more within the memory limit of {} MiB",
            bytes >> 20,
            limit >> 20
        ))),
        _ => Ok(()),
    }
}

/// Asking the system takes longer than a short call does, so the answer is kept for a second.
pub fn safe_memory() -> Option<usize> {
    thread_local! {
        static KEPT: Cell<Option<(Instant, Option<usize>)>> = const { Cell::new(None) };
    }
    let fresh = KEPT.get().filter(|kept| kept.0.elapsed() < Duration::from_secs(1));
    let kept = fresh.unwrap_or_else(|| (Instant::now(), inlife::safe_memory()));
    KEPT.set(Some(kept));
    kept.1
}
