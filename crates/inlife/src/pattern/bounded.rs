//! A board with a place in the plane's coordinates.

use crate::{Axis, BigInt, BigUint, Board, Bounds, Options, Rect, Result};
use std::ops::Range;

pub(super) struct Bounded {
    pub board: Board,
    /// Where the board's top left cell lies.
    pub corner: (BigInt, BigInt),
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
        let (x, y) = (&self.corner.0 + columns.start, &self.corner.1 + rows.start);
        Rect { x, y, width: columns.len().into(), height: rows.len().into() }
    }

    pub fn is_alive_at(&self, x: BigInt, y: BigInt) -> bool {
        let Self { board, corner, endless, .. } = self;
        let within = |at: BigInt, side: usize, axis| {
            let beyond = i64::from(*endless != Some(axis));
            i64::try_from(at).ok().filter(|at| (-beyond..side as i64 + beyond).contains(at))
        };
        let x = within(x - &corner.0, board.width(), Axis::X);
        let y = within(y - &corner.1, board.height(), Axis::Y);
        let cell =
            x.zip(y).and_then(|(x, y)| board.edges().cell_at(x, y, board.width(), board.height()));
        cell.is_some_and(|(x, y)| board.get(x, y))
    }

    pub fn advance(&mut self, generations: BigUint, options: &Options) -> Result<()> {
        match self.endless {
            Some(axis) => self.advance_strip(axis, generations, options),
            None => self.advance_board(generations, options),
        }
    }
}

/// `part / whole`, which is at most 1, for numbers of any size.
pub(super) fn share(part: &BigUint, whole: &BigUint) -> f64 {
    f64::from(u32::try_from((part << 20_u8) / whole).unwrap_or(u32::MAX)) / f64::from(1 << 20)
}
