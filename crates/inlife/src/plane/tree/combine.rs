//! Set operations between two trees, at any offset, without expanding either.
//!
//! Each different pair of a square and a [window](super::shifted) is worked out once, and only where
//! the operation can change something. Copying is a union with an empty tree.

use super::intern::Map;
use super::shifted::Shifted;
use super::{EMPTY, Id, Quad, Tree};
use crate::Result;
use crate::geometry::{Point, SetOperation};
use crate::plane::leaf::{LEAF_LEVEL, Leaf};

impl Tree {
    /// A tree of the pattern alone, moved by `offset`.
    pub fn copy(&self, offset: &Point) -> Result<Self> {
        let mut copy = Self::new();
        copy.combine(SetOperation::Union, self, offset)?;
        Ok(copy)
    }

    /// Combines the pattern with that of `other`, moved by `offset`. On failure it is unchanged.
    pub fn combine(&mut self, operation: SetOperation, other: &Self, offset: &Point) -> Result<()> {
        let mut pairs = Pairs { operation, other: Shifted::new(other, offset), done: Map::new() };
        let level = self.level.max(pairs.other.level);
        let mut root = self.padded_root(level)?;
        for (own, window) in root.iter_mut().zip(pairs.other.root(level)) {
            *own = pairs.combine(self, *own, window, level)?;
        }
        self.set_root(root, level)
    }

    /// Whether [`Tree::combine`] would leave a live cell. It stops at the first.
    pub fn leaves_any(
        &self,
        operation: SetOperation,
        other: &Self,
        offset: &Point,
    ) -> Result<bool> {
        let is_aligned = self.level == other.level && *offset == Point::default();
        if is_aligned && operation == SetOperation::SymmetricDifference {
            return self.equals(other).map(|is_equal| !is_equal);
        }
        let mut pairs = Pairs { operation, other: Shifted::new(other, offset), done: Map::new() };
        let level = self.level.max(pairs.other.level);
        pairs.any_of(self, self.root_at(level), pairs.other.root(level), level)
    }
}

/// An operation on squares of one tree and windows onto the other.
struct Pairs<'a> {
    operation: SetOperation,
    other: Shifted<'a>,
    done: Map<Id, [Id; 5]>,
}

impl Pairs<'_> {
    /// The result, if one side is empty and that decides it.
    #[inline]
    fn at_once(&self, own: Id, window: Quad) -> Option<Id> {
        if window == [EMPTY; 4] {
            return Some(if self.operation.keeps_first() { own } else { EMPTY });
        }
        (own == EMPTY && !self.operation.keeps_second()).then_some(EMPTY)
    }

    /// Where the result of a pair is kept, and whether the pair is new.
    #[inline]
    fn entry(&mut self, own: Id, [nw, ne, sw, se]: Quad) -> Result<(usize, bool)> {
        self.done.entry([own, nw, ne, sw, se])
    }

    #[inline]
    fn leaf(&self, tree: &Tree, own: Id, window: Quad) -> Leaf {
        let (mut leaf, other) = (*tree.leaf(own), self.other.leaf(window));
        self.operation.apply_to_words(leaf.0.as_flattened_mut(), other.0.as_flattened());
        leaf
    }

    fn combine(&mut self, tree: &mut Tree, own: Id, window: Quad, level: u32) -> Result<Id> {
        if let Some(id) = self.at_once(own, window) {
            return Ok(id);
        }
        let (index, is_new) = self.entry(own, window)?;
        if is_new && level == LEAF_LEVEL {
            self.done.values[index] = tree.add_leaf(&self.leaf(tree, own, window))?;
        } else if is_new {
            let mut quad = *tree.quad(own);
            for (own, window) in quad.iter_mut().zip(self.other.quarters(window, level)) {
                *own = self.combine(tree, *own, window, level - 1)?;
            }
            self.done.values[index] = tree.add_quad(quad)?;
        }
        Ok(self.done.values[index])
    }

    fn any_of(&mut self, tree: &Tree, quad: Quad, windows: [Quad; 4], level: u32) -> Result<bool> {
        for (own, window) in quad.into_iter().zip(windows) {
            let found = match self.at_once(own, window) {
                Some(id) => id != EMPTY,
                // A pair that was met before had no live cell, or the search would have ended.
                None if !self.entry(own, window)?.1 => false,
                None if level == LEAF_LEVEL => !self.leaf(tree, own, window).is_empty(),
                None => {
                    let windows = self.other.quarters(window, level);
                    self.any_of(tree, tree.quarters(own), windows, level - 1)?
                }
            };
            if found {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
