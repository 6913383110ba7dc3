//! Building a tree from the bottom up, out of squares of 32×32 cells that come in any order.

use super::intern::Map;
use super::{EMPTY, Quad, TALLY_BYTES, Tree};
use crate::geometry::rect::Point;
use crate::plane::leaf::{LEAF_LEVEL, Leaf, Rows, overlay};
use crate::run::budget;
use crate::{BigInt, Result};
use bytemuck::cast;

/// The column and the row of a square, counted in squares of its size.
type Place = [i64; 2];

/// The leaves of a pattern by their places, while cells are still being added.
pub struct LeafMap {
    squares: Map<Rows>,
    /// The index of the square that was asked for last.
    last: usize,
}

impl LeafMap {
    /// About what a square takes here, and then in the tree.
    pub const SQUARE_BYTES: usize = 2 * size_of::<Rows>() + 96;

    pub fn new() -> Self {
        Self { squares: Map::new(), last: 0 }
    }

    /// The square in this column and row.
    #[inline]
    pub fn square(&mut self, place: Place) -> Result<&mut Rows> {
        // Each row of cells tends to meet the squares in the order in which the one above did.
        let is_it = |&at: &usize| self.squares.key(at) == Some(cast(place));
        self.last = match [self.last + 1, self.last].into_iter().find(is_it) {
            Some(index) => index,
            None => self.squares.index_of(cast(place))?,
        };
        Ok(&mut self.squares.values[self.last])
    }

    /// Adds the live cells of a square whose corner is the cell `(x, y)`.
    pub fn paint(&mut self, x: i64, y: i64, rows: &Rows) -> Result<()> {
        for row in y >> 5..=(y + 31) >> 5 {
            for column in x >> 5..=(x + 31) >> 5 {
                let mut part = [0; 32];
                overlay(&mut part, rows, x - 32 * column, y - 32 * row);
                if part != [0; 32] {
                    overlay(self.square([column, row])?, &part, 0, 0);
                }
            }
        }
        Ok(())
    }

    pub fn into_squares(self) -> impl Iterator<Item = (Place, Rows)> {
        self.squares.into_entries().map(|(place, rows)| (cast(place), rows))
    }
}

impl Tree {
    /// Makes these squares the pattern. The one at place (0, 0) has its corner at `corner`, which is
    /// a multiple of 32.
    pub fn build(
        &mut self,
        squares: impl Iterator<Item = (Place, Rows)>,
        corner: &Point,
    ) -> Result<()> {
        // The squares of a level lie at `base + place`.
        let mut base = corner.each_ref().map(|at| at >> LEAF_LEVEL);
        let (mut quads, old_quads) = (Parents::above(&base), self.quads.count());
        for (place, rows) in squares.filter(|(_, rows)| *rows != [0; 32]) {
            *quads.quarter(place)? = self.add_leaf(&Leaf::from_rows(&rows))?;
        }
        for level in LEAF_LEVEL + 1.. {
            base = base.map(|at| at >> 1);
            let (mut parents, mut root) = (Parents::above(&base), Some([EMPTY; 4]));
            for (place, quad) in quads.0.into_entries() {
                let id = self.add_quad(quad)?;
                *parents.quarter(cast(place))? = id;
                root = root.and_then(|mut root| {
                    root[root_quarter(&base, cast(place))?] = id;
                    Some(root)
                });
            }
            if let Some(root) = root {
                budget::check((self.quads.count() - old_quads) * TALLY_BYTES)?;
                return self.set_root(root, level);
            }
            quads = parents;
        }
        unreachable!("every level is nearer to the origin than the last")
    }
}

/// The quads that hold the squares of one level, and whether that level's base is odd on each axis.
struct Parents(Map<Quad>, Place);

impl Parents {
    fn above(base: &Point) -> Self {
        Self(Map::new(), base.each_ref().map(|at| i64::from(at.bit(0))))
    }

    fn quarter(&mut self, place: Place) -> Result<&mut u32> {
        let [x, y] = [place[0] + self.1[0], place[1] + self.1[1]];
        let index = self.0.index_of(cast([x >> 1, y >> 1]))?;
        Ok(&mut self.0.values[index][(x & 1 | (y & 1) << 1) as usize])
    }
}

/// Which quarter of a root the square at `base + place` is, if it touches the origin.
fn root_quarter(base: &[BigInt; 2], place: Place) -> Option<usize> {
    let half = |axis: usize| usize::try_from(&base[axis] + place[axis] + 1).ok().filter(|&h| h < 2);
    Some(half(0)? + 2 * half(1)?)
}
