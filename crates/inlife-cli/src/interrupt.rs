//! Ctrl-C and `kill`.
//!
//! Usually nothing needs tidying, so the program ends at once, even while it waits for input.
//! While a [`Deferred`] lives, the signal is only noted, and the work stops at its next [`check`].

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

static AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// The exit status that the signal asks for, or 0.
static STATUS: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn listen() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 128 + signal, AT_ONCE.clone())?;
        flag::register_usize(signal, STATUS.clone(), 128 + signal as usize)?;
    }
    // Caught, a limit on file sizes is an ordinary error, and the unfinished file is removed.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Whether to go on.
pub fn check() -> ControlFlow<()> {
    if STATUS.load(SeqCst) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// The exit status of an interrupted run.
pub fn status() -> u8 {
    STATUS.load(SeqCst).max(128 + SIGINT as usize) as u8
}

/// Keeps a signal from ending the program while a file or the terminal needs tidying.
pub struct Deferred {
    was_at_once: bool,
}

pub fn defer() -> Deferred {
    Deferred { was_at_once: AT_ONCE.swap(false, SeqCst) }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        AT_ONCE.fetch_or(self.was_at_once, SeqCst);
    }
}
