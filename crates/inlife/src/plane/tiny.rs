//! A short first run of a tiny pattern, in one [block](super::block) that follows it.
//!
//! Setting up either engine would take longer than such a run.

use super::Plane;
use super::block::SmallBlock;
use super::leaf::{LEAF_LEVEL, LeafRows, Place, live_corners};
use super::tree::{Tree, leaf_map::LeafMap};
use crate::Result;
use crate::geometry::shifted;
use crate::kernel::{Kernel, with_kernel};
use crate::run::at_most;
use num_bigint::BigUint;

/// The longest run. Beyond it the engines gain by leaving out what repeats.
const MOST_GENERATIONS: u64 = 256;

impl Plane {
    /// Runs as many of the generations that are `left` as the pattern stays tiny for, and gives that
    /// number. It replaces the tree, so the pattern must not be on tiles, and HashLife must have no memo.
    pub(super) fn run_while_tiny(&mut self, left: &BigUint, kernel: &Kernel) -> Result<u64> {
        let wanted = at_most(left, MOST_GENERATIONS + 1);
        if wanted > MOST_GENERATIONS || self.tree.level > LEAF_LEVEL {
            return Ok(0);
        }
        // The root is four leaves, which are the 64×64 cells round the origin.
        let leaves = self.tree.root.map(|id| self.tree.leaf(id));
        let whole: [u64; 64] =
            std::array::from_fn(|y| leaves[y / 32 * 2].row_with(leaves[y / 32 * 2 + 1], y % 32));
        let Some(mut cells) = Centred::new(&whole, [-32; 2]) else { return Ok(0) };
        let mut done = 0;
        while done < wanted {
            let generations = cells.safe_generations.min((wanted - done) as u32);
            let (rows, step) = (&mut cells.rows, self.step(generations));
            with_kernel!(kernel, |cpu, circuit| SmallBlock::advance_rows(cpu, circuit, rows, step));
            done += u64::from(generations);
            let Some(next) = Centred::new(&cells.rows, cells.corner) else { break };
            cells = next;
        }
        let mut squares = LeafMap::default();
        squares.paint(cells.corner[0], cells.corner[1], &cells.rows)?;
        (self.tree, self.edited_nodes) = (Tree::from_squares(squares.into_squares())?.into(), 0);
        Ok(done)
    }
}

/// A block with a pattern in its middle.
struct Centred {
    rows: LeafRows,
    corner: Place,
    /// Each generation the pattern may grow by a cell and the border spoils a cell, so this is half the
    /// margin. It is rounded down to be even, so that under B0 every step starts on the same background.
    safe_generations: u32,
}

impl Centred {
    /// The live cells of some rows that begin at `corner`, if there are any and they fit.
    #[inline]
    fn new<T: Copy + Into<u64>>(rows: &[T], corner: Place) -> Option<Self> {
        let [first, last] = live_corners(rows)?;
        let margins = [0, 1].map(|axis| (31 - (last[axis] - first[axis])) / 2);
        let safe_generations =
            u32::try_from(margins[0].min(margins[1]) / 4 * 2).ok().filter(|&it| it > 0)?;
        let (mut centred, live) = ([0; 32], &rows[first[1] as usize..=last[1] as usize]);
        for (to, &from) in centred[margins[1] as usize..].iter_mut().zip(live) {
            *to = shifted(from.into(), margins[0] - first[0]) as u32;
        }
        let corner = [0, 1].map(|axis| corner[axis] + first[axis] - margins[axis]);
        Some(Self { rows: centred, corner, safe_generations })
    }
}
