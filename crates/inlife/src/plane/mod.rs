//! The infinite plane.
//!
//! The pattern is held as a [`tree`] or on [`tiles`]. Both count coordinates from the plane's
//! *origin*, which may be any cell, so that placing a pattern moves none of its nodes.
//!
//! | module | job |
//! |---|---|
//! | [`leaf`], [`block`] | the square that both engines store, and the one that both step |
//! | [`tiles`], [`hashlife`] | the two engines |
//! | [`advance`], [`policy`] | running, and choosing between them |
//! | [`runs`], [`nodes`], [`window`] | cells in and out: as runs, as macrocell nodes, as rectangles |

mod advance;
mod block;
mod hashlife;
mod leaf;
mod nodes;
mod policy;
mod runs;
#[cfg(test)]
#[path = "../../tests/unit/plane.rs"]
mod tests;
mod tiles;
mod tree;
mod window;

pub(crate) use nodes::{Node, NodeBuilder};
pub(crate) use runs::{LONGEST_RUN, PlaneBuilder};

use crate::Result;
use crate::geometry::{Point, Rect, offset};
use crate::rule::Rule;
use hashlife::HashLife;
use num_bigint::{BigInt, BigUint};
use policy::Policy;
use std::fmt;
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
    /// The pattern, unless `tiles` has it, and the nodes that HashLife has met.
    tree: Tree,
    tiles: Option<Tiles>,
    /// The cell that is (0, 0) to the tree and the tiles.
    origin: Point,
    hashlife: HashLife,
    policy: Policy,
    /// How many cells have been set since the last garbage collection.
    edits: usize,
    rule: Rule,
    generation: BigUint,
}

impl Plane {
    /// An empty plane at generation 0.
    pub fn new(rule: Rule) -> Self {
        let (tree, hashlife) = (Tree::new(), HashLife::new());
        let (tiles, origin, policy, edits, generation) = Default::default();
        Self { tree, tiles, origin, hashlife, policy, edits, rule, generation }
    }

    /// The plane on which the tree's (0, 0) lies at `origin`, under Life's rule.
    fn from_tree(tree: Tree, origin: Point) -> Result<Self> {
        if tree::level_to_reach(&origin) > tree::TOP_LEVEL.into() {
            return Err(tree::too_far());
        }
        Ok(Self { tree, origin, ..Self::default() })
    }

    /// A copy, if there is memory for one. It starts without HashLife's cache.
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self { origin: self.origin.clone(), ..Self::new(self.rule) };
        copy.generation = self.generation.clone();
        self.copy_into(&mut copy.tree, &Default::default())?;
        Ok(copy)
    }

    /// The rule that the plane runs by.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule != self.rule {
            (self.rule, self.hashlife, self.policy) = (rule, HashLife::new(), Policy::default());
            self.tiles.iter_mut().for_each(Tiles::invalidate);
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

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        let inner =
            self.tiles.as_ref().map_or_else(|| self.tree.bounding_box(), Tiles::bounding_box);
        inner.map(|rect| rect.shifted(&self.origin))
    }

    /// Sets the cell at `(x, y)`. For many cells, [`Plane::from_board`] is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        self.leave_tiles()?;
        // Each edit leaves old nodes behind.
        self.edits += 1;
        if self.edits > self.tree.leaves.count() / 2 + 1000 {
            self.collect_garbage()?;
        }
        self.tree.set(&self.local([x.into(), y.into()]), alive)
    }

    /// How far `other` lies from this pattern, if their live cells are alike.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<Point>> {
        let [from, to] = [self, other].map(|plane| plane.bounding_box().unwrap_or_default());
        if (&from.width, &from.height) != (&to.width, &to.height)
            || self.population() != other.population()
        {
            return Ok(None);
        }
        // In one tree, equal patterns have equal roots.
        let mut tree = Tree::new();
        self.copy_into(&mut tree, &Default::default())?;
        let first = (tree.root, tree.level);
        let shift = offset(&other.local(to.corner()), &self.local(from.corner()));
        other.copy_into(&mut tree, &shift)?;
        Ok((first == (tree.root, tree.level)).then(|| offset(&from.corner(), &to.corner())))
    }

    /// What it takes of the memory limit.
    pub(crate) fn bytes(&self) -> usize {
        self.tree.bytes() + self.hashlife.bytes() + self.tiles.as_ref().map_or(0, Tiles::bytes)
    }

    /// A cell's place, counted from the origin.
    fn local(&self, cell: Point) -> Point {
        offset(&self.origin, &cell)
    }

    /// Replaces the pattern of `tree` with this one, moved by `offset`.
    fn copy_into(&self, tree: &mut Tree, offset: &Point) -> Result<()> {
        match &self.tiles {
            Some(tiles) if *offset == Point::default() => tiles.build(tree),
            _ => self.with_tree(|own| tree.copy_from(own, offset)),
        }
    }

    /// Lets `read` see the pattern as a tree.
    fn with_tree<T>(&self, read: impl FnOnce(&Tree) -> Result<T>) -> Result<T> {
        let Some(tiles) = &self.tiles else { return read(&self.tree) };
        let mut tree = Tree::new();
        tiles.build(&mut tree)?;
        read(&tree)
    }

    /// Drops HashLife's cache, and every node that is not in the pattern.
    fn collect_garbage(&mut self) -> Result<()> {
        if self.tiles.is_some() {
            self.tree = Tree::new();
        }
        self.edits = 0;
        self.hashlife.collect_garbage(&mut self.tree)
    }

    /// Moves the pattern to the tree, if it is on tiles.
    fn leave_tiles(&mut self) -> Result<()> {
        if let Some(tiles) = &self.tiles {
            tiles.build(&mut self.tree)?;
            self.tiles = None;
        }
        Ok(())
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
/// there is no memory for a copy of their nodes.
impl PartialEq for Plane {
    fn eq(&self, other: &Self) -> bool {
        self.offset_to(other).expect("there is memory to compare") == Some(Point::default())
    }
}

impl Eq for Plane {}
