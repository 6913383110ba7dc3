//! Everything that can go wrong, as values whose messages say where and why.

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
    /// An argument or a file asks for something that has no meaning, or that inlife does not do.
    #[error("{0}")]
    Invalid(String),
    /// The job needs more memory than it may have, or passes a stated limit.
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

fn board_name(index: &[usize]) -> String {
    if index.is_empty() { String::new() } else { format!("board {index:?}, ") }
}
