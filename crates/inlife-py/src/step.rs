//! `inlife.step`, and the native half of `inlife.populations`.

use crate::arguments::{self, count};
use crate::errors::OrRaise;
use crate::lists::Lists;
use crate::{arrays, running};
use inlife::{Array, Device, Edges, Options, Rule};
use numpy::{PyReadwriteArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};

/// Cells times generations that are done in less time than it takes to hand over the GIL.
const BRIEF: u64 = 1 << 18;

/// A generation on fewer cells than this takes no less time.
const FEWEST_CELLS: usize = 4096;

enum Generations {
    All(u64),
    Each(Vec<u64>),
}

/// An argument that may be left out. Unlike an `Option`, it does not take None for that.
pub struct Given<'a, 'py>(Option<Borrowed<'a, 'py, PyAny>>);

impl<'a, 'py> FromPyObject<'a, 'py> for Given<'a, 'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(Some(value)))
    }
}

/// Advance a board in place, and return None.
///
/// `board` is a list of lists, or a writable array of 0s and 1s of shape (..., rows, columns),
/// whose leading axes are a batch. For a batch, `generations` may hold one count a board.
/// `edges` is "dead" or "torus". Left out, it is what the rule's suffix says, or else "dead";
/// giving both is an error. `device` is "cpu" or "gpu".
///
/// After any error the board is as it was; after Ctrl-C too, unless the run had just finished.
/// What cannot be changed in place is refused: `evolve` takes it.
#[pyfunction]
#[pyo3(
    signature = (board, generations=Given(None), *, rule="B3/S23", edges=None, threads=None, device="cpu"),
    text_signature = "(board, generations=1, *, rule='B3/S23', edges=None, threads=None, device='cpu')"
)]
pub fn step(
    board: &Bound<PyAny>,
    generations: Given,
    rule: &str,
    edges: Option<&str>,
    threads: Option<isize>,
    device: &str,
) -> PyResult<()> {
    let (py, options) = (board.py(), arguments::options(threads, device)?);
    let generations = generations.0.as_deref();
    if let Ok(board) = board.cast::<PyList>() {
        let generations = Generations::All(generations.map_or(Ok(1), count)?);
        let lists = Lists::read(board)?;
        let world = arguments::rule_and_edges(rule, edges, (lists.width, lists.height()))?;
        let mut next = lists.cells.clone();
        let cells = Array::rows(&mut next, lists.width, lists.width).or_raise()?;
        run(py, cells, lists.cells.len(), generations, world, options)?;
        return lists.write(py, &next);
    }
    let mut array = arrays::shared(board)?;
    let generations = match generations {
        Some(counts) if !counts.is_instance_of::<PyInt>() && counts.len().is_ok() => {
            Generations::Each(arrays::counts(counts, &array)?)
        }
        _ => Generations::All(generations.map_or(Ok(1), count)?),
    };
    let (world, size) =
        (arguments::rule_and_edges(rule, edges, arrays::board_size(&array))?, array.len());
    run(py, arrays::cells(&mut array)?, size, generations, world, options)
}

fn run(
    py: Python,
    mut cells: Array,
    size: usize,
    generations: Generations,
    (rule, edges): (Rule, Edges),
    options: Options,
) -> PyResult<()> {
    let cells_worth = size.max(FEWEST_CELLS) as u64;
    let brief = match generations {
        Generations::All(count) => count.max(1).saturating_mul(cells_worth) <= BRIEF,
        Generations::Each(_) => false,
    };
    let mut work = |options: &Options| match &generations {
        Generations::All(count) => inlife::step_with(&mut cells, *count, rule, edges, options),
        Generations::Each(counts) => cells.step_each(counts, rule, edges, options),
    };
    match brief && options.device == Device::Cpu {
        true => work(&options).or_raise(),
        false => running::detached(py, options, None, work),
    }
}

/// Fills `counts` with the populations of one board after another, over so many generations.
#[pyfunction]
pub fn fill_populations(
    boards: &Bound<PyAny>,
    mut counts: PyReadwriteArray1<u64>,
    generations: usize,
    rule: &str,
    edges: Option<&str>,
    threads: Option<isize>,
    device: &str,
) -> PyResult<()> {
    let (mut array, counts) = (arrays::readable(boards)?, counts.as_slice_mut()?);
    let (rule, edges) = arguments::rule_and_edges(rule, edges, arrays::board_size(&array))?;
    let (mut cells, options) = (arrays::cells(&mut array)?, arguments::options(threads, device)?);
    running::detached(boards.py(), options, None, |options| {
        cells.populations(generations, rule, edges, counts, options)
    })
}

/// The name of the adapter that `device="gpu"` uses. Raises RuntimeError if there is none.
#[pyfunction]
pub fn gpu_adapter(py: Python) -> PyResult<String> {
    py.detach(inlife::gpu_adapter).or_raise()
}
