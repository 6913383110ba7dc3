//! Cells into tiles and out again.

use super::Tiles;
use super::layer::{Corners, Layer, Place, Visit};
use super::size::{Tile, TileSize};
use crate::geometry::bits::shifted;
use crate::geometry::rect::Point;
use crate::kernel::with_cpu;
use crate::plane::leaf::{LEAF_LEVEL, Rows, shadows};
use crate::plane::tree::leaf_map::LeafMap;
use crate::plane::tree::{TOP_LEVEL, Tree};
use crate::run::budget;
use crate::{Backend, Error, Rect, Result};

/// Tiles take patterns with sides under 2 to this power, so that places never overflow.
const WIDEST_LEVEL: u64 = 58;

/// The most leaves that are expanded into tiles. They would take some 500 GiB.
const MOST_LEAVES: f64 = 1e9;

/// Adds a leaf's cells to a tile. Its corner is at `(x, y)` in the tile.
fn paint(size: TileSize, tile: &mut Tile, leaf: &Rows, x: i64, y: i64) {
    for (y, &cells) in (y.max(0)..size.side()).zip(&leaf[(-y).max(0) as usize..]) {
        size.paint_row(tile, y as usize, shifted(cells.into(), x));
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
        let squares =
            [bounds.width, bounds.height].map(|side| side.try_into().unwrap_or(0u64) / 32 + 2);
        let (mut now, mut next) = (Layer::new(size), Layer::new(size));
        now.reserve(fewest_in_a_layer)?;
        tree.for_each_square(&anchor, LEAF_LEVEL, squares, &mut |column, row, id| {
            let (x, y, leaf) = (32 * column, 32 * row, tree.leaf(id).rows());
            // Only the tiles that its live cells can reach.
            let reach = |corner: i64, shadow: u32| {
                (corner + i64::from(shadow.trailing_zeros())) / side
                    ..=(corner + i64::from(shadow.ilog2())) / side
            };
            let [columns, rows] = shadows(&leaf);
            for down in reach(y, rows) {
                for across in reach(x, columns) {
                    let place = [2 * across, 2 * down];
                    let at = match now.find(place) {
                        Some(at) => at,
                        None => now.add(place, &mut next)? as usize,
                    };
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
        let mut leaves = LeafMap::new();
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

    pub fn bounding_box(&self) -> Option<Rect> {
        let (mut first, mut last) = ([i64::MAX; 2], [i64::MIN; 2]);
        for (place, tile) in self.layers[self.now].iter() {
            let (corner, side) = (self.corner(place), self.size.side());
            if (0..2)
                .all(|axis| first[axis] <= corner[axis] && corner[axis] + side - 1 <= last[axis])
            {
                continue;
            }
            let add_row =
                |[columns, rows]: [u64; 2], row| [columns | row, rows << 1 | u64::from(row != 0)];
            let shadows = self.size.rows(tile).into_iter().rfold([0, 0], add_row);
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
        corner: &Point,
        size: [u64; 2],
        visit: &mut dyn FnMut(i64, i64, &Rows) -> Result<()>,
    ) -> Result<()> {
        let near = |axis: usize| {
            i64::try_from(&corner[axis] - &self.anchor[axis])
                .ok()
                .filter(|at| at.unsigned_abs() < 1 << 62)
        };
        let (Some(left), Some(top)) = (near(0), near(1)) else { return Ok(()) };
        let unit = self.size.side() / 2;
        let [columns, rows] = [(left, size[0]), (top, size[1])].map(|(start, side)| {
            start.div_euclid(unit) - 1..(start + side as i64).div_euclid(unit) + 1
        });
        let layer = &self.layers[self.now];
        let mut show = |place, tile| {
            self.for_each_patch_of(place, tile, &mut |x, y, rows| visit(x - left, y - top, rows))
        };
        // A small rectangle is searched for its tiles; for a large one, the tiles are searched.
        if (columns.end - columns.start).saturating_mul(rows.end - rows.start)
            < layer.places.len() as i64
        {
            let mut places = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
            places
                .try_for_each(|at| layer.find(at).map_or(Ok(()), |tile| show(at, layer.tile(tile))))
        } else {
            let mut inside =
                layer.iter().filter(|([x, y], _)| columns.contains(x) && rows.contains(y));
            inside.try_for_each(|(place, tile)| show(place, tile))
        }
    }

    /// Visits the cells of a tile in up to four squares, which lie on multiples of 8 from the anchor.
    fn for_each_patch_of(
        &self,
        place: Place,
        tile: &Tile,
        visit: &mut dyn FnMut(i64, i64, &Rows) -> Result<()>,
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
