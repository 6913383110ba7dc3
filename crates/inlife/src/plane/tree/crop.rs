//! The part of a tree that lies in a rectangle, without expanding it.
//!
//! A side of the rectangle crosses all the squares of one level at the same place. So what is left
//! of a square depends only on the square and on which sides cross it.

use super::intern::Map;
use super::{EMPTY, Id, Quad, Tree, level_to_reach, low_bits};
use crate::Result;
use crate::geometry::{Point, Rect};
use crate::plane::leaf::{LEAF_LEVEL, Leaf};
use num_bigint::BigInt;

/// A set of sides: the left, the top, the right and the bottom are bits 0 to 3.
type Sides = u32;

impl Tree {
    /// A tree of the live cells in `rect`.
    pub fn crop(&self, rect: &Rect) -> Result<Self> {
        let half = BigInt::from(1) << self.level;
        let whole = Rect::spanning([-&half, -&half], [&half - 1, &half - 1]);
        let Some(rect) = rect.intersection(&whole) else { return Ok(Self::new()) };
        let rect = rect.shifted(half.clone(), half);
        let corners = [rect.corner(), rect.last()];
        let mut cropper = Cropper { source: self, target: Self::new(), corners, done: Map::new() };
        let root = cropper.quarters(self.root, self.level + 1, 0b1111)?;
        cropper.target.set_root(root, self.level)?;
        Ok(cropper.target)
    }

    /// A tree in which every cell of `rect` is alive.
    pub fn solid(rect: &Rect) -> Result<Self> {
        let level = level_to_reach(&rect.corner()).max(level_to_reach(&rect.last()));
        let level = super::checked_level(level)?.max(LEAF_LEVEL);
        let mut tree = Self::new();
        let full = tree.add_leaf(&Leaf([[u64::MAX; 4]; 4]))?;
        let full = (LEAF_LEVEL..level).try_fold(full, |id, _| tree.add_quad([id; 4]))?;
        tree.set_root([full; 4], level)?;
        tree.crop(rect)
    }
}

struct Cropper<'a> {
    source: &'a Tree,
    target: Tree,
    /// The first and the last cell of the rectangle, counted from the corner of the root.
    corners: [Point; 2],
    done: Map<Id>,
}

impl Cropper<'_> {
    fn square(&mut self, id: Id, level: u32, crossing: Sides) -> Result<Id> {
        let (index, is_new) = self.done.entry([id, crossing, 0, 0])?;
        if is_new && level == LEAF_LEVEL {
            self.done.values[index] = self.target.add_leaf(&self.leaf(id, crossing))?;
        } else if is_new {
            let quad = self.quarters(*self.source.quad(id), level, crossing)?;
            self.done.values[index] = self.target.add_quad(quad)?;
        }
        Ok(self.done.values[index])
    }

    /// What is left of the quarters of a square of this level.
    fn quarters(&mut self, mut quad: Quad, level: u32, crossing: Sides) -> Result<Quad> {
        let mut crossed = [0; 4];
        for side in (0..4).filter(|side| crossing >> side & 1 == 1) {
            let (axis, is_last) = (side % 2, side >= 2);
            let is_in_far_half = self.corners[side / 2][axis].bit((level - 1).into());
            for at in 0..4 {
                let is_far = at >> axis & 1 == 1;
                if is_far == is_in_far_half {
                    crossed[at] |= 1 << side;
                } else if is_far == is_last {
                    quad[at] = EMPTY;
                }
            }
        }
        for (id, crossing) in quad.iter_mut().zip(crossed).filter(|(id, _)| **id != EMPTY) {
            *id = self.square(*id, level - 1, crossing)?;
        }
        Ok(quad)
    }

    fn leaf(&self, id: Id, crossing: Sides) -> Leaf {
        if crossing == 0 {
            return *self.source.leaf(id);
        }
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| match crossing >> side & 1 {
            1 => low_bits(&self.corners[side / 2][side % 2]) as usize % 32,
            _ => side / 2 * 31,
        });
        let (columns, mut rows) = (u32::MAX << left & u32::MAX >> (31 - right), [0; 32]);
        (top..=bottom).for_each(|y| rows[y] = self.source.leaf(id).row(y) & columns);
        Leaf::from_rows(&rows)
    }
}
