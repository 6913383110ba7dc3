//! Strips and cylinders: grids with one infinite side.
//!
//! Nothing moves faster than a cell a generation. So a board with a halo of n empty cells at each
//! end runs for n generations as if it had no ends, and is then cut to size again.

use super::bounded::Bounded;
use crate::Result;
use crate::geometry::Axis;
use crate::run::{Context, RepeatFinder, at_most};
use num_bigint::{BigInt, BigUint};

/// The halo of a short pattern. It is even, so that boards are compared on the same B0 background.
const LEAST_HALO: u64 = 64;

impl Bounded {
    pub fn run(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        match self.endless {
            Some(axis) => self.run_strip(axis, generations, context),
            None => self.run_board(generations, context),
        }
    }

    fn run_strip(&mut self, axis: Axis, generations: BigUint, context: &Context) -> Result<()> {
        let (mut repeats, mut now) = (RepeatFinder::default(), 0);
        // Where the board lay when the finder saved it.
        let (along, mut saved_place) = (usize::from(axis == Axis::Y), BigInt::ZERO);
        self.set_halo(axis, 0)?;
        context.drive(generations, |left, context| {
            let length = [self.board.width(), self.board.height()][along] as u64;
            let halo = (length / 16).clamp(1, 16 * LEAST_HALO).next_multiple_of(LEAST_HALO);
            let halo = at_most(left, halo);
            self.set_halo(axis, halo as usize)?;
            self.run_board(halo.into(), &context.first(halo, left))?;
            self.set_halo(axis, 0)?;
            now += halo;
            let Some(period) = repeats.period(self.board.words(), now) else {
                if repeats.saved_at() == now {
                    saved_place = self.corner[along].clone();
                }
                return Ok(BigUint::from(halo));
            };
            let periods = (left - halo) / period;
            let travelled = (&self.corner[along] - &saved_place) * BigInt::from(periods.clone());
            self.corner[along] += travelled;
            self.board.set_generation(self.board.generation() + &periods * period);
            // The skip has moved the board, so `saved_place` no longer fits the saved cells.
            repeats = RepeatFinder::default();
            Ok(periods * period + halo)
        })
    }

    /// Leaves `halo` empty cells before and after the live ones.
    fn set_halo(&mut self, axis: Axis, halo: usize) -> Result<()> {
        let (columns, rows) = self.board.bounding_box().unwrap_or_default();
        let start = |live: usize| live as i64 - halo as i64;
        let (corner, size) = match axis {
            Axis::X => ([start(columns.start), 0], (columns.len() + 2 * halo, self.board.height())),
            Axis::Y => ([0, start(rows.start)], (self.board.width(), rows.len() + 2 * halo)),
        };
        let mut board = self.board.window(corner, size)?;
        board.set_edges(self.board.edges())?;
        self.board = board;
        self.corner.iter_mut().zip(corner).for_each(|(at, by)| *at += by);
        Ok(())
    }
}
