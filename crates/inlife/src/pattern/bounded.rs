//! A board with a place in the plane's coordinates.

use super::sparse::Frame;
use crate::Result;
use crate::board::Board;
use crate::geometry::{Axis, Bounds, Point, Rect, offset};
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct Bounded {
    pub board: Board,
    /// Where the board's top left cell lies.
    pub corner: Point,
    /// The direction in which the grid has no end. The board then covers the live cells.
    pub endless: Option<Axis>,
    /// Whether the cells mean themselves under B0: see [`Pattern::is_grid`](crate::Pattern::is_grid).
    pub literal: bool,
}

impl Bounded {
    /// The cells of `board` as a grid of these bounds.
    pub fn new(mut board: Board, bounds: Bounds, corner: Point, literal: bool) -> Result<Self> {
        board.set_edges(bounds.edges)?;
        let endless = match (bounds.width, bounds.height) {
            (None, _) => Some(Axis::X),
            (_, None) => Some(Axis::Y),
            _ => None,
        };
        Ok(Self { board, corner, endless, literal })
    }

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

    /// Its frame, unless it could not be held on the plane.
    pub fn frame(&self) -> Option<Frame> {
        Frame::new(self.bounds(), &self.corner, self.literal)
    }

    pub fn rect(&self) -> Rect {
        self.rect_of((0..self.board.width(), 0..self.board.height()))
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.board.bounding_box().map(|span| self.rect_of(span))
    }

    fn rect_of(&self, (columns, rows): (Range<usize>, Range<usize>)) -> Rect {
        Rect::new(columns.start, rows.start, columns.len(), rows.len()).moved(&self.corner)
    }

    /// The column and the row of a cell, if it is on the board.
    pub fn place_of(&self, cell: Point) -> Option<(usize, usize)> {
        let [x, y] = offset(&self.corner, &cell).map(|at| usize::try_from(at).ok());
        x.zip(y).filter(|&(x, y)| x < self.board.width() && y < self.board.height())
    }
}
