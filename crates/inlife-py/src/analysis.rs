//! The answers of `classify` and `check`.

use crate::arguments::{self, Count};
use crate::{arrays, running};
use inlife::{BigInt, BigUint};
use pyo3::prelude::*;

/// What a pattern does in the end. A field that does not apply is None.
#[pyclass(module = "inlife", frozen, get_all, eq, hash)]
#[derive(Clone, PartialEq, Hash)]
pub struct Classification {
    /// "dies", "still", "oscillator", "spaceship" or "unknown".
    kind: String,
    /// The generations from one repeat to the next.
    period: Option<u64>,
    /// How far a spaceship moves in a period, to the right and down.
    displacement: Option<(i64, i64)>,
    /// The first generation that is empty or comes again.
    settles_at: Option<BigUint>,
    /// Catagolue's name for what it settles into.
    apgcode: Option<String>,
}

type Fields = (String, Option<u64>, Option<(i64, i64)>, Option<BigUint>, Option<String>);

impl From<inlife::Classification> for Classification {
    fn from(found: inlife::Classification) -> Self {
        Self::new(
            found.kind.to_string(),
            found.period,
            found.displacement,
            found.settles_at,
            found.apgcode,
        )
    }
}

#[pymethods]
impl Classification {
    #[new]
    fn new(
        kind: String,
        period: Option<u64>,
        displacement: Option<(i64, i64)>,
        settles_at: Option<BigUint>,
        apgcode: Option<String>,
    ) -> Self {
        Self { kind, period, displacement, settles_at, apgcode }
    }

    fn __getnewargs__(&self) -> Fields {
        let Self { kind, period, displacement, settles_at, apgcode } = self.clone();
        (kind, period, displacement, settles_at, apgcode)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        fields_repr(this, &["kind", "period", "displacement", "settles_at", "apgcode"])
    }
}

fn fields_repr(object: &Bound<PyAny>, names: &[&str]) -> PyResult<String> {
    let field = |name: &&str| Ok(format!("{name}={}", object.getattr(*name)?.repr()?));
    let fields = names.iter().map(field).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("{}({})", object.get_type().name()?, fields.join(", ")))
}

/// One answer for each board of an array, in the order of their indices.
#[pyfunction]
pub fn classify_batch(
    boards: &Bound<PyAny>,
    limit: Count,
    rule: &str,
    edges: &str,
    threads: Option<isize>,
) -> PyResult<Vec<Classification>> {
    let mut array = arrays::readable(boards)?;
    let (rule, edges) = arguments::rule_and_edges(rule, edges, arrays::board_size(&array))?;
    let (mut cells, options) = (arrays::cells(&mut array)?, arguments::options(threads, "cpu")?);
    let found = running::detached(boards.py(), running::within(None, options), None, |options| {
        cells.classify_each(limit.saturated(), rule, edges, options)
    })?;
    Ok(found.into_iter().map(Classification::from).collect())
}

/// The outcome of a check. It is true if the result is right, and prints as a report.
#[pyclass(module = "inlife", frozen)]
pub struct Verdict(pub inlife::Verdict);

#[pymethods]
impl Verdict {
    /// The first wrong cells, in reading order.
    #[getter]
    fn wrong_cells(&self) -> Vec<WrongCell> {
        let convert = |cell: &inlife::WrongCell| WrongCell {
            x: cell.x.clone(),
            y: cell.y.clone(),
            expected: cell.expected,
            neighbours: cell.reason.map(|reason| reason.0),
            cause: cell.reason.map(|reason| reason.1.to_string()),
        };
        self.0.wrong_cells().iter().map(convert).collect()
    }

    /// Each classic mistake that gives exactly the wrong result.
    #[getter]
    fn mistakes(&self) -> Vec<String> {
        self.0.mistakes().iter().map(ToString::to_string).collect()
    }

    fn __bool__(&self) -> bool {
        self.0.is_right()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

/// A cell that a check found wrong.
#[pyclass(module = "inlife", frozen, get_all)]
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

#[pymethods]
impl WrongCell {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        fields_repr(this, &["x", "y", "expected", "neighbours", "cause"])
    }
}
