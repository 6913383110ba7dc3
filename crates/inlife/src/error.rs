//! Everything that can go wrong, as values whose messages say where and why.

use crate::words::quoted;

/// The result of anything here that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call did not finish. Rows and columns of a grid count from 0, lines of a file from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cell of the caller's grid is neither 0 nor 1.
    #[error("{}row {row}, column {column}: expected 0 or 1", board_name(.board))]
    Cell {
        /// The board's index along each axis of a batch; empty for a single board.
        board: Vec<usize>,
        /// The cell's row.
        row: usize,
        /// The cell's column.
        column: usize,
    },
    /// The rows of the caller's grid differ in length.
    #[error("row {row} ends at column {length}, but row 0 has {expected} cells")]
    Ragged {
        /// The first row that differs.
        row: usize,
        /// Its length.
        length: usize,
        /// The length of the first row.
        expected: usize,
    },
    /// A file is malformed at a known place.
    #[error("{line}:{column}: {message}")]
    Syntax {
        /// The line.
        line: u64,
        /// The place within the line, from 1.
        column: u64,
        /// What was expected, and what was found.
        message: String,
    },
    /// A word names no engine, device, format or kind of edges.
    #[error("expected one of {}, found {}", .expected.join(", "), quoted(.found))]
    Name {
        /// The word.
        found: String,
        /// The names that there are.
        expected: &'static [&'static str],
    },
    /// An argument or a file asks for something that has no meaning, or that inlife does not do.
    #[error("{0}")]
    Invalid(String),
    /// The job needs more memory than it may have. With more, it may succeed.
    #[error("no room for {} {}", request(.purpose, *.bytes), source_of_memory(*.limit))]
    #[non_exhaustive]
    OutOfMemory {
        /// What the memory was for, in words; it may be empty.
        purpose: String,
        /// The size of the request that was refused.
        bytes: usize,
        /// The limit that it would have passed, or `None` if the system refused it.
        limit: Option<usize>,
    },
    /// The job passes a fixed limit, whatever memory there is.
    #[error("{0}")]
    TooBig(String),
    /// There is no GPU to be had, or it failed during the run. The cells are as they were.
    #[error("{0}")]
    Gpu(String),
    /// The progress callback asked to stop. The world is left at a whole generation.
    #[error("interrupted")]
    Interrupted,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    #[cold]
    pub(crate) fn out_of_memory(bytes: usize, limit: Option<usize>) -> Self {
        Self::OutOfMemory { purpose: String::new(), bytes, limit }
    }

    /// The error itself, if it was wrapped to pass through readers or writers.
    pub(crate) fn out_of_io(self) -> Self {
        let Self::Io(cause) = self else { return self };
        cause.downcast().map_or_else(Self::Io, Self::out_of_io)
    }

    /// Says what the memory was for, if this is an [`Error::OutOfMemory`].
    pub(crate) fn for_purpose(self, purpose: impl ToString) -> Self {
        let Self::OutOfMemory { bytes, limit, .. } = self else { return self };
        Self::OutOfMemory { purpose: purpose.to_string(), bytes, limit }
    }
}

fn board_name(index: &[usize]) -> String {
    if index.is_empty() { String::new() } else { format!("board {index:?}, ") }
}

fn request(purpose: &str, bytes: usize) -> String {
    let more = format!("{} more", size(bytes));
    if purpose.is_empty() { more } else { format!("{purpose} ({more})") }
}

fn source_of_memory(limit: Option<usize>) -> String {
    limit.map_or("in the system".into(), |it| format!("within the memory limit of {}", size(it)))
}

fn size(bytes: usize) -> String {
    if bytes < 1 << 20 { format!("{bytes} bytes") } else { format!("{} MiB", bytes >> 20) }
}
