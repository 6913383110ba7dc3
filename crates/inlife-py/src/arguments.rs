//! The keyword arguments that several functions share.

use crate::errors::OrRaise;
use inlife::{BigInt, BigUint, BoundedRule, Edges, Error, Extent, Options, Rule, Symmetry};
use num_traits::FromPrimitive;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use std::cell::RefCell;
use std::str::FromStr;

const LIFE: &str = "B3/S23";

/// An integer of any size and sign.
pub struct Coordinate(pub BigInt);

impl FromPyObject<'_, '_> for Coordinate {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        // The stable ABI gives a large integer only as bytes, which is slow.
        value.extract::<i64>().map(BigInt::from).or_else(|_| value.extract()).map(Self)
    }
}

/// A whole number of any size. A float will do if it is exactly one, since people write `1e9`.
pub struct Count(pub BigUint);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let number = match value.cast::<PyFloat>().map(|float| float.value()) {
            Ok(float) if float.fract() == 0.0 && float <= 2f64.powi(53) => BigInt::from_f64(float),
            Ok(float) => {
                let why =
                    if float.fract() == 0.0 { ": floats past 2**53 are not exact" } else { "" };
                let message = format!("expected an integer, found {}{why}", *value);
                return Err(PyTypeError::new_err(message));
            }
            Err(_) => Some(value.extract::<Coordinate>()?.0),
        };
        let count = number.and_then(|number| number.to_biguint());
        count
            .map(Self)
            .ok_or_else(|| PyValueError::new_err(format!("expected 0 or more, found {}", *value)))
    }
}

/// A number of generations for an array, as an int.
#[pyfunction]
pub fn count(generations: &Bound<PyAny>) -> PyResult<u64> {
    generations.extract().or_else(|_| {
        u64::try_from(generations.extract::<Count>()?.0).map_err(|_| {
            PyOverflowError::new_err(
                "an array can be advanced by less than 2**64 at a time; a Pattern, by any number",
            )
        })
    })
}

impl Count {
    /// For a limit, where 2^64 generations are as good as any more.
    pub fn saturated(&self) -> u64 {
        u64::try_from(&self.0).unwrap_or(u64::MAX)
    }
}

/// The value that the keyword `argument` names.
pub fn named<T: FromStr<Err = Error>>(argument: &str, name: &str) -> PyResult<T> {
    name.parse().map_err(|error| PyValueError::new_err(format!("{argument}: {error}")))
}

/// The clockwise rotation by so many degrees.
pub fn rotation(degrees: i64) -> PyResult<Symmetry> {
    Symmetry::rotation(degrees).ok_or_else(|| {
        PyValueError::new_err(format!("expected a multiple of 90 degrees, found {degrees}"))
    })
}

/// The rule and the edges of an array whose boards are `size`: width, then height.
pub fn rule_and_edges(
    rule: &str,
    edges: Option<&str>,
    size: (usize, usize),
) -> PyResult<(Rule, Edges)> {
    let edges = edges.map(|name| named("edges", name)).transpose()?;
    let parsed = if rule == LIFE { BoundedRule::default() } else { parse(rule)? };
    parsed.check_has_no_suffix_with(edges.map(Extent::Bounded), None).or_raise()?;
    match parsed.bounds {
        None => Ok((parsed.rule, edges.unwrap_or(Edges::Dead))),
        Some(bounds) if bounds.size() == Some(size) => Ok((parsed.rule, bounds.edges)),
        Some(_) => Err(PyValueError::new_err(format!(
            "the rule {parsed} is not for a board of {}x{}",
            size.0, size.1
        ))),
    }
}

/// The same, where `edges` may also be "infinite".
pub fn rule_and_extent(
    rule: &str,
    edges: Option<&str>,
    size: (usize, usize),
) -> PyResult<(Rule, Extent)> {
    let is_infinite = edges.map(|name| named("edges", name)).transpose()? == Some(Extent::Infinite);
    let (rule, edges) = rule_and_edges(rule, if is_infinite { Some("dead") } else { edges }, size)?;
    Ok((rule, if is_infinite { Extent::Infinite } else { edges.into() }))
}

/// Parsing takes longer than stepping a small board, so the last rule is kept.
pub fn parse(rule: &str) -> PyResult<BoundedRule> {
    thread_local! {
        static KEPT: RefCell<Option<(String, BoundedRule)>> = const { RefCell::new(None) };
    }
    KEPT.with_borrow_mut(|kept| match kept {
        Some((spelling, parsed)) if spelling == rule => Ok(*parsed),
        _ => Ok(kept.insert((rule.into(), rule.parse()?)).1),
    })
    .or_raise()
}

pub fn options(threads: Option<isize>, device: &str) -> PyResult<Options<'static>> {
    if let Some(threads @ ..=0) = threads {
        return Err(PyValueError::new_err(format!("threads must be 1 or more, not {threads}")));
    }
    let device = named("device", device)?;
    Ok(Options { threads: threads.map(isize::unsigned_abs), device, ..Options::default() })
}

/// The keywords of a pattern's run.
pub fn run_options(
    engine: &str,
    threads: Option<isize>,
    max_memory: Option<usize>,
    device: &str,
) -> PyResult<Options<'static>> {
    Ok(Options { engine: named("engine", engine)?, max_memory, ..options(threads, device)? })
}
