//! A board with a place in the plane's coordinates.

use crate::geometry::bits::word_at;
use crate::geometry::rect::Point;
use crate::{Axis, BigInt, Board, Bounds, Rect, Result};
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct Bounded {
    pub board: Board,
    /// Where the board's top left cell lies.
    pub corner: Point,
    /// The direction in which the grid has no end. The board then covers the live cells.
    pub endless: Option<Axis>,
    /// Whether this is a grid as arrays are, and not as Golly's are: see [`super::Pattern`].
    pub literal: bool,
}

impl Bounded {
    pub fn grid(board: Board) -> Self {
        Self { board, corner: Default::default(), endless: None, literal: true }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { board: self.board.try_clone()?, corner: self.corner.clone(), ..*self })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds {
            edges: self.board.edges(),
            width: (self.endless != Some(Axis::X)).then_some(self.board.width()),
            height: (self.endless != Some(Axis::Y)).then_some(self.board.height()),
        }
    }

    pub fn rect(&self) -> Rect {
        self.rect_of((0..self.board.width(), 0..self.board.height()))
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.board.bounding_box().map(|span| self.rect_of(span))
    }

    fn rect_of(&self, (columns, rows): (Range<usize>, Range<usize>)) -> Rect {
        Rect::new(columns.start, rows.start, columns.len(), rows.len()).shifted(&self.corner)
    }

    pub fn is_alive_at(&self, x: BigInt, y: BigInt) -> bool {
        let Self { board, corner, endless, .. } = self;
        let within = |at: BigInt, side: usize, axis| {
            let beyond = i64::from(*endless != Some(axis));
            i64::try_from(at).ok().filter(|at| (-beyond..side as i64 + beyond).contains(at))
        };
        let x = within(x - &corner[0], board.width(), Axis::X);
        let y = within(y - &corner[1], board.height(), Axis::Y);
        let cell =
            x.zip(y).and_then(|(x, y)| board.edges().cell_at(x, y, board.width(), board.height()));
        cell.is_some_and(|(x, y)| board.get(x, y))
    }

    /// Whether the same cells are alive on both, however much empty space a strip's board covers.
    pub fn has_cells_of(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| it.board.bounding_box().unwrap_or_default());
        let word = |it: &Self, (columns, rows): &(Range<usize>, Range<usize>), x, y| {
            word_at(it.board.row(rows.start + y), (columns.start + x) as i64)
        };
        let is_same_row = |y| {
            (0..own.0.len())
                .step_by(64)
                .all(|x| word(self, &own, x, y) == word(other, &theirs, x, y))
        };
        self.bounding_box() == other.bounding_box() && (0..own.1.len()).all(is_same_row)
    }
}
