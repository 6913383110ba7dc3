//! One pattern of a field, with coordinates of its own.

use super::Field;
use super::store::{SIDE, tile_at};
use crate::geometry::{SetOperation, set_bits, shifted};
use crate::plane::leaf::Place;
use crate::plane::tiles::TileSize;

/// The tiles along the border that a pattern must leave empty, and a number of steps in which it
/// cannot cross them. Beyond them it would run into its neighbour.
const BORDER: usize = 4;
pub const STEPS_BETWEEN_CHECKS: i64 = 8;

pub struct Slot<'a> {
    pub(super) field: &'a mut Field,
    pub(super) index: usize,
}

impl Slot<'_> {
    pub fn clear(&mut self) {
        for layer in &mut self.field.layers {
            layer.store.clear(self.index);
            layer.awake.clear(self.index);
        }
    }

    /// The column or the row of the tile that holds a coordinate, or of the nearest that there is.
    #[inline]
    fn tile_along(&self, at: i64) -> usize {
        let side = self.field.size.side();
        let at = (at - self.field.corner(0, 0)[0]).clamp(0, SIDE as i64 * side - 1) as u32;
        // A constant divisor is much faster.
        (match self.field.size {
            TileSize::Small => at / TileSize::Small.side() as u32,
            TileSize::Large => at / TileSize::Large.side() as u32,
        }) as usize
    }

    /// Combines up to 32 cells in a row with `cells`. They must be within the border.
    #[inline]
    pub fn edit(&mut self, operation: SetOperation, [x, y]: Place, cells: u32) {
        let row = self.tile_along(y);
        for column in self.tile_along(x)..self.tile_along(x + i64::from((cells | 1).ilog2())) + 1 {
            let tile = tile_at(self.index, column, row);
            let [left, top] = self.field.corner(column, row);
            self.field.wake_for_edit(tile);
            let (size, now) = (self.field.size, &mut self.field.layers[self.field.now]);
            size.edit_row(
                now.store.tile_mut(tile),
                (y - top) as usize,
                shifted(cells.into(), x - left),
                operation,
            );
        }
    }

    /// The first and the last cell of a rectangle that holds all that was alive during the last step.
    #[inline]
    pub fn bounds(&self) -> Option<[Place; 2]> {
        self.field.bounds_of(&self.field.store().used, self.index)
    }

    /// How far from (0, 0) a pattern may reach, and still stay clear of the border until the next check.
    #[inline]
    pub fn room(&self) -> i64 {
        (SIDE / 2 - BORDER) as i64 * self.field.size.side()
    }

    pub fn has_more_cells_than(&self, most: u64) -> bool {
        let (store, size, mut population) = (self.field.store(), self.field.size, 0);
        let tiles: u32 = store.used.rows(self.index).map(|(_, columns)| columns.count_ones()).sum();
        if u64::from(tiles) * size.side().pow(2) as u64 > most {
            store.used.for_each(self.index, |tile| {
                population += u64::from(size.population(store.tile(tile)))
            });
        }
        population > most
    }

    /// Whether every cell from the first corner to the last is dead, but for those in the tile of the
    /// cell `ignored`. The corners must be under 64 columns apart.
    #[inline]
    pub fn is_clear(&self, [first, last]: [Place; 2], ignored: Option<Place>) -> bool {
        let (store, size) = (self.field.store(), self.field.size);
        let columns = u64::MAX << self.tile_along(first[0])
            & u64::MAX >> (SIDE - 1 - self.tile_along(last[0]));
        let ignored = ignored.map(|cell| cell.map(|at| self.tile_along(at)));
        for row in self.tile_along(first[1])..self.tile_along(last[1]) + 1 {
            for column in set_bits(store.used.row(self.index, row) & columns)
                .filter(|&it| Some([it, row]) != ignored)
            {
                let [left, top] = self.field.corner(column, row);
                let tile = store.tile(tile_at(self.index, column, row));
                let rows = (first[1] - top).max(0)..(last[1] - top + 1).min(size.side());
                let any = rows.fold(0, |any, y| any | size.row(tile, y as usize));
                if any & shifted(u64::MAX >> (63 - (last[0] - first[0])), first[0] - left) != 0 {
                    return false;
                }
            }
        }
        true
    }
}
