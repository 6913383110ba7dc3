//! A `Pattern` as a value: moved, turned, combined, compared, searched and split.

use crate::arguments::{self, Coordinate, Count};
use crate::cells::as_array;
use crate::pattern::Pattern;
use crate::running::{self, simply};
use inlife::{Options, SetOperation, Symmetry};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

#[pymethods]
impl Pattern {
    /// A new pattern that is `generations` on. The keywords are those of `advance`.
    #[pyo3(
        signature = (generations=Count(1u8.into()), *, engine="auto", threads=None, max_memory=None, device="cpu"),
        text_signature = "($self, generations=1, *, engine='auto', threads=None, max_memory=None, device='cpu')"
    )]
    fn after(
        &self,
        py: Python,
        generations: Count,
        engine: &str,
        threads: Option<isize>,
        max_memory: Option<usize>,
        device: &str,
    ) -> PyResult<Self> {
        let options = arguments::run_options(engine, threads, max_memory, device)?;
        running::detached(py, options, None, |options| {
            self.0.after_with(generations.0, options).map(Self)
        })
    }

    /// The population now and after each of the next `generations`, as an array. The pattern is unchanged.
    #[pyo3(signature = (generations, *, engine="auto", threads=None, max_memory=None))]
    fn populations<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        engine: &str,
        threads: Option<isize>,
        max_memory: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let options = arguments::run_options(engine, threads, max_memory, "cpu")?;
        let generations = usize::try_from(generations.0).unwrap_or(usize::MAX);
        let counts = running::detached(py, options, None, |options| {
            self.0.populations(generations, options)
        })?;
        match counts.iter().map(i64::try_from).collect::<Result<Vec<_>, _>>() {
            Ok(counts) => Ok(numpy::PyArray1::from_vec(py, counts).into_any()),
            Err(_) => py.import("numpy")?.call_method1("array", (counts, "object")),
        }
    }

    /// A new pattern that lies `dx` to the right and `dy` down.
    fn shift(&self, py: Python, dx: Coordinate, dy: Coordinate) -> PyResult<Self> {
        simply(py, || self.0.shifted(dx.0, dy.0).map(Self))
    }

    /// A new pattern, turned clockwise by a multiple of 90 degrees: at 90, (x, y) becomes (-y, x).
    /// A bounded board turns within its own frame.
    fn rotate(&self, py: Python, degrees: i64) -> PyResult<Self> {
        let symmetry = arguments::rotation(degrees)?;
        simply(py, || self.0.transformed(symmetry).map(Self))
    }

    /// A new pattern, mirrored: with "x", (x, y) becomes (-x, y), and with "y" it becomes (x, -y).
    /// A bounded board flips within its own frame.
    fn flip(&self, py: Python, axis: &str) -> PyResult<Self> {
        let symmetry = Symmetry::flip(arguments::named("axis", axis)?);
        simply(py, || self.0.transformed(symmetry).map(Self))
    }

    /// An (n, 2) array of each dx, dy at which `other.shift(dx, dy)` lies in this pattern, with the
    /// cells round it dead.
    fn find<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Bound<'py, PyAny>> {
        let offsets = running::detached(py, Options::default(), None, |options| {
            self.0.find(&other.0, options)
        })?;
        as_array(py, &offsets)
    }

    /// A list with a pattern for each group of cells that touch, diagonals included.
    fn components(&self, py: Python) -> PyResult<Vec<Self>> {
        let groups = running::detached(py, Options::default(), None, |options| {
            let groups = self.0.components(options)?;
            Ok(groups.into_iter().map(Self).collect::<Vec<_>>())
        })?;
        // Each is copied into its Python object.
        running::check_memory(size_of_val(&*groups) as u128)?;
        Ok(groups)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        simply(py, || self.0.union(&other.0).map(Self))
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        simply(py, || self.0.intersection(&other.0).map(Self))
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        simply(py, || self.0.difference(&other.0).map(Self))
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        simply(py, || self.0.symmetric_difference(&other.0).map(Self))
    }

    fn __ior__(this: &Bound<Self>, other: &Bound<Self>) -> PyResult<()> {
        Self::edit_with(this, other, |own, other| own.combine(SetOperation::Union, other))
    }

    fn __iand__(this: &Bound<Self>, other: &Bound<Self>) -> PyResult<()> {
        Self::edit_with(this, other, |own, other| own.combine(SetOperation::Intersection, other))
    }

    fn __isub__(this: &Bound<Self>, other: &Bound<Self>) -> PyResult<()> {
        Self::edit_with(this, other, |own, other| own.combine(SetOperation::Difference, other))
    }

    fn __ixor__(this: &Bound<Self>, other: &Bound<Self>) -> PyResult<()> {
        Self::edit_with(this, other, |own, other| {
            own.combine(SetOperation::SymmetricDifference, other)
        })
    }

    fn __richcmp__(&self, py: Python, other: &Self, comparison: CompareOp) -> PyResult<bool> {
        let (own, other) = (&self.0, &other.0);
        simply(py, || {
            Ok(match comparison {
                CompareOp::Eq => own.try_eq(other)?,
                CompareOp::Ne => !own.try_eq(other)?,
                CompareOp::Le => own.is_subset(other)?,
                CompareOp::Ge => other.is_subset(own)?,
                CompareOp::Lt => own.is_subset(other)? && !own.try_eq(other)?,
                CompareOp::Gt => other.is_subset(own)? && !own.try_eq(other)?,
            })
        })
    }

    fn __bool__(&self) -> bool {
        !self.0.is_empty()
    }
}

impl Pattern {
    /// Lets `edit` change one pattern by another, which may be the same object.
    pub fn edit_with(
        this: &Bound<Self>,
        other: &Bound<Self>,
        edit: impl FnOnce(&mut inlife::Pattern, &inlife::Pattern) -> inlife::Result<()> + Send,
    ) -> PyResult<()> {
        let own = &mut this.try_borrow_mut()?.0;
        let other = (!this.is(other)).then(|| other.try_borrow()).transpose()?;
        let other = other.as_ref().map(|other| &other.0);
        simply(this.py(), || match other {
            Some(other) => edit(own, other),
            None => own.try_clone().and_then(|copy| edit(own, &copy)),
        })
    }
}
