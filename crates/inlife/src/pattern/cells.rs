//! Reading a pattern's cells, as runs or as a board, and comparing them with another's.

use super::bounded::Bounded;
use super::{Pattern, World};
use crate::Result;
use crate::board::Board;
use crate::geometry::{Point, Rect, for_each_run, offset, word_at};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::borrow::Cow;

impl Pattern {
    /// Calls `visit(x, y, length)` for each run of live cells, in reading order. Places count from
    /// the corner of the board or, on the plane, of the bounding box.
    pub(crate) fn for_each_run(
        &self,
        mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
    ) -> Result<()> {
        match &self.world {
            World::Plane(plane) => plane.for_each_run(visit),
            World::Bounded(Bounded { board, .. }) => (0..board.height()).try_for_each(|y| {
                let words = (0..).step_by(64).zip(board.row(y).iter().copied());
                for_each_run(words, |x, length| visit(x, y as u64, length))
            }),
        }
    }

    /// A copy of the cells in `rect`, with this rule and generation, and dead edges.
    pub(crate) fn cut_out(&self, rect: &Rect) -> Result<Board> {
        match &self.world {
            World::Plane(plane) => plane.to_board(rect, None),
            World::Bounded(Bounded { board, corner, .. }) => {
                let length = |length: &BigUint| length.to_usize().unwrap_or(usize::MAX);
                let corner =
                    offset(corner, &rect.corner()).map(|at| at.to_i64().unwrap_or(i64::MIN));
                board.window(corner, (length(&rect.width), length(&rect.height)))
            }
        }
    }

    /// The cells in `rect`. They are not copied if that is the whole board.
    pub(crate) fn cells_in(&self, rect: &Rect) -> Result<Cow<'_, Board>> {
        match self.bounded() {
            Some(bounded) if bounded.rect() == *rect => Ok(Cow::Borrowed(&bounded.board)),
            _ => self.cut_out(rect).map(Cow::Owned),
        }
    }

    /// How far the live cells of `other` lie from this pattern's, if they have the same shape.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<Point>> {
        if let Some((own, other)) = self.as_plane().zip(other.as_plane()) {
            return own.offset_to(other);
        }
        let [from, to] = [self, other].map(|it| it.bounding_box().unwrap_or_default());
        if (&from.width, &from.height) != (&to.width, &to.height) {
            return Ok(None);
        }
        let [own, theirs] = [(self, &from), (other, &to)].map(|(it, live)| match it.as_board() {
            Some(board) => Ok(Cow::Borrowed(board)),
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
