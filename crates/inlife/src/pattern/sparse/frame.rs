//! Where a bounded grid lies on the plane, and the copies of its cells that lie beyond its edges.

use crate::geometry::{Axis, Bounds, Edges, Point, Rect, SetOperation, Symmetry, offset};
use crate::plane::{Place, Plane};
use crate::rule::Rule;
use crate::{Error, Result};
use num_bigint::BigInt;

/// The longest side, and the furthest corner, of a frame. Sums of a few such numbers fit in a word.
const FURTHEST: u64 = 1 << 56;

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub bounds: Bounds,
    /// Its top left cell. Along an infinite side it is 0.
    corner: Place,
    /// Whether this is a grid as arrays are, and not as Golly's are.
    pub literal: bool,
}

/// A copy of the grid that adjoins it. A cell's place from the corner is mapped by the symmetry, and
/// then moved.
struct Image(Symmetry, Place);

impl Frame {
    /// The frame with this corner, unless it is empty or too far away.
    pub fn new(bounds: Bounds, corner: &Point, literal: bool) -> Option<Self> {
        let along = |side: Option<usize>, at: &BigInt| match side {
            Some(side) => i64::try_from(at)
                .ok()
                .filter(|at| side > 0 && at.unsigned_abs().max(side as u64) < FURTHEST),
            None => Some(0),
        };
        Some(Self {
            bounds,
            corner: [along(bounds.width, &corner[0])?, along(bounds.height, &corner[1])?],
            literal,
        })
    }

    fn sides(&self) -> [Option<i64>; 2] {
        [self.bounds.width, self.bounds.height].map(|side| side.map(|side| side as i64))
    }

    /// All of it. An infinite side reaches as far as the plane does.
    pub fn rect(&self) -> Rect {
        match self.bounds.size() {
            Some((width, height)) => Rect::new(self.corner[0], self.corner[1], width, height),
            None => self.stretch(&Plane::reach()),
        }
    }

    /// All of each finite side, and along an infinite one the span of `cells`.
    pub fn stretch(&self, cells: &Rect) -> Rect {
        self.bounds.stretch(self.corner.map(BigInt::from), cells)
    }

    pub fn check_holds(&self, cells: &Rect) -> Result<()> {
        let rect = self.stretch(cells);
        if rect.contains(cells) { Ok(()) } else { Err(outside(self.bounds, &rect, cells)) }
    }

    /// The fewest cells between `cells` and an edge.
    pub fn gap_to(&self, cells: &Rect) -> u64 {
        let (rect, corners) = (self.stretch(cells), [cells.corner(), cells.last()]);
        let gap = |axis: usize| {
            (&corners[0][axis] - &rect.corner()[axis]).min(&rect.last()[axis] - &corners[1][axis])
        };
        let finite = (0..2).filter(|&axis| self.sides()[axis].is_some());
        finite
            .map(|axis| u64::try_from(gap(axis)).expect("the cells are in the frame"))
            .fold(u64::MAX, u64::min)
    }

    /// The frame after a turn within itself, and how far a turn about (0, 0) leaves its cells from it.
    pub fn transformed(&self, symmetry: Symmetry) -> (Self, Point) {
        let bounds = self.bounds.transformed(symmetry);
        let frame = match self.literal {
            true => Self { bounds, ..*self },
            false => Self::new(bounds, &bounds.centred_corner(), false).expect("it is as large"),
        };
        let turned = self.stretch(&Rect::new(0, 0, 1_u8, 1_u8)).transformed(symmetry);
        (frame, offset(&turned.corner(), &frame.stretch(&turned).corner()))
    }

    /// The cell of the grid that stands at a place in it or just outside, if the edges lead to one.
    pub fn cell_at(&self, place: Point) -> Option<Point> {
        let Some((width, height)) = self.bounds.size() else {
            let wraps = self.bounds.edges != Edges::Dead;
            let mut cell = place;
            for (axis, side) in (0..2).filter_map(|axis| Some((axis, self.sides()[axis]?))) {
                let at = i64::try_from(&cell[axis] - self.corner[axis]).ok()?;
                let is_inside = (0..side).contains(&at) || wraps && (-1..=side).contains(&at);
                cell[axis] = is_inside.then(|| at.rem_euclid(side) + self.corner[axis])?.into();
            }
            return Some(cell);
        };
        let near = |axis: usize, side: usize| {
            i64::try_from(&place[axis] - self.corner[axis])
                .ok()
                .filter(|at| (-1..=side as i64).contains(at))
        };
        let (x, y) = self.bounds.edges.cell_at(near(0, width)?, near(1, height)?, width, height)?;
        Some([BigInt::from(x) + self.corner[0], BigInt::from(y) + self.corner[1]])
    }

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
        let ([left, top], [width, height]) =
            (self.corner, self.sides().map(|side| side.unwrap_or(0)));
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

/// The error for live `cells` that are not all within `grid`, which has these bounds.
pub fn outside(bounds: Bounds, grid: &Rect, cells: &Rect) -> Error {
    let [right, bottom] = grid.last();
    let columns = bounds.width.map(|_| format!("x from {} to {right}", grid.x));
    let rows = bounds.height.map(|_| format!("y from {} to {bottom}", grid.y));
    let limits = Vec::from_iter(columns.into_iter().chain(rows)).join(" and ");
    Error::Invalid(format!("live cells of {cells} would lie outside the grid, which has {limits}"))
}
