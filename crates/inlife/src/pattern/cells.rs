//! Reading a pattern's cells, one by one, as runs or as a board, and comparing them with another's.

use super::bounded::Bounded;
use super::sparse::Sparse;
use super::{Pattern, World};
use crate::board::Board;
use crate::geometry::{Point, Rect, SetOperation, for_each_run, offset, word_at};
use crate::plane::{Place, Plane, low_bits};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::borrow::Cow;

impl Pattern {
    /// The x and y of each live cell, in reading order. It fails if one does not fit in an `i64`:
    /// [`Pattern::big_cells`] gives those. The pattern may be changed while they are read.
    pub fn cells(&self) -> Result<impl Iterator<Item = (i64, i64)> + use<>> {
        let plane = self.cells_to_read()?;
        let fits = |cell: Point| cell.iter().all(|at| at.to_i64().is_some());
        if plane.bounding_box().is_some_and(|area| !fits(area.corner()) || !fits(area.last())) {
            return Err(Error::TooBig(
                "a live cell lies beyond the range of 64-bit integers".into(),
            ));
        }
        plane.wrapped_cells()
    }

    /// The same, with coordinates of any size.
    pub fn big_cells(&self) -> Result<impl Iterator<Item = (BigInt, BigInt)> + use<>> {
        self.cells_to_read()?.big_cells()
    }

    /// Each word of 64 cells that is not empty, in reading order, after the place of its first cell.
    /// Places count from `corner`, modulo 2^64.
    pub(crate) fn words_from(
        &self,
        corner: Point,
    ) -> Result<impl Iterator<Item = (Place, u64)> + use<>> {
        let [left, top] = corner.each_ref().map(low_bits);
        let cells = self.cells_to_read()?.wrapped_cells()?.map(move |(x, y)| {
            let (x, y) = (x.wrapping_sub_unsigned(left), y.wrapping_sub_unsigned(top));
            ([x & !63, y], 1_u64 << (x & 63))
        });
        let mut cells = cells.peekable();
        Ok(std::iter::from_fn(move || {
            let (place, mut word) = cells.next()?;
            while let Some((_, cell)) = cells.next_if(|next| next.0 == place) {
                word |= cell;
            }
            Some((place, word))
        }))
    }

    /// The live cells on the plane, with their copies up to `depth` or a side's length beyond joined edges.
    pub(crate) fn unrolled(&self, depth: u64) -> Result<Self> {
        let mut cells = self.cells_as_plane(None)?;
        if let Some(frame) = self.sparse_frame() {
            cells.combine(SetOperation::Union, &frame.copies(&cells, depth)?)?;
        }
        Ok(cells.into())
    }

    pub(super) fn cells_to_read(&self) -> Result<Cow<'_, Plane>> {
        self.plane()
            .map_or_else(|| self.cells_as_plane(None).map(Cow::Owned), |it| Ok(Cow::Borrowed(it)))
    }

    /// A copy of the live cells on the plane: all of them, or those in `rect`.
    pub(crate) fn cells_as_plane(&self, rect: Option<&Rect>) -> Result<Plane> {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => {
                rect.map_or_else(|| plane.try_clone(), |rect| plane.cropped(rect))
            }
            World::Bounded(bounded) => {
                let whole = bounded.rect();
                let area = rect.unwrap_or(&whole).intersection(&whole).unwrap_or_default();
                Plane::from_board(&*self.cells_in(&area)?, area.x, area.y)
            }
        }
    }

    /// Calls `visit(x, y, length)` for each run of live cells, in reading order. Places count from
    /// the corner of the board or, on the plane, of the bounding box.
    pub(crate) fn for_each_run(
        &self,
        mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
    ) -> Result<()> {
        match &self.world {
            World::Plane(plane) => plane.for_each_run(visit),
            World::Sparse(sparse) => {
                let Some(cells) = sparse.plane.bounding_box() else { return Ok(()) };
                let skipped = offset(&sparse.rect().corner(), &cells.corner());
                let [left, top] =
                    skipped.map(|at| at.to_u64().expect("the cells are in the frame"));
                sparse.plane.for_each_run(|x, y, length| visit(left + x, top + y, length))
            }
            World::Bounded(Bounded { board, .. }) => (0..board.height()).try_for_each(|y| {
                let words = (0..).step_by(64).zip(board.row(y).iter().copied());
                for_each_run(words, |x, length| visit(x, y as u64, length))
            }),
        }
    }

    /// A board of the cells in `rect`, with this rule and generation, and dead edges.
    pub fn to_board(&self, rect: &Rect) -> Result<Board> {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.to_board(rect, None),
            World::Bounded(bounded) => bounded.window(rect),
        }
    }

    /// The cells in `rect`. They are not copied if that is the whole board.
    pub(crate) fn cells_in(&self, rect: &Rect) -> Result<Cow<'_, Board>> {
        match &self.world {
            World::Bounded(bounded) if bounded.rect() == *rect => Ok(Cow::Borrowed(&bounded.board)),
            World::Sparse(sparse) if sparse.rect() == *rect => {
                Ok(Cow::Owned(sparse.to_dense()?.board))
            }
            _ => self.to_board(rect).map(Cow::Owned),
        }
    }

    /// How far the live cells of `other` lie from this pattern's, if they have the same shape.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<Point>> {
        if let Some((own, other)) = self.plane().zip(other.plane()) {
            return own.offset_to(other);
        }
        let [from, to] = [self, other].map(|it| it.bounding_box().unwrap_or_default());
        if (&from.width, &from.height) != (&to.width, &to.height) {
            return Ok(None);
        }
        let [own, theirs] = [(self, &from), (other, &to)].map(|(it, live)| match it.bounded() {
            Some(bounded) => Ok(Cow::Borrowed(&bounded.board)),
            None => it.cells_in(live),
        });
        Ok(have_same_shape(&*own?, &*theirs?).then(|| offset(&from.corner(), &to.corner())))
    }
}

/// Whether two boards, whose bounding boxes are of one size, have the same cells in them.
fn have_same_shape(first: &Board, second: &Board) -> bool {
    fn live_words(board: &Board) -> impl Iterator<Item = u64> {
        let (columns, rows) = board.bounding_box().unwrap_or_default();
        rows.flat_map(move |y| {
            columns.clone().step_by(64).map(move |x| word_at(board.row(y), x as i64))
        })
    }
    first == second || live_words(first).eq(live_words(second))
}
