//! What the cells mean under a rule with B0, where empty space comes alive.
//!
//! A grid holds the cells themselves. A pattern file, as in Golly, holds the cells that differ from
//! the background: that is alive in odd generations, or always if the rule has S8 as well. Beyond
//! dead edges a grid has dead cells, and a pattern has the background.

use super::bounded::Bounded;
use super::{Pattern, World};
use crate::board::Board;
use crate::geometry::{Edges, Rect};
use crate::run::{Context, RepeatFinder, at_most, with_memory_limit};
use crate::{Error, Result};
use num_bigint::BigUint;
use std::borrow::Cow;
use std::ops::Deref;

/// Turns literal cells into those that differ from the background, and back.
fn flip_by_background(board: &mut Board) {
    if board.rule().background(board.generation()) {
        board.invert();
    }
}

impl Bounded {
    /// Advances the board within its present size, by the rule as it applies to what its cells mean.
    pub fn run_board(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        let (rule, board) = (self.board.rule(), &mut self.board);
        if self.literal || !rule.has_b0() {
            return board.run(generations, context);
        }
        if board.edges() != Edges::Dead {
            flip_by_background(board);
            let outcome = board.run(generations, context);
            flip_by_background(board);
            return outcome;
        }
        let outcome = if rule.strobes() {
            run_strobing(board, generations, context)
        } else {
            board.set_rule(rule.against_background(board.generation()));
            board.run(generations, context)
        };
        board.set_rule(rule);
        outcome
    }
}

/// Advances with one rule for even generations and another for odd ones, and skips ahead once the
/// board repeats.
fn run_strobing(board: &mut Board, generations: BigUint, context: &Context) -> Result<()> {
    /// Even, so that boards are compared against the same background.
    const COMPARE_EVERY: u64 = 64;
    let rules = [0_u8, 1].map(|parity| board.rule().against_background(&parity.into()));
    let (mut repeats, mut now) = (RepeatFinder::default(), 0);
    context.drive(generations, |left, context| {
        let stepped = at_most(left, COMPARE_EVERY);
        for _ in 0..stepped {
            board.set_rule(rules[usize::from(board.generation().bit(0))]);
            board.run(1_u8.into(), context)?;
        }
        now += stepped;
        let skipped = repeats.skip(board.words(), now, &(left - stepped));
        board.set_generation(board.generation() + &skipped);
        Ok(skipped + stepped)
    })
}

impl Pattern {
    /// Whether a cell that counts as dead is in fact alive.
    pub(crate) fn has_live_background(&self) -> bool {
        !self.is_grid() && self.rule().background(self.generation())
    }

    /// The cells as a grid holds them. Of the plane or a strip, that is the part where they lie.
    ///
    /// Under B0 this fails if the cells beyond the grid, which are dead, would stand for live ones.
    pub fn to_grid(&self, max_memory: Option<usize>) -> Result<impl Deref<Target = Board>> {
        let area = self.board_rect().or_else(|| self.bounding_box()).unwrap_or_default();
        with_memory_limit(max_memory, || self.grid_in(&area))
    }

    /// The same for the cells in `rect`. They are not copied if the board already holds just those.
    pub(crate) fn grid_in(&self, rect: &Rect) -> Result<Cow<'_, Board>> {
        self.check_grid_can_hold(self.generation())?;
        if !self.has_live_background() {
            return self.cells_in(rect);
        }
        let mut board = match self.cells_in(rect)? {
            Cow::Borrowed(board) => board.try_clone()?,
            Cow::Owned(board) => board,
        };
        board.invert();
        Ok(Cow::Owned(board))
    }

    /// Fails if the rule's B0 would make [`Pattern::to_grid`] fail in this generation.
    pub(crate) fn check_grid_can_hold(&self, generation: &BigUint) -> Result<()> {
        let (rule, edges) = (self.rule(), self.bounds().map(|bounds| bounds.edges));
        let why = match edges {
            _ if self.is_grid() || !rule.has_b0() => return Ok(()),
            Some(Edges::Dead) => "the cells beyond a :P pattern's edges come alive",
            _ if self.size().is_none() && rule.background(generation) => {
                "this generation has endless live cells"
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!("under {rule}, {why}, which no grid can hold")))
    }

    /// Fails if this is a grid that would run differently once it was saved as a pattern file.
    pub(crate) fn check_pattern_file_can_hold(&self) -> Result<()> {
        let (rule, edges) = (self.rule(), self.bounds().map(|bounds| bounds.edges));
        if self.is_grid() && rule.has_b0() && edges == Some(Edges::Dead) {
            return Err(Error::Invalid(format!(
                "under {rule}, the cells beyond a pattern file's edges come alive, and this grid's \
                 stay dead: write it in a grid format"
            )));
        }
        Ok(())
    }

    /// The cells as a pattern file holds them.
    pub(crate) fn against_background(&self) -> Result<Cow<'_, Self>> {
        self.check_pattern_file_can_hold()?;
        if !self.is_grid() || !self.rule().has_b0() {
            return Ok(Cow::Borrowed(self));
        }
        let mut copy = Bounded { literal: false, ..self.to_dense()? };
        flip_by_background(&mut copy.board);
        Ok(Cow::Owned(self.with_world(World::Bounded(copy))))
    }
}
