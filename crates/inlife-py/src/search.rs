//! The census of a pattern, and soup searches.

use crate::arguments::{self, Count};
use crate::errors::OrRaise;
use crate::pattern::Pattern;
use crate::running;
use inlife::{Census, Haul, Options, Rule, Tally};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use std::path::PathBuf;

#[pymethods]
impl Pattern {
    /// Run a copy until it settles, and return a Counter of the apgcodes of its objects.
    ///
    /// It raises ValueError if the pattern neither settles nor grows steadily within about `limit`
    /// generations.
    #[pyo3(signature = (limit=Count(Census::DEFAULT_LIMIT.into())), text_signature = "($self, limit=1000000)")]
    fn census<'py>(&self, py: Python<'py>, limit: Count) -> PyResult<Bound<'py, PyAny>> {
        let census = running::detached(py, Options::default(), None, |options| {
            self.0.census(limit.saturated(), options)
        })?;
        counter(census.most_common().into_py_dict(py)?)
    }
}

fn counter(counts: Bound<PyDict>) -> PyResult<Bound<PyAny>> {
    counts.py().import("collections")?.call_method1("Counter", (counts,))
}

/// What a soup search found. Results for other soups of the same seed, symmetry and rule add with `+`.
#[pyclass(module = "inlife", frozen, eq)]
#[derive(PartialEq)]
pub struct SearchResult(Haul);

/// Each range of soups as its start and its end; and each object as its code, count and samples.
type Ranges = Vec<(u64, u64)>;
type Objects = Vec<(String, u64, Vec<u64>)>;

#[pymethods]
impl SearchResult {
    #[new]
    fn new(
        seed: &str,
        symmetry: &str,
        rule: &str,
        ranges: Ranges,
        objects: Objects,
    ) -> PyResult<Self> {
        let mut haul = empty_haul(seed, symmetry, rule)?;
        if ranges.iter().any(|(start, end)| start > end) {
            return Err(PyValueError::new_err("a range of soups ends before it starts"));
        }
        haul.ranges = ranges.into_iter().map(|(start, end)| start..end).collect();
        haul.objects = objects
            .into_iter()
            .map(|(code, count, samples)| (code, Tally { count, samples }))
            .collect();
        Ok(Self(haul))
    }

    fn __getnewargs__(&self) -> (&str, String, String, Ranges, Objects) {
        let ranges = self.0.ranges.iter().map(|range| (range.start, range.end));
        let objects =
            self.0.objects.iter().map(|(code, it)| (code.clone(), it.count, it.samples.clone()));
        (self.seed(), self.symmetry(), self.rule(), ranges.collect(), objects.collect())
    }

    /// The number of soups.
    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// A Counter of the objects, by apgcode.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        counter(
            self.0
                .most_common()
                .into_iter()
                .map(|(code, tally)| (code, tally.count))
                .into_py_dict(py)?,
        )
    }

    /// For each object, the numbers of the first ten soups that left one.
    #[getter]
    fn samples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0
            .most_common()
            .into_iter()
            .map(|(code, tally)| (code, &tally.samples))
            .into_py_dict(py)
    }

    /// The text that each soup's number is added to.
    #[getter]
    fn seed(&self) -> &str {
        &self.0.root
    }

    /// The symmetry of the soups.
    #[getter]
    fn symmetry(&self) -> String {
        self.0.symmetry.to_string()
    }

    /// The rule, in its canonical spelling.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule.to_string()
    }

    /// Write a haul file, as apgsearch does. Whatever goes wrong, a file that was there stays whole.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        running::detached(py, Options::default(), Some(&path), |_| {
            inlife::format::save_text(&self.0.to_string(), &path)
        })
    }

    fn __add__(&self, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        sum.add(&other.0).or_raise()?;
        Ok(Self(sum))
    }

    /// `sum` starts from 0.
    fn __radd__(&self, py: Python, other: i64) -> PyResult<Py<PyAny>> {
        Ok(if other == 0 {
            Py::new(py, Self(self.0.clone()))?.into_any()
        } else {
            py.NotImplemented()
        })
    }

    fn __repr__(&self) -> String {
        let Haul { rule, symmetry, root, objects, .. } = &self.0;
        format!(
            "<SearchResult: {} soups of {root:?} in {rule} {symmetry}, {} kinds of object>",
            self.soups(),
            objects.len()
        )
    }
}

fn empty_haul(seed: &str, symmetry: &str, rule: &str) -> PyResult<Haul> {
    Haul::new(seed, arguments::named("symmetry", symmetry)?, rule.parse::<Rule>().or_raise()?)
        .or_raise()
}

/// Run random soups as apgsearch does, on all cores, and return a `SearchResult`.
///
/// The soups are those of `seed`, by default a new one, from number `first` on. After Ctrl-C, the
/// exception's attribute `result` has those that were finished, as one unbroken range.
#[pyfunction]
#[pyo3(
    signature = (soups, seed=None, symmetry="C1", rule="B3/S23", *, first=Count(0u8.into()), threads=None, max_memory=None),
    text_signature = "(soups, seed=None, symmetry='C1', rule='B3/S23', *, first=0, threads=None, max_memory=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn search(
    py: Python,
    soups: Count,
    seed: Option<String>,
    symmetry: &str,
    rule: &str,
    first: Count,
    threads: Option<isize>,
    max_memory: Option<usize>,
) -> PyResult<SearchResult> {
    let mut haul = empty_haul(&seed.unwrap_or_else(Haul::random_root), symmetry, rule)?;
    let numbers = soup_number(&first.0)?..soup_number(&(&first.0 + soups.0))?;
    let options = Options { max_memory, ..arguments::options(threads, "cpu")? };
    match running::detached(py, options, None, |options| haul.search(numbers, options)) {
        Ok(()) => Ok(SearchResult(haul)),
        Err(error) => error.value(py).setattr("result", SearchResult(haul)).and(Err(error)),
    }
}

/// One soup of a search, as a pattern on the plane.
#[pyfunction]
#[pyo3(signature = (seed, number, symmetry="C1", rule="B3/S23"))]
pub fn soup(seed: &str, number: Count, symmetry: &str, rule: &str) -> PyResult<Pattern> {
    let mut soup =
        inlife::soup(seed, soup_number(&number.0)?, arguments::named("symmetry", symmetry)?)
            .or_raise()?;
    soup.set_rule(rule.parse().or_raise()?);
    Ok(Pattern(soup))
}

fn soup_number(number: &inlife::BigUint) -> PyResult<u64> {
    u64::try_from(number).map_err(|_| PyValueError::new_err("soup numbers end at 2**64 - 1"))
}
