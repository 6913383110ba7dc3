//! One run of another program, which may hang, write without end, or start programs of its own.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A program that writes more than this to standard output is stopped.
pub const MOST_OUTPUT_BYTES: usize = 1 << 20;

/// It may write any amount to standard error, of which the last so many bytes are kept.
const KEPT_ERROR_BYTES: usize = 16 << 10;

const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// How long the pipes are read after the end. They stay open only if a process has escaped.
const LONGEST_DRAIN: Duration = Duration::from_millis(500);

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    /// The caller asked for it.
    Stopped,
}

pub struct Run {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Runs `command` with `input`, which must fit in a pipe's buffer. However this returns, the
/// program has been killed if need be, and waited for.
pub fn run(
    command: &[OsString],
    input: &[u8],
    time_limit: Duration,
    should_stop: impl Fn() -> bool,
) -> io::Result<Run> {
    let mut group = Group::start(command)?;
    let (start, child) = (Instant::now(), &mut group.0);
    let output = child.stdout.take().expect("it is piped").take(MOST_OUTPUT_BYTES as u64 + 1);
    let output = Capture::start(output, usize::MAX)?;
    let errors = Capture::start(child.stderr.take().expect("it is piped"), KEPT_ERROR_BYTES)?;
    // A program may end without reading its input. It is judged by what it printed.
    let _ = child.stdin.take().expect("it is piped").write_all(input);
    let ending = loop {
        if should_stop() {
            break Ending::Stopped;
        } else if output.with_bytes(|bytes| bytes.len()) > MOST_OUTPUT_BYTES {
            break Ending::Flooded;
        } else if let Some(status) = child.try_wait()? {
            break Ending::Exited(status);
        } else if start.elapsed() > time_limit {
            break Ending::TimedOut;
        }
        thread::sleep(POLL_INTERVAL);
    };
    drop(group);
    let deadline = Instant::now() + LONGEST_DRAIN;
    let [output, errors] = [output, errors].map(|capture| capture.finish(deadline));
    let is_flood = output.len() > MOST_OUTPUT_BYTES && matches!(ending, Ending::Exited(_));
    Ok(Run { ending: if is_flood { Ending::Flooded } else { ending }, output, errors })
}

/// A process and, on Unix, all that it starts. They are killed when this is dropped.
struct Group(Child);

impl Group {
    fn start(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to do.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A thread that reads a pipe, so that the writer never has to wait.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn start(mut pipe: impl Read + Send + 'static, kept_bytes: usize) -> io::Result<Self> {
        let bytes = Arc::default();
        let mut tail = Tail { bytes: Arc::clone(&bytes), kept_bytes };
        let reader = thread::Builder::new().spawn(move || drop(io::copy(&mut pipe, &mut tail)))?;
        Ok(Self { bytes, reader })
    }

    fn with_bytes<T>(&self, use_bytes: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        use_bytes(&mut self.bytes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn finish(self, deadline: Instant) -> Vec<u8> {
        while !self.reader.is_finished() && Instant::now() < deadline {
            thread::sleep(POLL_INTERVAL);
        }
        self.with_bytes(std::mem::take)
    }
}

/// Keeps the last bytes that were written to it.
struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    kept_bytes: usize,
}

impl Write for Tail {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(self.kept_bytes);
        bytes.drain(..excess);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
