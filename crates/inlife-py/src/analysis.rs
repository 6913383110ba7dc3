//! The answers of `classify` and `check`.

use crate::arguments::{self, Count};
use crate::{arrays, running};
use inlife::BigInt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

/// `found` as an `inlife.Classification`.
pub fn classification(py: Python, found: inlife::Classification) -> PyResult<Bound<PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let inlife::Classification { kind, period, displacement, settles_at, apgcode, .. } = found;
    CLASS.import(py, "inlife", "Classification")?.call1((
        kind.to_string(),
        period,
        displacement,
        settles_at,
        apgcode,
    ))
}

fn fields_repr(object: &Bound<PyAny>, names: &[&str]) -> PyResult<String> {
    let field = |name: &&str| Ok(format!("{name}={}", object.getattr(*name)?.repr()?));
    let fields = names.iter().map(field).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("{}({})", object.get_type().name()?, fields.join(", ")))
}

/// One answer for each board of an array, in the order of their indices.
#[pyfunction]
pub fn classify_batch<'py>(
    boards: &Bound<'py, PyAny>,
    limit: Count,
    rule: &str,
    edges: Option<&str>,
    threads: Option<isize>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut array = arrays::readable(boards)?;
    let (rule, edges) = arguments::rule_and_extent(rule, edges, arrays::board_size(&array))?;
    let (mut cells, options) = (arrays::cells(&mut array)?, arguments::options(threads, "cpu")?);
    let found = running::detached(boards.py(), options, None, |options| {
        cells.classify_each(limit.saturated(), rule, edges, options)
    })?;
    found.into_iter().map(|found| classification(boards.py(), found)).collect()
}

/// The outcome of a check. It is true if the result is right, and prints as a report.
#[pyclass(module = "inlife", frozen)]
pub struct Verdict {
    is_right: bool,
    report: String,
    /// The first wrong cells, in reading order.
    #[pyo3(get)]
    wrong_cells: Vec<WrongCell>,
    /// The classic mistake that gives exactly the wrong result, if the board tells it from the others.
    #[pyo3(get)]
    mistakes: Vec<String>,
}

impl From<inlife::Verdict> for Verdict {
    fn from(verdict: inlife::Verdict) -> Self {
        Self {
            is_right: verdict.is_right(),
            report: verdict.to_string(),
            wrong_cells: verdict.wrong_cells().iter().map(WrongCell::from).collect(),
            mistakes: verdict.mistakes().iter().map(ToString::to_string).collect(),
        }
    }
}

#[pymethods]
impl Verdict {
    #[new]
    fn new(
        is_right: bool,
        report: String,
        wrong_cells: Vec<WrongCell>,
        mistakes: Vec<String>,
    ) -> Self {
        Self { is_right, report, wrong_cells, mistakes }
    }

    fn __getnewargs__(&self) -> (bool, &str, Vec<WrongCell>, Vec<String>) {
        (self.is_right, &self.report, self.wrong_cells.clone(), self.mistakes.clone())
    }

    fn __bool__(&self) -> bool {
        self.is_right
    }

    fn __repr__(&self) -> &str {
        &self.report
    }
}

/// A cell that a check found wrong.
#[pyclass(module = "inlife", frozen, get_all, from_py_object)]
#[derive(Clone)]
pub struct WrongCell {
    /// Its column.
    x: BigInt,
    /// Its row.
    y: BigInt,
    /// Whether it should be alive.
    expected: bool,
    /// Its live neighbours one generation earlier.
    neighbours: Option<u32>,
    /// The part of the rule that applies, such as "over-population".
    cause: Option<String>,
}

impl From<&inlife::WrongCell> for WrongCell {
    fn from(cell: &inlife::WrongCell) -> Self {
        let (neighbours, cause) = cell.reason.unzip();
        let cause = cause.map(|cause| cause.to_string());
        Self::new(cell.x.clone(), cell.y.clone(), cell.expected, neighbours, cause)
    }
}

#[pymethods]
impl WrongCell {
    #[new]
    fn new(
        x: BigInt,
        y: BigInt,
        expected: bool,
        neighbours: Option<u32>,
        cause: Option<String>,
    ) -> Self {
        Self { x, y, expected, neighbours, cause }
    }

    fn __getnewargs__(&self) -> (BigInt, BigInt, bool, Option<u32>, Option<String>) {
        let Self { x, y, expected, neighbours, cause } = self.clone();
        (x, y, expected, neighbours, cause)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        fields_repr(this, &["x", "y", "expected", "neighbours", "cause"])
    }
}
