//! The two sizes of tile, and where a tile's cells lie in the stored [block](crate::plane::block).

use crate::geometry::SetOperation;
use crate::kernel::{Backend, CacheLine};
use crate::plane::block::has_large_blocks;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// A stored block. Only the cells inside its halo mean anything.
pub type StoredTile = [CacheLine];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TileSize {
    /// 24×24 cells, in a block of 32×32.
    Small,
    /// 48×48 cells, in a block of 64×64.
    Large,
}

impl TileSize {
    /// The largest whose block fits in the registers.
    pub fn of(backend: Backend) -> Self {
        if has_large_blocks(backend.lanes()) { Self::Large } else { Self::Small }
    }

    /// The cells between a tile and the border of its block, and so the most generations in a step.
    /// It is also the number of vectors in the block.
    #[inline(always)]
    pub fn halo(self) -> usize {
        match self {
            Self::Small => 4,
            Self::Large => 8,
        }
    }

    /// The cells along a tile.
    #[inline(always)]
    pub fn side(self) -> i64 {
        6 * self.halo() as i64
    }

    /// The cache lines of a stored block.
    #[inline(always)]
    pub fn lines(self) -> usize {
        self.halo().pow(2) / 8
    }

    /// The rows of a tile from top to bottom, with the first cell of each in bit 0. Those after the
    /// last are empty.
    #[inline]
    pub fn rows(self, tile: &StoredTile) -> [u64; 48] {
        let mut rows = [0; 48];
        self.for_each_row(tile, |y, cells| rows[y] = cells);
        rows
    }

    /// Row `y` of a tile, with its first cell in bit 0.
    #[inline(always)]
    pub fn row(self, tile: &StoredTile, y: usize) -> u64 {
        let lane = match self {
            Self::Small => cast_slice::<_, u32>(tile)[Self::Small.lane_of(y)].into(),
            Self::Large => cast_slice::<_, u64>(tile)[Self::Large.lane_of(y)],
        };
        lane >> self.halo() & self.row_mask()
    }

    /// A bit for each row that has a live cell.
    #[inline]
    pub fn live_rows(self, tile: &StoredTile) -> u64 {
        let mut rows = 0;
        self.for_each_row(tile, |y, cells| rows |= u64::from(cells != 0) << y);
        rows
    }

    /// The columns that have a live cell in one word of a stored tile.
    #[inline(always)]
    pub fn columns_of(self, word: u64) -> u64 {
        (if self == Self::Small { word | word >> 32 } else { word }) >> self.halo()
            & self.row_mask()
    }

    #[inline(always)]
    pub fn population(self, tile: &StoredTile) -> u32 {
        let mut population = 0;
        self.for_each_row(
            tile,
            #[inline(always)]
            |_, cells| population += cells.count_ones(),
        );
        population
    }

    #[inline(always)]
    fn for_each_row(self, tile: &StoredTile, visit: impl FnMut(usize, u64)) {
        match self {
            Self::Small => Self::Small.visit_lanes::<u32>(tile, visit),
            Self::Large => Self::Large.visit_lanes::<u64>(tile, visit),
        }
    }

    #[inline(always)]
    fn visit_lanes<T: Pod + Into<u64>>(self, tile: &StoredTile, mut visit: impl FnMut(usize, u64)) {
        let lanes = cast_slice::<_, T>(&tile[..self.lines()]);
        for y in 0..self.side() as usize {
            visit(y, lanes[self.lane_of(y)].into() >> self.halo() & self.row_mask());
        }
    }

    /// Combines row `y` with `cells`, but for any beyond its end.
    #[inline(always)]
    pub fn edit_row(self, tile: &mut StoredTile, y: usize, cells: u64, operation: SetOperation) {
        let combined = |row: u64| operation.apply(row, (cells & self.row_mask()) << self.halo());
        match self {
            Self::Small => {
                let row = &mut cast_slice_mut::<_, u32>(tile)[Self::Small.lane_of(y)];
                *row = combined((*row).into()) as u32;
            }
            Self::Large => {
                let row = &mut cast_slice_mut::<_, u64>(tile)[Self::Large.lane_of(y)];
                *row = combined(*row);
            }
        }
    }

    /// The index of row `y` among all the lanes of the block.
    #[inline(always)]
    fn lane_of(self, y: usize) -> usize {
        y % self.halo() * 8 + y / self.halo() + 1
    }

    #[inline(always)]
    fn row_mask(self) -> u64 {
        (1 << self.side()) - 1
    }
}
