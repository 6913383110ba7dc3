//! Rectangles of the plane: to and from a [`Board`], and as a picture of densities.

use super::Plane;
use super::leaf::{LEAF_LEVEL, LeafRows, OnPatch};
use super::tree::{TOP_LEVEL, Tree, low_bits};
use crate::board::Board;
use crate::geometry::{Point, Rect, offset, paint_word, word_at};
use crate::{Error, Result};
use num_bigint::BigInt;

impl Plane {
    /// A plane with the board's cells, rule and generation, and the board's corner at `(x, y)`.
    pub fn from_board(board: &Board, x: BigInt, y: BigInt) -> Result<Self> {
        let square = |[column, row]: [i64; 2]| {
            let mut rows = [0; 32];
            for (cells, y) in rows.iter_mut().zip(32 * row as usize..board.height()) {
                *cells = word_at(board.row(y), 32 * column) as u32;
            }
            ([column, row], rows)
        };
        let [columns, rows] = [board.width(), board.height()].map(|side| side.div_ceil(32) as i64);
        let places = (0..columns * rows).map(|index| [index % columns, index / columns]);
        let tree = Tree::from_squares(places.map(square))
            .map_err(|error| error.for_purpose("the board as a quadtree"))?;
        let plane = Self::from_tree(tree, [x, y])?;
        Ok(Self { rule: board.rule(), generation: board.generation().clone(), ..plane })
    }

    /// Whether the cell at `(x, y)` is alive.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        let (cell, mut alive) = (self.local([x.into(), y.into()]), false);
        let found = self.for_each_patch(&cell, [1, 1], &mut |left, top, rows| {
            let inside = (-31..=0).contains(&left) && (-31..=0).contains(&top);
            alive |= inside && rows[-top as usize] >> -left & 1 == 1;
            Ok(())
        });
        found.is_ok() && alive
    }

    /// The cells of `rect`, on a board with dead edges and this rule and generation. A board of
    /// more than `max_memory` bytes is refused.
    pub fn to_board(&self, rect: &Rect, max_memory: Option<usize>) -> Result<Board> {
        let side = |side| usize::try_from(side).ok().filter(|&side| (side as u64) < 1 << 60);
        let (Some(width), Some(height)) = (side(&rect.width), side(&rect.height)) else {
            let size = format!("{}x{}", rect.width, rect.height);
            return Err(Error::TooBig(format!("a board of {size} cells is too large to hold")));
        };
        let mut board = Board::new_within(width, height, max_memory)?;
        board.set_rule(self.rule);
        board.set_generation(self.generation.clone());
        let size = [width as u64, height as u64];
        self.for_each_patch(&self.local(rect.corner()), size, &mut |x, top, rows| {
            let rows = (top..height as i64).zip(rows);
            for (y, &row) in rows.filter(|&(y, &row)| y >= 0 && row != 0) {
                board.edit_row(y as usize, |words| paint_word(words, x, row.into()));
            }
            Ok(())
        })?;
        Ok(board)
    }

    /// The same cells, counted from `origin`, where a pixel then starts at any zoom.
    pub(crate) fn with_origin(&self, origin: Point) -> Result<Self> {
        self.with_cells(self.as_tree()?.copy(&offset(&origin, &self.origin))?.into(), origin)
    }

    /// The corner of the pixel that holds `cell`, when a pixel is 2^`zoom` cells a side.
    pub(crate) fn pixel_corner(&self, cell: Point, zoom: u32) -> Point {
        let [x, y] = self.local(cell).map(|at| at >> zoom << zoom);
        [x + &self.origin[0], y + &self.origin[1]]
    }

    /// The share of live cells in each pixel of a picture, row by row. A pixel is 2^`zoom` cells a
    /// side, and the first starts at [`Plane::pixel_corner`]. Only an empty pixel's share is zero.
    pub(crate) fn density(&self, cell: Point, zoom: u32, size: (usize, usize)) -> Vec<f32> {
        // At any higher zoom the pattern lies in the same four pixels, round the origin.
        let (first, zoom) = (self.local(cell).map(|at| at >> zoom), zoom.min(TOP_LEVEL + 1));
        let corner = &first.map(|at| at << zoom);
        let (width, size) = (size.0, [size.0 as u64, size.1 as u64]);
        let cell_share = 0.25f64.powi(zoom.min(520) as i32);
        let mut pixels = vec![0.0; width * size[1] as usize];
        let mut add = |x: i64, y: i64, cells: f64| {
            if (x as u64) < size[0] && (y as u64) < size[1] {
                let share = ((cells * cell_share) as f32).clamp(f32::MIN_POSITIVE, 1.0);
                pixels[y as usize * width + x as usize] += share;
            }
        };
        let drawn = if zoom < LEAF_LEVEL || (self.tiles.is_some() && zoom < 32) {
            self.for_each_patch(corner, size.map(|side| side << zoom), &mut |left, top, rows| {
                count_cells(rows, zoom, |x, y, cells| {
                    add((left + x) >> zoom, (top + y) >> zoom, cells.into());
                });
                Ok(())
            })
        } else if let Some(tiles) = &self.tiles {
            // The window's sides are too long for a machine word, but the pattern's are not.
            let area = tiles.bounding_box().unwrap_or_default();
            let [left, top] = offset(corner, &area.corner());
            let pixel = |at: BigInt| i64::try_from(at >> zoom).unwrap_or(-1);
            tiles.for_each_patch(&area.corner(), [1 << 59; 2], &mut |across, down, rows| {
                count_cells(rows, zoom, |x, y, cells| {
                    add(pixel(&left + across + x), pixel(&top + down + y), cells.into());
                });
                Ok(())
            })
        } else {
            let mut counter = self.tree.counter();
            self.tree.for_each_square(corner, zoom, size, &mut |x, y, id| {
                add(x, y, counter.tally(id).cells);
                Ok(())
            })
        };
        drawn.expect("no visit fails");
        pixels
    }

    /// Visits squares of 32×32 cells that together hold, once each, every live cell in a rectangle.
    /// `corner` is counted from the origin. The squares lie on multiples of 8 from the origin, and
    /// their corners are given relative to `corner`.
    fn for_each_patch(&self, corner: &Point, size: [u64; 2], visit: OnPatch) -> Result<()> {
        if let Some(tiles) = &self.tiles {
            return tiles.for_each_patch(corner, size, visit);
        }
        let skipped = corner.each_ref().map(|at| low_bits(at) % 32);
        let squares = [0, 1].map(|axis| (skipped[axis] + size[axis]).div_ceil(32));
        self.tree.for_each_square(corner, LEAF_LEVEL, squares, &mut |column, row, id| {
            let rows = self.tree.leaf(id).rows();
            visit(32 * column - skipped[0] as i64, 32 * row - skipped[1] as i64, &rows)
        })
    }
}

/// Calls `add(x, y, cells)` for squares that are not empty, and no larger than a pixel.
fn count_cells(rows: &LeafRows, zoom: u32, mut add: impl FnMut(i64, i64, u32)) {
    let side = 1 << zoom.min(3);
    for (y, band) in (0..).step_by(side).zip(rows.chunks(side)) {
        let mut columns = band.iter().fold(0, |any, row| any | row);
        while columns != 0 {
            let x = columns.trailing_zeros() & !(side as u32 - 1);
            let mask = (1 << side) - 1;
            let cells = band.iter().fold(0, |cells, row| cells << 8 | u64::from(row >> x & mask));
            add(x.into(), y, cells.count_ones());
            columns &= !(mask << x);
        }
    }
}
