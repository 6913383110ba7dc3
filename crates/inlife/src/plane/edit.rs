//! Changing a plane's cells, and making new planes from them. Nothing here expands the tree.

use super::tree::leaf_map::LeafMap;
use super::tree::{EMPTY, Tree};
use super::{Plane, PlaneBuilder};
use crate::Result;
use crate::geometry::{Point, Rect, SetOperation, Symmetry, offset};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::sync::Arc;

/// Up to this many cells are changed one by one, which leaves the rest of the pattern alone.
pub(crate) const FEW_CELLS: u32 = 4096;

/// The old nodes that edits may leave behind in a tree of any size.
const TOLERATED_GARBAGE: usize = 4096;

impl Plane {
    /// A plane with these live cells, under Life's rule.
    pub(crate) fn from_cells(cells: impl Iterator<Item = Point>) -> Result<Self> {
        let (mut near, mut far) = (PlaneBuilder::default(), Self::default());
        for [x, y] in cells {
            match x.to_i64().zip(y.to_i64()) {
                Some((x, y)) => near.add_word(x, y, 1)?,
                None => far.set(x, y, true)?,
            }
        }
        let mut plane = near.finish(Point::default())?;
        plane.combine(SetOperation::Union, &far)?;
        Ok(plane)
    }

    /// A plane on which every cell of `rect` is alive.
    pub(crate) fn solid(rect: &Rect) -> Result<Self> {
        let size = Rect::new(0, 0, rect.width.clone(), rect.height.clone());
        Self::from_tree(Tree::solid(&size)?, rect.corner())
    }

    /// Sets the cell at `(x, y)`. For many cells, [`Plane::from_board`] is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        let cell = self.local([x.into(), y.into()]);
        if let Some(tiles) = &mut self.tiles
            && let Some(place) = tiles.place_of(&cell)
        {
            return tiles.combine(SetOperation::setting(alive), &[place]);
        }
        self.edit_tree(|tree| tree.set(&cell, alive))
    }

    /// Whether no cell is alive.
    pub(crate) fn is_empty(&self) -> bool {
        self.tiles.as_ref().map_or(self.tree.root == [EMPTY; 4], |tiles| tiles.is_empty())
    }

    /// Combines the live cells with those of `other`. On failure they are unchanged.
    pub(crate) fn combine(&mut self, operation: SetOperation, other: &Self) -> Result<()> {
        if operation.keeps_first() && other.is_empty() {
            return Ok(());
        } else if let Some(tiles) = &mut self.tiles
            && operation.keeps_first()
            && other.population() <= FEW_CELLS.into()
        {
            let cells = other.big_cells()?.map(|(x, y)| offset(&self.origin, &[x, y]));
            if let Some(places) =
                cells.map(|cell| tiles.place_of(&cell)).collect::<Option<Vec<_>>>()
            {
                return tiles.combine(operation, &places);
            }
        } else if self.state.is_none() && self.is_empty() && operation.keeps_second() {
            (self.tree, self.origin) = (other.lean_tree()?, other.origin.clone());
            return Ok(());
        }
        let (source, offset) = (other.as_tree()?, self.local(other.origin.clone()));
        self.edit_tree(|tree| tree.combine(operation, &source, &offset))?;
        if !operation.keeps_first() {
            // Little may be left. Failing to free the rest does not fail the edit.
            _ = self.collect_garbage();
        }
        Ok(())
    }

    /// Whether [`Plane::combine`] would leave a live cell.
    pub(crate) fn leaves_any(&self, operation: SetOperation, other: &Self) -> Result<bool> {
        let (own, source) = (self.as_tree()?, other.as_tree()?);
        if Arc::ptr_eq(&own, &source) && self.origin == other.origin {
            return Ok(operation.apply(1, 1) == 1 && !self.is_empty());
        }
        own.leaves_any(operation, &source, &self.local(other.origin.clone()))
    }

    /// How far `other` lies from this pattern, if their live cells are alike.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<Point>> {
        let [from, to] = [self, other].map(|plane| plane.bounding_box().unwrap_or_default());
        if (&from.width, &from.height) != (&to.width, &to.height) {
            return Ok(None);
        }
        let back = offset(&other.local(to.corner()), &self.local(from.corner()));
        let (own, source) = (self.as_tree()?, other.as_tree()?);
        let differs = own.leaves_any(SetOperation::SymmetricDifference, &source, &back)?;
        Ok((!differs).then(|| offset(&from.corner(), &to.corner())))
    }

    /// A copy that lies `[dx, dy]` further on.
    pub(crate) fn shifted(&self, [dx, dy]: &Point) -> Result<Self> {
        self.with_cells(self.lean_tree()?, [&self.origin[0] + dx, &self.origin[1] + dy])
    }

    /// The image about the cell (0, 0).
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        // The tree turns about a corner of a cell, so that a mirrored x becomes -1 - x.
        let [x, y] = symmetry.apply_to_point(self.origin.clone());
        let [right, down] = symmetry.mirrors().map(u8::from);
        self.with_cells(self.lean_tree()?.transformed(symmetry)?.into(), [x + right, y + down])
    }

    /// The live cells in `rect`, where they lie.
    pub(crate) fn cropped(&self, rect: &Rect) -> Result<Self> {
        let [x, y] = self.local(rect.corner());
        let side = |side: &num_bigint::BigUint| side.to_u64().filter(|&side| side < 1 << 59);
        let Some((tiles, (width, height))) =
            self.tiles.as_ref().zip(side(&rect.width).zip(side(&rect.height)))
        else {
            let cropped = self.as_tree()?.crop(&Rect { x, y, ..rect.clone() })?;
            return self.with_cells(cropped.into(), self.origin.clone());
        };
        // Only the tiles that touch the rectangle are read.
        let mut near = LeafMap::default();
        tiles.for_each_patch(&[x, y], [width, height], &mut |x, y, rows| near.paint(x, y, rows))?;
        let tree = Tree::from_squares(near.into_squares())?;
        self.with_cells(tree.crop(&Rect::new(0, 0, width, height))?.into(), rect.corner())
    }

    /// Lets `edit` change the tree, and now and then frees the nodes that edits have left behind.
    fn edit_tree(&mut self, edit: impl FnOnce(&mut Tree) -> Result<()>) -> Result<()> {
        self.leave_tiles()?;
        if self.edited_nodes > self.tree.nodes() / 2 + TOLERATED_GARBAGE {
            self.collect_garbage()?;
        }
        let before = self.tree.nodes();
        let outcome = edit(self.tree_mut()?);
        self.edited_nodes += self.tree.nodes() - before;
        outcome
    }
}
