//! Cells into tiles and out again.

use super::layer::{Corners, Layer, Place, Tile};
use super::{TILE_BYTES, Tiles};
use crate::kernel::{Vector, cpu::baseline, with_cpu};
use crate::plane::leaf::{LEAF_LEVEL, Leaf, Rows};
use crate::plane::mosaic::Mosaic;
use crate::plane::tree::{TOP_LEVEL, Tree};
use crate::plane::{Rect, check_memory};
use crate::{Backend, BigInt, Error, Result};

/// The columns of a block that are its tile's.
const MIDDLE: u64 = 0xFFFF_FFFF_FFFF << 8;

/// Tiles take patterns with sides under 2 to this power, so that places never overflow.
const WIDEST_LEVEL: u64 = 58;

/// The most leaves that are expanded into tiles. They would take some 500 GiB.
const MOST_LEAVES: f64 = 1e9;

/// Row `y` of a tile, from 0 to 47, with its first cell in bit 0.
#[inline(always)]
fn row(tile: &Tile, y: usize) -> u64 {
    (tile[y % 8].0[y / 8 + 1] & MIDDLE) >> 8
}

/// Adds a leaf's cells to a tile. Its corner is at `(x, y)` in the tile, both multiples of 16.
fn paint(tile: &mut Tile, leaf: &Leaf, x: i64, y: i64) {
    let moved = |cells: u64| (cells & 0xFFFF_FFFF) << (x + 8).max(0) >> (-x - 8).max(0) & MIDDLE;
    for (lane, to) in (y / 8 + 1..).take(4).enumerate().filter(|(_, to)| (1..7).contains(to)) {
        for (pair, words) in leaf.0.iter().enumerate() {
            tile[2 * pair].0[to as usize] |= moved(words[lane]);
            tile[2 * pair + 1].0[to as usize] |= moved(words[lane] >> 32);
        }
    }
}

impl Tiles {
    /// Expands a tree.
    pub fn new(tree: &Tree, max_memory: Option<usize>) -> Result<Self> {
        let bounds = tree.bounding_box().unwrap_or_default();
        let leaves = tree.census().tally_of_root().leaves;
        let wide = bounds.width.bits().max(bounds.height.bits()) > WIDEST_LEVEL;
        if wide || leaves > MOST_LEAVES || tree.level == TOP_LEVEL {
            return Err(Error::TooBig("the pattern is too large for tiles; use HashLife".into()));
        }
        // Nine leaves cover four tiles, in each of two layers.
        check_memory((leaves as usize / 9 * 8).saturating_mul(TILE_BYTES), max_memory)?;
        let anchor = [bounds.x, bounds.y].map(|at| at >> LEAF_LEVEL << LEAF_LEVEL);
        let size =
            [bounds.width, bounds.height].map(|side| side.try_into().unwrap_or(0u64) / 32 + 2);
        let (mut now, mut next) = (Layer::new(), Layer::new());
        now.tiles.make_room(1, leaves as usize / 2)?;
        tree.for_each_square(anchor.each_ref(), LEAF_LEVEL, size, &mut |column, row, id| {
            let (x, y) = (32 * column, 32 * row);
            for down in y / 48..=(y + 31) / 48 {
                for across in x / 48..=(x + 31) / 48 {
                    let place = [2 * across, 2 * down];
                    let at = match now.find(place) {
                        Some(at) => at,
                        None => now.add(place, &mut next)? as usize,
                    };
                    paint(&mut now.tiles[at], tree.leaf(id), x - 48 * across, y - 48 * down);
                }
            }
            check_memory(now.places.len() * TILE_BYTES, max_memory)
        })?;
        next.tiles.make_room(1, now.places.len())?;
        let cpu = baseline(Backend::default().0);
        for tile in 1..now.places.len() {
            let vectors = now.tiles[tile].iter().map(|words| Vector::new(cpu, &words.0));
            let live = Corners::new(vectors.fold(Vector::splat(cpu, 0), |any, cells| any | cells));
            now.wake_neighbours(tile, live, &mut next)?;
            check_memory((now.places.len() + next.places.len()) * TILE_BYTES, max_memory)?;
        }
        Ok(Self { layers: [now, next], now: 0, anchor, visits: Vec::new() })
    }

    /// Makes these cells the pattern of `tree`.
    pub fn plant(&self, tree: &mut Tree) -> Result<()> {
        let mut mosaic = Mosaic::new(None);
        for ([x, y], tile) in self.layers[self.now].iter() {
            for_each_patch_of(tile, [24 * x, 24 * y], &mut |x, y, rows| {
                mosaic.paint([0, 0], [x, y], rows)
            })?;
        }
        mosaic.plant(tree, self.anchor.each_ref())
    }

    pub fn population(&self) -> u64 {
        let layer = &self.layers[self.now];
        with_cpu!(Backend::default(), |_cpu| {
            let mut lanes = [0; 8];
            for words in layer.tiles[..layer.places.len()].as_flattened() {
                for (count, word) in lanes.iter_mut().zip(words.0) {
                    *count += u64::from((word & MIDDLE).count_ones());
                }
            }
            lanes[1..7].iter().sum()
        })
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let (mut first, mut last) = ([i64::MAX; 2], [i64::MIN; 2]);
        for (place, tile) in self.layers[self.now].iter() {
            let corner = place.map(|at| 24 * at);
            if (0..2).all(|axis| first[axis] <= corner[axis] && corner[axis] + 47 <= last[axis]) {
                continue;
            }
            let add_row = |[columns, rows]: [u64; 2], y| {
                [columns | row(tile, y), rows | u64::from(row(tile, y) != 0) << y]
            };
            let shadows = (0..48).fold([0, 0], add_row);
            for (axis, shadow) in shadows.into_iter().enumerate().filter(|(_, bits)| *bits != 0) {
                first[axis] = first[axis].min(corner[axis] + i64::from(shadow.trailing_zeros()));
                last[axis] = last[axis].max(corner[axis] + i64::from(shadow.ilog2()));
            }
        }
        let absolute = |at: [i64; 2]| [0, 1].map(|axis| &self.anchor[axis] + at[axis]);
        (first[0] <= last[0]).then(|| Rect::spanning(absolute(first), absolute(last)))
    }

    /// As [`crate::Plane::for_each_patch`]. The sides are under 2^60.
    pub fn for_each_patch(
        &self,
        corner: [&BigInt; 2],
        size: [u64; 2],
        visit: &mut dyn FnMut(i64, i64, &Rows) -> Result<()>,
    ) -> Result<()> {
        let near = |axis: usize| {
            i64::try_from(corner[axis] - &self.anchor[axis])
                .ok()
                .filter(|at| at.unsigned_abs() < 1 << 62)
        };
        let (Some(left), Some(top)) = (near(0), near(1)) else { return Ok(()) };
        let [columns, rows] = [(left, size[0]), (top, size[1])].map(|(start, side)| {
            start.div_euclid(24) - 1..(start + side as i64).div_euclid(24) + 1
        });
        let layer = &self.layers[self.now];
        let mut show =
            |[x, y]: Place, tile| for_each_patch_of(tile, [24 * x - left, 24 * y - top], visit);
        // A small rectangle is searched for its tiles; for a large one, the tiles are searched.
        if (size[0] / 24 + 3).saturating_mul(size[1] / 24 + 3) < layer.places.len() as u64 {
            let mut places = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
            places.try_for_each(|at| {
                layer.find(at).map_or(Ok(()), |tile| show(at, &layer.tiles[tile]))
            })
        } else {
            let mut inside =
                layer.iter().filter(|([x, y], _)| columns.contains(x) && rows.contains(y));
            inside.try_for_each(|(place, tile)| show(place, tile))
        }
    }
}

/// Visits the cells of a tile whose corner is at `(x, y)`, in up to four squares.
fn for_each_patch_of(
    tile: &Tile,
    [x, y]: [i64; 2],
    visit: &mut dyn FnMut(i64, i64, &Rows) -> Result<()>,
) -> Result<()> {
    for (left, top) in [(0, 0), (32, 0), (0, 32), (32, 32)] {
        let mut rows = [0; 32];
        for (cells, y) in rows.iter_mut().zip(top..48) {
            *cells = (row(tile, y) >> left) as u32;
        }
        if rows != [0; 32] {
            visit(x + left, y + top as i64, &rows)?;
        }
    }
    Ok(())
}
