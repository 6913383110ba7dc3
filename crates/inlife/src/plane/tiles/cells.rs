//! Cells into tiles and out again.

use super::Tiles;
use super::layer::{Corners, Layer, Visit};
use super::size::{StoredTile, TileSize};
use crate::geometry::{Point, Rect, SetOperation, offset, shifted};
use crate::kernel::{Backend, with_cpu};
use crate::plane::leaf::{LEAF_LEVEL, LeafRows, OnPatch, Place, live_corners};
use crate::plane::tree::leaf_map::LeafMap;
use crate::plane::tree::{TOP_LEVEL, Tree};
use crate::run::budget;
use crate::{Error, Result};

/// Tiles take patterns with sides under 2 to this power, so that places never overflow.
pub(super) const WIDEST_LEVEL: u64 = 58;

/// The most leaves that are expanded into tiles. They would take some 500 GiB.
const MOST_LEAVES: f64 = 1e9;

/// Adds a leaf's cells to a tile. Its corner is at `(x, y)` in the tile.
fn paint(size: TileSize, tile: &mut StoredTile, leaf: &LeafRows, x: i64, y: i64) {
    for (y, &cells) in (y.max(0)..size.side()).zip(&leaf[(-y).max(0) as usize..]) {
        size.edit_row(tile, y as usize, shifted(cells.into(), x), SetOperation::Union);
    }
}

impl Tiles {
    /// Whether the pattern is within their fixed limits.
    pub fn can_hold(tree: &Tree) -> bool {
        let is_wide = |bounds: Rect| bounds.longer_side().bits() > WIDEST_LEVEL;
        tree.counter().tally_of_root().leaves <= MOST_LEAVES
            && (u64::from(tree.level) < WIDEST_LEVEL - 1
                || tree.level < TOP_LEVEL && !tree.bounding_box().is_some_and(is_wide))
    }

    /// Expands a tree.
    pub fn new(tree: &Tree, size: TileSize) -> Result<Self> {
        if !Self::can_hold(tree) {
            return Err(Error::TooBig("the pattern is too large for tiles; use HashLife".into()));
        }
        let (bounds, side) = (tree.bounding_box().unwrap_or_default(), size.side());
        let leaves = tree.counter().tally_of_root().leaves;
        let fewest_in_a_layer = (leaves * 1024.0 / side.pow(2) as f64) as usize;
        budget::check(fewest_in_a_layer.saturating_mul(2 * 64 * size.lines()))?;
        let anchor = [bounds.x, bounds.y].map(|at| at >> LEAF_LEVEL << LEAF_LEVEL);
        let count = |side| u64::try_from(side).expect("tiles can hold the pattern") / 32 + 2;
        let squares = [bounds.width, bounds.height].map(count);
        let (mut now, mut next) = (Layer::new(size), Layer::new(size));
        now.reserve(fewest_in_a_layer)?;
        tree.for_each_square(&anchor, LEAF_LEVEL, squares, &mut |column, row, id| {
            let (x, y, leaf) = (32 * column, 32 * row, tree.leaf(id).rows());
            let [first, last] = live_corners(&leaf).expect("empty leaves are not visited");
            for down in (y + first[1]) / side..=(y + last[1]) / side {
                for across in (x + first[0]) / side..=(x + last[0]) / side {
                    let at = now.find_or_add([2 * across, 2 * down], &mut next)?;
                    paint(size, now.tile_mut(at), &leaf, x - side * across, y - side * down);
                }
            }
            Ok(())
        })?;
        next.reserve(now.places.len())?;
        for tile in 1..now.places.len() {
            let changed = Corners::of_tile(size, now.tile(tile));
            now.wake_neighbours(&[Visit { tile: tile as u32, changed, dead: false }], &mut next)?;
        }
        Ok(Self { size, layers: [now, next], now: 0, anchor, visits: Vec::new() })
    }

    /// Where the tile at `place` has its corner, in cells from the anchor.
    fn corner(&self, place: Place) -> [i64; 2] {
        place.map(|at| at * (self.size.side() / 2))
    }

    /// Makes these cells the pattern of `tree`.
    pub fn build(&self, tree: &mut Tree) -> Result<()> {
        let mut leaves = LeafMap::default();
        for (place, tile) in self.layers[self.now].iter() {
            self.for_each_patch_of(place, tile, &mut |x, y, rows| leaves.paint(x, y, rows))?;
        }
        tree.build(leaves.into_squares(), &self.anchor)
    }

    pub fn population(&self) -> u64 {
        with_cpu!(Backend::default(), |_cpu| {
            let mut population = 0;
            for (_, tile) in self.layers[self.now].iter() {
                population += u64::from(self.size.population(tile));
            }
            population
        })
    }

    pub fn is_empty(&self) -> bool {
        self.layers[self.now].iter().all(|(_, tile)| self.size.population(tile) == 0)
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let (mut first, mut last) = ([i64::MAX; 2], [i64::MIN; 2]);
        for (place, tile) in self.layers[self.now].iter() {
            let (corner, reach) = (self.corner(place), self.size.side() - 1);
            if (0..2).any(|axis| corner[axis] < first[axis] || corner[axis] + reach > last[axis])
                && let Some([low, high]) = live_corners(&self.size.rows(tile))
            {
                first = [0, 1].map(|axis| first[axis].min(corner[axis] + low[axis]));
                last = [0, 1].map(|axis| last[axis].max(corner[axis] + high[axis]));
            }
        }
        let absolute = |at: [i64; 2]| [0, 1].map(|axis| &self.anchor[axis] + at[axis]);
        (first[0] <= last[0]).then(|| Rect::spanning(absolute(first), absolute(last)))
    }

    /// Visits squares of 32×32 cells that hold the live cells of a rectangle whose sides are under
    /// 2^60. Their corners are given relative to its own.
    pub fn for_each_patch(&self, corner: &Point, size: [u64; 2], visit: OnPatch) -> Result<()> {
        let near = |at| i64::try_from(at).ok().filter(|at| at.unsigned_abs() < 1 << 62);
        let [Some(left), Some(top)] = offset(&self.anchor, corner).map(near) else { return Ok(()) };
        let unit = self.size.side() / 2;
        let [columns, rows] = [(left, size[0]), (top, size[1])].map(|(start, side)| {
            start.div_euclid(unit) - 1..(start + side as i64).div_euclid(unit) + 1
        });
        let layer = &self.layers[self.now];
        let show = |(place, tile)| {
            self.for_each_patch_of(place, tile, &mut |x, y, rows| visit(x - left, y - top, rows))
        };
        // It is quicker to look up each place of a small rectangle than to test every tile.
        let area = (columns.end - columns.start).saturating_mul(rows.end - rows.start);
        if area < layer.places.len() as i64 {
            let places = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
            places.filter_map(|at| Some((at, layer.tile(layer.find(at)?)))).try_for_each(show)
        } else {
            let is_inside = |[x, y]: Place| columns.contains(&x) && rows.contains(&y);
            layer.iter().filter(|&(place, _)| is_inside(place)).try_for_each(show)
        }
    }

    /// Visits the cells of a tile in up to four squares, which lie on multiples of 8 from the anchor.
    pub(super) fn for_each_patch_of(
        &self,
        place: Place,
        tile: &StoredTile,
        visit: OnPatch,
    ) -> Result<()> {
        let ([x, y], side, tile) = (self.corner(place), self.size.side(), self.size.rows(tile));
        for top in (-(y & 7)..side).step_by(32) {
            for left in (-(x & 7)..side).step_by(32) {
                let mut rows = [0; 32];
                let pairs =
                    rows[(-top).max(0) as usize..].iter_mut().zip(&tile[top.max(0) as usize..]);
                pairs.for_each(|(cells, row)| *cells = shifted(*row, -left) as u32);
                if rows != [0; 32] {
                    visit(x + left, y + top, &rows)?;
                }
            }
        }
        Ok(())
    }
}
