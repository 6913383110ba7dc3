//! Where a bounded grid lies on the plane, and which of its cells an edge leads to.

use crate::geometry::{Bounds, Point, Rect};
use crate::plane::{Place, Plane};
use num_bigint::BigInt;

/// The longest side, and the furthest corner, of a frame. Sums of a few such numbers fit in a word.
const FURTHEST: u64 = 1 << 56;

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub bounds: Bounds,
    /// Its top left cell. Along an infinite side it is 0.
    pub(super) corner: Place,
    /// Whether the cells mean themselves under B0: see [`Pattern::is_grid`](crate::Pattern::is_grid).
    pub literal: bool,
}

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

    pub(super) fn sides(&self) -> [Option<i64>; 2] {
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

    /// The cell of the grid that stands at a place in it or just outside, if the edges lead to one.
    pub fn cell_at(&self, place: Point) -> Option<Point> {
        // An infinite side is taken as one cell long, and the place along it is kept.
        let sides = self.sides();
        let near = |axis: usize| match sides[axis] {
            Some(side) => i64::try_from(&place[axis] - self.corner[axis])
                .ok()
                .filter(|at| (-1..=side).contains(at)),
            None => Some(0),
        };
        let [width, height] = sides.map(|side| side.unwrap_or(1) as usize);
        let (x, y) = self.bounds.edges.cell_at(near(0)?, near(1)?, width, height)?;
        let cell = [self.corner[0] + x as i64, self.corner[1] + y as i64];
        Some([0, 1].map(|axis| sides[axis].map_or(place[axis].clone(), |_| cell[axis].into())))
    }
}
