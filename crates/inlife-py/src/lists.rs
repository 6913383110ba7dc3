//! A list of lists, read into bytes and written back cell by cell.

use crate::arrays::{not_in_place, wrong_type};
use crate::errors::{bad_cell, exception};
use crate::running::check_memory;
use inlife::Error;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList};

pub struct Lists<'py> {
    rows: Vec<Bound<'py, PyList>>,
    pub width: usize,
    /// The cells as they were read, row after row.
    pub cells: Vec<bool>,
}

/// Python has one object for each of 0, 1, False and True, so most cells are known by address.
fn usual_values(py: Python) -> [Bound<PyAny>; 4] {
    let boolean = |value| PyBool::new(py, value).to_owned().into_any();
    [PyInt::new(py, 0).into_any(), PyInt::new(py, 1).into_any(), boolean(false), boolean(true)]
}

impl<'py> Lists<'py> {
    pub fn read(board: &Bound<'py, PyList>) -> PyResult<Self> {
        let as_list = |(y, row): (usize, Bound<'py, PyAny>)| {
            row.cast_into::<PyList>()
                .map_err(|error| wrong_type(&format!("row {y}"), &error.into_inner()))
        };
        let rows = board.iter().enumerate().map(as_list).collect::<PyResult<Vec<_>>>()?;
        let width = rows.first().map_or(0, |row| row.len());
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            return Err(exception(
                Error::Ragged { row, length: rows[row].len(), expected: width },
                None,
            ));
        }
        let mut addresses = Vec::from_iter(rows.iter().map(Bound::as_ptr).zip(0..));
        addresses.sort_unstable();
        if let Some([(_, first), (_, second)]) =
            addresses.array_windows().find(|[a, b]| a.0 == b.0 && width > 0)
        {
            return Err(not_in_place(format!("rows {first} and {second} are the same list")));
        }
        let [zero, one, no, yes] = usual_values(board.py());
        // The next generation is a second copy.
        check_memory(2 * (width * rows.len()) as u128)?;
        let mut cells = Vec::with_capacity(width * rows.len());
        for (y, row) in rows.iter().enumerate() {
            for x in 0..width {
                let cell = row.get_item(x)?;
                let alive = cell.is(&one) | cell.is(&yes);
                cells.push(if alive | cell.is(&zero) | cell.is(&no) {
                    alive
                } else {
                    state(&cell, x, y)?
                });
            }
        }
        Ok(Self { rows, width, cells })
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Replaces each cell that differs in `next` with a value of the same type.
    pub fn write(&self, py: Python<'py>, next: &[bool]) -> PyResult<()> {
        let usual = usual_values(py);
        // Making a value can fail, so all are made before any is stored.
        let count = self.cells.iter().zip(next).filter(|(old, new)| old != new).count();
        check_memory(count as u128 * 48)?;
        let mut changes = Vec::with_capacity(count);
        let lines = self.cells.chunks(self.width.max(1)).zip(next.chunks(self.width.max(1)));
        for (row, (old, new)) in self.rows.iter().zip(lines) {
            for x in (0..self.width).filter(|&x| old[x] != new[x]) {
                let (cell, alive) = (row.get_item(x)?, usize::from(new[x]));
                let value = if cell.is_exact_instance_of::<PyInt>() {
                    usual[alive].clone()
                } else if cell.is_exact_instance_of::<PyBool>() {
                    usual[2 + alive].clone()
                } else if cell.is_exact_instance_of::<PyFloat>() {
                    PyFloat::new(py, alive as f64).into_any()
                } else {
                    cell.get_type().call1((alive,))?
                };
                changes.push((row, x, value));
            }
        }
        changes.into_iter().try_for_each(|(row, x, value)| row.set_item(x, value))
    }
}

/// Whether a number of some other type is 1 or 0.
fn state(cell: &Bound<PyAny>, x: usize, y: usize) -> PyResult<bool> {
    // An array of one number can equal 1 too, but is no cell.
    let is_single = cell.is_exact_instance_of::<PyFloat>() || cell.len().is_err();
    let equals = |number: &u8| cell.eq(number).unwrap_or(false);
    if is_single && let Some(number) = [0, 1].into_iter().find(equals) {
        return Ok(number == 1);
    }
    let found = format!("{:.40}", cell.repr()?.to_string());
    let advice = if cell.is_instance_of::<PyList>() { "; a batch must be an array" } else { "" };
    Err(bad_cell(format!("row {y}, column {x}: expected 0 or 1, found {found}{advice}"), &[y, x]))
}
