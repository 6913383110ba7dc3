//! A fixed square of tiles, for running one small pattern after another with no allocation.
//!
//! It steps, wakes and sleeps as [`Tiles`](super::Tiles) do. But every tile exists and its place
//! follows from its index, so nothing is ever looked up. A pattern that nears the border would wrap
//! round: the caller checks [`Field::has_room`] every few steps.

use super::layer::Visit;
use super::size::{StoredTile, TileSize};
use super::visit::StepInputs;
use crate::Result;
use crate::geometry::{SetOperation, set_bits, shifted};
use crate::kernel::{Backend, CacheLine, Kernel};
use crate::plane::block::Step;
use crate::plane::leaf::{Place, live_corners};
use crate::rule::Rule;
use crate::run::{Buffer, Reservation};
use bytemuck::{cast_slice, cast_slice_mut};

/// The tiles along a side, which is also the bits in a word.
const SIDE: usize = 64;
const TILES: usize = SIDE * SIDE;

/// The tiles along the border that a pattern must leave empty, and how many steps it takes to cross them.
const BORDER: usize = 3;
pub const STEPS_BETWEEN_CHECKS: u64 = 8;

/// A set of tiles, as a word for each row.
#[derive(Clone, Copy)]
struct TileSet([u64; SIDE]);

impl TileSet {
    const EMPTY: Self = Self([0; SIDE]);

    #[inline(always)]
    fn set(&mut self, tile: usize, is_member: bool) {
        let row = &mut self.0[tile / SIDE % SIDE];
        *row = *row & !(1 << (tile % SIDE)) | u64::from(is_member) << (tile % SIDE);
    }

    /// The rows that have members.
    #[inline]
    fn rows(&self) -> u64 {
        self.0.iter().rfold(0, |rows, &row| rows << 1 | u64::from(row != 0))
    }

    #[inline]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for row in set_bits(self.rows()) {
            set_bits(self.0[row]).for_each(|column| visit(row * SIDE + column));
        }
    }
}

/// A tile for each place. Those that are not `used` are all zeros.
struct Store {
    lines: Buffer<CacheLine>,
    used: TileSet,
    size: TileSize,
}

impl Store {
    fn new(size: TileSize) -> Result<Self> {
        Ok(Self { lines: Buffer::zeroed(TILES * size.lines())?, used: TileSet::EMPTY, size })
    }

    #[inline]
    fn tile(&self, tile: usize) -> &StoredTile {
        &self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    #[inline]
    fn tile_mut(&mut self, tile: usize) -> &mut StoredTile {
        self.used.set(tile, true);
        &mut self.lines[tile * self.size.lines()..][..self.size.lines()]
    }

    fn clear(&mut self) {
        let (lines, length) = (&mut *self.lines, self.size.lines());
        self.used.for_each(|tile| lines[tile * length..][..length].fill(CacheLine::default()));
        self.used = TileSet::EMPTY;
    }
}

struct FieldLayer {
    /// A tile is in use if the block that it was last made from had a live cell.
    store: Store,
    /// The tile of the other layer at each corner, in reading order.
    links: Box<[[u32; 4]; TILES]>,
    is_awake: Box<[bool; TILES]>,
    /// The first `awake` of these are the tiles that are awake. A spare one follows.
    queue: Box<[Visit; TILES + 1]>,
    awake: usize,
    /// The generations in the step that made it.
    generations: u32,
}

impl FieldLayer {
    /// The north-west neighbour of a tile is `back` tiles earlier in the other layer.
    fn new(size: TileSize, back: usize) -> Result<Self> {
        let links = |tile: usize| {
            [0, 1, SIDE, SIDE + 1].map(|on| ((tile + TILES + on - back) % TILES) as u32)
        };
        Ok(Self {
            store: Store::new(size)?,
            links: boxed(links),
            is_awake: boxed(|_| false),
            queue: boxed(|_| Visit::default()),
            awake: 0,
            generations: size.halo() as u32,
        })
    }

    fn wake(&mut self, tile: usize) {
        if !std::mem::replace(&mut self.is_awake[tile], true) {
            self.queue[self.awake].tile = tile as u32;
            self.awake += 1;
        }
    }
}

fn boxed<T, const LENGTH: usize>(value: impl Fn(usize) -> T) -> Box<[T; LENGTH]> {
    Vec::from_iter((0..LENGTH).map(value)).try_into().ok().expect("it has that length")
}

/// A few live cells that have a tile to themselves.
pub struct LoneCells {
    pub corner: Place,
    /// Bit `8y + x` is the cell `(x, y)` from the corner.
    pub bits: u64,
}

/// The cells near (0, 0), under a rule without B0.
pub struct Field {
    size: TileSize,
    kernel: Kernel,
    layers: [FieldLayer; 2],
    /// The layer that holds the pattern. The second lies half a tile to the south-east of the first.
    now: usize,
    /// How many tiles the last step visited. They are still at the front of this layer's queue.
    visited: usize,
    /// A tile in which every cell is alive, and the halo is dead.
    inside: Vec<CacheLine>,
    /// The cells when [`Field::trace`] began, and their envelope.
    first: Store,
    envelope: Store,
    _lists: Reservation,
}

impl Field {
    pub fn new(rule: &Rule, backend: Backend) -> Result<Self> {
        let size = TileSize::of(backend);
        let mut inside = vec![CacheLine::default(); size.lines()];
        (0..size.side() as usize)
            .for_each(|y| size.edit_row(&mut inside, y, u64::MAX, SetOperation::Union));
        Ok(Self {
            _lists: Reservation::new(2 * TILES * (size_of::<[u32; 4]>() + size_of::<Visit>() + 1))?,
            layers: [FieldLayer::new(size, SIDE + 1)?, FieldLayer::new(size, 0)?],
            first: Store::new(size)?,
            envelope: Store::new(size)?,
            kernel: Kernel::new(rule, backend),
            size,
            now: 0,
            visited: 0,
            inside,
        })
    }

    /// The generations in a step.
    pub fn step_length(&self) -> i64 {
        self.size.halo() as i64
    }

    pub fn clear(&mut self) {
        for layer in &mut self.layers {
            layer.store.clear();
            layer.queue[..layer.awake]
                .iter()
                .for_each(|it| layer.is_awake[it.tile as usize] = false);
            layer.awake = 0;
        }
        (self.now, self.visited) = (0, 0);
    }

    /// Where a tile of the present layer has its corner.
    #[inline]
    fn corner(&self, tile: usize) -> Place {
        let side = self.size.side();
        [tile % SIDE, tile / SIDE]
            .map(|at| (at as i64 - SIDE as i64 / 2) * side + self.now as i64 * side / 2)
    }

    /// The column or the row of the present layer's tile that holds a coordinate.
    #[inline]
    fn tile_along(&self, at: i64) -> i64 {
        let at = at - self.corner(0)[0];
        // A constant divisor is much faster.
        match self.size {
            TileSize::Small => at.div_euclid(TileSize::Small.side()),
            TileSize::Large => at.div_euclid(TileSize::Large.side()),
        }
    }

    /// Combines up to 32 cells in a row with `cells`. They must be well within the border.
    #[inline]
    pub fn edit(&mut self, operation: SetOperation, [x, y]: Place, cells: u32) {
        let [columns, row] = [x, y].map(|at| self.tile_along(at) as usize);
        for column in columns..=self.tile_along(x + i64::from((cells | 1).ilog2())) as usize {
            let (tile, size) = (row * SIDE + column, self.size);
            let [left, top] = self.corner(tile);
            let [now, next] =
                self.layers.get_disjoint_mut([self.now, 1 - self.now]).expect("they differ");
            // A tile that is awake has been edited, and its neighbours are awake already.
            if !now.is_awake[tile] {
                now.links[tile].into_iter().for_each(|neighbour| next.wake(neighbour as usize));
                now.wake(tile);
            }
            size.edit_row(
                now.store.tile_mut(tile),
                (y - top) as usize,
                shifted(cells.into(), x - left),
                operation,
            );
        }
    }

    /// Moves the pattern on by [`Field::step_length`].
    #[inline]
    pub fn step(&mut self) {
        self.step_by(self.size.halo() as u32);
    }

    fn step_by(&mut self, generations: u32) {
        let [old, new] =
            self.layers.get_disjoint_mut([self.now, 1 - self.now]).expect("they differ");
        if std::mem::replace(&mut new.generations, generations) != generations {
            let used = new.store.used;
            used.for_each(|tile| new.wake(tile));
        }
        (self.now, self.visited) = (1 - self.now, std::mem::take(&mut new.awake));
        let (visits, step) = (&mut new.queue[..self.visited], Step::plain(generations));
        let (sources, links) = (&*old.store.lines, &new.links[..]);
        let inputs = StepInputs { size: self.size, step, sources, links, prefetches: false };
        inputs.run_in_any_order(&self.kernel, visits, &mut new.store.lines);
        let mut awake = old.awake;
        for visit in visits {
            let tile = visit.tile as usize % TILES;
            new.is_awake[tile] = false;
            new.store.used.set(tile, !visit.dead);
            // Whether a neighbour joins the queue is hard to predict, so it is always written there.
            for (neighbour, has_changed) in new.links[tile].into_iter().zip(visit.changed.flags()) {
                let is_awake = &mut old.is_awake[neighbour as usize % TILES];
                old.queue[awake].tile = neighbour;
                awake += usize::from(has_changed & !*is_awake);
                *is_awake |= has_changed;
            }
        }
        old.awake = awake;
    }

    /// The first and the last cell of a rectangle that holds all that was alive during the last step.
    pub fn bounds(&self) -> Option<[Place; 2]> {
        self.bounds_of(&self.layers[self.now].store.used)
    }

    fn bounds_of(&self, tiles: &TileSet) -> Option<[Place; 2]> {
        let [first, last] =
            live_corners(&tiles.0)?.map(|[x, y]| self.corner(y as usize * SIDE + x as usize));
        Some([first, last.map(|at| at + self.size.side() - 1)])
    }

    /// Whether a pattern within these `bounds` stays clear of the border until the next check.
    pub fn has_room(&self, [first, last]: [Place; 2]) -> bool {
        let reach = (SIDE / 2 - BORDER) as i64 * self.size.side();
        first.into_iter().chain(last).all(|at| at.abs() < reach)
    }

    pub fn has_more_cells_than(&self, most: u64) -> bool {
        let (store, mut population) = (&self.layers[self.now].store, 0);
        let tiles: u32 = store.used.0.iter().map(|row| row.count_ones()).sum();
        if u64::from(tiles) * self.size.side().pow(2) as u64 > most {
            store
                .used
                .for_each(|tile| population += u64::from(self.size.population(store.tile(tile))));
        }
        population > most
    }

    /// Whether every two further steps would change nothing.
    pub fn is_asleep(&self) -> bool {
        self.layers.iter().all(|layer| layer.awake == 0)
    }

    /// Whether every cell from the first corner to the last is dead. They must be under 64 columns apart.
    #[inline]
    pub fn is_clear(&self, corners: [Place; 2]) -> bool {
        self.is_clear_outside(usize::MAX, corners)
    }

    /// The same, but for the tile that holds `cell`.
    pub fn is_clear_but_for(&self, [x, y]: Place, corners: [Place; 2]) -> bool {
        self.is_clear_outside(
            self.tile_along(y) as usize * SIDE + self.tile_along(x) as usize,
            corners,
        )
    }

    #[inline]
    fn is_clear_outside(&self, ignored: usize, [first, last]: [Place; 2]) -> bool {
        let store = &self.layers[self.now].store;
        let within = |at: i64| self.tile_along(at).clamp(0, SIDE as i64 - 1) as usize;
        let columns = u64::MAX << within(first[0]) & u64::MAX >> (SIDE - 1 - within(last[0]));
        for row in within(first[1])..=within(last[1]) {
            for tile in set_bits(store.used.0[row] & columns).map(|column| row * SIDE + column) {
                let ([left, top], cells) = (self.corner(tile), store.tile(tile));
                let rows = (first[1] - top).max(0)..(last[1] - top + 1).min(self.size.side());
                let any = rows.fold(0, |any, y| any | self.size.row(cells, y as usize));
                if tile != ignored
                    && any & shifted(u64::MAX >> (63 - (last[0] - first[0])), first[0] - left) != 0
                {
                    return false;
                }
            }
        }
        true
    }

    /// Looks at the tiles that the last step visited; nothing may have been edited since. Returns a
    /// hash of them, and lists in `lone` the cells of each that fit in 8×8.
    pub fn inspect(&self, lone: &mut Vec<LoneCells>) -> u64 {
        let (layer, mut hash) = (&self.layers[self.now], 0_u64);
        lone.clear();
        for visit in layer.queue[..self.visited].iter().filter(|visit| visit.changed.any()) {
            let tile = layer.store.tile(visit.tile as usize);
            let (mut any, mut sum) = (0, u64::from(visit.tile));
            for (&word, &inside) in
                cast_slice::<_, u64>(tile).iter().zip(cast_slice::<_, u64>(&self.inside))
            {
                (any, sum) = (any | word & inside, sum.rotate_left(7) ^ word & inside);
            }
            hash = hash.wrapping_add((sum ^ sum >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            let columns = self.size.columns_of(any);
            if columns == 0 || columns >> columns.trailing_zeros() >= 1 << 8 {
                continue;
            }
            let rows = self.size.rows(tile);
            let [[left, top], [_, bottom]] = live_corners(&rows).expect("a column is alive");
            if bottom - top < 8 {
                let bits = rows[top as usize..=bottom as usize]
                    .iter()
                    .rfold(0, |bits, row| bits << 8 | row >> left);
                let [x, y] = self.corner(visit.tile as usize);
                lone.push(LoneCells { corner: [x + left, y + top], bits });
            }
        }
        hash
    }

    /// Runs until the pattern is as it was, for up to `most` generations, and notes its envelope. Gives
    /// the period, unless there is none.
    pub fn trace(&mut self, most: u64) -> Option<u64> {
        self.first.clear();
        self.envelope.clear();
        let (store, mut differing) = (&self.layers[self.now].store, TileSet::EMPTY);
        store.used.for_each(|tile| {
            if add_inside(self.first.tile_mut(tile), store.tile(tile), &self.inside) {
                self.envelope.tile_mut(tile).copy_from_slice(self.first.tile(tile));
            }
        });
        for generation in 1..=most {
            // A step of no generations brings the pattern back to the same layer.
            self.step_by(1);
            self.step_by(0);
            let layer = &self.layers[self.now];
            for visit in layer.queue[..self.visited].iter().filter(|visit| visit.changed.any()) {
                let (at, tile) = (visit.tile as usize, layer.store.tile(visit.tile as usize));
                add_inside(self.envelope.tile_mut(at), tile, &self.inside);
                differing.set(at, differs_inside(self.first.tile(at), tile, &self.inside));
            }
            if differing.0.iter().fold(0, |any, row| any | row) == 0 {
                return Some(generation);
            }
        }
        None
    }

    /// The first and the last cell of a rectangle that holds the envelope.
    pub fn envelope_bounds(&self) -> Option<[Place; 2]> {
        self.bounds_of(&self.envelope.used)
    }

    /// Visits the envelope that [`Field::trace`] found, as [`Plane::watch_envelope`](crate::plane::Plane) does.
    #[inline]
    pub fn for_each_in_envelope(
        &self,
        mut visit: impl FnMut(Place, u64, u64) -> Result<()>,
    ) -> Result<()> {
        let used = &self.envelope.used;
        for row in set_bits(used.rows()) {
            // For each row of cells, the tiles that have something in it.
            let (mut tiles_of, mut rows) = ([0_u64; 48], 0);
            for column in set_bits(used.0[row]) {
                let cells = self.size.rows(self.envelope.tile(row * SIDE + column));
                for (y, &cells) in cells[..self.size.side() as usize].iter().enumerate() {
                    tiles_of[y] |= u64::from(cells != 0) << column;
                    rows |= u64::from(cells != 0) << y;
                }
            }
            for y in set_bits(rows) {
                for tile in set_bits(tiles_of[y]).map(|column| row * SIDE + column) {
                    let [envelope, first] =
                        [&self.envelope, &self.first].map(|it| self.size.row(it.tile(tile), y));
                    let [left, top] = self.corner(tile);
                    visit([left, top + y as i64], envelope, first)?;
                }
            }
        }
        Ok(())
    }
}

/// Brings to life in `target` the live cells of `tile`, but not of its halo. Returns whether it has any.
#[inline]
fn add_inside(target: &mut StoredTile, tile: &StoredTile, inside: &StoredTile) -> bool {
    let mut any = 0;
    for (target, cells) in
        cast_slice_mut::<_, u64>(target).iter_mut().zip(words_inside(tile, inside))
    {
        (*target, any) = (*target | cells, any | cells);
    }
    any != 0
}

#[inline]
fn differs_inside(first: &StoredTile, tile: &StoredTile, inside: &StoredTile) -> bool {
    cast_slice::<_, u64>(first)
        .iter()
        .zip(words_inside(tile, inside))
        .fold(0, |any, (a, b)| any | a ^ b)
        != 0
}

#[inline]
fn words_inside<'a>(
    tile: &'a StoredTile,
    inside: &'a StoredTile,
) -> impl Iterator<Item = u64> + 'a {
    cast_slice::<_, u64>(tile)
        .iter()
        .zip(cast_slice::<_, u64>(inside))
        .map(|(word, inside)| word & inside)
}
