//! A progress bar on standard error, once a run has taken a second, and only on a terminal.
//!
//! It is short: the `^C` that a terminal echoes after a full line would start one that stays.

use crate::interrupt::{self, Deferred};
use inlife::Options;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FIRST_DRAW: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_LENGTH: usize = 24;

/// Calls `work` with options that show its progress and stop it on Ctrl-C.
pub fn watch<T>(options: &Options, work: impl FnOnce(&Options) -> T) -> T {
    show(options, None, work)
}

/// The same for work on `total` things, with how many are done in a second.
pub fn count<T>(
    options: &Options,
    total: u64,
    things: &'static str,
    work: impl FnOnce(&Options) -> T,
) -> T {
    show(options, Some((total, things)), work)
}

fn show<T>(
    options: &Options,
    counted: Option<(u64, &'static str)>,
    work: impl FnOnce(&Options) -> T,
) -> T {
    let is_seen = io::stderr().is_terminal();
    let bar = Mutex::new(Bar { start: Instant::now(), due: FIRST_DRAW, shown: None, counted });
    let report = |share_done: f64| {
        if is_seen && let Ok(mut bar) = bar.lock() {
            bar.update(share_done);
        }
        interrupt::check()
    };
    work(&Options { progress: Some(&report), ..*options })
}

struct Bar {
    start: Instant,
    /// How long after the start it is next drawn.
    due: Duration,
    /// Once it is on the screen, Ctrl-C must wait until it has been wiped.
    shown: Option<Deferred>,
    counted: Option<(u64, &'static str)>,
}

impl Bar {
    fn update(&mut self, share_done: f64) {
        let elapsed = self.start.elapsed();
        if elapsed < self.due {
            return;
        }
        self.due = elapsed + REDRAW;
        self.shown.get_or_insert_with(interrupt::defer_for_terminal);
        let done = "█".repeat((share_done * BAR_LENGTH as f64) as usize);
        let (percent, spent) = ((share_done * 100.0) as u8, elapsed.as_secs_f64());
        let left =
            time(spent * (1.0 - share_done) / share_done).map(|left| format!(", {left} left"));
        let times = time(spent).unwrap_or_default() + &left.unwrap_or_default();
        let rate = self.counted.map(|(total, things)| {
            format!(", {:.0} {things}/s", share_done * total as f64 / spent)
        });
        replace_line(&format!(
            "{done:░<BAR_LENGTH$} {percent:3}%  {times}{}",
            rate.unwrap_or_default()
        ));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if self.shown.is_some() {
            replace_line("");
        }
    }
}

/// A time in a unit that suits it; `None` if it is too long to mean anything.
fn time(seconds: f64) -> Option<String> {
    let units = [("s", 1.0), ("min", 60.0), ("h", 3600.0), ("days", 86400.0)];
    let (unit, length) = units.into_iter().find(|(_, length)| seconds < 100.0 * length)?;
    Some(format!("{:.0} {unit}", seconds / length))
}

fn replace_line(text: &str) {
    let _ = io::stderr().write_all(format!("\r{text}\x1b[K").as_bytes());
}
