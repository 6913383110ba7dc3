//! Where the edges of a grid lead.
//!
//! [`Bounds`] is a whole topology: [`Edges`], and a size. Where it is an `Option`, `None` is the plane.

use super::rect::{Point, Rect, centred};
use super::symmetry::Symmetry;
use crate::words::names;
use crate::{Error, Result};
use num_traits::Zero;

/// A direction on the board: x grows to the right and y downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a row.
    X,
    /// Along a column.
    Y,
}

/// What a cell on the border of a board sees beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Dead cells.
    #[default]
    Dead,
    /// The opposite side.
    Torus,
    /// The opposite side, but one pair of sides is slid along the other.
    ShiftedTorus {
        /// The direction of the slide: `X` is for the top and the bottom.
        along: Axis,
        /// How many cells are added to that coordinate on leaving by the bottom or the right.
        by: i64,
    },
    /// The opposite side, but one pair of sides is joined back to front.
    Klein {
        /// The coordinate that is mirrored: `X` is for the top and the bottom.
        mirrored: Axis,
        /// Whether the mirrored sides are also slid by one cell.
        shifted: bool,
    },
    /// Both pairs of sides are joined back to front.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right. The board is square.
    Sphere,
}

names!(Axis { "x": Self::X, "y": Self::Y });

impl Symmetry {
    /// The reflection that negates this coordinate.
    pub fn flip(axis: Axis) -> Self {
        if axis == Axis::X { Self::FLIP_X } else { Self::FLIP_Y }
    }
}

impl Axis {
    /// The axis that this one is turned onto.
    fn transformed(self, symmetry: Symmetry) -> Self {
        if symmetry.transposes() == (self == Self::X) { Self::Y } else { Self::X }
    }
}

names!(Edges { "dead": Self::Dead, "torus": Self::Torus });

impl Edges {
    /// The cell that stands at `(x, y)`, a place on a board of this size or up to a side's length
    /// outside it; `None` if there is none.
    #[inline]
    pub fn cell_at(self, x: i64, y: i64, width: usize, height: usize) -> Option<(usize, usize)> {
        let (width, height) = (width as i64, height as i64);
        let beyond = |at: i64, side: i64| i64::from(at >= side) - i64::from(at < 0);
        let (over_x, over_y) = (beyond(x, width), beyond(y, height));
        let (x, y) = match self {
            _ if (over_x, over_y) == (0, 0) => (x, y),
            Self::Dead => return None,
            Self::Torus => (x, y),
            Self::ShiftedTorus { along: Axis::X, by } => (x + over_y * (by % width), y),
            Self::ShiftedTorus { along: Axis::Y, by } => (x, y + over_x * (by % height)),
            Self::Klein { mirrored: Axis::X, shifted } if over_y != 0 => {
                (width - 1 - i64::from(shifted) - x, y)
            }
            Self::Klein { mirrored: Axis::Y, shifted } if over_x != 0 => {
                (x, height - 1 - i64::from(shifted) - y)
            }
            Self::Klein { .. } => (x, y),
            // Diagonally beyond a corner is the corner itself.
            _ if over_x != 0 && over_y != 0 => (x - over_x, y - over_y),
            Self::CrossSurface if over_y != 0 => (width - 1 - x, y),
            Self::CrossSurface => (x, height - 1 - y),
            Self::Sphere => {
                let folded =
                    |at: i64, over: i64| if over == 0 { at } else { (over + 1) * width - 1 - at };
                (folded(y, over_y), folded(x, over_x))
            }
        };
        let wrap = |at: i64, side: i64| match at {
            -1 => side - 1,
            _ if (0..side).contains(&at) => at,
            _ if at == side => 0,
            _ => at.rem_euclid(side),
        };
        Some((wrap(x, width) as usize, wrap(y, height) as usize))
    }

    /// How the copy of a board is turned that lies beyond its left or right side, beyond its top or
    /// bottom, or beyond both. There is none beyond dead edges, or beyond a singular corner.
    pub(crate) fn turn_beyond(self, [over_x, over_y]: [bool; 2]) -> Option<Symmetry> {
        Some(match self {
            Self::Dead => return None,
            Self::CrossSurface | Self::Sphere if over_x && over_y => return None,
            Self::CrossSurface | Self::Klein { mirrored: Axis::X, .. } if over_y => {
                Symmetry::FLIP_X
            }
            Self::CrossSurface | Self::Klein { mirrored: Axis::Y, .. } if over_x => {
                Symmetry::FLIP_Y
            }
            Self::Sphere if over_x => Symmetry::ROTATE_90,
            Self::Sphere => Symmetry::ROTATE_270,
            _ => Symmetry::IDENTITY,
        })
    }

    /// The edges of a board after it has been turned. A sphere's, and a Klein bottle's slide, have no
    /// mirror image among these, and stay as they are.
    fn transformed(self, symmetry: Symmetry) -> Self {
        let [mirrors_x, mirrors_y] = symmetry.mirrors();
        match self {
            Self::ShiftedTorus { along, by } => Self::ShiftedTorus {
                along: along.transformed(symmetry),
                by: if mirrors_x == mirrors_y { by } else { by.saturating_neg() },
            },
            Self::Klein { mirrored, shifted } => {
                Self::Klein { mirrored: mirrored.transformed(symmetry), shifted }
            }
            _ => self,
        }
    }

    /// Whether they are dead or a plain torus, which the fastest engines need.
    #[inline]
    pub(crate) fn are_untwisted(self) -> bool {
        matches!(self, Self::Dead | Self::Torus)
    }

    /// Fails if a board of this size cannot have these edges.
    pub(crate) fn check(self, width: usize, height: usize) -> Result<()> {
        if self == Self::Sphere && width != height {
            return Err(Error::Invalid(format!("a sphere must be square, not {width}x{height}")));
        }
        Ok(())
    }
}

/// The size of a bounded grid, and where its edges lead. It is spelt as Golly's suffix without the
/// colon: `P30,20`, `T30+5,20`, `K30*,20`, `C30,20` or `S30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// Where the edges lead. With an infinite side, they are dead or a torus.
    pub edges: Edges,
    /// The number of columns; `None` is infinite.
    pub width: Option<usize>,
    /// The number of rows; `None` is infinite.
    pub height: Option<usize>,
}

impl Bounds {
    /// The width and the height, if both are finite.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.width.zip(self.height)
    }

    pub(crate) fn is_plane(&self) -> bool {
        self.width.or(self.height).is_none()
    }

    /// Fails if a grid of this size cannot have these edges.
    pub(crate) fn check(&self) -> Result<()> {
        self.size().map_or(Ok(()), |(width, height)| self.edges.check(width, height))
    }

    /// The bounds of the grid after it has been turned.
    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        let Self { edges, width, height } = self;
        let (width, height) = if symmetry.transposes() { (height, width) } else { (width, height) };
        Self { edges: edges.transformed(symmetry), width, height }
    }

    /// The top left cell of Golly's grid, which is centred on (0, 0). Along an infinite side it is 0.
    pub(crate) fn centred_corner(&self) -> Point {
        [self.width, self.height].map(|side| centred(side.unwrap_or(0)))
    }

    /// Part of a grid with this top left cell: all of each finite side, and along an infinite one
    /// the span of `cells`.
    pub(crate) fn stretch(&self, [left, top]: Point, cells: &Rect) -> Rect {
        let mut rect = cells.clone();
        if let Some(width) = self.width {
            (rect.x, rect.width) = (left, width.into());
        }
        if let Some(height) = self.height {
            (rect.y, rect.height) = (top, height.into());
        }
        rect
    }

    /// Whether a move goes only along infinite sides. After any other, a shape is nearer to an edge
    /// and has a different future.
    pub(crate) fn is_endless_along(&self, [dx, dy]: &Point) -> bool {
        (self.width.is_none() || dx.is_zero()) && (self.height.is_none() || dy.is_zero())
    }

    /// The kind of grid, in a word.
    pub(crate) fn name(&self) -> &'static str {
        match self.edges {
            Edges::Dead if self.size().is_some() => "dead",
            Edges::Dead => "strip",
            Edges::Torus if self.size().is_some() => "torus",
            Edges::Torus => "cylinder",
            Edges::ShiftedTorus { .. } => "shifted-torus",
            Edges::Klein { .. } => "klein-bottle",
            Edges::CrossSurface => "cross-surface",
            Edges::Sphere => "sphere",
        }
    }
}

/// The edges that a pattern is to have, whatever its size: a request for [`reshape`](crate::Pattern::reshape).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The plane.
    Infinite,
    /// A board.
    Bounded(Edges),
}

impl From<Edges> for Extent {
    fn from(edges: Edges) -> Self {
        Self::Bounded(edges)
    }
}

names!(Extent {
    "dead": Self::Bounded(Edges::Dead),
    "torus": Self::Bounded(Edges::Torus),
    "infinite": Self::Infinite,
});
