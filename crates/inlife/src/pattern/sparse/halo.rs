//! The copies of a bounded grid's cells that lie beyond its joined edges.

use super::Frame;
use crate::Result;
use crate::geometry::{Edges, Rect, SetOperation, Symmetry};
use crate::plane::{Place, Plane};
use crate::rule::Rule;
use num_bigint::BigInt;

/// A copy of the grid: its cells are turned about (0, 0), and then moved.
#[derive(PartialEq)]
struct Image(Symmetry, Place);

impl Frame {
    /// The copies of the grid that lie within a side's length of it.
    fn images(&self) -> Vec<Image> {
        let (edges, [left, top], mut images) = (self.bounds.edges, self.corner, Vec::new());
        let [width, height] = self.sides().map(|side| side.unwrap_or(1));
        // A slide brings two copies to one side, so both ends of each length are looked at.
        let [columns, rows] = self.sides().map(|side| {
            side.map_or(vec![0], |side| vec![-side, -1, 0, side - 1, side, 2 * side - 1])
        });
        for (x, y) in rows.iter().flat_map(|&y| columns.iter().map(move |&x| (x, y))) {
            let over = [!(0..width).contains(&x), !(0..height).contains(&y)];
            if over != [false; 2]
                && let Some(turn) = edges.turn_beyond(over)
                && let Some((column, row)) = edges.cell_at(x, y, width as usize, height as usize)
            {
                let turned = turn.apply([left + column as i64, top + row as i64]);
                let image = Image(turn, [left + x - turned[0], top + y - turned[1]]);
                images.extend((!images.contains(&image)).then_some(image));
            }
        }
        images
    }

    /// The squares of this side in its four corners, if they are singular: each is then its own diagonal
    /// neighbour. Each comes with the direction away from the grid.
    fn singular_corners(&self, side: i64) -> impl Iterator<Item = (Rect, Place)> {
        let edges = self.bounds.edges;
        let are_singular = edges != Edges::Dead && edges.turn_beyond([true; 2]).is_none();
        let [left, top] = self.corner;
        let [width, height] = self.sides().map(|side| side.unwrap_or(0));
        (0..if are_singular { 4 } else { 0 }).map(move |at| {
            let (x, y) = (left + at % 2 * (width - side), top + at / 2 * (height - side));
            (Rect::new(x, y, side as u64, side as u64), [at % 2 * 2 - 1, at / 2 * 2 - 1])
        })
    }

    /// Whether copies in a halo evolve as their originals do. They do not if they are mirrored or turned,
    /// and the rule is not symmetric.
    pub fn suits(&self, rule: Rule) -> bool {
        self.images().iter().all(|image| rule.has_symmetry(image.0))
    }

    /// The most generations, up to `wanted`, that `cells` can run with a [halo](Frame::halo) of that depth.
    pub fn deepest_halo(&self, cells: &Plane, wanted: u64) -> Result<u64> {
        let deepest = if self.suits(cells.rule()) { wanted as i64 } else { 1 };
        let mut depth = self.sides().into_iter().flatten().fold(deepest, i64::min);
        for corner in 0..4 {
            while depth > 1
                && let Some((square, _)) = self.singular_corners(depth).nth(corner)
                && !cells.cropped(&square)?.is_empty()
            {
                depth /= 2;
            }
        }
        Ok(depth as u64)
    }

    /// The live cells of the copies of the grid, up to `depth` or a side's length beyond the edges.
    pub fn copies(&self, cells: &Plane, depth: u64) -> Result<Plane> {
        let (rect, mut copies) = (self.rect(), Plane::default());
        for Image(turn, [dx, dy]) in self.images() {
            let seen = rect.grown(depth).shifted(-dx, -dy).transformed(turn.inverse());
            let Some(seen) = seen.intersection(&rect) else { continue };
            let part = cells.cropped(&seen)?;
            if !part.is_empty() {
                let turned =
                    if turn == Symmetry::IDENTITY { part } else { part.transformed(turn)? };
                copies
                    .combine(SetOperation::Union, &turned.shifted(&[dx, dy].map(BigInt::from))?)?;
            }
        }
        Ok(copies)
    }

    /// Those, and the cells diagonally beyond singular corners: all that the grid's own cells can see.
    pub fn halo(&self, cells: &Plane, depth: u64) -> Result<Plane> {
        let mut halo = self.copies(cells, depth)?;
        for (cell, [dx, dy]) in self.singular_corners(1) {
            if cells.get(cell.x.clone(), cell.y.clone()) {
                halo.set(cell.x + dx, cell.y + dy, true)?;
            }
        }
        Ok(halo)
    }
}
