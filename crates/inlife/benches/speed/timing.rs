//! Timing and printing, for every topic.

use std::time::{Duration, Instant};

/// How long to go on repeating a short measurement.
const PATIENCE: Duration = Duration::from_millis(200);

/// The shortest time in seconds that `run` takes on a fresh `prepare()`, and what it left.
pub fn fastest<T>(mut prepare: impl FnMut() -> T, mut run: impl FnMut(&mut T)) -> (f64, T) {
    let (began, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let mut subject = prepare();
        let start = Instant::now();
        run(&mut subject);
        best = best.min(start.elapsed().as_secs_f64());
        if began.elapsed() > PATIENCE {
            return (best, subject);
        }
    }
}

/// Prints the head of a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
