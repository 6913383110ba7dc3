//! The memory of a NumPy array, or of anything that shares its own with one.
//!
//! This is the package's only `unsafe`. NumPy hands over a pointer and strides, and the safe views
//! of the `numpy` crate each need one Rust type, so they cannot be byte-swapped or unaligned.

use crate::errors::OrRaise;
use crate::pattern::Pattern;
use inlife::{Array, Board, Encoding};
use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE};
use numpy::{PyArray1, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyMemoryView};

const ADVICE: &str = "inlife.evolve returns a new array instead";

/// The error for a board that is not the caller's to change, or not cell by cell.
pub fn not_in_place(why: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("cannot step in place, as {why}; {ADVICE}"))
}

/// The error for a kind of object that cannot be changed.
pub fn wrong_type(what: &str, object: &Bound<PyAny>) -> PyErr {
    let name = object.get_type().name().map_or_else(|_| "?".into(), |name| name.to_string());
    PyTypeError::new_err(format!("cannot step in place, as {what} is of type {name}; {ADVICE}"))
}

/// One of the conversions that are simpler with NumPy's own functions.
fn in_python<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("inlife._arrays")?.getattr(name)
}

/// An array over the very memory of `object`.
pub fn shared<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    if let Ok(array) = object.cast_exact::<PyUntypedArray>() {
        return Ok(array.clone());
    }
    if object.is_instance_of::<PyUntypedArray>() || object.is_instance_of::<Pattern>() {
        // That refuses masked cells, and says what to do with a pattern.
        return Ok(in_python(object.py(), "as_array")?.call1((object,))?.cast_into()?);
    }
    let py = object.py();
    let (numpy, no_copy) = (py.import("numpy")?, [("copy", false)].into_py_dict(py)?);
    let array = match object.hasattr("__dlpack__")? {
        true => numpy.call_method("from_dlpack", (object,), Some(&no_copy)),
        false => PyMemoryView::from(object).and_then(|view| numpy.call_method1("asarray", (view,))),
    };
    let array = array.map_err(|cause| {
        let error = wrong_type("the board", object);
        error.set_cause(py, Some(cause));
        error
    })?;
    Ok(array.cast_into()?)
}

/// An array with the values of `object`, which shares its memory if it can be written.
pub fn readable<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    Ok(in_python(object.py(), "writable")?.call1((object,))?.cast_into()?)
}

/// The cells of an array, for as long as it is held.
#[expect(unsafe_code)]
pub fn cells<'a>(array: &'a mut Bound<PyUntypedArray>) -> PyResult<Array<'a>> {
    let dtype = array.dtype();
    let name =
        [dtype.byteorder(), dtype.kind(), b'0'.saturating_add(dtype.itemsize().min(9) as u8)];
    let encoding =
        Encoding::from_numpy(str::from_utf8(&name).unwrap_or_default()).map_err(|_| {
            PyTypeError::new_err(format!(
                "expected bool, integers or floats of up to 64 bits, found the dtype {dtype}"
            ))
        })?;
    // SAFETY: The pointer is to a live array object, and the GIL is held.
    let fields = unsafe { &*_PyArray_GET_ITEM_DATA(array.as_array_ptr()) };
    let (data, flags) = (fields.data, fields.flags);
    let (shape, strides) = (array.shape(), array.strides());
    let overlap = || Array::span(encoding, shape, strides).map_err(not_in_place);
    if flags & NPY_ARRAY_WRITEABLE == 0 {
        overlap()?;
        return Err(not_in_place("the array is read-only"));
    }
    // SAFETY: The cells lie in one buffer, which the array keeps alive, and may be written. As with
    // NumPy's own functions, it is for the caller to keep other threads off them meanwhile.
    unsafe { Array::from_raw_parts(data.cast(), encoding, shape, strides) }
        .or_else(|error| overlap().and_then(|_| Err(error).or_raise()))
}

/// The width and the height of an array's boards.
pub fn board_size(array: &Bound<PyUntypedArray>) -> (usize, usize) {
    match *array.shape() {
        [.., height, width] => (width, height),
        _ => (0, 0),
    }
}

/// A new array of `uint8`.
pub fn from_board<'py>(py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyUntypedArray>> {
    let shape = (board.height(), board.width());
    crate::running::check_memory(shape.0 as u128 * shape.1 as u128)?;
    let mut array = py.import("numpy")?.call_method1("empty", (shape, "uint8"))?.cast_into()?;
    let mut cells = cells(&mut array)?;
    py.detach(|| cells.copy_from(board)).or_raise()?;
    Ok(array)
}

/// One count for each board of the batch `array`, in the order of their indices.
pub fn counts(generations: &Bound<PyAny>, array: &Bound<PyUntypedArray>) -> PyResult<Vec<u64>> {
    let batch = &array.shape()[..array.ndim().saturating_sub(2)];
    let counts = in_python(array.py(), "counts")?.call1((generations, batch))?;
    Ok(counts.call_method0("ravel")?.cast_into::<PyArray1<u64>>()?.to_vec()?)
}
