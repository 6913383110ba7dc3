//! Places and rectangles, whose coordinates may be of any size.

use super::symmetry::Symmetry;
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

    /// The cells that are in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let ([right, bottom], [x, y]) = (self.last(), other.last());
        let first = [(&self.x).max(&other.x).clone(), (&self.y).max(&other.y).clone()];
        let last = [right.min(x), bottom.min(y)];
        (first[0] <= last[0] && first[1] <= last[1]).then(|| Self::spanning(first, last))
    }

    /// Whether every cell of `other` is in it.
    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub(crate) fn corner(&self) -> Point {
        [self.x.clone(), self.y.clone()]
    }

    pub(crate) fn last(&self) -> Point {
        [(&self.x, &self.width), (&self.y, &self.height)]
            .map(|(first, length)| first + BigInt::from(length.clone()) - 1)
    }

    /// The rectangle that lies `dx` to the right and `dy` down.
    pub fn shifted(self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { x: self.x + dx.into(), y: self.y + dy.into(), ..self }
    }

    pub(crate) fn moved(self, [dx, dy]: &Point) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Its image about the cell (0, 0).
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let [[left, top], [right, bottom]] =
            [self.corner(), self.last()].map(|cell| symmetry.apply_to_point(cell));
        let [mirrors_x, mirrors_y] = symmetry.mirrors();
        let (x, y) = (if mirrors_x { right } else { left }, if mirrors_y { bottom } else { top });
        let (width, height) = (self.width.clone(), self.height.clone());
        if symmetry.transposes() {
            Self::new(x, y, height, width)
        } else {
            Self { x, y, width, height }
        }
    }

    /// The rectangle with `margin` more cells on each side.
    pub fn grown(&self, margin: impl Into<u64>) -> Self {
        let margin = margin.into();
        let both = 2 * u128::from(margin);
        Self::new(&self.x - margin, &self.y - margin, &self.width + both, &self.height + both)
    }

    /// The offsets by which `inner` can be moved to lie within this rectangle.
    pub(crate) fn offsets_that_hold(&self, inner: &Self) -> Self {
        if inner.width > self.width || inner.height > self.height {
            return Self::default();
        }
        Self::spanning(offset(&inner.corner(), &self.corner()), offset(&inner.last(), &self.last()))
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
