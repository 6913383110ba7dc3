//! Fixed squares of tiles, for running one small pattern after another with no allocation.
//!
//! A field steps, wakes and sleeps as [`Tiles`](super::Tiles) do. But every tile exists and its place
//! follows from its index, so nothing is ever looked up. It has a few [slots](Slot), each with a
//! pattern of its own. They step together, since a small pattern alone has too few visits in a step to
//! keep the CPU busy.

mod slot;
mod store;
mod tracer;

use fearless_simd::prelude::*;
pub use slot::{STEPS_BETWEEN_CHECKS, Slot};
pub use store::MOST_SLOTS;
pub use tracer::Tracer;

use super::layer::Visit;
use super::present_and_other;
use super::size::{StoredTile, TileSize};
use super::visit::StepInputs;
use crate::Result;
use crate::geometry::SetOperation;
use crate::kernel::{Backend, CacheLine, Cpu, Kernel, with_cpu};
use crate::plane::block::Step;
use crate::plane::leaf::{Place, live_corners};
use crate::rule::Rule;
use crate::run::Reservation;
use bytemuck::cast_slice;
use store::{SIDE, SLOT_TILES, STRIDE, Store, TileSet, place_of, tile_at};

/// So many tiles of a row are listed whether or not it has them, which saves mispredicted branches.
const LISTED_AT_ONCE: usize = 4;

struct FieldLayer {
    /// A tile is in use if the block that it was last made from had a live cell.
    store: Store,
    /// The tile of the other layer at each corner, in reading order.
    links: Vec<[u32; 4]>,
    /// The tiles that the next step to this layer must visit.
    awake: TileSet,
}

impl FieldLayer {
    /// The north-west neighbour of a tile is `back` tiles earlier in the other layer.
    fn new(slots: usize, size: TileSize, back: usize) -> Result<Self> {
        let tiles = slots * SLOT_TILES;
        let links = |tile: usize| {
            [0, 1, STRIDE, STRIDE + 1].map(|on| ((tile + tiles + on - back) % tiles) as u32)
        };
        Ok(Self {
            store: Store::new(slots, size)?,
            links: (0..tiles).map(links).collect(),
            awake: TileSet::EMPTY,
        })
    }
}

/// A few live cells that fit in 8×8.
pub struct SmallCells {
    pub corner: Place,
    /// Bit `8y + x` is the cell `(x, y)` from the corner.
    pub bits: u64,
}

/// What the last step changed in one slot.
#[derive(Default)]
pub struct Activity {
    /// If nothing, every two further steps would change nothing either.
    pub is_awake: bool,
    /// A hash of the tiles that changed.
    pub hash: u64,
    /// The cells of those of them that have only a few.
    pub lone: Vec<SmallCells>,
}

/// Patterns under one rule without B0.
pub struct Field {
    size: TileSize,
    kernel: Kernel,
    layers: [FieldLayer; 2],
    /// The layer that holds the patterns. The second lies half a tile to the south-east of the first.
    now: usize,
    /// The first `visited` are the visits of the last step. There is room for every tile, and a few more.
    visits: Vec<Visit>,
    visited: usize,
    /// A tile in which every cell is alive, and the halo is dead.
    inside: Vec<CacheLine>,
    _lists: Reservation,
}

impl Field {
    pub fn new(slots: usize, rule: &Rule, backend: Backend) -> Result<Self> {
        let size = TileSize::of(backend);
        let mut inside = vec![CacheLine::default(); size.lines()];
        (0..size.side() as usize)
            .for_each(|y| size.edit_row(&mut inside, y, u64::MAX, SetOperation::Union));
        Ok(Self {
            _lists: Reservation::new(
                slots * SLOT_TILES * (2 * size_of::<[u32; 4]>() + size_of::<Visit>()),
            )?,
            layers: [FieldLayer::new(slots, size, STRIDE + 1)?, FieldLayer::new(slots, size, 0)?],
            kernel: Kernel::new(rule, backend),
            size,
            now: 0,
            visits: vec![Visit::default(); slots * SLOT_TILES],
            visited: 0,
            inside,
        })
    }

    /// The generations in a step.
    #[inline]
    pub fn step_length(&self) -> i64 {
        self.size.halo() as i64
    }

    #[inline]
    pub fn slot(&mut self, index: usize) -> Slot<'_> {
        Slot { field: self, index }
    }

    #[inline]
    pub fn step(&mut self) {
        self.step_by(self.size.halo() as u32);
    }

    /// All steps to one layer must be equally long, since a sleeping tile keeps its last result.
    fn step_by(&mut self, generations: u32) {
        self.now = 1 - self.now;
        with_cpu!(self.kernel.backend, |_cpu| self.list_visits());
        let [new, old] = present_and_other(&mut self.layers, self.now);
        let (step, sources, links) = (Step::plain(generations), &*old.store.lines, &new.links[..]);
        let inputs = StepInputs { size: self.size, step, sources, links, prefetches: false };
        inputs.run_in_any_order(
            &self.kernel,
            &mut self.visits[..self.visited],
            &mut new.store.lines,
        );
        with_cpu!(self.kernel.backend, |cpu| self.apply_visits(cpu));
    }

    /// Lists the tiles of the present layer that are awake, and puts them to sleep.
    #[inline(always)]
    fn list_visits(&mut self) {
        let [new, old] = present_and_other(&mut self.layers, self.now);
        let visits = &mut self.visits[..];
        let mut count = 0;
        for slot in 0..MOST_SLOTS {
            let mut rows = 0;
            new.awake.drain(
                slot,
                #[inline(always)]
                |row, mut columns| {
                    let end = count + columns.count_ones() as usize;
                    rows |= u64::from(columns != 0) << row;
                    loop {
                        for visit in &mut visits[count..count + LISTED_AT_ONCE] {
                            visit.tile = tile_at(slot, 0, row) as u32 + columns.trailing_zeros();
                            columns &= columns.wrapping_sub(1);
                        }
                        count = end.min(count + LISTED_AT_ONCE);
                        if columns == 0 {
                            break;
                        }
                    }
                },
            );
            new.store.used.touch(slot, rows);
            old.awake.touch(slot, (rows | rows << 1) >> (1 - self.now));
        }
        self.visited = count;
    }

    #[inline(always)]
    fn apply_visits(&mut self, cpu: impl Cpu) {
        let ([new, old], back) = (present_and_other(&mut self.layers, self.now), 1 - self.now);
        for visit in &self.visits[..self.visited] {
            let (column, row) = place_of(visit.tile as usize);
            new.store.used.set_in_touched(column, row, !visit.dead);
            wake(&mut old.awake, [column, row], back, visit.changed.each(cpu.simd()).to_bitmask());
        }
    }

    /// Wakes a tile of the present layer that is to be edited, and its neighbours.
    #[inline]
    fn wake_for_edit(&mut self, tile: usize) {
        let (column, row) = place_of(tile);
        self.layers[self.now].awake.add(row, 1 << column);
        self.layers[1 - self.now].awake.touch(row / SIDE, 3 << (row % SIDE) >> (1 - self.now));
        wake(&mut self.layers[1 - self.now].awake, [column, row], 1 - self.now, 0b1111);
    }

    /// The tiles that the last step changed.
    #[inline]
    fn changed(&self) -> impl Iterator<Item = usize> {
        let visits = self.visits[..self.visited].iter();
        visits.filter(|visit| visit.changed.any()).map(|visit| visit.tile as usize)
    }

    #[inline]
    fn store(&self) -> &Store {
        &self.layers[self.now].store
    }

    /// The words of a tile, without its halo.
    #[inline]
    fn words_inside<'a>(&'a self, tile: &'a StoredTile) -> impl Iterator<Item = u64> {
        cast_slice::<_, u64>(tile)
            .iter()
            .zip(cast_slice::<_, u64>(&self.inside))
            .map(|(word, inside)| word & inside)
    }

    /// Where the tile in this column and row of the present layer has its corner, in its own slot.
    #[inline]
    fn corner(&self, column: usize, row: usize) -> Place {
        let side = self.size.side();
        [column, row].map(|at| (at as i64 - SIDE as i64 / 2) * side + self.now as i64 * side / 2)
    }

    /// The first and the last cell of a rectangle that holds these tiles of a slot.
    #[inline]
    fn bounds_of(&self, tiles: &TileSet, slot: usize) -> Option<[Place; 2]> {
        let (columns, rows) = tiles.rows(slot).fold((0, 0), |(columns, rows), (row, own)| {
            (columns | own, rows | u64::from(own != 0) << row)
        });
        let last = self.corner(columns.checked_ilog2()? as usize, rows.ilog2() as usize);
        let first = self.corner(columns.trailing_zeros() as usize, rows.trailing_zeros() as usize);
        Some([first, last.map(|at| at + self.size.side() - 1)])
    }

    /// Notes what the last step did in each slot.
    pub fn inspect(&self, slots: &mut [Activity]) {
        for (slot, activity) in slots.iter_mut().enumerate() {
            (activity.is_awake, activity.hash) =
                (!self.layers[1 - self.now].awake.is_empty(slot), 0);
            activity.lone.clear();
        }
        with_cpu!(self.kernel.backend, |_cpu| self.inspect_tiles(slots));
    }

    #[inline(always)]
    fn inspect_tiles(&self, slots: &mut [Activity]) {
        for index in self.changed() {
            let (tile, activity) = (self.store().tile(index), &mut slots[index / SLOT_TILES]);
            let (any, sum) = self
                .words_inside(tile)
                .fold((0, 0_u64), |(any, sum), word| (any | word, sum.wrapping_add(word)));
            activity.hash = activity.hash.wrapping_add(
                (sum ^ sum >> 29 ^ index as u64)
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    .rotate_left(32),
            );
            let columns = self.size.columns_of(any);
            if columns == 0 || columns >> columns.trailing_zeros() >= 1 << 8 {
                continue;
            }
            let rows = &self.size.rows(tile)[..self.size.side() as usize];
            let [[left, top], [_, bottom]] = live_corners(rows).expect("a column is alive");
            if bottom - top < 8 {
                let bits = rows[top as usize..=bottom as usize]
                    .iter()
                    .rfold(0, |bits, row| bits << 8 | row >> left);
                let [x, y] = self.corner(index % STRIDE, index / STRIDE % SIDE);
                activity.lone.push(SmallCells { corner: [x + left, y + top], bits });
            }
        }
    }
}

/// Wakes the neighbours of a tile in the other layer, where the first of them is `back` columns and
/// rows earlier. `corners` has a bit for each, in reading order.
#[inline(always)]
fn wake(awake: &mut TileSet, [column, row]: [usize; 2], back: usize, corners: u64) {
    awake.add_to_touched(row.wrapping_sub(back), (corners & 3) << column >> back);
    awake.add_to_touched(row + 1 - back, (corners >> 2) << column >> back);
}

/// How far the rectangle with these corners reaches from (0, 0), along either axis.
#[inline]
pub fn reach(bounds: Option<[Place; 2]>) -> i64 {
    bounds.unwrap_or_default().as_flattened().iter().fold(0, |most, at| most.max(at.abs()))
}
