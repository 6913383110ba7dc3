//! Tiles: only what is changing is run, up to eight generations a visit.
//!
//! A tile is the middle 48×48 cells of a block: what is still right after eight generations. Tiles
//! lie in two layers, half a tile apart along both axes. One layer holds the pattern, and a step
//! writes its future into the other:
//!
//! ```text
//! ┌─────┬─────┐
//! │  ┌──┼──┐  │   The tile in the middle is made from the nearest 32×32 corner
//! ├──┼──┼──┼──┤   of each of four tiles of the other layer. On the next step,
//! │  └──┼──┘  │   its own four corners go into making those four.
//! └─────┴─────┘
//! ```
//!
//! A tile is visited only if one of those corners differs from what it was two steps ago, so ash
//! whose period divides 16 sleeps. A tile exists just while one of those corners has a live cell.

mod cells;
mod layer;
mod visit;

use super::block::Stride;
use super::check_memory;
use crate::kernel::Kernel;
use crate::{BigInt, Options, Result};
use layer::{Layer, Tile, Visit};
use visit::Step;

/// The most generations in a step.
pub const LONGEST_STEP: u32 = 8;

/// What a tile takes, with its share of the lists, of the tree that it must turn into again, and of
/// what HashLife keeps meanwhile.
const TILE_BYTES: usize = 2 * size_of::<Tile>();

pub struct Tiles {
    layers: [Layer; 2],
    /// The layer that holds the pattern.
    now: usize,
    /// Where the tile at place `(0, 0)` has its corner: a multiple of 32.
    anchor: [BigInt; 2],
    /// Those of the last step.
    visits: Vec<Visit>,
}

impl Tiles {
    fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| layer.places.len() * TILE_BYTES).sum()
    }

    /// About how many leaves the pattern would cover in a tree.
    pub fn leaves(&self) -> f64 {
        self.layers[self.now].places.len() as f64
    }

    /// Whether the last step had nothing to visit, so that every two such steps change nothing.
    pub fn is_asleep(&self, stride: Stride) -> bool {
        self.visits.is_empty() && self.layers.iter().all(|layer| layer.stride == Some(stride))
    }

    /// Moves the pattern on by one stride, or fails and leaves it as it was.
    pub fn step(&mut self, kernel: &Kernel, stride: Stride, options: &Options) -> Result<()> {
        check_memory(self.bytes(), options.max_memory)?;
        let [even, odd] = &mut self.layers;
        let (old, new) = if self.now == 0 { (even, odd) } else { (odd, even) };
        if new.stride.replace(stride) != Some(stride) {
            new.wake_all();
        }
        new.take_awake(&mut self.visits);
        let step = Step { stride, sources: &old.tiles[..old.places.len()], links: &new.links };
        step.run(kernel, &mut self.visits, &mut new.tiles, options);
        if let Err(error) = new.settle(&self.visits, old) {
            // Some tiles were not woken. Another try must find that everything has changed.
            new.tiles[..new.places.len()].fill(Tile::default());
            self.forget();
            return Err(error);
        }
        self.now ^= 1;
        Ok(())
    }

    /// Makes the next two steps visit every tile, as they must when the rule changes.
    pub fn forget(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.stride = None);
    }
}
