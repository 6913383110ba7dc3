//! Ctrl-C, `kill` and a terminal that closes.
//!
//! Usually nothing needs tidying, so the program ends at once, even while it waits for input.
//! While a [`Deferred`] lives, the signal is only noted, and the work stops at its next [`check`].

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

type Switch = LazyLock<Arc<AtomicBool>>;

static AT_ONCE: Switch = LazyLock::new(|| Arc::new(true.into()));

/// A terminal that has closed needs no tidying, so only a file can make this signal wait.
static HANG_UP_AT_ONCE: Switch = LazyLock::new(|| Arc::new(true.into()));

/// The exit status that the signal asks for, or 0.
static STATUS: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn listen() -> io::Result<()> {
    let catch = |signal, at_once: &Switch| {
        flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(at_once))?;
        flag::register_usize(signal, STATUS.clone(), 128 + signal as usize)
    };
    catch(SIGINT, &AT_ONCE)?;
    catch(SIGTERM, &AT_ONCE)?;
    #[cfg(unix)]
    {
        // A handler would undo `nohup`, which leaves neither of these on a terminal.
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            catch(signal_hook::consts::SIGHUP, &HANG_UP_AT_ONCE)?;
        }
        // Caught, a limit on file sizes is an ordinary error, and the unfinished file is removed.
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

/// Whether to go on.
pub fn check() -> ControlFlow<()> {
    if STATUS.load(SeqCst) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// The exit status of an interrupted run.
pub fn status() -> u8 {
    match STATUS.load(SeqCst) {
        0 => 128 + SIGINT as u8,
        status => status as u8,
    }
}

/// Keeps a signal from ending the program while a file or the terminal needs tidying.
pub struct Deferred {
    switch: &'static Switch,
    was_at_once: bool,
}

impl Deferred {
    fn new(switch: &'static Switch) -> Self {
        Self { switch, was_at_once: switch.swap(false, SeqCst) }
    }
}

pub fn defer_for_terminal() -> Deferred {
    Deferred::new(&AT_ONCE)
}

pub fn defer_for_file() -> [Deferred; 2] {
    [&AT_ONCE, &HANG_UP_AT_ONCE].map(Deferred::new)
}

impl Drop for Deferred {
    fn drop(&mut self) {
        self.switch.fetch_or(self.was_at_once, SeqCst);
    }
}
