//! The copies of a bounded grid's cells that lie beyond its joined edges.

use super::Frame;
use crate::Result;
use crate::geometry::{Axis, Edges, Rect, SetOperation, Symmetry};
use crate::plane::{Place, Plane};
use crate::rule::Rule;
use num_bigint::BigInt;

/// A copy of the grid that adjoins it. A cell's place from the corner is mapped by the symmetry, and
/// then moved.
struct Image(Symmetry, Place);

impl Frame {
    /// The copies of the grid that adjoin it, and perhaps a few that lie further off.
    fn images(&self) -> Vec<Image> {
        use Symmetry as Turn;
        let [width, height] = self.sides().map(|side| side.unwrap_or(0));
        // The pair of sides that is slid or mirrored is written as the top and the bottom.
        let (along, mirror, slide) = match self.bounds.edges {
            Edges::Dead => return Vec::new(),
            Edges::Torus => (Axis::X, false, 0),
            Edges::ShiftedTorus { along, by } => (along, false, by),
            Edges::Klein { mirrored, shifted } => (mirrored, true, shifted.into()),
            Edges::CrossSurface => {
                let across = [-1, 1].map(|on| Image(Turn::FLIP_Y, [on * width, height - 1]));
                return across
                    .into_iter()
                    .chain([-1, 1].map(|on| Image(Turn::FLIP_X, [width - 1, on * height])))
                    .collect();
            }
            Edges::Sphere => {
                let across = [-1, 2 * width - 1].map(|x| Image(Turn::ROTATE_90, [x, 0]));
                return across
                    .into_iter()
                    .chain([-1, 2 * width - 1].map(|y| Image(Turn::ROTATE_270, [0, y])))
                    .collect();
            }
        };
        let oriented = |[x, y]: Place| if along == Axis::X { [x, y] } else { [y, x] };
        let ([length, depth], mut images) = (oriented([width, height]), Vec::new());
        for row in (-1..=1).filter(|&row| row == 0 || depth > 0) {
            let (turn, start) = match mirror && row != 0 {
                true => (Turn::flip(along), length - 1 - slide),
                false => (
                    Turn::IDENTITY,
                    if mirror { 0 } else { -row * slide.checked_rem(length).unwrap_or(0) },
                ),
            };
            let furthest = i64::from(length > 0) + i64::from(row != 0 && slide != 0);
            let columns = (-furthest..=furthest).filter(|&column| (column, row) != (0, 0));
            images.extend(
                columns.map(|column| Image(turn, oriented([start + column * length, row * depth]))),
            );
        }
        images
    }

    /// The squares of this side in its four corners, if they are singular: each is then its own diagonal
    /// neighbour. Each comes with the direction away from the grid.
    fn singular_corners(&self, side: i64) -> impl Iterator<Item = (Rect, Place)> {
        let are_singular = matches!(self.bounds.edges, Edges::CrossSurface | Edges::Sphere);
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

    /// The live cells that lie up to `depth` beyond the edges. That must be no more than a side.
    pub fn halo(&self, cells: &Plane, depth: u64) -> Result<Plane> {
        let (rect, corner) = (self.rect(), self.corner.map(BigInt::from));
        let (reach, mut halo) = (rect.grown(depth), Plane::default());
        for Image(turn, [dx, dy]) in self.images() {
            let [x, y] = turn.apply_to_point(corner.clone());
            let by = [&corner[0] - x + dx, &corner[1] - y + dy];
            let seen = reach.clone().shifted(-&by[0], -&by[1]).transformed(turn.inverse());
            let Some(seen) = seen.intersection(&rect) else { continue };
            let part = cells.cropped(&seen)?;
            if !part.is_empty() {
                let turned =
                    if turn == Symmetry::IDENTITY { part } else { part.transformed(turn)? };
                halo.combine(SetOperation::Union, &turned.shifted(&by)?)?;
            }
        }
        for (cell, [dx, dy]) in self.singular_corners(1) {
            if cells.get(cell.x.clone(), cell.y.clone()) {
                halo.set(cell.x + dx, cell.y + dy, true)?;
            }
        }
        Ok(halo)
    }
}
