//! Holding a bounded grid in the form that suits it: as a [board](super::bounded) if it is dense, and
//! [on the plane](super::sparse) if it is not. A run changes over as the pattern grows or thins.
//!
//! Density is the share of the grid's squares of 32×32 cells that have a live cell. Tiles take four to
//! eight times as long over such a square as a board's engines do, and nothing over the rest.

use super::bounded::Bounded;
use super::sparse::{Frame, Sparse, SparseRun};
use super::{Pattern, World};
use crate::geometry::{Bounds, Rect};
use crate::plane::Plane;
use crate::run::{Context, Device, at_most, roughly};
use crate::{Error, Result};
use num_bigint::BigUint;

/// A board becomes sparse below the first density, and a sparse grid becomes a board above the second.
const SPARSE_BELOW: f64 = 1.0 / 10.0;
const DENSE_ABOVE: f64 = 1.0 / 6.0;

/// A smaller grid always runs as a board, whose generation takes about a microsecond.
const FEWEST_SPARSE_CELLS: f64 = (1 << 17) as f64;

/// A smaller grid starts as a board, since making one costs next to nothing.
pub(crate) const MOST_CELLS_ALWAYS_DENSE: f64 = (1 << 24) as f64;

/// A shorter run on a board does not repay a look at its density.
const SHORTEST_SPARSE_RUN: u32 = 128;

/// A board is looked at again when the run is this long, and each time that has doubled, up to the
/// last. Each look restarts the board's search for a repeat.
const FIRST_LOOK: u64 = 2048;
const LAST_LOOK: u64 = 1 << 20;

fn cells_of(rect: &Rect) -> f64 {
    roughly(&rect.width) * roughly(&rect.height)
}

fn squares_of(rect: &Rect) -> f64 {
    (roughly(&rect.width) / 32.0).ceil() * (roughly(&rect.height) / 32.0).ceil()
}

/// Whether a grid of `new` is sure to be sparse if it holds only the cells of `old`.
pub(super) fn is_much_larger(new: &Rect, old: &Rect) -> bool {
    cells_of(new) > MOST_CELLS_ALWAYS_DENSE && squares_of(old) < SPARSE_BELOW * squares_of(new)
}

/// The cells of `plane` as a grid of these bounds, which covers `rect` and holds them all.
pub(super) fn grid_of(plane: Plane, bounds: Bounds, rect: &Rect, literal: bool) -> Result<World> {
    bounds.check()?;
    let is_sparse = cells_of(rect) > MOST_CELLS_ALWAYS_DENSE
        && plane.squares() < SPARSE_BELOW * squares_of(rect);
    match Frame::new(bounds, &rect.corner(), literal).filter(|_| is_sparse) {
        Some(frame) => Ok(World::Sparse(Sparse::new(plane, frame))),
        None => Bounded::new(plane.to_board(rect, None)?, bounds, rect.corner(), literal)
            .map(World::Bounded),
    }
}

impl Pattern {
    /// Whether it is a finite grid that is too small ever to run as a sparse one.
    pub(crate) fn is_always_a_board(&self) -> bool {
        self.size()
            .is_some_and(|(width, height)| width as f64 * (height as f64) < FEWEST_SPARSE_CELLS)
    }

    /// Advances a pattern that is not on the infinite plane.
    pub(super) fn run_bounded(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        let is_small = self.is_always_a_board();
        if let World::Bounded(bounded) = &mut self.world
            && (generations < SHORTEST_SPARSE_RUN.into()
                || context.device == Device::Gpu
                || is_small)
        {
            return bounded.run(generations, context);
        }
        let (mut sparse_run, mut done) = (SparseRun::default(), 0_u64);
        context.drive(generations, |left, context| {
            if done < LAST_LOOK {
                self.change_form(context)?;
            }
            let stage = match &mut self.world {
                World::Sparse(sparse) => {
                    let start = sparse.plane.generation().clone();
                    match sparse_run.advance(sparse, left, context) {
                        // A board may need less. It then runs to the end.
                        Err(error @ Error::OutOfMemory { .. }) => {
                            sparse_run = SparseRun::default();
                            _ = sparse.plane_mut().drop_caches(0);
                            let stage = sparse.plane.generation() - start;
                            let dense = sparse.to_dense();
                            (self.world, done) =
                                (World::Bounded(dense.map_err(|_| error)?), LAST_LOOK);
                            stage
                        }
                        outcome => outcome?,
                    }
                }
                World::Bounded(bounded) => {
                    let length = at_most(left, done.max(FIRST_LOOK));
                    sparse_run = SparseRun::default();
                    if done >= LAST_LOOK || context.device == Device::Gpu {
                        return bounded.run(left.clone(), context).map(|()| left.clone());
                    }
                    bounded.run(length.into(), &context.first(length, left))?;
                    done += length;
                    length.into()
                }
                World::Plane(_) => unreachable!("the pattern is bounded"),
            };
            Ok(stage)
        })
    }

    /// Moves to the other form if that suits the cells better, and there is memory for it.
    fn change_form(&mut self, context: &Context) -> Result<()> {
        // The plane holds cells against the background of a rule with B0, and a literal grid does not.
        let needs_board = context.device == Device::Gpu || self.is_grid() && self.rule().has_b0();
        let rule = self.rule();
        match &self.world {
            World::Sparse(sparse) if needs_board => self.world = World::Bounded(sparse.to_dense()?),
            World::Sparse(sparse) => {
                let rect = sparse.rect();
                let is_dense = sparse.plane.squares() > DENSE_ABOVE * squares_of(&rect);
                if (is_dense || self.is_always_a_board())
                    && let Ok(dense) = sparse.to_dense()
                {
                    self.world = World::Bounded(dense);
                }
            }
            World::Bounded(bounded) if !needs_board => {
                let (rect, frame) = (bounded.rect(), bounded.frame());
                if let Some(frame) = frame
                    .filter(|frame| cells_of(&rect) >= FEWEST_SPARSE_CELLS && frame.suits(rule))
                    && bounded
                        .board
                        .has_fewer_squares_than((SPARSE_BELOW * squares_of(&rect)) as usize)
                    && let Ok(plane) = Plane::from_board(&bounded.board, rect.x, rect.y)
                {
                    self.world = World::Sparse(Sparse::new(plane, frame));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
