//! Copying the pattern of one tree into another, at any offset, without expanding it.
//!
//! A square of the copy is a window onto a quad of the original's squares of the same level. The
//! window's offset in the quad depends only on the level, so each different quad is done once.

use super::intern::Map;
use super::leaf_map::Parents;
use super::{EMPTY, Id, Quad, Tree, low_bits};
use crate::Result;
use crate::geometry::Point;
use crate::plane::leaf::{LEAF_LEVEL, Leaf, overlay};

impl Tree {
    /// A tree of the pattern alone, moved by `offset`.
    pub fn copy(&self, offset: &Point) -> Result<Self> {
        let mut copy = Self::new();
        copy.copy_from(self, offset)?;
        Ok(copy)
    }

    /// Makes the pattern of `source`, moved by `offset`, this tree's.
    pub fn copy_from(&mut self, source: &Self, offset: &Point) -> Result<()> {
        let (start, level) = (offset.each_ref().map(|by| -by), source.level);
        let mut parents = Parents::above(start.each_ref().map(|at| -(at >> level) - 2));
        let lowest_bit = start.each_ref().map(|at| at.trailing_zeros().unwrap_or(u64::MAX));
        let mut copier = Copier { source, start, lowest_bit, done: Map::new() };
        // The root's four quarters overlap at most three by three squares of the copy.
        let padded = super::quarters_around(source.root);
        for (x, y) in (0..9).map(|at| (at % 3, at / 3)) {
            let id = copier.window(self, part_of(&padded, x, y), level)?;
            parents.insert([x as i64, y as i64], id)?;
        }
        self.set_root_from(parents, level + 1)
    }
}

struct Copier<'a> {
    source: &'a Tree,
    /// Where the window starts in a quad. At each level, only the bits below that level count.
    start: Point,
    lowest_bit: [u64; 2],
    done: Map<Id>,
}

impl Copier<'_> {
    /// Adds to `target` the square of this level that starts in the north-west quarter of `quad`.
    fn window(&mut self, target: &mut Tree, mut quad: Quad, level: u32) -> Result<Id> {
        // Along an axis on which it is aligned, the far half is not seen.
        for (lowest_bit, far_half) in self.lowest_bit.into_iter().zip([[1, 3], [2, 3]]) {
            if lowest_bit >= level.into() {
                far_half.into_iter().for_each(|at| quad[at] = EMPTY);
            }
        }
        if quad == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let count = self.done.values.len();
        let index = self.done.index_of(quad)?;
        if index >= count {
            self.done.values[index] = match level {
                LEAF_LEVEL => target.add_leaf(&self.window_of_leaves(quad))?,
                _ => self.window_of_quads(target, quad, level)?,
            };
        }
        Ok(self.done.values[index])
    }

    fn window_of_quads(&mut self, target: &mut Tree, quad: Quad, level: u32) -> Result<Id> {
        let quarters = quad.map(|id| *self.source.quad(id));
        let [left, top] = self.start.each_ref().map(|at| usize::from(at.bit((level - 1).into())));
        let mut ids = [EMPTY; 4];
        for (at, id) in ids.iter_mut().enumerate() {
            *id =
                self.window(target, part_of(&quarters, left + at % 2, top + at / 2), level - 1)?;
        }
        target.add_quad(ids)
    }

    fn window_of_leaves(&self, quad: Quad) -> Leaf {
        let [left, top] = self.start.each_ref().map(|at| (low_bits(at) % 32) as i64);
        if (left, top) == (0, 0) {
            return *self.source.leaf(quad[0]);
        }
        let mut rows = [0; 32];
        for (at, id) in (0..).zip(quad).filter(|&(_, id)| id != EMPTY) {
            overlay(&mut rows, &self.source.leaf(id).rows(), at % 2 * 32 - left, at / 2 * 32 - top);
        }
        Leaf::from_rows(&rows)
    }
}

/// The quad whose corner is in column `x` and row `y` of the 4×4 squares that four quads make.
fn part_of(quads: &[Quad; 4], x: usize, y: usize) -> Quad {
    let square = |x: usize, y: usize| quads[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
    std::array::from_fn(|at| square(x + at % 2, y + at / 2))
}
