//! The library's errors as Python's usual exceptions.

use inlife::Error;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::Path;

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for inlife::Result<T> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(error, None))
    }
}

/// The exception for an error, which may be about the file at `path`.
#[cold]
pub fn exception(error: Error, path: Option<&Path>) -> PyErr {
    let message = match (path, &error) {
        (Some(path), Error::Syntax { .. }) => format!("{}:{error}", path.display()),
        (Some(path), _) => format!("{}: {error}", path.display()),
        (None, _) => error.to_string(),
    };
    match error {
        Error::Cell { board, row, column } => {
            bad_cell(message, &[&board[..], &[row, column]].concat())
        }
        Error::OutOfMemory { .. } | Error::TooBig(_) => PyMemoryError::new_err(message),
        Error::Gpu(_) => PyRuntimeError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Io(cause) => match cause.raw_os_error() {
            Some(number) => os_error(number, path),
            None => std::io::Error::new(cause.kind(), message).into(),
        },
        _ => PyValueError::new_err(message),
    }
}

/// Python picks the subclass, such as `FileNotFoundError`, by the system's `number` for the error.
fn os_error(number: i32, path: Option<&Path>) -> PyErr {
    let text = std::io::Error::from_raw_os_error(number).to_string();
    let text = text.trim_end_matches(&format!(" (os error {number})")).to_owned();
    let filename = path.map(|path| path.as_os_str().to_owned());
    if cfg!(windows) {
        // There the number is a Win32 code. Given that as `winerror`, Python works out `errno`.
        PyOSError::new_err((0, text, filename, number))
    } else {
        PyOSError::new_err((number, text, filename))
    }
}

/// A `ValueError` whose attribute `index` says which cell it is about.
pub fn bad_cell(message: String, index: &[usize]) -> PyErr {
    let error = PyValueError::new_err(message);
    let noted = Python::attach(|py| error.value(py).setattr("index", PyTuple::new(py, index)?));
    noted.err().unwrap_or(error)
}
