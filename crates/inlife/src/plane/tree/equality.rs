//! Comparing two trees whose squares lie in the same places.
//!
//! A tree stores equal squares once, so a quad equals at most one quad of the other tree. An array
//! can remember which, where a [set operation](super::combine) needs a hash table.

use super::{EMPTY, Id, Quad, Tree, is_leaf};
use crate::Result;
use crate::run::Buffer;

/// Clearing the array's entries for this many quads takes about as long as comparing one.
const ENTRIES_PER_VISIT: usize = 256;

impl Tree {
    /// Whether it has the same cells as a tree of the same level.
    pub(super) fn equals(&self, other: &Self) -> Result<bool> {
        let mut comparison = Comparison { own: self, other, visits: 0, matches: Buffer::default() };
        comparison.are_equal(self.root, other.root)
    }
}

struct Comparison<'a> {
    own: &'a Tree,
    other: &'a Tree,
    visits: usize,
    /// The other tree's id for each quad that has been visited. It is allocated only after enough visits
    /// to repay that, since a comparison may end early, and most of a tree may be HashLife's cache.
    matches: Buffer<Id>,
}

impl Comparison<'_> {
    fn are_equal(&mut self, own: Quad, other: Quad) -> Result<bool> {
        if self.visits == self.own.quads.count() / ENTRIES_PER_VISIT {
            self.matches = Buffer::zeroed(self.own.quads.count())?;
        }
        self.visits += 1;
        for (own, other) in own.into_iter().zip(other) {
            let is_equal = if own == EMPTY || other == EMPTY {
                own == other
            } else if is_leaf(own) {
                self.own.leaf(own) == self.other.leaf(other)
            } else {
                // A match can be noted before it is proved, because a difference ends the comparison.
                match self.matches.get_mut(own as usize).map(|id| std::mem::replace(id, other)) {
                    None | Some(EMPTY) => {
                        self.are_equal(*self.own.quad(own), *self.other.quad(other))?
                    }
                    Some(known) => known == other,
                }
            };
            if !is_equal {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
