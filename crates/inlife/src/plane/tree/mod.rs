//! The plane as a quadtree in which equal squares are stored once, as one *node*.
//!
//! A square of *level* `k` has a side of 2^k. One of level 5 is a [`Leaf`]; a larger one is a
//! [`Quad`] of four squares. The root is a quad whose centre is the origin, so every square lies on
//! a multiple of its side, and the tree grows and shrinks about the origin.

pub mod bands;
mod combine;
mod crop;
mod equality;
pub mod intern;
pub mod leaf_map;
mod query;
pub mod shared;
mod shifted;
pub mod template;
mod transform;

use super::leaf::{LEAF_LEVEL, Leaf};
use crate::geometry::Point;
use crate::run::Reservation;
use crate::{Error, Result};
use foldhash::HashMap;
use intern::Interned;
use num_bigint::BigInt;
use std::sync::Mutex;

/// A node's id. Empty squares of all levels are [`EMPTY`]; any other id has one level.
pub type Id = u32;
/// Four squares in reading order: north-west, north-east, south-west, south-east.
pub type Quad = [Id; 4];

pub const EMPTY: Id = 0;
/// Set in the id of a leaf.
pub const LEAF: Id = 1 << 31;

/// Set in an id that stands for a root's quarter with empty space added beyond it. Such a square is
/// not stored: its id has its level, and then which quarter it is in the last two bits.
const PADDED: Id = 1 << 30;

/// The highest level of a root's quarters. It bounds the depth of every recursion.
pub const TOP_LEVEL: u32 = 1016;

pub struct Tree {
    pub leaves: Interned<Leaf>,
    pub quads: Interned<Quad>,
    pub root: Quad,
    /// The level of each of the root's quarters.
    pub level: u32,
    tallies: Mutex<Tallies>,
}

/// The bytes of one cached [`Tally`], allowing for the map's spare capacity and its next doubling.
pub const TALLY_BYTES: usize = 120;

/// What a square holds. A count is exact if it is under 2^53.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub cells: f64,
    /// The leaves that are not empty, each as often as it occurs.
    pub leaves: f64,
    /// At least the number of those in any one band of rows.
    pub widest: f64,
}

/// The quads that have been counted.
#[derive(Default)]
struct Tallies {
    quads: HashMap<Id, Tally>,
    /// At this many entries most are of past generations, and the map is cleared.
    stale_at: usize,
    reservation: Reservation,
}

pub fn is_leaf(id: Id) -> bool {
    id & LEAF != 0
}

pub fn too_far() -> Error {
    Error::TooBig(format!("the pattern reaches more than 2^{TOP_LEVEL} cells from the origin"))
}

/// Fails if a root's quarters cannot be of this level.
pub fn checked_level(level: u64) -> Result<u32> {
    u32::try_from(level).ok().filter(|&level| level <= TOP_LEVEL).ok_or_else(too_far)
}

/// Which quarter of a square of this level holds the place `(x, y)`.
fn quarter([x, y]: &Point, level: u32) -> usize {
    let bit = u64::from(level - 1);
    usize::from(x.bit(bit)) + 2 * usize::from(y.bit(bit))
}

/// The lowest level at which a root's quarters reach the place `(x, y)`.
pub fn level_to_reach([x, y]: &Point) -> u64 {
    let bits = |at: &BigInt| if *at < BigInt::ZERO { (!at).bits() } else { at.bits() };
    bits(x).max(bits(y))
}

/// Which quarter of the root holds the place `(x, y)`.
fn root_quarter([x, y]: &Point) -> usize {
    usize::from(*x >= BigInt::ZERO) + 2 * usize::from(*y >= BigInt::ZERO)
}

/// A number modulo 2^64.
pub fn low_bits(number: &BigInt) -> u64 {
    let magnitude = number.iter_u64_digits().next().unwrap_or(0);
    if *number < BigInt::ZERO { magnitude.wrapping_neg() } else { magnitude }
}

/// The quarters of the square of twice the side that has `quad` in its middle and nothing else.
fn quarters_around(quad: Quad) -> [Quad; 4] {
    std::array::from_fn(|at| std::array::from_fn(|i| if i == 3 - at { quad[at] } else { EMPTY }))
}

/// The middle of a quad of quads, each of which has the `quarters` that this gives.
#[inline(always)]
pub fn middle(quad: Quad, quarters: impl Fn(Id) -> Quad) -> Quad {
    std::array::from_fn(|at| quarters(quad[at])[3 - at])
}

impl Tree {
    pub fn new() -> Self {
        let (leaves, quads, tallies) = (Interned::new(), Interned::new(), Mutex::default());
        Self { leaves, quads, root: [EMPTY; 4], level: LEAF_LEVEL, tallies }
    }

    /// A copy in which every node has the same id.
    pub fn try_clone(&self) -> Result<Self> {
        let (leaves, quads) = (self.leaves.try_clone()?, self.quads.try_clone()?);
        Ok(Self { leaves, quads, tallies: Mutex::default(), ..*self })
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        self.leaves.get(id & !LEAF)
    }

    #[inline(always)]
    pub fn quad(&self, id: Id) -> &Quad {
        self.quads.get(id)
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        if leaf.is_empty() { Ok(EMPTY) } else { Ok(self.leaves.add(leaf)? | LEAF) }
    }

    pub fn add_quad(&mut self, quad: Quad) -> Result<Id> {
        if quad == [EMPTY; 4] { Ok(EMPTY) } else { self.quads.add(&quad) }
    }

    /// What it takes of the memory limit.
    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.quads.bytes() + self.counter().bytes()
    }

    pub fn nodes(&self) -> usize {
        self.leaves.count() + self.quads.count()
    }

    /// The root with quarters of at least this level, which are added to the tree.
    pub fn padded_root(&mut self, level: u32) -> Result<Quad> {
        (self.level..level).try_fold(self.root, |root, _| {
            let [nw, ne, sw, se] = quarters_around(root).map(|quarter| self.add_quad(quarter));
            Ok([nw?, ne?, sw?, se?])
        })
    }

    /// The same without adding them. Only [`Tree::quarters`] can read such a root's ids.
    fn root_at(&self, level: u32) -> Quad {
        std::array::from_fn(|at| match self.root[at] {
            id if id == EMPTY || level == self.level => id,
            _ => PADDED | level << 2 | at as Id,
        })
    }

    #[inline]
    fn quarters(&self, id: Id) -> Quad {
        if id & PADDED == 0 {
            return *self.quad(id);
        }
        quarters_around(self.root_at(((id & !PADDED) >> 2) - 1))[id as usize % 4]
    }

    /// Makes `root`, whose quarters are of this level, the pattern, less any empty border.
    pub fn set_root(&mut self, mut root: Quad, mut level: u32) -> Result<()> {
        let hugs_origin = |at: usize, id| (0..4).all(|i| i == 3 - at || self.quad(id)[i] == EMPTY);
        while level > LEAF_LEVEL && (0..4).all(|at| hugs_origin(at, root[at])) {
            (root, level) = (middle(root, |id| *self.quad(id)), level - 1);
        }
        (self.root, self.level) = (root, checked_level(level.into())?);
        Ok(())
    }

    pub fn set(&mut self, cell: &Point, alive: bool) -> Result<()> {
        let level = match checked_level(level_to_reach(cell)) {
            Ok(level) => level.max(self.level),
            Err(error) => return if alive { Err(error) } else { Ok(()) },
        };
        let mut root = self.padded_root(level)?;
        let at = root_quarter(cell);
        root[at] = self.with_cell(root[at], level, cell, alive)?;
        self.set_root(root, level)
    }

    fn with_cell(&mut self, id: Id, level: u32, cell: &Point, alive: bool) -> Result<Id> {
        if level == LEAF_LEVEL {
            let (x, y) = (low_bits(&cell[0]) % 32, low_bits(&cell[1]) as usize % 32);
            let mut rows = self.leaf(id).rows();
            rows[y] = rows[y] & !(1 << x) | u32::from(alive) << x;
            return self.add_leaf(&Leaf::from_rows(&rows));
        }
        let (mut quad, at) = (*self.quad(id), quarter(cell, level));
        quad[at] = self.with_cell(quad[at], level - 1, cell, alive)?;
        self.add_quad(quad)
    }
}
