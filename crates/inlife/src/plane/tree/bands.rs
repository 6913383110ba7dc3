//! The leaves of a tree in reading order, a band of 32 rows at a time.

use super::{EMPTY, Id, Quad, Tree};
use crate::plane::leaf::LEAF_LEVEL;
use crate::run::Reservation;
use crate::{Error, Result};
use num_bigint::BigInt;
use std::sync::Arc;

/// The most leaves that can lie side by side in a band.
const WIDEST_BAND: f64 = (1 << 25) as f64;

/// A number that can say where a square lies.
pub trait Coordinate: Clone {
    /// The number plus 2^`level`.
    fn past(&self, level: u32) -> Self;
}

/// It wraps round at 2^64, which does no harm to places that fit.
impl Coordinate for u64 {
    fn past(&self, level: u32) -> Self {
        self.wrapping_add(1_u64.checked_shl(level).unwrap_or(0))
    }
}

impl Coordinate for BigInt {
    fn past(&self, level: u32) -> Self {
        self + (Self::from(1) << level)
    }
}

/// Pairs of squares that lie side by side, from west to east, each with the x of its corner.
pub struct Band<C> {
    pub top: C,
    pub pairs: Vec<(C, [Id; 2])>,
    /// The level of the squares.
    level: u32,
}

/// The bands of leaves that are not empty, from top to bottom.
pub struct Bands<C> {
    pub tree: Arc<Tree>,
    /// The bands still to come, of any level, with the next one last.
    pending: Vec<Band<C>>,
    _memory: Reservation,
}

impl<C: Coordinate> Bands<C> {
    /// `corner` is where the root's top left cell is taken to lie.
    pub fn new(tree: Arc<Tree>, [left, top]: [C; 2]) -> Result<Self> {
        let Tree { root, level, .. } = *tree;
        let widest = tree.counter().tally_of_root().widest;
        if widest > WIDEST_BAND {
            return Err(too_wide());
        }
        // Pending bands of higher levels are ever shorter.
        let _memory = Reservation::new(widest as usize * 2 * size_of::<(C, Quad)>())?;
        let mut bands = Self { tree, pending: Vec::new(), _memory };
        bands.push_halves(top, &[(left, root)], level);
        Ok(bands)
    }

    /// Adds the north and the south half of a row of quads, whose quarters are of this level.
    fn push_halves(&mut self, top: C, quads: &[(C, Quad)], level: u32) {
        for (top, west) in [(top.past(level), 2), (top, 0)] {
            let pairs = quads.iter().map(|(x, quad)| (x, [quad[west], quad[west + 1]]));
            let pairs = pairs.filter(|(_, pair)| *pair != [EMPTY; 2]);
            let pairs = Vec::from_iter(pairs.map(|(x, pair)| (x.clone(), pair)));
            if !pairs.is_empty() {
                self.pending.push(Band { top, pairs, level });
            }
        }
    }
}

impl<C: Coordinate> Iterator for Bands<C> {
    type Item = Band<C>;

    fn next(&mut self) -> Option<Band<C>> {
        loop {
            let band = self.pending.pop()?;
            if band.level == LEAF_LEVEL {
                return Some(band);
            }
            let mut quads = Vec::with_capacity(2 * band.pairs.len());
            for (x, [west, east]) in band.pairs {
                let squares = [(x.clone(), west), (x.past(band.level), east)];
                let squares = squares.into_iter().filter(|&(_, id)| id != EMPTY);
                quads.extend(squares.map(|(x, id)| (x, *self.tree.quad(id))));
            }
            self.push_halves(band.top, &quads, band.level - 1);
        }
    }
}

pub fn too_wide() -> Error {
    Error::TooBig("the pattern is too large to list cell by cell; macrocell (.mc) holds it".into())
}
