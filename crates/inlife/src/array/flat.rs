//! Boards in flat memory: a slice with a stride, a batch, or any array that NumPy can describe.

use super::raw::RawBytes;
use super::view::{Memory, Strides, View};
use super::{Cell, Encoding, Grid, Job, sealed};
use crate::board::Board;
use crate::geometry::Edges;
use crate::rule::Rule;
use crate::run::Options;
use crate::{Error, Result};
use std::fmt;

/// One board, or a batch of boards of one size, in a slice that the caller owns.
///
/// ```
/// use inlife::Array;
///
/// // Three columns, in rows that are four cells apart. The padding is left alone.
/// let mut cells: [u8; 11] = [0, 0, 0, 9, 1, 1, 1, 9, 0, 0, 0];
/// inlife::step(&mut Array::rows(&mut cells, 3, 4)?)?;
/// assert_eq!(cells, [0, 1, 0, 9, 0, 1, 0, 9, 0, 1, 0]);
/// # Ok::<(), inlife::Error>(())
/// ```
pub struct Array<'a> {
    pub(super) bytes: RawBytes<'a>,
    pub(super) geometry: Geometry,
    /// The length and the stride in bytes of each axis of the batch.
    pub(super) batch: Vec<(usize, isize)>,
}

/// How the first board lies in memory.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub encoding: Encoding,
    pub width: usize,
    pub height: usize,
    pub strides: Strides,
}

impl<'a> Array<'a> {
    /// One board whose rows are `width` cells long and begin `stride` cells apart. The slice may
    /// end with the last row's cells or with its padding.
    pub fn rows<T: Cell>(cells: &'a mut [T], width: usize, stride: usize) -> Result<Self> {
        if stride < width {
            return invalid(format!("rows of {width} cells overlap at a stride of {stride}"));
        }
        let (height, rest) = match stride {
            0 => (0, cells.len()),
            _ => (cells.len().div_ceil(stride), cells.len() % stride),
        };
        if rest != 0 && (rest < width || stride == 0) {
            let row = height.saturating_sub(1);
            return Err(Error::Ragged { row, length: rest, expected: width });
        }
        Ok(Self::of(cells, width, height, stride.min(cells.len()), Vec::new()))
    }

    /// As many boards of `width` by `height` cells as fill the slice, one after another.
    ///
    /// ```
    /// use inlife::{Array, Edges, Options, Rule};
    ///
    /// let mut blinkers = [[0, 0, 0, 1, 1, 1, 0, 0, 0]; 2];
    /// let mut batch = Array::batch(blinkers.as_flattened_mut(), 3, 3)?;
    /// batch.step_each(&[1, 2], Rule::LIFE, Edges::Dead, &Options::default())?;
    /// assert_eq!(blinkers, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [0, 0, 0, 1, 1, 1, 0, 0, 0]]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn batch<T: Cell>(cells: &'a mut [T], width: usize, height: usize) -> Result<Self> {
        let (total, each) = (cells.len(), width.saturating_mul(height));
        if !total.is_multiple_of(each) {
            return invalid(format!(
                "{total} cells are not a whole number of {width}x{height} boards"
            ));
        }
        let axis =
            (total.checked_div(each).unwrap_or(0), (each.min(total) * size_of::<T>()) as isize);
        Ok(Self::of(cells, width, height, width.min(total), vec![axis]))
    }

    fn of<T: Cell>(
        cells: &'a mut [T],
        width: usize,
        height: usize,
        stride: usize,
        batch: Vec<(usize, isize)>,
    ) -> Self {
        let size = size_of::<T>() as isize;
        let strides = Strides { origin: 0, down: stride as isize * size, across: size };
        let geometry = Geometry { encoding: T::ENCODING, width, height, strides };
        Self { bytes: RawBytes::new(cells), geometry, batch }
    }

    /// An array as NumPy describes one: the last two axes are the rows and columns, and any before
    /// them are a batch. Strides are in bytes, and may be negative; `bytes` begins with the cell at
    /// the lowest address. Cells that overlap are refused, since they could not each be changed.
    pub fn strided(
        bytes: &'a mut [u8],
        encoding: Encoding,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        let ((origin, length), given) = (Self::span(encoding, shape, strides)?, bytes.len());
        if length > given {
            return invalid(format!("the array spans {length} bytes, but {given} were given"));
        }
        Self::in_span(RawBytes::new(bytes), origin, encoding, shape, strides)
    }

    /// `bytes` holds all the cells, and the first is `origin` bytes in.
    pub(super) fn in_span(
        bytes: RawBytes<'a>,
        origin: usize,
        encoding: Encoding,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        let (&[ref batch @ .., height, width], &[.., down, across]) = (shape, strides) else {
            return invalid(format!("expected rows and columns, found the shape {shape:?}"));
        };
        // The stride of an axis with one cell means nothing, so it gets the most convenient one.
        let across = if width > 1 { across } else { encoding.size() as isize };
        let down = if height > 1 { down } else { across.abs().saturating_mul(width as isize) };
        let batch = batch.iter().copied().zip(strides.iter().copied()).collect();
        let strides = Strides { origin, down, across };
        Ok(Self { bytes, geometry: Geometry { encoding, width, height, strides }, batch })
    }

    /// For the arguments of [`Array::strided`]: how many bytes lie before the first cell, and how
    /// many from the lowest address to the end of the highest cell.
    pub fn span(encoding: Encoding, shape: &[usize], strides: &[isize]) -> Result<(usize, usize)> {
        if shape.len() != strides.len() {
            return invalid(format!("the shape {shape:?} does not match the strides {strides:?}"));
        }
        if shape.contains(&0) {
            return Ok((0, 0));
        }
        let axes = || (0..shape.len()).filter(|&axis| shape[axis] > 1);
        let spacing = |axis: usize| strides[axis].unsigned_abs();
        let extend = |bytes: usize, axis: usize| {
            bytes.saturating_add((shape[axis] - 1).saturating_mul(spacing(axis)))
        };
        for axis in axes() {
            let inner = axes().filter(|&other| (spacing(other), other) < (spacing(axis), axis));
            if inner.fold(encoding.size(), extend) > spacing(axis) {
                return invalid(format!("cells overlap in memory along axis {axis}"));
            }
        }
        let before = axes().filter(|&axis| strides[axis] < 0).fold(0, extend);
        Ok((before, axes().fold(encoding.size(), extend)))
    }

    /// Advances each board by its own number of generations; otherwise like
    /// [`step_with`](crate::step_with). Boards are in the order of their indices.
    pub fn step_each(
        &mut self,
        generations: &[u64],
        rule: Rule,
        edges: Edges,
        options: &Options,
    ) -> Result<()> {
        let (boards, found) = (self.boards(), generations.len());
        if found != boards {
            return invalid(format!(
                "expected a generation count for each of {boards} boards, found {found}"
            ));
        }
        options.run(0, |context| self.advance(generations, Job { rule, edges, context }))
    }

    /// A packed copy of an array that is one board.
    pub fn to_board(&mut self, options: &Options) -> Result<Board> {
        self.only_board()?;
        options.run(0, |context| self.stacked(context))
    }

    /// Overwrites an array that is one board with the cells of a board of the same size.
    pub fn copy_from(&mut self, board: &Board) -> Result<()> {
        let Geometry { width, height, .. } = self.only_board()?;
        if (width, height) != (board.width(), board.height()) {
            return invalid(format!("the board is not {width}x{height}, as the array is"));
        }
        if width > 0 && height > 0 {
            self.geometry.view(&mut self.bytes, 0).copy_from(board, &(&Options::default()).into());
        }
        Ok(())
    }

    fn only_board(&self) -> Result<Geometry> {
        match self.boards() {
            1 => Ok(self.geometry),
            boards => invalid(format!("expected one board, found a batch of {boards}")),
        }
    }

    pub(crate) fn boards(&self) -> usize {
        self.batch.iter().fold(1, |boards, axis| axis.0.saturating_mul(boards))
    }

    /// `generations` has one count for all boards, or one for each.
    fn advance(&mut self, generations: &[u64], mut job: Job) -> Result<()> {
        let mut geometry @ Geometry { width, height, .. } = self.geometry;
        job.edges.check(width, height)?;
        if width == 0 || height == 0 || self.boards() == 0 {
            return Ok(());
        }
        if job.edges.are_untwisted() {
            geometry.follow_memory(&mut job.rule);
        }
        if self.boards() > 1 {
            self.check_batch(job.context)?;
            let mut turned =
                Array { bytes: self.bytes.reborrow(), geometry, batch: self.batch.clone() };
            let sorted = turned.sort_boards(generations)?;
            return turned.advance_batch(sorted.as_deref().unwrap_or(generations), &job);
        }
        let mut view = geometry.view(&mut self.bytes, 0);
        let route = job.context.route_for(&view.facts(generations[0], &job));
        match view.advance(route, generations[0], &job) {
            // The view may be turned, so look again by the caller's own indices.
            fault @ Err(Error::Cell { .. }) => self.find_fault(job.context.backend).and(fault),
            result => result,
        }
    }
}

fn invalid<T>(message: String) -> Result<T> {
    Err(Error::Invalid(message))
}

/// The size and the type, without the cells.
impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Geometry { width, height, encoding, .. } = self.geometry;
        write!(f, "Array of {} boards of {width}x{height}, {encoding:?}", self.boards())
    }
}

impl Grid for Array<'_> {}

impl sealed::Grid for Array<'_> {
    fn run(&mut self, generations: u64, job: Job) -> Result<()> {
        self.advance(&[generations], job)
    }
}

impl Geometry {
    /// The board that lies `offset` bytes after the first.
    #[inline]
    pub fn view<'a>(&'a self, bytes: &'a mut RawBytes, offset: isize) -> View<'a> {
        let strides =
            Strides { origin: self.strides.origin.wrapping_add_signed(offset), ..self.strides };
        let memory = Memory::Strided(bytes.reborrow(), strides);
        View { encoding: &self.encoding, width: self.width, height: self.height, memory }
    }

    /// The number of words that a board packs into.
    #[inline]
    pub fn words(&self) -> usize {
        self.width.div_ceil(64) * self.height
    }
}
