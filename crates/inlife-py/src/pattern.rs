//! `inlife.Pattern`, and the functions that make one.

use crate::analysis::{Verdict, classification};
use crate::arguments::{self, Count};
use crate::errors::OrRaise;
use crate::{arrays, running};
use inlife::format::{self, Format, Loaded, ReadOptions, Style};
use inlife::{BigInt, BigUint, BoundedRule, Edges, Notes, Options, builtin};
use numpy::PyUntypedArray;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use std::ffi::CString;
use std::ops::Deref;
use std::path::{Path, PathBuf};

/// Cells with a rule, on the infinite plane or on a bounded grid.
///
/// `Pattern()` is the empty plane, and `Pattern(board)` copies a list of lists or an array. `edges` is "dead", "torus" or "infinite".
/// `load` and `loads` read files, and `Pattern.from_cells` takes coordinates.
///
/// `p[x, y]` is a cell and `p[x0:x1, y0:y1]` a pattern, to read or to assign. Like sets, patterns
/// combine with `|`, `&`, `-` and `^`, compare with `==` and `<=`, and are false if they are empty.
#[pyclass(module = "inlife", mapping)]
pub struct Pattern(pub inlife::Pattern);

/// What a pickle holds: a file in a public format, and what that may not hold exactly. That is the
/// rule, edges and generation of a grid; and the name, author and comments.
type Pickled<'py> =
    (Bound<'py, PyBytes>, Option<(String, BigUint)>, Option<String>, Option<String>, Vec<String>);

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (board=None, *, rule="B3/S23", edges=None))]
    fn new(board: Option<&Bound<PyAny>>, rule: &str, edges: Option<&str>) -> PyResult<Self> {
        board.map_or_else(|| Self::empty(rule, edges), |board| Self::of_array(board, rule, edges))
    }

    /// Advance in place, by a number of generations of any size.
    ///
    /// `engine` is "auto", "tiles" or "hashlife". `max_memory` is in bytes, and by default three
    /// quarters of what is free. After Ctrl-C the pattern is whole, at its `generation`.
    #[pyo3(
        signature = (generations=Count(1u8.into()), *, engine="auto", threads=None, max_memory=None, device="cpu"),
        text_signature = "($self, generations=1, *, engine='auto', threads=None, max_memory=None, device='cpu')"
    )]
    fn advance(
        &mut self,
        py: Python,
        generations: Count,
        engine: &str,
        threads: Option<isize>,
        max_memory: Option<usize>,
        device: &str,
    ) -> PyResult<()> {
        let options = arguments::run_options(engine, threads, max_memory, device)?;
        running::detached(py, options, None, |options| self.0.advance_with(generations.0, options))
    }

    /// Change the edges, the size (width, height) or both. With a new size the cells are centred.
    /// If they do not fit, this raises and changes nothing.
    #[pyo3(signature = (*, edges=None, size=None))]
    fn reshape(
        &mut self,
        py: Python,
        edges: Option<&str>,
        size: Option<(usize, usize)>,
    ) -> PyResult<()> {
        let edges = edges.map(|name| arguments::named("edges", name)).transpose()?;
        running::simply(py, || self.0.reshape(edges, size, None))
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python) -> BigUint {
        py.detach(|| self.0.population())
    }

    /// The number of the present generation.
    #[getter]
    fn generation(&self) -> BigUint {
        self.0.generation().clone()
    }

    /// The smallest rectangle that holds the live cells, as (x, y, width, height); or None.
    #[getter]
    fn bounding_box<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(area) = py.detach(|| self.0.bounding_box()) else { return Ok(None) };
        let fields: (BigInt, BigInt, BigUint, BigUint) = (area.x, area.y, area.width, area.height);
        py.import("inlife")?.call_method1("BoundingBox", fields).map(Some)
    }

    /// The rule, in its canonical spelling. A new one with a suffix such as ":T64,64" changes the
    /// edges and the size too.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    #[setter]
    fn set_rule(&mut self, py: Python, rule: &str) -> PyResult<()> {
        running::simply(py, || self.0.set_bounded_rule(rule.parse()?, None))
    }

    /// The kind of grid: "infinite", "dead", "torus", "klein-bottle" and so on.
    #[getter]
    fn edges(&self) -> &'static str {
        self.0.edges_name()
    }

    /// The pattern's name, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.notes().name.as_deref()
    }

    #[setter]
    fn set_name(&mut self, name: Option<String>) {
        self.0.notes_mut().name = name;
    }

    /// Who found or built it, or None.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.notes().author.as_deref()
    }

    #[setter]
    fn set_author(&mut self, author: Option<String>) {
        self.0.notes_mut().author = author;
    }

    /// A tuple of the other lines of comment.
    #[getter]
    fn comments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        pyo3::types::PyTuple::new(py, &self.0.notes().comments)
    }

    #[setter]
    fn set_comments(&mut self, comments: Vec<String>) {
        self.0.notes_mut().comments = comments;
    }

    /// The cells as a new uint8 array: the whole of a bounded grid, or the plane's bounding box.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyUntypedArray>> {
        let board = running::simply(py, || self.0.to_grid(None))?;
        arrays::from_board(py, &board)
    }

    /// The text of a file in `format`, such as "rle" or "json".
    #[pyo3(signature = (format="rle"))]
    fn dumps<'py>(&self, py: Python<'py>, format: &str) -> PyResult<Bound<'py, PyString>> {
        let style = Style::from(format.parse::<Format>().or_raise()?);
        if style.is_binary() {
            return Err(PyValueError::new_err(format!("{format} is not text: use save")));
        }
        PyString::from_bytes(py, &self.file(py, &style)?)
    }

    /// What the pattern does in the end, searching up to `limit` generations on a copy.
    #[pyo3(signature = (limit=Count(inlife::Classification::DEFAULT_LIMIT.into())), text_signature = "($self, limit=20000)")]
    fn classify<'py>(&self, py: Python<'py>, limit: Count) -> PyResult<Bound<'py, PyAny>> {
        let found = running::detached(py, Options::default(), None, |options| {
            self.0.classify(limit.saturated(), options)
        })?;
        classification(py, found)
    }

    /// Whether `after` is what this pattern becomes in `generations`; and if not, why not.
    #[pyo3(signature = (after, generations=Count(1u8.into())), text_signature = "($self, after, generations=1)")]
    fn check(&self, py: Python, after: &Self, generations: Count) -> PyResult<Verdict> {
        running::detached(py, Options::default(), None, |options| {
            inlife::check(&self.0, &after.0, generations.0, options)
        })
        .map(Verdict::from)
    }

    /// An independent copy.
    fn copy(&self, py: Python) -> PyResult<Self> {
        running::simply(py, || self.0.try_clone().map(Self))
    }

    fn __copy__(&self, py: Python) -> PyResult<Self> {
        self.copy(py)
    }

    fn __deepcopy__(&self, py: Python, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.copy(py)
    }

    fn __getnewargs__(&self) -> ([[u8; 0]; 0],) {
        ([],)
    }

    fn __getstate__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py>> {
        let grid = self.0.is_grid().then(|| (self.0.bounded_rule().to_string(), self.generation()));
        let file =
            self.file(py, &if grid.is_some() { Format::Pbm } else { Format::Macrocell }.into())?;
        let Notes { name, author, comments } = self.0.notes().clone();
        let copy = |bytes: &mut [u8]| {
            bytes.copy_from_slice(&file);
            Ok(())
        };
        Ok((PyBytes::new_with(py, file.len(), copy)?, grid, name, author, comments))
    }

    fn __setstate__(&mut self, py: Python, state: Pickled) -> PyResult<()> {
        let (file, grid, name, author, comments) = state;
        let file = file.as_bytes();
        self.0 = running::simply(py, || {
            let pattern = format::read(file, None)?.pattern;
            let Some(((rule, generation), board)) = grid.zip(pattern.as_board()) else {
                return Ok(pattern);
            };
            let (mut board, BoundedRule { rule, bounds }) = (board.try_clone()?, rule.parse()?);
            board.set_rule(rule);
            board.set_edges(bounds.map_or(Edges::Dead, |bounds| bounds.edges))?;
            board.set_generation(generation);
            Ok(board.into())
        })?;
        *self.0.notes_mut() = Notes { name, author, comments };
        Ok(())
    }

    fn __repr__(&self, py: Python) -> String {
        let name = self.name().map_or(String::new(), |name| format!(" {name:?}"));
        format!(
            "<Pattern{name}: {}, generation {}, population {}>",
            self.0.bounded_rule(),
            self.generation(),
            self.population(py)
        )
    }
}

impl Pattern {
    /// The empty plane, or the empty grid that the rule's suffix describes.
    pub fn empty(rule: &str, edges: Option<&str>) -> PyResult<Self> {
        let (rule, mut pattern) = (arguments::parse(rule)?, inlife::Pattern::default());
        let edges = edges.map(|name| arguments::named("edges", name)).transpose()?;
        rule.check_has_no_suffix_with(edges, None).or_raise()?;
        pattern.set_bounded_rule(rule, running::safe_memory()).or_raise()?;
        pattern.reshape(edges, None, None).or_raise()?;
        Ok(Self(pattern))
    }

    pub fn of_array(board: &Bound<PyAny>, rule: &str, edges: Option<&str>) -> PyResult<Self> {
        let mut array = arrays::readable(board)?;
        let (rule, extent) = arguments::rule_and_extent(rule, edges, arrays::board_size(&array))?;
        let mut cells = arrays::cells(&mut array)?;
        running::detached(board.py(), Options::default(), None, |options| {
            let mut board = cells.to_board(options)?;
            board.set_rule(rule);
            let mut pattern = inlife::Pattern::from(board);
            pattern.reshape(Some(extent), None, None)?;
            Ok(Self(pattern))
        })
    }

    fn file(&self, py: Python, style: &Style) -> PyResult<impl Deref<Target = [u8]> + use<>> {
        running::detached(py, Options::default(), None, |options| {
            format::to_bytes(&self.0, style, options)
        })
    }
}

/// Read a file of any format, plain or gzipped. If there is no such file, `path` may be the name of
/// a built-in pattern, or an apgcode.
///
/// `format`, such as "life106", is read without guessing. `alive` gives the live symbols of a drawn
/// board, such as "O", or the live colour of a PBM or a PNG: "black" or "white".
#[pyfunction]
#[pyo3(signature = (path, *, format=None, alive=None, max_memory=None))]
pub fn load(
    py: Python,
    path: PathBuf,
    format: Option<&str>,
    alive: Option<&str>,
    max_memory: Option<usize>,
) -> PyResult<Pattern> {
    read(py, Some(&path), format, alive, max_memory, |options| builtin::load_with(&path, options))
}

/// Read the contents of a file of any format, as str or bytes. The keywords are those of `load`.
#[pyfunction]
#[pyo3(signature = (data, *, format=None, alive=None, max_memory=None))]
pub fn loads(
    data: &Bound<PyAny>,
    format: Option<&str>,
    alive: Option<&str>,
    max_memory: Option<usize>,
) -> PyResult<Pattern> {
    let bytes = match data.cast::<PyString>() {
        Ok(text) => text.to_str()?.as_bytes(),
        Err(_) => data.cast::<PyBytes>()?.as_bytes(),
    };
    read(data.py(), None, format, alive, max_memory, |options| format::read_with(bytes, options))
}

/// Lets `reader` read with these keywords, and passes its warnings on to Python.
fn read(
    py: Python,
    path: Option<&Path>,
    format: Option<&str>,
    alive: Option<&str>,
    max_memory: Option<usize>,
    reader: impl FnOnce(&ReadOptions) -> inlife::Result<Loaded> + Send,
) -> PyResult<Pattern> {
    let format = format.map(str::parse).transpose().or_raise()?;
    let options = Options { max_memory, ..Options::default() };
    let loaded = running::detached(py, options, path, |options| {
        reader(&ReadOptions { format, alive, max_memory: options.max_memory })
    })?;
    for warning in loaded.warnings {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning)?, 1)?;
    }
    Ok(Pattern(loaded.pattern))
}

/// The names that `load` knows, each with a line that describes it.
#[pyfunction]
pub fn builtin_patterns(py: Python) -> PyResult<Bound<PyDict>> {
    pyo3::types::IntoPyDict::into_py_dict(builtin::list(), py)
}
