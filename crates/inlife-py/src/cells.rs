//! A `Pattern`'s cells: by index, by slice, and as arrays of coordinates.

use crate::arguments::Coordinate;
use crate::errors::OrRaise;
use crate::pattern::Pattern;
use crate::running::{check_memory, safe_memory, simply};
use inlife::{BigInt, Error, Rect};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

/// A slice with an open end reaches 2 to this power on the plane, which no cell does.
const OPEN_END_LOG2: u32 = 1020;

/// About what a cell takes as two Python integers in an array of objects.
const BIG_CELL_BYTES: u128 = 512;

/// What stands between the brackets.
enum Index {
    Cell(BigInt, BigInt),
    Slice(Rect),
}

#[pymethods]
impl Pattern {
    /// A pattern on the plane whose live cells are these pairs of x and y, or the rows of an (n, 2) array.
    #[staticmethod]
    #[pyo3(signature = (cells, *, rule="B3/S23"))]
    fn from_cells(cells: &Bound<PyAny>, rule: &str) -> PyResult<Self> {
        let (mut pattern, listed) = (Self::empty(rule, None)?, read_cells(cells)?);
        simply(cells.py(), || pattern.0.set_cells_of(&listed, true))?;
        Ok(pattern)
    }

    /// The live cells, as an (n, 2) array of x and y in reading order. Its dtype is int64, or object
    /// if a coordinate does not fit that.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_array(py, &self.0)
    }

    /// Set many cells, given as for `from_cells`. After an error none has changed.
    #[pyo3(signature = (cells, alive=State(true)), text_signature = "($self, cells, alive=True)")]
    fn set_cells(this: &Bound<Self>, cells: &Bound<PyAny>, alive: State) -> PyResult<()> {
        // The cells are read first, since a generator of them may look at this pattern.
        let listed = read_cells(cells)?;
        let own = &mut this.try_borrow_mut()?.0;
        simply(this.py(), || own.set_cells_of(&listed, alive.0))
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = index.py();
        match self.index(index)? {
            Index::Cell(x, y) => self.0.get(x, y).into_bound_py_any(py),
            Index::Slice(rect) => {
                simply(py, || self.0.cropped(&rect).map(Self))?.into_bound_py_any(py)
            }
        }
    }

    fn __setitem__(this: &Bound<Self>, index: &Bound<PyAny>, value: &Bound<PyAny>) -> PyResult<()> {
        let (py, index) = (this.py(), this.try_borrow()?.index(index)?);
        let rect = match index {
            Index::Slice(rect) => rect,
            Index::Cell(x, y) => {
                let (own, State(alive)) = (&mut this.try_borrow_mut()?.0, value.extract()?);
                return simply(py, || own.set(x, y, alive));
            }
        };
        let needs_ends =
            || match rect.width.bits().max(rect.height.bits()) >= (OPEN_END_LOG2 - 1).into() {
                true => {
                    Err(PyValueError::new_err("this slice has no end: give both ends of each axis"))
                }
                false => Ok(()),
            };
        if let Ok(source) = value.cast::<Self>() {
            return Self::edit_with(this, source, |own, source| own.paste(&rect, source));
        } else if value.len().is_err() {
            let (own, State(alive)) = (&mut this.try_borrow_mut()?.0, value.extract()?);
            if alive {
                needs_ends()?;
            }
            return simply(py, || own.fill(&rect, alive));
        }
        needs_ends()?;
        let mut source = Self::of_array(value, "B3/S23", None)?.0;
        let found = source.board_rect().unwrap_or_default();
        if (&found.width, &found.height) != (&rect.width, &rect.height) {
            return Err(PyValueError::new_err(format!(
                "expected {} rows of {} cells, as the slice has, found {} of {}",
                rect.height, rect.width, found.height, found.width
            )));
        }
        let own = &mut this.try_borrow_mut()?.0;
        simply(py, || {
            source.reshape(Some(inlife::Extent::Infinite), None, None)?;
            own.paste(&rect, &source.shifted(rect.x.clone(), rect.y.clone())?)
        })
    }

    fn __delitem__(this: &Bound<Self>, index: &Bound<PyAny>) -> PyResult<()> {
        Self::__setitem__(this, index, &false.into_bound_py_any(this.py())?)
    }
}

impl Pattern {
    fn index(&self, index: &Bound<PyAny>) -> PyResult<Index> {
        let pair = index.cast::<PyTuple>().ok().filter(|pair| pair.len() == 2);
        let wrong = || PyTypeError::new_err("expected p[x, y] or p[x0:x1, y0:y1]");
        let pair = pair.ok_or_else(wrong)?;
        let (x, y) = (pair.get_item(0)?, pair.get_item(1)?);
        if !x.is_instance_of::<PySlice>() && !y.is_instance_of::<PySlice>() {
            return Ok(Index::Cell(x.extract::<Coordinate>()?.0, y.extract::<Coordinate>()?.0));
        }
        let (bounds, frame) = (self.0.bounds(), self.0.board_rect().unwrap_or_default());
        let (x, width) = span(&x, bounds.and_then(|it| it.width).map(|side| (frame.x, side)))?;
        let (y, height) = span(&y, bounds.and_then(|it| it.height).map(|side| (frame.y, side)))?;
        Ok(Index::Slice(Rect { x, y, width, height }))
    }
}

/// The start and the length of a slice, or of one coordinate. An open end stops where the grid's
/// `side` does, which is also a start and a length.
fn span(
    index: &Bound<PyAny>,
    side: Option<(BigInt, usize)>,
) -> PyResult<(BigInt, inlife::BigUint)> {
    if !index.is_instance_of::<PySlice>() {
        return Ok((index.extract::<Coordinate>()?.0, 1_u8.into()));
    }
    let py = index.py();
    let field =
        |name| index.getattr(name)?.extract::<Option<Coordinate>>().map(|it| it.map(|it| it.0));
    if field(pyo3::intern!(py, "step"))?.is_some_and(|step| step != 1.into()) {
        return Err(PyValueError::new_err("a slice of a pattern takes no step"));
    }
    let far = || BigInt::from(1) << OPEN_END_LOG2;
    let start = field(pyo3::intern!(py, "start"))?
        .or(side.clone().map(|it| it.0))
        .unwrap_or_else(|| -far());
    let stop = field(pyo3::intern!(py, "stop"))?
        .or(side.map(|(first, length)| first + length))
        .unwrap_or_else(far);
    let length = (stop - &start).to_biguint().unwrap_or_default();
    Ok((start, length))
}

/// Whether a cell is alive: True, False, 1 or 0.
pub struct State(bool);

impl FromPyObject<'_, '_> for State {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract::<f64>() {
            Ok(number) if number == 0.0 || number == 1.0 => Ok(Self(number == 1.0)),
            _ => Err(PyValueError::new_err(format!(
                "expected True or False, found {}",
                value.repr()?
            ))),
        }
    }
}

/// The plane on which these pairs of x and y, or these rows of an array, are alive.
fn read_cells(cells: &Bound<PyAny>) -> PyResult<inlife::Pattern> {
    // A view would ignore a subclass's mask, and misread an unaligned field of a structured array.
    if let Ok(array) = cells.cast_exact::<PyUntypedArray>()
        && array.is_aligned()
        && let Ok(array) = array.extract::<PyReadonlyArray2<i64>>()
        && array.shape()[1] == 2
    {
        let rows = array.as_array();
        return simply(cells.py(), || {
            inlife::Pattern::from_cells(rows.outer_iter().map(|row| (row[0], row[1])))
        });
    }
    let mut failure = None;
    let pairs = cells.try_iter()?.enumerate().map_while(|(index, cell)| {
        let pair = cell.and_then(|cell| read_pair(&cell, index));
        pair.map_err(|error| failure = Some(error)).ok()
    });
    let read = inlife::with_memory_limit(safe_memory(), || inlife::Pattern::from_cells(pairs));
    failure.map_or(read.or_raise(), Err)
}

fn read_pair(cell: &Bound<PyAny>, index: usize) -> PyResult<(BigInt, BigInt)> {
    let pair = cell.extract::<[Coordinate; 2]>().map_err(|_| {
        PyValueError::new_err(format!("cell {index}: expected two integers, x and y, found {cell}"))
    });
    pair.map(|[x, y]| (x.0, y.0))
}

/// The live cells as an array of shape (n, 2).
pub fn as_array<'py>(py: Python<'py>, pattern: &inlife::Pattern) -> PyResult<Bound<'py, PyAny>> {
    let count = u128::try_from(py.detach(|| pattern.population())).unwrap_or(u128::MAX);
    check_memory(count.saturating_mul(16))?;
    let numbers = simply(py, || match pattern.cells() {
        Ok(cells) => {
            let mut numbers = Vec::with_capacity(2 * count as usize);
            cells.for_each(|(x, y)| numbers.extend([x, y]));
            Ok(Some(numbers))
        }
        Err(Error::TooBig(_)) => Ok(None),
        Err(error) => Err(error),
    })?;
    if let Some(numbers) = numbers {
        return Ok(PyArray1::from_vec(py, numbers).reshape([count as usize, 2])?.into_any());
    }
    check_memory(count.saturating_mul(BIG_CELL_BYTES))?;
    let cells = simply(py, || pattern.big_cells().map(Vec::from_iter))?;
    py.import("numpy")?.call_method1("array", (cells, "object"))
}
