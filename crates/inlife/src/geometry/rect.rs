//! Places and rectangles, whose coordinates may be of any size.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::fmt;

/// A cell's x and y, or the offset from one cell to another.
pub type Point = [BigInt; 2];

/// A rectangle of cells anywhere on the plane. It prints as `3x2 at (-1, 0)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its leftmost column.
    pub x: BigInt,
    /// Its top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    /// The rectangle of this size whose top left cell is `(x, y)`.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The rectangle with these cells in its top left and bottom right corners.
    pub(crate) fn spanning([x, y]: Point, [right, bottom]: Point) -> Self {
        let side = |first: &BigInt, last: BigInt| (last - first).into_parts().1 + 1u8;
        Self { width: side(&x, right), height: side(&y, bottom), x, y }
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// The smallest rectangle that holds the cells of both.
    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other }.clone();
        }
        let ([right, bottom], [x, y]) = (self.last(), other.last());
        let first = [(&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone()];
        Self::spanning(first, [right.max(x), bottom.max(y)])
    }

    /// Whether every cell of `other` is in it.
    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub(crate) fn corner(&self) -> Point {
        [self.x.clone(), self.y.clone()]
    }

    fn last(&self) -> Point {
        [(&self.x, &self.width), (&self.y, &self.height)]
            .map(|(first, length)| first + BigInt::from(length.clone()) - 1)
    }

    pub(crate) fn shifted(self, [dx, dy]: &Point) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub(crate) fn longer_side(&self) -> &BigUint {
        (&self.width).max(&self.height)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}

/// The offset from `start` to `end`.
pub fn offset(start: &Point, end: &Point) -> Point {
    [&end[0] - &start[0], &end[1] - &start[1]]
}

/// Where `length` cells begin if they are centred on 0, as Golly centres them.
pub fn centred(length: impl Into<BigUint>) -> BigInt {
    -BigInt::from(length.into() / 2_u8)
}
