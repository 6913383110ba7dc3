//! Building a tree from the bottom up, out of squares of 32×32 cells that come in any order.

use super::intern::Map;
use super::{EMPTY, Id, Quad, TALLY_BYTES, Tree};
use crate::Result;
use crate::geometry::Point;
use crate::plane::leaf::{LEAF_LEVEL, Leaf, LeafRows, Place, overlay};
use crate::run::budget;
use bytemuck::cast;

/// The leaves of a pattern by their places, while cells are still being added.
#[derive(Default)]
pub struct LeafMap {
    squares: Map<LeafRows>,
    /// The index of the square that was asked for last.
    last: usize,
}

impl LeafMap {
    /// About what a square takes here, and then in the tree.
    pub const SQUARE_BYTES: usize = 2 * size_of::<LeafRows>() + 96;

    /// The square in this column and row.
    #[inline]
    pub fn square(&mut self, place: Place) -> Result<&mut LeafRows> {
        // Each row of cells tends to meet the squares in the order in which the one above did.
        let is_it = |&at: &usize| self.squares.key(at) == Some(cast(place));
        self.last = match [self.last + 1, self.last].into_iter().find(is_it) {
            Some(index) => index,
            None => self.squares.index_of(cast(place))?,
        };
        Ok(&mut self.squares.values[self.last])
    }

    /// Adds the live cells of a square whose corner is the cell `(x, y)`.
    pub fn paint(&mut self, x: i64, y: i64, rows: &LeafRows) -> Result<()> {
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

    pub fn into_squares(self) -> impl ExactSizeIterator<Item = (Place, LeafRows)> {
        self.squares.into_entries().map(|(place, rows)| (cast(place), rows))
    }
}

impl Tree {
    /// A tree of these squares. The one at (0, 0) has its corner at the origin.
    pub fn from_squares(squares: impl Iterator<Item = (Place, LeafRows)>) -> Result<Self> {
        let mut tree = Self::new();
        tree.build(squares, &Point::default()).map(|()| tree)
    }

    /// Makes these squares the pattern. The one at (0, 0) has its corner at `corner`, which is a
    /// multiple of 32.
    pub fn build(
        &mut self,
        squares: impl Iterator<Item = (Place, LeafRows)>,
        corner: &Point,
    ) -> Result<()> {
        let mut parents = Parents::above(corner.each_ref().map(|at| at >> LEAF_LEVEL));
        let old_quads = self.quads.count();
        for (place, rows) in squares.filter(|(_, rows)| *rows != [0; 32]) {
            parents.insert(place, self.add_leaf(&Leaf::from_rows(&rows))?)?;
        }
        self.set_root_from(parents, LEAF_LEVEL + 1)?;
        // Counting the cells cannot fail, so there must be room for it now.
        budget::check((self.quads.count() - old_quads) * TALLY_BYTES)
    }

    /// Makes some quads of this level the pattern, by grouping them until all touch the origin.
    fn set_root_from(&mut self, mut quads: Parents, mut level: u32) -> Result<()> {
        loop {
            let mut parents = Parents::above(quads.base.map(|at| at >> 1));
            let mut root = Some([EMPTY; 4]);
            for (place, quad) in quads.quads.into_entries() {
                let id = self.add_quad(quad)?;
                parents.insert(cast(place), id)?;
                root = root.and_then(|mut root| {
                    root[parents.root_quarter(cast(place))?] = id;
                    Some(root)
                });
            }
            match root {
                Some(root) => return self.set_root(root, level),
                None => (quads, level) = (parents, level + 1),
            }
        }
    }
}

/// The quads that hold the squares of one level. Those squares' places are counted from `base`.
struct Parents {
    quads: Map<Quad>,
    base: Point,
    /// `base` modulo 2.
    parity: Place,
}

impl Parents {
    fn above(base: Point) -> Self {
        Self { quads: Map::new(), parity: base.each_ref().map(|at| at.bit(0).into()), base }
    }

    fn insert(&mut self, place: Place, id: Id) -> Result<()> {
        if id != EMPTY {
            let [x, y] = [place[0] + self.parity[0], place[1] + self.parity[1]];
            let index = self.quads.index_of(cast([x >> 1, y >> 1]))?;
            self.quads.values[index][(x & 1 | (y & 1) << 1) as usize] = id;
        }
        Ok(())
    }

    /// Which quarter of a root the square at `place` is, if it touches the origin.
    fn root_quarter(&self, place: Place) -> Option<usize> {
        let half = |axis: usize| usize::try_from(&self.base[axis] + place[axis] + 1).ok();
        half(0).zip(half(1)).filter(|&(x, y)| x.max(y) < 2).map(|(x, y)| x + 2 * y)
    }
}
