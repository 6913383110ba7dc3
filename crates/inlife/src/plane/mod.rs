//! The infinite plane.
//!
//! Inside this module y is one less than callers see it. That is where macrocell files put the
//! centre of their root, so they load and save without a single square being moved.

mod block;
mod hashlife;
mod intern;
mod leaf;
mod lockstep;
mod memo;
mod mosaic;
mod nodes;
mod race;
mod run;
mod runs;
mod survey;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;
mod window;

pub(crate) use nodes::{Node, NodeBuilder};
pub(crate) use runs::PlaneBuilder;

use crate::{BigInt, BigUint, Error, Options, Result, Rule};
use block::Stride;
use mosaic::Mosaic;
use race::Race;
use run::{Learning, Run};
use std::fmt;
use tiles::{TileSize, Tiles};
use tree::Tree;

/// A rectangle of cells anywhere on the plane.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its leftmost column.
    pub x: BigInt,
    /// Its top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    /// The rectangle with these cells in its first and last corners.
    fn spanning([x, y]: [BigInt; 2], [right, bottom]: [BigInt; 2]) -> Self {
        let side = |first: &BigInt, last: BigInt| (last - first).into_parts().1 + 1u8;
        Self { width: side(&x, right), height: side(&y, bottom), x, y }
    }
}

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
    /// The pattern, unless `tiles` has it, and the squares that HashLife has met.
    tree: Tree,
    learning: Learning,
    tiles: Option<Tiles>,
    race: Race,
    /// How many cells have been set since the tree was last rid of garbage.
    edits: usize,
    rule: Rule,
    generation: BigUint,
}

impl Plane {
    /// An empty plane at generation 0.
    pub fn new(rule: Rule) -> Self {
        Self { rule, ..Self::from_tree(Tree::new()) }
    }

    fn from_tree(tree: Tree) -> Self {
        let (learning, race, rule, generation) = Default::default();
        Self { tree, learning, race, tiles: None, edits: 0, rule, generation }
    }

    /// The plane on which the mosaic's `(0, 0)` is at `(x, y)`, as callers see it.
    fn from_mosaic(mosaic: Mosaic, x: &BigInt, y: &BigInt) -> Result<Self> {
        let mut tree = Tree::new();
        mosaic.plant(&mut tree, [x, &inner_y(y)])?;
        Ok(Self::from_tree(tree))
    }

    /// A copy, if there is memory for one. It starts without what HashLife has learnt.
    pub fn try_clone(&self) -> Result<Self> {
        let copy = Self::from_tree(self.with_tree(Tree::compact)?);
        Ok(Self { rule: self.rule, generation: self.generation.clone(), ..copy })
    }

    /// The rule that the plane runs by.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule != self.rule {
            (self.rule, self.learning, self.race) = (rule, Learning::default(), Race::default());
            self.tiles.iter_mut().for_each(Tiles::forget);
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
        self.tiles
            .as_ref()
            .map_or_else(|| self.tree.population(), |tiles| tiles.population().into())
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        let inner =
            self.tiles.as_ref().map_or_else(|| self.tree.bounding_box(), Tiles::bounding_box);
        inner.map(|rect| Rect { y: rect.y + 1, ..rect })
    }

    /// Whether the cell at `(x, y)` is alive.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        let (x, y, mut alive) = (x.into(), inner_y(&y.into()), false);
        let found = self.for_each_patch([&x, &y], [1, 1], &mut |left, top, rows| {
            let inside = (-31..=0).contains(&left) && (-31..=0).contains(&top);
            alive |= inside && rows[-top as usize] >> -left & 1 == 1;
            Ok(())
        });
        found.is_ok() && alive
    }

    /// Sets the cell at `(x, y)`. For many cells, [`Plane::from_board`] is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        self.leave_tiles()?;
        // Each edit leaves old squares behind.
        self.edits += 1;
        if self.edits > self.tree.leaves.count() / 2 + 1000 {
            self.collect_garbage()?;
        }
        self.tree.set(&x.into(), &inner_y(&y.into()), alive)
    }

    /// Advances the plane in place, on whichever engine is faster.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &Options::default())
    }

    /// Advances the plane in place. If that fails or is stopped, the plane is whole, at the
    /// generation that [`Plane::generation`] gives. A plane cannot run on a GPU.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        options: &Options,
    ) -> Result<()> {
        Run::new(self, generations.into(), options).finish()
    }

    /// This many generations, from now.
    fn stride(&self, generations: u32) -> Stride {
        let now = self.rule.background(&self.generation);
        let flips = self.rule.strobes() && generations % 2 == 1;
        Stride { generations, background: [now, now != flips] }
    }

    /// Moves the pattern to tiles that suit the instruction set, if it is not on them.
    fn enter_tiles(&mut self, options: &Options) -> Result<&mut Tiles> {
        let size = TileSize::of(options.backend);
        if self.tiles.as_ref().is_some_and(|tiles| tiles.size != size) {
            self.leave_tiles()?;
        }
        let new = || Tiles::new(&self.tree, size, options.max_memory);
        let tiles = self.tiles.take().map_or_else(new, Ok)?;
        Ok(self.tiles.insert(tiles))
    }

    /// What the tree and the memo take.
    fn tree_bytes(&self) -> usize {
        self.tree.bytes(0) + self.tree.census().bytes() + self.learning.memo.bytes(0)
    }

    /// Forgets the memo, and every square that is not in the tree's pattern.
    fn collect_garbage(&mut self) -> Result<()> {
        (self.learning, self.edits) = (Learning::default(), 0);
        self.tree = self.tree.compact()?;
        Ok(())
    }

    /// Lets `read` see the pattern as a tree.
    fn with_tree<T>(&self, read: impl FnOnce(&Tree) -> Result<T>) -> Result<T> {
        let Some(tiles) = &self.tiles else { return read(&self.tree) };
        let mut tree = Tree::new();
        tiles.plant(&mut tree)?;
        read(&tree)
    }

    /// Moves the pattern to the tree, if it is on tiles.
    fn leave_tiles(&mut self) -> Result<()> {
        if let Some(tiles) = &self.tiles {
            tiles.plant(&mut self.tree)?;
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

/// A caller's y, as this module counts it.
fn inner_y(y: &BigInt) -> BigInt {
    y - 1
}

/// A number modulo 2^64.
fn low_bits(number: &BigInt) -> u64 {
    let magnitude = number.iter_u64_digits().next().unwrap_or(0);
    if *number < BigInt::ZERO { magnitude.wrapping_neg() } else { magnitude }
}

/// Fails if `bytes` is over the cap.
#[inline]
fn check_memory(bytes: usize, max_memory: Option<usize>) -> Result<()> {
    match max_memory {
        Some(cap) if bytes > cap => Err(out_of_memory(cap)),
        _ => Ok(()),
    }
}

fn out_of_memory(cap: usize) -> Error {
    let cap = if cap < 1 << 20 { format!("{cap} bytes") } else { format!("{} MiB", cap >> 20) };
    Error::TooBig(format!("the pattern does not fit in the memory limit of {cap}; raise the limit"))
}
