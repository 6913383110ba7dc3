//! Rectangles of the plane: to and from a [`Board`], and as a picture of densities.

use super::leaf::{LEAF_LEVEL, Rows};
use super::mosaic::Mosaic;
use super::{Plane, Rect, inner_y, low_bits};
use crate::{BigInt, Board, Error, Result};

impl Plane {
    /// A plane with the board's cells, rule and generation, and the board's corner at `(x, y)`.
    pub fn from_board(board: &Board, x: BigInt, y: BigInt) -> Result<Self> {
        let mut mosaic = Mosaic::new(None);
        for top in (0..board.height()).step_by(32) {
            let band: Vec<_> = (top..board.height().min(top + 32)).map(|y| board.row(y)).collect();
            for column in 0..board.width().div_ceil(32) {
                let mut rows = [0; 32];
                for (row, words) in rows.iter_mut().zip(&band) {
                    *row = (words[column / 2] >> (column % 2 * 32)) as u32;
                }
                if rows != [0; 32] {
                    *mosaic.square([column as i64, top as i64 / 32])? = rows;
                }
            }
        }
        let plane = Self::from_mosaic(mosaic, &x, &y)?;
        Ok(Self { rule: board.rule(), generation: board.generation().clone(), ..plane })
    }

    /// The cells of `rect`, on a board with dead edges and this rule and generation. A board of
    /// more than `max_memory` bytes is refused.
    pub fn to_board(&self, rect: &Rect, max_memory: Option<usize>) -> Result<Board> {
        let side = |side| isize::try_from(side).ok().filter(|&side| (side as u64) < 1 << 60);
        let (Some(width), Some(height)) = (side(&rect.width), side(&rect.height)) else {
            let size = format!("{}x{}", rect.width, rect.height);
            return Err(Error::TooBig(format!("a board of {size} cells is too large to hold")));
        };
        let mut board = Board::new_within(width as usize, height as usize, max_memory)?;
        board.set_rule(self.rule);
        board.set_generation(self.generation.clone());
        let size = [width as u64, height as u64];
        self.for_each_patch([&rect.x, &inner_y(&rect.y)], size, &mut |x, top, rows| {
            for (y, &row) in (top..height as i64).zip(rows).filter(|&(y, &row)| y >= 0 && row != 0)
            {
                let cells = u128::from(row) << (x & 63);
                board.edit_row(y as usize, |words| {
                    for (at, part) in (x >> 6..).zip([cells as u64, (cells >> 64) as u64]) {
                        if let Some(word) = words.get_mut(at as usize) {
                            *word |= part;
                        }
                    }
                });
            }
            Ok(())
        })?;
        Ok(board)
    }

    /// The corner of the pixel that holds the cell `(x, y)`, when a pixel is 2^`zoom` cells a side.
    pub(crate) fn pixel_corner(x: &BigInt, y: &BigInt, zoom: u32) -> (BigInt, BigInt) {
        (x >> zoom << zoom, (inner_y(y) >> zoom << zoom) + 1)
    }

    /// The share of live cells in each pixel of a picture, row by row. A pixel is 2^`zoom` cells a
    /// side, and the first starts at [`Plane::pixel_corner`]. Only an empty pixel's share is zero.
    pub(crate) fn density(
        &self,
        (x, y): (&BigInt, &BigInt),
        zoom: u32,
        (width, height): (usize, usize),
    ) -> Vec<f32> {
        let corner = [x, &inner_y(y)].map(|at| at >> zoom << zoom);
        let (corner, size) = (corner.each_ref(), [width as u64, height as u64]);
        let cell_share = 0.25f64.powi(zoom.min(520) as i32);
        let mut pixels = vec![0.0; width * height];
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
        } else {
            self.with_tree(|tree| {
                let mut census = tree.census();
                tree.for_each_square(corner, zoom, size, &mut |x, y, id| {
                    add(x, y, census.tally(id).cells);
                    Ok(())
                })
            })
        };
        drawn.expect("the pattern is in memory already, so a tree of it fits");
        pixels
    }

    /// Visits squares of 32×32 cells that together hold, once each, every live cell in a rectangle
    /// of this size. `visit` gets their corners, relative to the rectangle's. On the plane
    /// they lie on multiples of 8.
    pub(super) fn for_each_patch(
        &self,
        corner: [&BigInt; 2],
        size: [u64; 2],
        visit: &mut dyn FnMut(i64, i64, &Rows) -> Result<()>,
    ) -> Result<()> {
        if let Some(tiles) = &self.tiles {
            return tiles.for_each_patch(corner, size, visit);
        }
        let skipped = corner.map(|at| low_bits(at) % 32);
        let squares = [0, 1].map(|axis| (skipped[axis] + size[axis]).div_ceil(32));
        self.tree.for_each_square(corner, LEAF_LEVEL, squares, &mut |column, row, id| {
            let rows = self.tree.leaf(id).rows();
            visit(32 * column - skipped[0] as i64, 32 * row - skipped[1] as i64, &rows)
        })
    }
}

/// Calls `add(x, y, cells)` for squares that are not empty, and no larger than a pixel.
fn count_cells(rows: &Rows, zoom: u32, mut add: impl FnMut(i64, i64, u32)) {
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
