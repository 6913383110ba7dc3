//! Choosing the engine, by a race on the clock.
//!
//! Tiles are steady: what a generation costs now, the next will cost too. HashLife starts slowly
//! and may then become a million times faster, or never. So tiles set the pace, and HashLife runs
//! on credit: its *loss* is the time it takes beyond what tiles would have, and it may lose a small
//! share of what the whole run would cost on tiles. Its memo is kept between its turns.

use super::run::{FIRST_LEAP, Run, roughly};
use super::tiles::{LONGEST_STEP, Tiles};
use crate::{Error, Result};
use num_traits::Zero;
use std::time::{Duration, Instant};

/// The share of a run that HashLife may lose.
const CREDIT: f64 = 0.04;

// Guesses, in seconds for each leaf, that serve until there is a measurement.
/// One generation on tiles that are all awake.
const PACE: f64 = 5e-9;
/// Moving to tiles, or back.
const MOVE: f64 = 250e-9;
/// HashLife's first leap over a leaf that it has not seen.
const FIRST_SIGHT: f64 = 600e-9;

/// A turn that is shorter than this many seconds shows nothing.
const SHORTEST_TURN: f64 = 20e-6;

/// What is known of the engines' speeds, in seconds. It lasts from one call to the next.
#[derive(Default)]
pub struct Race {
    /// The time of all runs so far.
    spent: f64,
    /// What HashLife lost in its earlier turns.
    lost: f64,
    /// What it has lost in this turn. Gains pay it off, but are not saved up.
    losing: f64,
    /// What a generation takes on tiles, for each leaf, if it has been measured.
    pace_per_leaf: Option<f64>,
    /// What `spent` was at that time.
    measured_at: f64,
}

impl Run<'_> {
    pub fn race(&mut self) -> Result<()> {
        let mut owed_to_tiles = 0.0;
        let mut on_tiles = self.plane.tiles.is_some() || self.tiles_should_start();
        while !self.left.is_zero() {
            if !on_tiles {
                owed_to_tiles = self.hashlife_turn()?;
            } else if let Err(error) = self.tiles_turn(owed_to_tiles) {
                // What is too large for tiles may still be a small tree.
                let Error::TooBig(_) = error else { return Err(error) };
                while !self.left.is_zero() {
                    self.leap(None)?;
                }
            }
            on_tiles = !on_tiles;
        }
        Ok(())
    }

    fn leaves(&self) -> f64 {
        self.plane.tree.census().tally_of_root().leaves.clamp(1.0, 1e30)
    }

    /// What HashLife may still lose, if tiles take `pace` for a generation.
    fn credit(&self, pace: f64) -> f64 {
        let race = &self.plane.race;
        CREDIT * (race.spent + pace * roughly(&self.left).min(1e30)) - race.lost
    }

    /// Whether, in a plane's first race, HashLife could not afford even one leap.
    fn tiles_should_start(&self) -> bool {
        let (leaves, different) = (self.leaves(), self.plane.tree.leaves.count() as f64);
        let first_leap = SHORTEST_TURN + different * FIRST_SIGHT;
        let saved = leaves * (MOVE + PACE * roughly(&self.left).min(16.0));
        self.plane.race.spent == 0.0 && first_leap > saved + self.credit(leaves * PACE)
    }

    /// Runs tiles for at least `owed` seconds, and until HashLife has credit for another turn.
    fn tiles_turn(&mut self, owed: f64) -> Result<()> {
        self.plane.enter_tiles(self.options.max_memory)?;
        let (began, mut log2_length) = (self.plane.race.spent, FIRST_LEAP + 1);
        // The length of the turn and its pace, when that length last doubled.
        let (mut mark, mut settling) = ((0.0, f64::INFINITY), true);
        loop {
            // Stopping where a leap would have keeps the memo of use.
            let generations = 1 << self.round_length(log2_length);
            let start = Instant::now();
            self.step_tiles(generations)?;
            let seconds = start.elapsed().as_secs_f64();
            self.plane.race.spent += seconds;
            if self.left.is_zero() {
                return Ok(());
            }
            let (pace, turn) = (seconds / generations as f64, self.plane.race.spent - began);
            if turn > 2.0 * mark.0 {
                (mark, settling) = ((turn, pace), pace < 0.8 * mark.1 && turn > SHORTEST_TURN);
            }
            let leaves = self.plane.tiles.as_ref().map_or(0.0, Tiles::leaves);
            // Each turn is a longer one than the last, so there are few.
            let fee = SHORTEST_TURN + leaves * (2.0 * MOVE + FIRST_SIGHT) + self.plane.race.lost;
            if turn >= owed && !settling && self.credit(pace) > fee {
                self.plane.leave_tiles()?;
                let leaves = self.leaves();
                let race = &mut self.plane.race;
                (race.pace_per_leaf, race.measured_at) = (Some(pace / leaves), race.spent);
                race.lost += 2.0 * leaves * MOVE;
                self.longest_leap = FIRST_LEAP;
                return Ok(());
            }
            log2_length += u32::from(seconds < turn / 8.0 && log2_length < 40);
        }
    }

    /// Runs HashLife until it has lost too much, and gives the time that tiles are then owed.
    fn hashlife_turn(&mut self) -> Result<f64> {
        while !self.left.is_zero() {
            let (start, leaves) = (Instant::now(), self.leaves());
            self.measure_tiles_if_due(leaves);
            let pace = leaves * self.plane.race.pace_per_leaf.unwrap_or(PACE);
            let (losing, lost) = (self.plane.race.losing, self.plane.race.lost);
            let credit = self.credit(pace).max(0.0) + leaves * MOVE;
            // Even with endless credit, tiles get a turn now and then: chaos often settles.
            let patience = lost.max(32.0 * leaves * MOVE).max(50.0 * SHORTEST_TURN);
            if losing > credit.min(patience) {
                (self.plane.race.lost, self.plane.race.losing) = (lost + losing, 0.0);
                return Ok(losing / 4.0);
            }
            let par = pace * 2f64.powi(self.next_leap().min(100) as i32);
            let allowed = Duration::try_from_secs_f64(par + credit - losing).ok();
            let made = self.leap(allowed.and_then(|allowed| start.checked_add(allowed)))?;
            let (race, seconds) = (&mut self.plane.race, start.elapsed().as_secs_f64());
            race.spent += seconds;
            race.losing = (losing + seconds - if made { par } else { 0.0 }).max(0.0);
        }
        Ok(0.0)
    }

    /// Times tiles on a copy of the pattern, if that is a trifle beside what HashLife has taken.
    fn measure_tiles_if_due(&mut self, leaves: f64) {
        let (race, held) = (&self.plane.race, self.plane.tree.bytes(0) + self.plane.memo.bytes(0));
        let wait = 100.0 * (leaves * MOVE + SHORTEST_TURN / 4.0);
        if race.spent < race.measured_at + wait.max(race.measured_at / 2.0) {
            return;
        }
        let spare = self.options.max_memory.map_or(held, |cap| cap.saturating_sub(held).min(held));
        let pace = self.time_tiles(spare);
        let race = &mut self.plane.race;
        race.measured_at = race.spent;
        race.pace_per_leaf = pace.ok().map(|pace| pace / leaves).or(race.pace_per_leaf);
    }

    /// What a generation takes on tiles, once those that can sleep have had three steps to do so.
    fn time_tiles(&self, max_memory: usize) -> Result<f64> {
        let mut tiles = Tiles::new(&self.plane.tree, Some(max_memory))?;
        let mut start = Instant::now();
        for _ in 0..4 {
            start = Instant::now();
            tiles.step(&self.kernel, self.plane.stride(LONGEST_STEP), self.options)?;
        }
        Ok(start.elapsed().as_secs_f64() / f64::from(LONGEST_STEP))
    }
}
