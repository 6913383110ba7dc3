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
        Error::TooBig(_) => PyMemoryError::new_err(message),
        Error::Gpu(_) => PyRuntimeError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Io(cause) => match cause.raw_os_error() {
            // Python picks the subclass, such as FileNotFoundError, by the number.
            Some(number) => PyOSError::new_err((
                number,
                cause.kind().to_string(),
                path.map(|path| path.as_os_str().to_owned()),
            )),
            None => std::io::Error::new(cause.kind(), message).into(),
        },
        _ => PyValueError::new_err(message),
    }
}

/// A `ValueError` whose attribute `index` says which cell it is about.
pub fn bad_cell(message: String, index: &[usize]) -> PyErr {
    let error = PyValueError::new_err(message);
    let noted = Python::attach(|py| error.value(py).setattr("index", PyTuple::new(py, index)?));
    noted.err().unwrap_or(error)
}
