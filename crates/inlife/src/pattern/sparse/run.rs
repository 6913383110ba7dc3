//! Advancing a sparse grid, a stage at a time.
//!
//! | the cells | a stage |
//! |---|---|
//! | cannot reach an edge | simply runs on the plane |
//! | are near joined edges | adds a halo n cells deep, runs n generations on the plane, and cuts it off again |
//! | are near dead edges | runs on tiles a generation at a time, and clears what crosses them |

use super::Sparse;
use crate::Result;
use crate::geometry::{Edges, Point, Rect, SetOperation};
use crate::plane::Plane;
use crate::run::{Context, RepeatFinder, at_most};
use num_bigint::{BigInt, BigUint};

/// The first stage, and the shortest that is worth its fixed costs.
const SHORTEST_STAGE: u64 = 64;

/// The longest stage near dead edges. Stages that are short find a repeat sooner.
const LONGEST_CLIPPED: u64 = 4096;

/// The next halo is deeper if this one had no more cells than this, or than a quarter of the grid's.
const SMALL_HALO: u32 = 256;

/// The cells are compared with earlier ones at most this often.
const COMPARE_EVERY: u128 = 1024;

/// What one stage of a run leaves for the next.
#[derive(Default)]
pub struct SparseRun {
    /// The length that the next stage tries for.
    length: u64,
    /// The generations so far, and when the cells were last compared.
    now: u128,
    compared_at: u128,
    /// Earlier cells, and when they were saved.
    earlier: Option<(Plane, u128)>,
}

impl SparseRun {
    /// Runs some of the generations that are `left`, and returns how many.
    pub fn advance(
        &mut self,
        grid: &mut Sparse,
        left: &BigUint,
        context: &Context,
    ) -> Result<BigUint> {
        let Some(cells) = grid.plane.bounding_box() else {
            let generation = grid.plane.generation() + left;
            grid.plane_mut().set_generation(generation);
            return Ok(left.clone());
        };
        let wanted = at_most(left, self.length.max(SHORTEST_STAGE));
        let (gap, are_dead) = (grid.frame.gap_to(&cells), grid.frame.bounds.edges == Edges::Dead);
        let worthwhile = if are_dead { SHORTEST_STAGE } else { SHORTEST_STAGE.max(wanted / 4) };
        let done = if gap >= wanted.min(worthwhile) {
            let done = wanted.min(gap);
            grid.plane_mut().run(done.into(), &context.first(done, left))?;
            self.length = 2 * done;
            done
        } else if are_dead {
            let (done, rect) = (wanted.min(LONGEST_CLIPPED), grid.frame.rect());
            grid.plane_mut().run_clipped(done, &rect, &context.first(done, left))?;
            self.length = 2 * done;
            done
        } else {
            self.run_with_halo(grid, &cells, wanted, &context.first(wanted, left))?
        };
        self.now += u128::from(done);
        let left = left - done;
        let Some((period, moved)) = self.find_repeat(grid, &left) else { return Ok(done.into()) };
        let periods = left / period;
        let mut plane = grid.plane.shifted(&moved.map(|by| by * BigInt::from(periods.clone())))?;
        plane.set_generation(plane.generation() + &periods * period);
        (*grid.plane_mut(), self.earlier) = (plane, None);
        Ok(periods * period + done)
    }

    /// Runs the grid, whose live cells have these `bounds`, for up to the `wanted` generations. The halo
    /// is added and cut off in place, so that HashLife's cache serves the next stage too.
    fn run_with_halo(
        &mut self,
        grid: &mut Sparse,
        bounds: &Rect,
        wanted: u64,
        context: &Context,
    ) -> Result<u64> {
        let before = grid.plane.try_clone()?;
        let depth = grid.frame.deepest_halo(&before, wanted)?;
        let halo = grid.frame.halo(&before, depth)?;
        let is_small = halo.population() <= (before.population() / 4_u8).max(SMALL_HALO.into());
        self.length = if is_small { 2 * depth } else { depth };
        let inside = grid.frame.stretch(&bounds.grown(depth));
        let mut outside = Plane::solid(&inside.grown(2 * depth))?;
        outside.combine(SetOperation::Difference, &Plane::solid(&inside)?)?;
        let plane = grid.plane_mut();
        let mut run = || {
            plane.combine(SetOperation::Union, &halo)?;
            plane.run(depth.into(), context)?;
            plane.combine(SetOperation::Difference, &outside)
        };
        run().map(|()| depth).inspect_err(|_| *grid.plane_mut() = before)
    }

    /// If the cells have been seen before, how long ago that was and how far they have moved. Without
    /// memory to compare them, it finds nothing.
    fn find_repeat(&mut self, grid: &Sparse, left: &BigUint) -> Option<(u128, Point)> {
        if self.now < self.compared_at + COMPARE_EVERY || *left < self.now.into() {
            return None;
        }
        self.compared_at = self.now;
        let background = |plane: &Plane| plane.rule().background(plane.generation());
        if let Some((earlier, saved_at)) = &self.earlier
            && background(earlier) == background(&grid.plane)
            && let Some(moved) = earlier.offset_to(&grid.plane).ok()?
            && grid.frame.bounds.is_endless_along(&moved)
        {
            return Some((self.now - saved_at, moved));
        }
        if self
            .earlier
            .as_ref()
            .is_none_or(|(_, saved_at)| RepeatFinder::is_due(self.now, *saved_at))
        {
            self.earlier = None;
            self.earlier = Some((grid.plane.try_clone().ok()?, self.now));
        }
        None
    }
}
