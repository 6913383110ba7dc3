//! Rotating and reflecting a tree.
//!
//! Different squares have different images. So the image of each node can keep its id, and a quad only
//! needs its quarters put in another order.

use super::{Quad, Tree};
use crate::Result;
use crate::geometry::Symmetry;

impl Tree {
    /// The image of the tree about its centre, which is the top left corner of the cell (0, 0).
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let quarter = |at: i32| symmetry.apply([at % 2 * 2 - 1, at / 2 * 2 - 1]);
        let targets =
            [0, 1, 2, 3].map(quarter).map(|[x, y]| usize::from(x > 0) + 2 * usize::from(y > 0));
        let image = |quad: &Quad| {
            let mut image = *quad;
            targets.into_iter().zip(quad).for_each(|(at, &id)| image[at] = id);
            image
        };
        let mut tree = Self::new();
        tree.leaves = self.leaves.mapped(|leaf| leaf.transformed(symmetry))?;
        tree.quads = self.quads.mapped(image)?;
        (tree.root, tree.level) = (image(&self.root), self.level);
        Ok(tree)
    }
}
