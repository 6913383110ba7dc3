//! A program as a solution: a board goes in as JSON, and a grid comes out.

use super::process::{self, Ending, MOST_OUTPUT_BYTES};
use inlife::tester::{Attempt, Outcome, Rows, Solution};
use inlife::{Error, Options, Result};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

/// The search for a smaller failure ends after so many runs, or so long.
const MOST_SHRINKING_RUNS: usize = 120;
const LONGEST_SHRINKING: Duration = Duration::from_secs(10);

/// More copies than this of a runtime such as Java's could exhaust the memory.
const MOST_AT_ONCE: usize = 8;

pub struct Program<'a> {
    command: &'a [OsString],
    time_limit: Duration,
    /// Only its `progress` is used.
    options: &'a Options<'a>,
    share_done: f64,
    shrinking_since: Option<Instant>,
}

impl<'a> Program<'a> {
    pub fn new(command: &'a [OsString], time_limit: Duration, options: &'a Options<'a>) -> Self {
        Self { command, time_limit, options, share_done: 0.0, shrinking_since: None }
    }

    fn attempt(&self, board: &Rows) -> Result<Attempt> {
        let input = format!("{}\n", serde_json::json!(board));
        let progress = self.options.progress;
        let should_stop = || progress.is_some_and(|report| report(self.share_done).is_break());
        let run = process::run(self.command, input.as_bytes(), self.time_limit, should_stop)
            .map_err(|cause| cannot_run(Path::new(&self.command[0]), &cause))?;
        let outcome = match run.ending {
            Ending::Exited(status) if status.success() => Outcome::of_output(&run.output, board),
            Ending::Exited(status) => Outcome::Crashed(describe(status)),
            Ending::TimedOut => Outcome::TimedOut(self.time_limit),
            Ending::Flooded => Outcome::Flooded(MOST_OUTPUT_BYTES),
            Ending::Stopped => return Err(Error::Interrupted),
        };
        // Output that was not read as the answer may still show what went wrong.
        let was_read = matches!(outcome, Outcome::Cells(_) | Outcome::Unreadable(_));
        let output = if was_read { &[] } else { run.output.trim_ascii_end() };
        let parts = [output, &run.errors].into_iter().filter(|part| !part.is_empty());
        Ok(Attempt::new(outcome, Vec::from_iter(parts.map(String::from_utf8_lossy)).join("\n")))
    }
}

impl Solution for Program<'_> {
    fn run(&mut self, board: &Rows) -> Result<Attempt> {
        self.attempt(board)
    }

    /// Most of a run is an interpreter starting, so several overlap well.
    fn run_some(&mut self, boards: &[Rows]) -> Result<Vec<Attempt>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let some = &boards[..boards.len().min(cores.clamp(2, MOST_AT_ONCE))];
        let this = &*self;
        let attempts = thread::scope(|scope| {
            let start =
                |board| thread::Builder::new().spawn_scoped(scope, move || this.attempt(board));
            let runs = Vec::from_iter(some.iter().map(start));
            runs.into_iter().map(|run| run?.join().expect("a run does not panic")).collect()
        });
        self.share_done += (1.0 - self.share_done) * some.len() as f64 / boards.len() as f64;
        attempts
    }

    fn may_shrink(&mut self, runs: usize) -> bool {
        let elapsed = self.shrinking_since.get_or_insert_with(Instant::now).elapsed();
        self.share_done = elapsed.div_duration_f64(LONGEST_SHRINKING).min(1.0);
        runs < MOST_SHRINKING_RUNS && elapsed < LONGEST_SHRINKING
    }
}

fn cannot_run(program: &Path, cause: &io::Error) -> Error {
    let name = program.display().to_string();
    let is_bare = program.components().count() == 1;
    let interpreter = "put its interpreter first, as in `inlife test -- python3 solution.py`";
    let why = match cause.kind() {
        ErrorKind::NotFound if is_bare && program.is_file() => {
            format!("it is not on the PATH; write ./{name}, or {interpreter}")
        }
        ErrorKind::NotFound if program.is_file() => "its interpreter was not found".into(),
        ErrorKind::NotFound if name.contains(' ') => {
            "no such program; there is no shell, so give each argument as a word of its own".into()
        }
        ErrorKind::NotFound => "no such program".into(),
        _ if program.is_dir() => "it is a directory".into(),
        _ if program.is_file() => format!("{cause}; if it is a script, {interpreter}"),
        _ => cause.to_string(),
    };
    Error::Invalid(format!("cannot run {name}: {why}"))
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("it ended with exit status {code}."),
        None => format!("it was killed by {status}."),
    }
}
