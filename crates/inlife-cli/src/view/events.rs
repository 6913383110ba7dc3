//! Waiting for a key, the mouse or a signal.
//!
//! The terminal is read on a thread of its own, because crossterm may never return from reading
//! one that has closed. So the viewer's own thread is always free to notice a signal.

use crate::failure::{Failure, Result};
use crate::interrupt;
use crossterm::event::{self, Event};
use inlife::Error;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// How long a signal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Further events wait in the terminal.
const MOST_QUEUED: usize = 1024;

pub struct Events(Receiver<io::Result<Event>>);

impl Events {
    pub fn listen() -> io::Result<Self> {
        // The first call starts watching for resizes, and none may be missed while the thread starts.
        event::poll(Duration::ZERO)?;
        let (sender, receiver) = mpsc::sync_channel(MOST_QUEUED);
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(Self(receiver))
    }

    /// The next event, unless `deadline` comes first. A signal is an error.
    pub fn next(&mut self, deadline: Option<Instant>) -> Result<Option<Event>> {
        loop {
            if interrupt::check().is_break() {
                return Err(Error::Interrupted.into());
            }
            let left =
                deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
            match self.0.recv_timeout(left.min(LONGEST_WAIT)).ok() {
                Some(Ok(Event::Key(key))) if key.is_release() => {}
                Some(Ok(event)) => return Ok(Some(event)),
                Some(Err(cause)) => {
                    // If the terminal has closed, SIGHUP follows, and should set the exit status.
                    std::thread::sleep(LONGEST_WAIT);
                    return Err(Failure::new(format!("cannot read the terminal: {cause}")));
                }
                None if !io::stdout().is_terminal() => {
                    return Err(Failure::new("the terminal has closed"));
                }
                None if left.is_zero() => return Ok(None),
                None => {}
            }
        }
    }
}
