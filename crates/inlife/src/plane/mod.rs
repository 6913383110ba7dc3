//! The infinite plane.
//!
//! The pattern is held as a [`tree`] or on [`tiles`]. Both count coordinates from the plane's
//! *origin*, which may be any cell, so that placing a pattern moves none of its nodes. A run never
//! moves the origin, since the pixels of a picture are aligned to it.
//!
//! | module | job |
//! |---|---|
//! | [`leaf`], [`block`] | the square that both engines store, and the one that both step |
//! | [`tiles`], [`hashlife`] | the two engines |
//! | [`tiny`] | a short run that needs neither |
//! | [`advance`], [`policy`] | running, and choosing between them |
//! | [`runs`], [`cells`], [`nodes`], [`window`] | cells in and out: as runs, as macrocell nodes, as rectangles |
//! | [`edit`], [`find`], [`shapes`] | pattern algebra |

mod advance;
mod block;
mod cells;
mod edit;
mod find;
mod hashlife;
mod leaf;
mod nodes;
mod policy;
mod runs;
mod shapes;
#[cfg(test)]
#[path = "../../tests/unit/plane.rs"]
mod tests;
mod tiles;
mod tiny;
mod tree;
mod window;

pub(crate) use edit::FEW_CELLS;
pub(crate) use leaf::Place;
pub(crate) use nodes::{Node, NodeBuilder};
pub(crate) use runs::{LONGEST_RUN, PlaneBuilder};
pub(crate) use shapes::SharedShapes;
pub(crate) use tiles::field::{
    Activity, Field, MOST_SLOTS, STEPS_BETWEEN_CHECKS, Slot, SmallCells, Tracer, reach,
};
pub(crate) use tree::low_bits;

use crate::Result;
use crate::geometry::{Point, Rect, SetOperation, offset};
use crate::rule::Rule;
use hashlife::HashLife;
use num_bigint::{BigInt, BigUint};
use policy::Policy;
use std::fmt;
use std::sync::Arc;
use tiles::Tiles;
use tree::Tree;

/// Live cells on a plane with no edge, with a rule and a generation count.
///
/// Under a rule with B0, empty space comes alive. A plane then holds each cell *relative to the
/// background*, as Golly does: "alive" means "unlike the cells far away".
///
/// ```
/// use inlife::{BigInt, BigUint, Options, Plane, Rule};
///
/// let mut plane = Plane::new(Rule::LIFE);
/// for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
///     plane.set(x, y, true)?;
/// }
/// plane.advance_with(BigUint::from(1u8) << 66, &Options::default())?;
/// assert_eq!(plane.population(), 5u8.into());
/// assert_eq!(plane.bounding_box().unwrap().x, BigInt::from(1) << 64);
/// # Ok::<(), inlife::Error>(())
/// ```
pub struct Plane {
    /// The pattern, unless `tiles` has it, and the nodes that HashLife has met. Copies share it
    /// until one of them changes it.
    tree: Arc<Tree>,
    tiles: Option<Box<Tiles>>,
    /// The cell that is (0, 0) to the tree and the tiles.
    origin: Point,
    /// Without one, the tree is *lean*: it holds little besides the pattern.
    state: Option<Box<RunState>>,
    /// How many nodes edits have added since the last garbage collection.
    edited_nodes: usize,
    rule: Rule,
    generation: BigUint,
}

/// What one run leaves for the next.
#[derive(Default)]
struct RunState {
    hashlife: HashLife,
    policy: Policy,
}

impl Plane {
    /// An empty plane at generation 0.
    pub fn new(rule: Rule) -> Self {
        Self::at(Tree::new().into(), Point::default(), rule)
    }

    fn at(tree: Arc<Tree>, origin: Point, rule: Rule) -> Self {
        let (tiles, state, edited_nodes, generation) = Default::default();
        Self { tree, tiles, origin, state, edited_nodes, rule, generation }
    }

    /// The plane on which the tree's (0, 0) lies at `origin`, under Life's rule.
    fn from_tree(tree: impl Into<Arc<Tree>>, origin: Point) -> Result<Self> {
        tree::checked_level(tree::level_to_reach(&origin))?;
        Ok(Self::at(tree.into(), origin, Rule::LIFE))
    }

    /// The same, with this plane's rule and generation.
    fn with_cells(&self, tree: Arc<Tree>, origin: Point) -> Result<Self> {
        // A tree that is shared may already hold garbage, which must count towards a collection.
        let edited_nodes = if Arc::ptr_eq(&tree, &self.tree) { self.edited_nodes } else { 0 };
        let (rule, generation) = (self.rule, self.generation.clone());
        Ok(Self { edited_nodes, rule, generation, ..Self::from_tree(tree, origin)? })
    }

    /// A rectangle that holds every cell that a plane can have.
    pub(crate) fn reach() -> Rect {
        let half = BigInt::from(2) << tree::TOP_LEVEL;
        Rect::spanning([-&half, -&half], [half.clone(), half])
    }

    /// A copy, if there is memory for one. It starts without HashLife's cache.
    pub fn try_clone(&self) -> Result<Self> {
        self.with_cells(self.lean_tree()?, self.origin.clone())
    }

    /// The rule that the plane runs by.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule != self.rule {
            self.rule = rule;
            self.state.iter_mut().for_each(|state| **state = RunState::default());
            self.tiles.iter_mut().for_each(|tiles| tiles.invalidate());
        }
    }

    /// The number of the generation that the plane holds.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Renumbers the present generation.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.generation = generation;
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tiles.as_ref().map_or_else(|| self.tree.population(), |it| it.population().into())
    }

    /// About how many squares of 32×32 cells have a live cell.
    pub(crate) fn squares(&self) -> f64 {
        self.tiles
            .as_ref()
            .map_or_else(|| self.tree.counter().tally_of_root().leaves, |tiles| tiles.leaves())
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        let inner =
            self.tiles.as_ref().map_or_else(|| self.tree.bounding_box(), |it| it.bounding_box());
        inner.map(|rect| rect.moved(&self.origin))
    }

    /// What it takes of the memory limit.
    pub(crate) fn bytes(&self) -> usize {
        let memo = self.state.as_ref().map_or(0, |state| state.hashlife.bytes());
        self.tree.bytes() + memo + self.tiles.as_ref().map_or(0, |tiles| tiles.bytes())
    }

    /// A cell's place, counted from the origin.
    fn local(&self, cell: Point) -> Point {
        offset(&self.origin, &cell)
    }

    /// The pattern as a tree, to be read.
    fn as_tree(&self) -> Result<Arc<Tree>> {
        let Some(tiles) = &self.tiles else { return Ok(self.tree.clone()) };
        let mut tree = Tree::new();
        tiles.build(&mut tree)?;
        Ok(tree.into())
    }

    /// The pattern as a tree that holds little else, to be kept.
    fn lean_tree(&self) -> Result<Arc<Tree>> {
        match (&self.state, &self.tiles) {
            (Some(_), None) => Ok(self.tree.copy(&Point::default())?.into()),
            _ => self.as_tree(),
        }
    }

    /// The tree, to be changed. If it is shared it is copied first, with the same ids.
    fn tree_mut(&mut self) -> Result<&mut Tree> {
        if Arc::get_mut(&mut self.tree).is_none() {
            self.tree = self.tree.try_clone()?.into();
        }
        Ok(Arc::get_mut(&mut self.tree).expect("no other plane has it"))
    }

    /// Drops HashLife's cache, and every node that is not in the pattern.
    fn collect_garbage(&mut self) -> Result<()> {
        self.state.iter_mut().for_each(|state| state.hashlife.forget());
        let tree =
            if self.tiles.is_some() { Tree::new() } else { self.tree.copy(&Point::default())? };
        (self.tree, self.edited_nodes) = (tree.into(), 0);
        Ok(())
    }

    /// Drops what only a further run would need. A tree of up to `tolerated` bytes is left as it is.
    pub(crate) fn drop_caches(&mut self, tolerated: usize) -> Result<()> {
        self.state.iter_mut().for_each(|state| state.hashlife.forget());
        if self.tiles.is_some() || self.tree.bytes() > tolerated.max(1 << 14) {
            (self.tree, self.tiles, self.edited_nodes) = (self.lean_tree()?, None, 0);
        }
        self.state = None;
        Ok(())
    }

    /// Moves the pattern to the tree, if it is on tiles.
    fn leave_tiles(&mut self) -> Result<()> {
        let Some(tiles) = self.tiles.take() else { return Ok(()) };
        self.tree_mut().and_then(|tree| tiles.build(tree)).inspect_err(|_| self.tiles = Some(tiles))
    }
}

impl Default for Plane {
    fn default() -> Self {
        Self::new(Rule::LIFE)
    }
}

impl fmt::Debug for Plane {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Plane of {} cells at generation {}", self.population(), self.generation)
    }
}

/// It panics if there is no memory for the copy; [`Plane::try_clone`] does not.
impl Clone for Plane {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the plane")
    }
}

/// Planes are equal if the same cells are alive, whatever their rules and generations. It panics if
/// there is no memory to compare them.
impl PartialEq for Plane {
    fn eq(&self, other: &Self) -> bool {
        !self
            .leaves_any(SetOperation::SymmetricDifference, other)
            .expect("there is memory to compare")
    }
}

impl Eq for Plane {}
