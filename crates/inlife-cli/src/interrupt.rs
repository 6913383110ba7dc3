//! Ctrl-C, `kill` and a terminal that closes.
//!
//! Usually nothing needs tidying, so the program ends at once, even while it waits for input.
//! While a [`Deferred`] lives, the signal is only noted, and the work stops at its next [`check`].
//! The signal takes effect when the last one is dropped.
//!
//! Either way the program dies of the signal. If it exited with a status, a shell would take it
//! that Ctrl-C had been dealt with, and would go on with its loop or script.

mod disposition;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// Signals that are deferred together.
struct Group {
    /// Whether `deferrals` is 0, in the form that a handler reads.
    at_once: Arc<AtomicBool>,
    deferrals: AtomicUsize,
    /// The signal that has arrived, or 0.
    pending: Arc<AtomicUsize>,
}

/// Ctrl-C and `kill`.
static STOP: LazyLock<Group> = LazyLock::new(Group::new);

/// A terminal that has closed needs no tidying, so a progress bar does not make this signal wait.
static HANG_UP: LazyLock<Group> = LazyLock::new(Group::new);

impl Group {
    fn new() -> Self {
        Self { at_once: Arc::new(true.into()), deferrals: 0.into(), pending: Arc::default() }
    }

    /// Handles `signal`, unless it is ignored, as under `nohup` or in a script's background job.
    fn catch(&self, signal: c_int) -> io::Result<()> {
        if disposition::is_ignored(signal) {
            return Ok(());
        }
        // It is noted first, so that it is not lost if another thread ends the deferral just then.
        flag::register_usize(signal, self.pending.clone(), signal as usize)?;
        if can_die_of_a_signal() {
            flag::register_conditional_default(signal, self.at_once.clone())?;
        } else {
            flag::register_conditional_shutdown(signal, 128 + signal, self.at_once.clone())?;
        }
        Ok(())
    }

    fn pending(&self) -> Option<c_int> {
        Some(self.pending.load(SeqCst) as c_int).filter(|&signal| signal != 0)
    }

    fn defer(&'static self) -> Deferred {
        self.deferrals.fetch_add(1, SeqCst);
        self.at_once.store(false, SeqCst);
        Deferred(self)
    }
}

pub fn listen() -> io::Result<()> {
    STOP.catch(SIGINT)?;
    STOP.catch(SIGTERM)?;
    #[cfg(unix)]
    {
        HANG_UP.catch(signal_hook::consts::SIGHUP)?;
        // Caught, a limit on file sizes is an ordinary error, and the unfinished file is removed.
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

fn pending() -> Option<c_int> {
    STOP.pending().or(HANG_UP.pending())
}

/// Whether to go on.
pub fn check() -> ControlFlow<()> {
    if pending().is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Ends an interrupted program. If no signal came, Ctrl-C was read as a key.
pub fn die() -> ! {
    let signal = pending().unwrap_or(SIGINT);
    if can_die_of_a_signal() {
        let _ = low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// Windows has no such way to end, and the first process of a container is immune to it.
fn can_die_of_a_signal() -> bool {
    cfg!(unix) && std::process::id() != 1
}

/// Keeps a signal from ending the program while a file or the terminal needs tidying.
pub struct Deferred(&'static Group);

pub fn defer_for_terminal() -> Deferred {
    STOP.defer()
}

/// For what must be tidied up after SIGHUP and SIGQUIT too: the terminal's modes, or programs that
/// run in process groups of their own.
pub fn defer_all() -> io::Result<[Deferred; 2]> {
    #[cfg(unix)]
    STOP.catch(signal_hook::consts::SIGQUIT)?;
    Ok([STOP.defer(), HANG_UP.defer()])
}

pub fn defer_for_file() -> [Deferred; 2] {
    [STOP.defer(), HANG_UP.defer()]
}

impl Drop for Deferred {
    fn drop(&mut self) {
        let Self(group) = self;
        if group.deferrals.fetch_sub(1, SeqCst) == 1 {
            group.at_once.store(true, SeqCst);
            if group.pending().is_some() {
                die();
            }
        }
    }
}
