//! Queries on a tree. None of them expands it: each costs about as much as its answer, or as
//! the number of different squares.

use super::{EMPTY, Id, Quad, TALLY_BYTES, Tallies, Tally, Tree};
use super::{is_leaf, level_to_reach, low_bits, quarter, root_quarter};
use crate::Result;
use crate::geometry::{Point, Rect};
use crate::plane::leaf::{LEAF_LEVEL, Place, live_corners};
use crate::run::Reservation;
use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};
use std::sync::MutexGuard;

/// A visitor of squares, which gets the column, the row and the id of each.
type OnNode<'a> = &'a mut dyn FnMut(i64, i64, Id) -> Result<()>;

/// Counts the cells and leaves in squares, with the tree's cache of counts locked.
pub struct Counter<'a> {
    tree: &'a Tree,
    known: MutexGuard<'a, Tallies>,
}

impl Counter<'_> {
    /// What the cache takes of the memory limit.
    pub fn bytes(&self) -> usize {
        self.known.reservation.bytes()
    }

    pub fn tally(&mut self, id: Id) -> Tally {
        if id == EMPTY {
            return Tally::default();
        } else if is_leaf(id) {
            return Tally {
                cells: self.tree.leaf(id).population().into(),
                leaves: 1.0,
                widest: 1.0,
            };
        } else if let Some(&tally) = self.known.quads.get(&id) {
            return tally;
        }
        let tally = self.sum(self.tree.quad(id));
        self.known.quads.insert(id, tally);
        if self.known.quads.len() * TALLY_BYTES > self.bytes() {
            // A query cannot fail. The code that built the tree checked that there was room.
            self.known.reservation =
                Reservation::regardless(self.known.quads.capacity() * TALLY_BYTES);
        }
        tally
    }

    pub fn tally_of_root(&mut self) -> Tally {
        if self.known.quads.len() >= self.known.stale_at {
            self.known.quads.clear();
            self.sum(&self.tree.root);
            self.known.stale_at = self.known.quads.len() * 3 / 2 + 1000;
        }
        self.sum(&self.tree.root)
    }

    fn sum(&mut self, quad: &Quad) -> Tally {
        let [nw, ne, sw, se] = quad.map(|quarter| self.tally(quarter));
        Tally {
            cells: nw.cells + ne.cells + sw.cells + se.cells,
            leaves: nw.leaves + ne.leaves + sw.leaves + se.leaves,
            widest: (nw.widest + ne.widest).max(sw.widest + se.widest),
        }
    }

    fn exact(&mut self, id: Id, large: &mut HashMap<Id, BigUint>) -> BigUint {
        let estimate = self.tally(id).cells;
        if estimate < (1u64 << 53) as f64 {
            return (estimate as u64).into();
        } else if let Some(count) = large.get(&id) {
            return count.clone();
        }
        let mut count = BigUint::ZERO;
        for &quarter in self.tree.quad(id) {
            count += self.exact(quarter, large);
        }
        large.insert(id, count.clone());
        count
    }
}

impl Tree {
    pub fn counter(&self) -> Counter<'_> {
        Counter { tree: self, known: crate::run::threads::lock(&self.tallies) }
    }

    pub fn population(&self) -> BigUint {
        let (mut counter, mut large) = (self.counter(), HashMap::default());
        self.root.iter().map(|&id| counter.exact(id, &mut large)).sum()
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let corner = |greatest| Some([self.extreme(0, greatest)?, self.extreme(1, greatest)?]);
        Some(Rect::spanning(corner(false)?, corner(true)?))
    }

    /// The least or the greatest coordinate of a live cell along axis 0 (x) or 1 (y).
    fn extreme(&self, axis: usize, greatest: bool) -> Option<BigInt> {
        let mut place = BigInt::from(-1) << self.level;
        let (mut quads, mut front) = (vec![self.root], Vec::new());
        for level in (LEAF_LEVEL..=self.level).rev() {
            for half in [usize::from(greatest), usize::from(!greatest)] {
                let quarters = [half << axis, half << axis | 2 >> axis];
                front.clear();
                front.extend(quads.iter().flat_map(|quad| quarters.map(|at| quad[at])));
                front.retain(|&id| id != EMPTY);
                if !front.is_empty() {
                    place += BigInt::from(half) << level;
                    break;
                }
            }
            front.sort_unstable();
            front.dedup();
            if level > LEAF_LEVEL {
                quads = front.iter().map(|&id| *self.quad(id)).collect();
            }
        }
        let corners = front.iter().filter_map(|&id| live_corners(&self.leaf(id).rows()));
        let ends = corners.map(|corners| corners[usize::from(greatest)][axis]);
        Some(place + if greatest { ends.max()? } else { ends.min()? })
    }

    /// The square of this level that holds `cell`. If the root's quarters are smaller, it is the
    /// quarter that such a square would hold.
    fn square_at(&self, cell: &Point, level: u32) -> Id {
        if level_to_reach(cell) > self.level.max(level).into() {
            return EMPTY;
        }
        let levels = (level + 1..=self.level).rev();
        levels.fold(self.root[root_quarter(cell)], |id, level| self.quad(id)[quarter(cell, level)])
    }

    /// Visits what is not empty in a grid of `size` (columns and rows, under 2^61) squares of this
    /// level, the first of which holds the place `(x, y)`.
    pub fn for_each_square(
        &self,
        [x, y]: &Point,
        level: u32,
        size: [u64; 2],
        visit: OnNode,
    ) -> Result<()> {
        // Four squares this many levels higher cover the grid.
        let height = size[0].max(size[1]).next_power_of_two().ilog2();
        let (top, side) = (level + height, 1i64 << height);
        let skipped = [x, y].map(|at| low_bits(&(at >> level)) as i64 & (side - 1));
        let size = size.map(|size| size as i64);
        for at in 0..4 {
            let (east, south) = (at & 1, at >> 1);
            let (x, y) = (x + (BigInt::from(east) << top), y + (BigInt::from(south) << top));
            let mut corner = [east * side - skipped[0], south * side - skipped[1]];
            // A root's quarter may be smaller than that. It lies in the corner by the origin.
            let own_height = height.min(self.level.saturating_sub(level));
            for (corner, at) in corner.iter_mut().zip([&x, &y]) {
                *corner += if *at < BigInt::ZERO { side - (1 << own_height) } else { 0 };
            }
            self.descend(self.square_at(&[x, y], top), corner, 1 << own_height, size, visit)?;
        }
        Ok(())
    }

    /// Visits what lies within the grid of a square that is `side` of the grid's squares wide.
    fn descend(&self, id: Id, [x, y]: Place, side: i64, size: Place, visit: OnNode) -> Result<()> {
        if id == EMPTY || x >= size[0] || y >= size[1] || x.min(y) + side <= 0 {
            return Ok(());
        } else if side == 1 {
            return visit(x, y, id);
        }
        let half = side / 2;
        for (at, &quarter) in (0..).zip(self.quad(id)) {
            self.descend(quarter, [x + (at & 1) * half, y + (at >> 1) * half], half, size, visit)?;
        }
        Ok(())
    }
}
