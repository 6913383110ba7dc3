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

use super::block::{Block, Stride};
use super::check_memory;
use crate::kernel::{Kernel, with_kernel};
use crate::{BigInt, Options, Result, parallel};
use layer::{Layer, Tile, corners, ones};

/// The most generations in a step.
pub const LONGEST_STEP: u32 = 8;

/// What a tile takes, with its share of the lists and the map.
const TILE_BYTES: usize = size_of::<Tile>() + 96;

/// A thread is worth waking for this many visits.
const VISITS_PER_THREAD: usize = 400;
/// Threads take tiles in batches of this many, which is a multiple of 64.
const BATCH: usize = 128;

/// A visit's outcome has a bit for each corner that changed, and this one if the tile is dead.
const DEAD: u8 = 16;

pub struct Tiles {
    layers: [Layer; 2],
    /// The layer that holds the pattern.
    now: usize,
    /// Where the tile at place `(0, 0)` has its corner: a multiple of 32.
    anchor: [BigInt; 2],
}

impl Tiles {
    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| layer.places.len() * TILE_BYTES).sum()
    }

    /// About how many leaves the pattern would cover in a tree.
    pub fn leaves(&self) -> f64 {
        self.layers[self.now].places.len() as f64
    }

    /// Whether the pattern is known to come back after every two such steps.
    pub fn is_asleep(&self, stride: Stride) -> bool {
        let asleep = |layer: &Layer| layer.awake.iter().all(|&bits| bits == 0);
        asleep(&self.layers[self.now ^ 1])
            && self.layers.iter().all(|layer| layer.stride == Some(stride))
    }

    /// The layer that holds the pattern, and the other.
    fn both(&mut self) -> (&mut Layer, &mut Layer) {
        let [even, odd] = &mut self.layers;
        if self.now == 0 { (even, odd) } else { (odd, even) }
    }

    /// Moves the pattern on by one stride, or fails and leaves it as it was.
    pub fn step(&mut self, kernel: &Kernel, stride: Stride, options: &Options) -> Result<()> {
        check_memory(self.bytes(), options.max_memory)?;
        let (old, new) = self.both();
        if new.stride.replace(stride) != Some(stride) {
            new.wake_all();
        }
        let visits = new.count_awake();
        old.reserve(4 * visits)?;

        let threads = options.threads_for(visits / VISITS_PER_THREAD);
        let batch = if threads > 1 { BATCH } else { new.awake.len() * 64 };
        let inputs = new.awake.chunks(batch / 64).zip(new.links.chunks(batch));
        let outputs = new.tiles.chunks_mut(batch).zip(new.outcomes.chunks_mut(batch));
        let sources = &*old.tiles;
        parallel::for_each(threads, inputs.zip(outputs), |((awake, links), (tiles, outcomes))| {
            visit(kernel, stride, sources, awake, links, tiles, outcomes);
        });

        for word in 0..new.awake.len() {
            for tile in ones(std::mem::take(&mut new.awake[word])).map(|bit| 64 * word + bit) {
                let outcome = new.outcomes[tile];
                new.wake_neighbours(tile, outcome, old);
                if outcome & DEAD != 0 {
                    new.remove(tile, old);
                }
            }
        }
        self.now ^= 1;
        Ok(())
    }

    /// Makes the next two steps visit every tile, as they must when the rule changes.
    pub fn forget(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.stride = None);
    }
}

/// Makes each of `tiles` that is awake anew, from the `sources` that it is linked to.
#[inline(never)]
fn visit(
    kernel: &Kernel,
    stride: Stride,
    sources: &[Tile],
    awake: &[u64],
    links: &[[u32; 4]],
    tiles: &mut [Tile],
    outcomes: &mut [u8],
) {
    with_kernel!(kernel, |cpu, circuit| {
        for (word, &bits) in awake.iter().enumerate() {
            for bit in ones(bits) {
                let at = 64 * word + bit;
                let [nw, ne, sw, se] = links[at];
                let source = |link: u32| &sources[link as usize];
                let mut block =
                    Block::between(cpu, [source(nw), source(ne), source(sw), source(se)]);
                let dead = block.is_empty();
                if !dead {
                    block.advance(circuit, stride);
                }
                outcomes[at] = corners(block.replace(&mut tiles[at])) | u8::from(dead) * DEAD;
            }
        }
    });
}
