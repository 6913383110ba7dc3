//! Many small planes, of which those with the same shape share one tree.

use super::leaf::{Leaf, LeafRows};
use super::tree::intern::Map;
use super::tree::{EMPTY, Tree};
use super::{Plane, PlaneBuilder};
use crate::Result;
use crate::geometry::Point;
use crate::run::Reservation;
use std::sync::Arc;

/// The trees of the shapes so far that fit in a leaf.
#[derive(Default)]
pub(crate) struct SharedShapes {
    shapes: Map<u8, Leaf>,
    trees: Vec<Arc<Tree>>,
    /// For the trees themselves. Their nodes reserve their own.
    memory: Reservation,
}

impl SharedShapes {
    /// The plane of some runs in reading order, each an x, a y and a length, that count from `corner`.
    pub fn plane_of(
        &mut self,
        runs: impl Iterator<Item = [i64; 3]> + Clone,
        corner: &Point,
    ) -> Result<Plane> {
        let (left, top) = runs
            .clone()
            .fold((i64::MAX, i64::MAX), |(left, top), [x, y, _]| (left.min(x), top.min(y)));
        let origin = [&corner[0] + left, &corner[1] + top];
        let runs = runs.map(|[x, y, length]| [x - left, y - top, length]);
        if runs.clone().any(|[x, y, length]| x + length > 32 || y >= 32) {
            self.memory.grow_to(self.memory.bytes() + size_of::<Tree>())?;
            let mut builder = PlaneBuilder::default();
            for [x, y, length] in runs {
                builder.add_run(x, y, length as u64)?;
            }
            return builder.finish(origin);
        }
        let mut rows: LeafRows = [0; 32];
        runs.for_each(|[x, y, length]| rows[y as usize] |= u32::MAX >> (32 - length) << x);
        let leaf = Leaf::from_rows(&rows);
        let (index, is_new) = self.shapes.entry(leaf)?;
        if is_new {
            self.memory.grow_to(self.memory.bytes() + size_of::<Tree>())?;
            let mut tree = Tree::new();
            tree.root = [EMPTY, EMPTY, EMPTY, tree.add_leaf(&leaf)?];
            self.trees.push(tree.into());
        }
        Plane::from_tree(self.trees[index].clone(), origin)
    }
}
