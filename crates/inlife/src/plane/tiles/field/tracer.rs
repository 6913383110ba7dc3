//! The period and the envelope of a slot's pattern, found on a copy.

use super::store::{SLOT_TILES, Store, tile_at};
use super::{Field, Slot, reach};
use crate::Result;
use crate::geometry::set_bits;
use crate::kernel::Backend;
use crate::plane::leaf::Place;
use crate::rule::Rule;
use bytemuck::{cast_slice, cast_slice_mut};

pub struct Tracer {
    field: Field,
    /// The cells as they were copied, and their envelope since then.
    first: Store,
    envelope: Store,
    /// The tiles that are not as they were at first.
    differing: Vec<usize>,
}

impl Tracer {
    pub fn new(rule: &Rule, backend: Backend) -> Result<Self> {
        let field = Field::new(1, rule, backend)?;
        let (first, envelope) = (Store::new(1, field.size)?, Store::new(1, field.size)?);
        Ok(Self { field, first, envelope, differing: Vec::new() })
    }

    /// Starts on a copy of the slot's cells, which are then the whole envelope.
    pub fn copy(&mut self, slot: &Slot) {
        let Self { field, first, envelope, .. } = self;
        field.slot(0).clear();
        first.clear(0);
        envelope.clear(0);
        field.now = slot.field.now;
        let source = slot.field.store();
        source.used.for_each(slot.index, |index| {
            let words = || slot.field.words_inside(source.tile(index));
            let tile = index % SLOT_TILES;
            if words().fold(0, |any, word| any | word) != 0 {
                cast_slice_mut(first.tile_mut(tile))
                    .iter_mut()
                    .zip(words())
                    .for_each(|(to, from)| *to = from);
                envelope.tile_mut(tile).copy_from_slice(first.tile(tile));
                field.layers[field.now].store.tile_mut(tile).copy_from_slice(first.tile(tile));
                field.wake_for_edit(tile);
            }
        });
    }

    /// Runs the copy until it is as it was, for up to `most` generations. Gives that period, if any.
    pub fn trace(&mut self, most: u64) -> Option<u64> {
        let Self { field, first, envelope, differing } = self;
        differing.clear();
        for generation in 1..=most {
            // A step of no generations brings the pattern back to the same layer.
            field.step_by(1);
            field.step_by(0);
            for tile in field.changed() {
                let words = field.words_inside(field.store().tile(tile));
                cast_slice_mut::<_, u64>(envelope.tile_mut(tile))
                    .iter_mut()
                    .zip(words)
                    .for_each(|(all, now)| *all |= now);
                differing.push(tile);
            }
            differing.sort_unstable();
            differing.dedup();
            differing.retain(|&tile| {
                let pairs = field
                    .words_inside(field.store().tile(tile))
                    .zip(cast_slice::<_, u64>(first.tile(tile)));
                pairs.fold(0, |any, (now, first)| any | now ^ first) != 0
            });
            if differing.is_empty() {
                return Some(generation);
            }
            // The copy could otherwise grow past the border.
            let room = field.slot(0).room();
            if generation % 8 == 0 && reach(field.bounds_of(&envelope.used, 0)) > room {
                break;
            }
        }
        None
    }

    /// The first and the last cell of a rectangle that holds the envelope.
    pub fn bounds(&self) -> Option<[Place; 2]> {
        self.field.bounds_of(&self.envelope.used, 0)
    }

    /// Visits the envelope in reading order: the place of some cells in a row, those of them that are in
    /// it, and those that were alive at first.
    #[inline]
    pub fn for_each_word(
        &self,
        mut visit: impl FnMut(Place, u64, u64) -> Result<()>,
    ) -> Result<()> {
        let size = self.field.size;
        for (row, columns) in self.envelope.used.rows(0) {
            // For each row of cells, the tiles that have something in it.
            let (mut tiles_of, mut rows) = ([0_u64; 48], 0);
            for column in set_bits(columns) {
                let own = size.live_rows(self.envelope.tile(tile_at(0, column, row)));
                set_bits(own).for_each(|y| tiles_of[y] |= 1 << column);
                rows |= own;
            }
            for y in set_bits(rows) {
                for column in set_bits(tiles_of[y]) {
                    let tile = tile_at(0, column, row);
                    let [left, top] = self.field.corner(column, row);
                    visit(
                        [left, top + y as i64],
                        size.row(self.envelope.tile(tile), y),
                        size.row(self.first.tile(tile), y),
                    )?;
                }
            }
        }
        Ok(())
    }
}
