//! One layer of tiles: where they are, which are awake, and their links to the other layer.

use crate::kernel::{Cpu, Vector, Words, cpu::baseline};
use crate::memory::Zeroed;
use crate::plane::block::Stride;
use crate::{Backend, Result};
use fearless_simd::{prelude::*, u8x64};
use foldhash::HashMap;

/// A stored block. Only its middle, from 8 to 56 along each axis, means anything.
pub type Tile = [Words; 8];

/// Where a tile's corner is, in units of 24 cells. In one layer both are even; in the other, odd.
pub type Place = [i64; 2];

/// The tile that stands for all that are missing. It stays empty.
const NO_TILE: u32 = 0;

/// The place of a tile that is not in use.
const NOWHERE: Place = [i64::MIN; 2];

pub struct Layer {
    pub tiles: Zeroed<Tile>,
    pub places: Vec<Place>,
    /// The tile of the other layer at each corner, in reading order.
    pub links: Vec<[u32; 4]>,
    /// 1 for each tile that the next step to this layer must visit. Its length is a multiple of 64.
    awake: Vec<u8>,
    /// The step that made this layer.
    pub stride: Option<Stride>,
    index: HashMap<Place, u32>,
    /// Tiles that are not in use. They are empty.
    free: Vec<u32>,
}

/// Which of a tile's 32×32 corners have something in them. It is a bit for each lane of the west
/// corners' columns, and then the same for the east; the margins' lanes mean nothing.
#[derive(Clone, Copy, Default)]
pub struct Corners([u8; 2]);

impl Corners {
    /// `any` is the OR of the tile's vectors.
    #[inline(always)]
    pub fn new<C: Cpu>(any: Vector<C>) -> Self {
        let (west, east) = (any.0 & 0xFFFF_FFFF << 8, any.0 & 0xFFFF_FFFF << 24);
        Self([!west.simd_eq(0).to_bitmask() as u8, !east.simd_eq(0).to_bitmask() as u8])
    }

    #[inline(always)]
    fn has(self, corner: usize) -> bool {
        self.0[corner % 2] & [0b0001_1110, 0b0111_1000][corner / 2] != 0
    }
}

/// A visit to a tile, and what it found.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    pub tile: u32,
    pub changed: Corners,
    /// Whether it was made from nothing but dead cells.
    pub dead: bool,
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
            awake: vec![0; 64],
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

    /// Lists the tiles that are awake, in order, and puts them to sleep.
    pub fn take_awake(&mut self, visits: &mut Vec<Visit>) {
        visits.clear();
        let cpu = baseline(Backend::default().0);
        self.awake[NO_TILE as usize] = 0;
        for (first, flags) in (0..).step_by(64).zip(self.awake.chunks_exact_mut(64)) {
            let mut bits = !u8x64::from_slice(cpu, flags).simd_eq(0).to_bitmask();
            if bits != 0 {
                flags.fill(0);
            }
            while bits != 0 {
                visits.push(Visit { tile: first + bits.trailing_zeros(), ..Visit::default() });
                bits &= bits - 1;
            }
        }
    }

    pub fn wake_all(&mut self) {
        for (flag, &place) in self.awake.iter_mut().zip(&self.places) {
            *flag = u8::from(place != NOWHERE);
        }
    }

    /// Adds an empty tile, and links it to the `other` layer.
    #[inline(never)]
    pub fn add(&mut self, place: Place, other: &mut Self) -> Result<u32> {
        self.tiles.make_room(self.places.len(), 1)?;
        let tile = self.free.pop().unwrap_or_else(|| {
            self.places.push(NOWHERE);
            self.links.push([NO_TILE; 4]);
            self.awake.resize(self.places.len().next_multiple_of(64), 0);
            self.places.len() as u32 - 1
        });
        self.index.insert(place, tile);
        self.places[tile as usize] = place;
        for corner in 0..4 {
            let neighbour = other.find(beyond(place, corner)).unwrap_or(NO_TILE as usize);
            self.links[tile as usize][corner] = neighbour as u32;
            other.links[neighbour][3 - corner] = tile;
        }
        Ok(tile)
    }

    /// Acts on what some visits found.
    pub fn settle(&mut self, visits: &[Visit], other: &mut Self) -> Result<()> {
        for &Visit { tile, changed, dead } in visits {
            self.wake_neighbours(tile as usize, changed, other)?;
            if dead {
                self.remove(tile as usize, other);
            }
        }
        Ok(())
    }

    /// Frees a tile that is empty and asleep.
    #[inline(never)]
    fn remove(&mut self, tile: usize, other: &mut Self) {
        self.index.remove(&std::mem::replace(&mut self.places[tile], NOWHERE));
        for (corner, neighbour) in self.links[tile].into_iter().enumerate() {
            other.links[neighbour as usize][3 - corner] = NO_TILE;
        }
        self.free.push(tile as u32);
    }

    /// Wakes the tile beyond each corner that has `changed`, making it if need be.
    #[inline(always)]
    pub fn wake_neighbours(
        &mut self,
        tile: usize,
        changed: Corners,
        other: &mut Self,
    ) -> Result<()> {
        for corner in 0..4 {
            let (mut neighbour, wake) = (self.links[tile][corner], u32::from(changed.has(corner)));
            // One branch, seldom taken: the corner changed and there is no tile.
            if neighbour < wake {
                neighbour = other.add(beyond(self.places[tile], corner), self)?;
            }
            // Waking `NO_TILE` does nothing, and is cheaper than a branch.
            other.awake[(neighbour * wake) as usize] = 1;
        }
        Ok(())
    }
}
