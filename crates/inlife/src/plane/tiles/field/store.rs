//! The tiles of a field, in fixed places, and which of them are in use.

use crate::Result;
use crate::geometry::set_bits;
use crate::kernel::CacheLine;
use crate::plane::tiles::size::{StoredTile, TileSize};
use crate::run::Buffer;

/// The tiles along a side of a slot, which is also the bits in a word.
pub const SIDE: usize = 64;

/// The distance in tiles from one row to the next. With a power of two, a column's tiles would all
/// compete for the same few places in the cache.
pub const STRIDE: usize = SIDE + 5;
pub const SLOT_TILES: usize = SIDE * STRIDE;

/// The most slots in a field, and their rows.
pub const MOST_SLOTS: usize = 4;
const ROWS: usize = MOST_SLOTS * SIDE;

/// The index of a tile.
#[inline(always)]
pub fn tile_at(slot: usize, column: usize, row: usize) -> usize {
    slot * SLOT_TILES + row * STRIDE + column
}

/// A tile's column, and its row among those of all the slots.
#[inline(always)]
pub fn place_of(tile: usize) -> (usize, usize) {
    // A narrow division is a shorter multiplication.
    ((tile as u32 % STRIDE as u32) as usize % SIDE, (tile as u32 / STRIDE as u32) as usize % ROWS)
}

/// A set of tiles, as a word for each row.
pub struct TileSet {
    rows: [u64; ROWS],
    /// For each slot, a bit for each row that may have members.
    touched: [u64; MOST_SLOTS],
}

impl TileSet {
    pub const EMPTY: Self = Self { rows: [0; ROWS], touched: [0; MOST_SLOTS] };

    /// Adds some tiles of a row.
    #[inline(always)]
    pub fn add(&mut self, row: usize, columns: u64) {
        self.touch(row / SIDE, 1 << (row % SIDE));
        self.add_to_touched(row, columns);
    }

    /// Says that these rows of a slot may get members from the next two methods.
    #[inline(always)]
    pub fn touch(&mut self, slot: usize, rows: u64) {
        self.touched[slot] |= rows;
    }

    #[inline(always)]
    pub fn add_to_touched(&mut self, row: usize, columns: u64) {
        self.rows[row % ROWS] |= columns;
    }

    #[inline(always)]
    pub fn set_in_touched(&mut self, column: usize, row: usize, is_member: bool) {
        let row = &mut self.rows[row % ROWS];
        *row = *row & !(1 << column) | u64::from(is_member) << column;
    }

    #[inline(always)]
    pub fn row(&self, slot: usize, row: usize) -> u64 {
        self.rows[(slot * SIDE + row) % ROWS]
    }

    /// The rows of a slot that may have members, each with its number.
    #[inline(always)]
    pub fn rows(&self, slot: usize) -> impl Iterator<Item = (usize, u64)> {
        set_bits(self.touched[slot]).map(move |row| (row, self.row(slot, row)))
    }

    /// The members in a slot, in reading order.
    #[inline]
    pub fn for_each(&self, slot: usize, mut visit: impl FnMut(usize)) {
        for (row, columns) in self.rows(slot) {
            set_bits(columns).for_each(|column| visit(tile_at(slot, column, row)));
        }
    }

    #[inline]
    pub fn is_empty(&self, slot: usize) -> bool {
        self.rows(slot).all(|(_, columns)| columns == 0)
    }

    #[inline(always)]
    pub fn clear(&mut self, slot: usize) {
        self.drain(slot, |_, _| {});
    }

    /// Empties a slot, and calls `visit` with the number and the members of each row that may have had any.
    #[inline(always)]
    pub fn drain(&mut self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        for row in set_bits(std::mem::take(&mut self.touched[slot])) {
            visit(row, std::mem::take(&mut self.rows[(slot * SIDE + row) % ROWS]));
        }
    }
}

/// The tiles of some slots, one slot below another. Those that are not in use are all zeros.
pub struct Store {
    pub lines: Buffer<CacheLine>,
    pub used: TileSet,
    size: TileSize,
}

impl Store {
    pub fn new(slots: usize, size: TileSize) -> Result<Self> {
        Ok(Self {
            lines: Buffer::zeroed(slots * SLOT_TILES * size.lines())?,
            used: TileSet::EMPTY,
            size,
        })
    }

    #[inline]
    pub fn tile(&self, tile: usize) -> &StoredTile {
        &self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    #[inline]
    pub fn tile_mut(&mut self, tile: usize) -> &mut StoredTile {
        let (column, row) = place_of(tile);
        self.used.add(row, 1 << column);
        &mut self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    pub fn clear(&mut self, slot: usize) {
        let (length, lines) = (self.size.lines(), &mut *self.lines);
        self.used
            .for_each(slot, |tile| lines[tile * length..][..length].fill(CacheLine::default()));
        self.used.clear(slot);
    }
}
