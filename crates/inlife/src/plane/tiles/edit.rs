//! Changing a few cells where they are, so that the rest of the tiles sleep on.

use super::cells::WIDEST_LEVEL;
use super::{Tiles, present_and_other};
use crate::Result;
use crate::geometry::{Point, SetOperation, offset};
use crate::plane::leaf::Place;

impl Tiles {
    /// Where a cell lies from the anchor, if the tiles can reach it.
    pub fn place_of(&self, cell: &Point) -> Option<Place> {
        let near = |at| i64::try_from(at).ok().filter(|at| at.unsigned_abs() < 1 << WIDEST_LEVEL);
        let [x, y] = offset(&self.anchor, cell).map(near);
        Some([x?, y?])
    }

    /// Combines each of these cells with a live one. On failure none has changed.
    pub fn combine(&mut self, operation: SetOperation, cells: &[Place]) -> Result<()> {
        let (size, half, parity) = (self.size, self.size.side() / 2, self.now as i64);
        let [now, next] = present_and_other(&mut self.layers, self.now);
        // All the tiles are made first, since only that can fail.
        let mut edits = Vec::with_capacity(cells.len());
        for cell in cells {
            let place = cell.map(|at| (at - parity * half).div_euclid(2 * half) * 2 + parity);
            if operation.keeps_second() || now.find(place).is_some() {
                let within = [0, 1].map(|axis| (cell[axis] - place[axis] * half) as usize);
                edits.push((now.wake_for_edit(place, next)?, within));
            }
        }
        for (tile, [x, y]) in edits {
            size.edit_row(now.tile_mut(tile), y, 1 << x, operation);
        }
        Ok(())
    }
}
