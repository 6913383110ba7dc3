//! Tiles: only what is changing is run, a few generations a visit.
//!
//! A tile is the middle of a block: what is still right after four generations in a small block, or
//! eight in a large one. Tiles lie in two layers, half a tile apart along both axes. One layer holds
//! the pattern, and a step writes its future into the other:
//!
//! ```text
//! ┌─────┬─────┐
//! │  ┌──┼──┐  │   The tile in the middle is made from the nearest corner
//! ├──┼──┼──┼──┤   of each of four tiles of the other layer. On the next step,
//! │  └──┼──┘  │   its own four corners go into making those four.
//! └─────┴─────┘
//! ```
//!
//! A tile is visited only if one of those corners differs from what it was two steps ago, so ash
//! whose period divides two steps sleeps. A tile is made when one of those corners gets a live cell,
//! and is freed some time after they are all empty.

mod cells;
mod clipped;
mod edit;
pub mod field;
mod layer;
mod size;
mod visit;
mod watch;

pub use size::TileSize;

use super::block::Step;
use super::tree::leaf_map::LeafMap;
use crate::Result;
use crate::geometry::Point;
use crate::kernel::Kernel;
use crate::run::{Context, budget};
use layer::{Layer, Visit};
use visit::StepInputs;

/// Tiles are visited about this many times between two polls, which takes about a millisecond.
pub const VISITS_AT_ONCE: usize = 1 << 15;

/// With this many tiles in a layer, they are not in the second-level cache and are prefetched.
const MANY_TILES: usize = 2000;

pub struct Tiles {
    pub size: TileSize,
    layers: [Layer; 2],
    /// The layer that holds the pattern.
    now: usize,
    /// Where the tile at place `(0, 0)` has its corner: a multiple of 32.
    anchor: Point,
    /// The visits of the last step.
    visits: Vec<Visit>,
}

impl Tiles {
    /// What they take of the memory limit.
    pub fn bytes(&self) -> usize {
        self.layers.iter().map(Layer::bytes).sum()
    }

    /// About how many leaves the pattern would cover in a tree.
    pub fn leaves(&self) -> f64 {
        self.layers[self.now].places.len() as f64 * self.size.halo() as f64 / 8.0
    }

    /// Whether the last step had nothing to visit, so that every two such steps change nothing.
    pub fn is_asleep(&self, step: Step) -> bool {
        self.visits.is_empty() && self.layers.iter().all(|layer| layer.step == Some(step))
    }

    /// Moves the pattern on by one step and gives the number of visits. On failure it is unchanged.
    pub fn step(&mut self, kernel: &Kernel, step: Step, context: &Context) -> Result<usize> {
        // There must be room to turn them into a tree again.
        budget::check(self.leaves() as usize * LeafMap::SQUARE_BYTES)?;
        let [old, new] = present_and_other(&mut self.layers, self.now);
        if new.step.replace(step) != Some(step) {
            new.wake_all();
        }
        new.take_awake(&mut self.visits);
        let (sources, links) = (&old.lines[..old.used_lines()], &new.links);
        let inputs = StepInputs {
            size: self.size,
            step,
            sources,
            links,
            prefetches: old.places.len() > MANY_TILES,
        };
        inputs.run(kernel, &mut self.visits, &mut new.lines, context);
        if let Err(error) = new.apply_visits(&self.visits, old) {
            // Some tiles were not woken. Emptying this layer makes a retry wake all that matter.
            let used = new.used_lines();
            new.lines[..used].fill(Default::default());
            self.invalidate();
            return Err(error);
        }
        self.now ^= 1;
        Ok(self.visits.len())
    }

    /// Makes the next two steps visit every tile, as they must when the rule changes.
    pub fn invalidate(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.step = None);
    }
}

/// The layer that holds the pattern, whose index is `now`, and then the other.
#[inline(always)]
fn present_and_other<T>(layers: &mut [T; 2], now: usize) -> [&mut T; 2] {
    layers.get_disjoint_mut([now, 1 - now]).expect("they differ")
}
