//! One layer of tiles: where they are, which are awake, and their links to the other layer.

use crate::Result;
use crate::kernel::{Cpu, Vector, Words};
use crate::memory::Zeroed;
use crate::plane::block::Stride;
use fearless_simd::prelude::*;
use foldhash::HashMap;

/// A stored block. Only its middle, from 8 to 56 along each axis, means anything.
pub type Tile = [Words; 8];

/// Where a tile's corner is, in units of 24 cells. In one layer both are even; in the other, odd.
pub type Place = [i64; 2];

/// The tile that stands for all that are missing. It stays empty.
pub const NO_TILE: u32 = 0;

/// The place of a tile that is not in use.
const NOWHERE: Place = [i64::MIN; 2];

pub struct Layer {
    pub tiles: Zeroed<Tile>,
    pub places: Vec<Place>,
    /// The tile of the other layer at each corner, in reading order.
    pub links: Vec<[u32; 4]>,
    /// What each tile's last visit found.
    pub outcomes: Vec<u8>,
    /// A bit for each tile that the next step to this layer must visit.
    pub awake: Vec<u64>,
    /// The step that made this layer.
    pub stride: Option<Stride>,
    index: HashMap<Place, u32>,
    /// Tiles that are not in use. They are empty.
    free: Vec<u32>,
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// A bit for each 32×32 corner of a tile in which something is set, given the OR of its vectors.
#[inline(always)]
pub fn corners<C: Cpu>(any: Vector<C>) -> u8 {
    north_and_south(any, 0xFFFF_FFFF << 8) | north_and_south(any, 0xFFFF_FFFF << 24) << 1
}

/// Bit 0 if something is set in these columns of lanes 1 to 4, and bit 2 for lanes 3 to 6.
#[inline(always)]
fn north_and_south<C: Cpu>(any: Vector<C>, columns: u64) -> u8 {
    let lanes = !(any.0 & columns).simd_eq(0).to_bitmask();
    u8::from(lanes & 0b0001_1110 != 0) | u8::from(lanes & 0b0111_1000 != 0) << 2
}

fn beyond([x, y]: Place, corner: usize) -> Place {
    [x + [-1, 1][corner % 2], y + [-1, 1][corner / 2]]
}

impl Layer {
    pub fn new() -> Self {
        Self {
            tiles: Zeroed::Heap(vec![Tile::default()]),
            places: vec![NOWHERE],
            links: vec![[NO_TILE; 4]],
            outcomes: vec![0],
            awake: vec![0],
            stride: None,
            index: HashMap::default(),
            free: Vec::new(),
        }
    }

    pub fn find(&self, place: Place) -> Option<usize> {
        self.index.get(&place).map(|&tile| tile as usize)
    }

    /// The tiles that are in use.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &Tile)> {
        self.places.iter().copied().zip(self.tiles.iter()).filter(|(place, _)| *place != NOWHERE)
    }

    pub fn count_awake(&self) -> usize {
        self.awake.iter().filter(|&&bits| bits != 0).map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn wake_all(&mut self) {
        for (bits, places) in self.awake.iter_mut().zip(self.places.chunks(64)) {
            *bits = places.iter().rev().fold(0, |bits, &at| bits << 1 | u64::from(at != NOWHERE));
        }
    }

    /// Makes sure that `more` tiles can be added.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let used = self.places.len();
        self.tiles.make_room(used, more.saturating_sub(self.free.len()))
    }

    /// Adds an empty tile, for which there is room, and links it to the `other` layer.
    #[inline(never)]
    pub fn add(&mut self, place: Place, other: &mut Self) -> u32 {
        let tile = self.free.pop().unwrap_or_else(|| {
            self.places.push(NOWHERE);
            self.links.push([NO_TILE; 4]);
            self.outcomes.push(0);
            self.awake.resize(self.places.len().div_ceil(64), 0);
            self.places.len() as u32 - 1
        });
        self.index.insert(place, tile);
        self.places[tile as usize] = place;
        for corner in 0..4 {
            let neighbour = other.find(beyond(place, corner)).unwrap_or(NO_TILE as usize);
            self.links[tile as usize][corner] = neighbour as u32;
            other.links[neighbour][3 - corner] = tile;
        }
        tile
    }

    /// Frees a tile that is empty and asleep.
    #[inline(never)]
    pub fn remove(&mut self, tile: usize, other: &mut Self) {
        self.index.remove(&std::mem::replace(&mut self.places[tile], NOWHERE));
        for (corner, neighbour) in self.links[tile].into_iter().enumerate() {
            other.links[neighbour as usize][3 - corner] = NO_TILE;
        }
        self.free.push(tile as u32);
    }

    /// Wakes the tile beyond each corner that has its bit in `changed`, making it if need be.
    #[inline(always)]
    pub fn wake_neighbours(&mut self, tile: usize, changed: u8, other: &mut Self) {
        for (corner, mut neighbour) in self.links[tile].into_iter().enumerate() {
            let wake = u32::from(changed >> corner & 1);
            // One branch, seldom taken: the corner changed and there is no tile.
            if neighbour < wake {
                neighbour = other.add(beyond(self.places[tile], corner), self);
            }
            other.awake[neighbour as usize / 64] |= u64::from(wake) << (neighbour % 64);
        }
    }
}
