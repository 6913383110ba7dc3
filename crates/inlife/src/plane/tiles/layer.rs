//! One layer of tiles: where they are, which are awake, and their links to the other layer.

use super::size::{StoredTile, TileSize};
use crate::Result;
use crate::kernel::cpu::baseline;
use crate::kernel::{CacheLine, Cpu, Vector, Wires};
use crate::plane::block::{EightRows, Step};
use crate::plane::leaf::Place;
use crate::run::{Buffer, Reservation};
use fearless_simd::{mask32x4, prelude::*, u8x64, u32x4};
use foldhash::HashMap;

/// The tile that stands for all that are missing. It stays empty.
const NO_TILE: u32 = 0;

/// The place of a tile that is not in use.
const NOWHERE: Place = [i64::MIN; 2];

/// The most bytes that a tile takes in the layer's vectors and index, even while they are growing.
const LIST_BYTES: usize = 144;

pub struct Layer {
    size: TileSize,
    /// The tiles, end to end.
    pub lines: Buffer<CacheLine>,
    /// Each tile's corner, in halves of a tile. In one layer x and y are even; in the other, odd.
    pub places: Vec<Place>,
    /// The tile of the other layer at each corner, in reading order.
    pub links: Vec<[u32; 4]>,
    /// 1 for each tile that the next step to this layer must visit. Its length is a multiple of 64.
    awake: Vec<u8>,
    /// Whether each tile was last made from nothing but dead cells. It is then empty, and is kept only
    /// because activity nearby often returns.
    dead: Vec<bool>,
    /// How many tiles have been added since the dead ones were freed.
    added: usize,
    /// The step that made this layer.
    pub step: Option<Step>,
    index: HashMap<Place, u32>,
    /// Tiles that are not in use. They are empty.
    free: Vec<u32>,
    lists: Reservation,
}

/// Which corners of a tile have a bit set. Each is two thirds of the tile a side, so they overlap.
/// Byte 0 has a bit for each lane, for the columns of the west corners; byte 1 is the same for the
/// east. The bits of the halo's lanes mean nothing.
#[derive(Clone, Copy, Default)]
pub struct Corners([u8; 2]);

impl Corners {
    /// The bits of each corner, in reading order.
    const MASKS: [u32; 4] = [0b0001_1110, 0b0001_1110 << 8, 0b0111_1000, 0b0111_1000 << 8];

    /// `any` is the OR of the `N` vectors of the tile's block.
    #[inline(always)]
    pub fn of_vector<C: Cpu, V: EightRows<C::Simd>, const N: usize>(any: Vector<C, V>) -> Self {
        let (columns, zero) = ((1 << (4 * N)) - 1, any.constant(0).lanes);
        let west = any & any.constant(columns << N);
        let east = any & any.constant(columns << (3 * N));
        Self([
            !west.lanes.simd_eq(zero).to_bitmask() as u8,
            !east.lanes.simd_eq(zero).to_bitmask() as u8,
        ])
    }

    /// The corners that have a live cell.
    pub fn of_tile(size: TileSize, tile: &StoredTile) -> Self {
        let (rows, halo, mut corners) = (size.rows(tile), size.halo(), Self::default());
        for (lane, rows) in (1..7).zip(rows.chunks(halo)) {
            let any = rows.iter().fold(0, |any, row| any | row);
            corners.0[0] |= u8::from(any << (64 - 4 * halo) != 0) << lane;
            corners.0[1] |= u8::from(any >> (2 * halo) != 0) << lane;
        }
        corners
    }

    /// A flag for each corner, in reading order.
    #[inline(always)]
    pub fn each<S: Simd>(self, simd: S) -> mask32x4<S> {
        (u32x4::load_array(simd, Self::MASKS) & u32::from(u16::from_le_bytes(self.0))).simd_ne(0)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        u16::from_le_bytes(self.0) & 0b0111_1110_0111_1110 != 0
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

fn neighbour_place([x, y]: Place, corner: usize) -> Place {
    [x + [-1, 1][corner % 2], y + [-1, 1][corner / 2]]
}

impl Layer {
    pub fn new(size: TileSize) -> Self {
        Self {
            size,
            lines: Buffer::small(size.lines()),
            places: vec![NOWHERE],
            links: vec![[NO_TILE; 4]],
            awake: vec![0; 64],
            dead: vec![false],
            added: 0,
            step: None,
            index: HashMap::default(),
            free: Vec::new(),
            lists: Reservation::default(),
        }
    }

    pub fn find(&self, place: Place) -> Option<usize> {
        self.index.get(&place).map(|&tile| tile as usize)
    }

    pub fn tile(&self, tile: usize) -> &StoredTile {
        &self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    pub fn tile_mut(&mut self, tile: usize) -> &mut StoredTile {
        &mut self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    /// The number of cache lines of all the tiles that were ever in use.
    pub fn used_lines(&self) -> usize {
        self.places.len() * self.size.lines()
    }

    /// Makes sure that this many more tiles can be added.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let count = self.places.len().saturating_add(more);
        self.lists.grow_to(count.saturating_mul(LIST_BYTES))?;
        self.lines.extend_to(count * self.size.lines())
    }

    pub fn bytes(&self) -> usize {
        self.lines.bytes() + self.lists.bytes()
    }

    /// A tile with its place, if it is in use.
    pub fn get(&self, tile: usize) -> Option<(Place, &StoredTile)> {
        (self.places[tile] != NOWHERE).then(|| (self.places[tile], self.tile(tile)))
    }

    /// The tiles that are in use.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &StoredTile)> {
        let tiles = self.lines.chunks_exact(self.size.lines());
        self.places.iter().copied().zip(tiles).filter(|(place, _)| *place != NOWHERE)
    }

    /// Lists the tiles that are awake, in order, and puts them to sleep.
    pub fn take_awake(&mut self, visits: &mut Vec<Visit>) {
        visits.clear();
        let cpu = baseline();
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
    fn add(&mut self, place: Place, other: &mut Self) -> Result<u32> {
        self.reserve(1)?;
        let tile = self.free.pop().unwrap_or_else(|| {
            self.places.push(NOWHERE);
            self.links.push([NO_TILE; 4]);
            self.dead.push(false);
            self.awake.resize(self.places.len().next_multiple_of(64), 0);
            self.places.len() as u32 - 1
        });
        self.added += 1;
        self.index.insert(place, tile);
        self.places[tile as usize] = place;
        for corner in 0..4 {
            let neighbour = other.find(neighbour_place(place, corner)).unwrap_or(NO_TILE as usize);
            self.links[tile as usize][corner] = neighbour as u32;
            other.links[neighbour][3 - corner] = tile;
        }
        Ok(tile)
    }

    /// The tile at `place`, made if need be, and ready to be edited. Its neighbours are woken, and so
    /// is the tile itself: they may not change, and it must still be made anew from them.
    pub fn wake_for_edit(&mut self, place: Place, other: &mut Self) -> Result<usize> {
        let tile = self.find_or_add(place, other)?;
        let changed = Corners([u8::MAX; 2]);
        self.wake_neighbours(&[Visit { tile: tile as u32, changed, dead: false }], other)?;
        self.awake[tile] = 1;
        Ok(tile)
    }

    pub fn find_or_add(&mut self, place: Place, other: &mut Self) -> Result<usize> {
        self.find(place).map_or_else(|| Ok(self.add(place, other)? as usize), Ok)
    }

    /// Wakes the neighbours of the tiles that have changed, and now and then frees dead tiles.
    pub fn apply_visits(&mut self, visits: &[Visit], other: &mut Self) -> Result<()> {
        self.wake_neighbours(visits, other)?;
        if self.added > self.places.len() / 4 {
            self.free_dead_tiles(other);
        }
        Ok(())
    }

    /// Frees the dead tiles. No tile of this layer may be awake.
    #[inline(never)]
    fn free_dead_tiles(&mut self, other: &mut Self) {
        self.added = 0;
        // In reverse order, so that the lowest index is reused first.
        for tile in (0..self.dead.len()).rev() {
            if std::mem::take(&mut self.dead[tile]) {
                self.index.remove(&std::mem::replace(&mut self.places[tile], NOWHERE));
                for (corner, neighbour) in self.links[tile].into_iter().enumerate() {
                    other.links[neighbour as usize][3 - corner] = NO_TILE;
                }
                self.free.push(tile as u32);
            }
        }
    }

    /// Wakes the neighbour at each corner that a visit found changed, making it if need be.
    pub fn wake_neighbours(&mut self, mut visits: &[Visit], other: &mut Self) -> Result<()> {
        loop {
            visits = &visits[wake_linked(visits, &self.links, &mut self.dead, &mut other.awake)..];
            let Some(&Visit { tile, changed, .. }) = visits.first() else { return Ok(()) };
            for corner in 0..4 {
                if changed.each(baseline()).test(corner)
                    && self.links[tile as usize][corner] == NO_TILE
                {
                    other.add(neighbour_place(self.places[tile as usize], corner), self)?;
                }
            }
        }
    }
}

/// Notes whether each visit's tile is dead, and wakes the neighbours at its changed corners, until
/// one of those is missing. Returns how many visits it has dealt with.
#[inline(never)]
fn wake_linked(visits: &[Visit], links: &[[u32; 4]], dead: &mut [bool], awake: &mut [u8]) -> usize {
    let (simd, dead) = (baseline(), &mut dead[..links.len()]);
    for (done, visit) in visits.iter().enumerate() {
        let changed = visit.changed.each(simd);
        let links = u32x4::load_array(simd, links[visit.tile as usize]);
        dead[visit.tile as usize] = visit.dead;
        if (changed & links.simd_eq(NO_TILE)).any_true() {
            return done;
        }
        // Waking `NO_TILE` does nothing, and is cheaper than a branch.
        for tile in changed.select(links, u32x4::splat(simd, NO_TILE)).to_array() {
            awake[tile as usize] = 1;
        }
    }
    visits.len()
}
