//! Choosing the engine, by a race on the clock.
//!
//! Tiles are steady: what a generation costs now, the next will cost too. HashLife starts slowly
//! and may then become a million times faster, or never. So they take turns, and three words decide
//! how long a turn is. All are in seconds:
//!
//! - the *pace* is what one generation takes on tiles;
//! - HashLife's *loss* is the time that it takes beyond that pace;
//! - its *credit* is what it may lose in a turn: a share of what the run would take on tiles.
//!
//! HashLife's turn ends in a [`Defeat`] when its credit is spent. The tiles' turn ends when they have
//! run long enough to make up for that. HashLife keeps its memo from one turn to the next.

use super::hashlife::STRIDE_LEVEL;
use super::run::{Run, roughly};
use super::tiles::{TileSize, Tiles};
use crate::{Engine, Error, Options, Result};
use num_traits::Zero;
use std::time::{Duration, Instant};

/// The share of the rest of a run that HashLife may lose in a turn.
const CREDIT: f64 = 0.2;

/// A pattern that looks random is trusted this much less. Designed ones nearly always repay a wait.
const DOUBT: f64 = 0.15;

/// HashLife starts a turn only if its first few leaps take no more than this share of its credit.
const STAKE: f64 = 0.7;

/// If nothing has changed, tiles run this many times as long as HashLife lost before it tries again.
const PENANCE: f64 = 8.0;

/// Until HashLife has had a turn, a pattern that is growing past this many leaves is expected to
/// cost tiles this many times its present pace. Later, the move alone would be too dear.
const YOUNG_LEAVES: f64 = 64.0;
const GROWTH: f64 = 3.0;

// Guesses, in seconds for each leaf, that serve until there is a measurement.
/// One generation on tiles that are all awake, and that fit in a cache of `CACHED_LEAVES` or do not.
const PACES: [f64; 2] = [5e-9, 12e-9];
const CACHED_LEAVES: f64 = 3e4;
/// Moving to tiles, or back.
const MOVE: f64 = 250e-9;
/// HashLife's first few leaps over a square that it has not seen. A shorter turn shows nothing.
const FIRST_SIGHT: f64 = 1e-6;

/// Nor does one that is shorter than this many seconds.
const SHORTEST_TURN: f64 = 20e-6;

/// A loss of fewer seconds than this is never a reason to stop while there is credit.
const LEAST_PATIENCE: f64 = 20e-3;

/// What is known of the engines' speeds. It lasts from one call of `advance` to the next.
#[derive(Default)]
pub struct Race {
    /// The time of all runs so far. Each `at` is a reading of it.
    clock: f64,
    /// Whether the pattern began dense, with hardly two leaves alike.
    soup: bool,
    /// HashLife's loss in its present turn. Gains pay it off, but are not saved up.
    loss: f64,
    defeat: Defeat,
    /// The pace for each leaf, if it has been measured, and when that was last tried.
    pace_per_leaf: Option<f64>,
    measured_at: f64,
}

/// How HashLife's last turn ended.
#[derive(Default)]
struct Defeat {
    at: f64,
    loss: f64,
    /// The pace that it lost to, and what a generation took on HashLife at the end.
    pace: f64,
    own_pace: f64,
}

/// Watches the pace in a turn of the tiles, for chaos that is dying down or a pattern that grows.
#[derive(Default)]
struct Trend {
    /// The length of the turn at the last look, and the pace then.
    turn: f64,
    pace: f64,
    settling: bool,
    growing: bool,
}

impl Trend {
    /// Takes another look whenever the turn has grown by half.
    fn update(&mut self, turn: f64, pace: f64) {
        if turn > 1.5 * self.turn {
            let faster = self.turn == 0.0 || pace < 0.85 * self.pace;
            let growing = !faster && pace > 1.1 * self.pace;
            *self = Self { turn, pace, settling: faster && turn > SHORTEST_TURN, growing };
        }
    }
}

impl Race {
    fn trust(&self) -> f64 {
        if self.soup { DOUBT } else { 1.0 }
    }

    /// The pace for a pattern of this many leaves.
    fn pace(&self, leaves: f64) -> f64 {
        leaves * self.pace_per_leaf.unwrap_or(PACES[usize::from(leaves > CACHED_LEAVES)])
    }

    /// The credit with this many generations left. A caller who has come back many times will
    /// probably do so again, so past runs count too.
    fn credit(&self, pace: f64, left: f64) -> f64 {
        self.trust() * CREDIT * (pace * left).max(self.clock)
    }

    /// The most that HashLife may lose whatever its credit: chaos often settles, if tiles get a turn.
    fn patience(&self, leaves: f64) -> f64 {
        (self.trust() * (100.0 * leaves * MOVE).max(LEAST_PATIENCE)).max(2.0 * self.defeat.loss)
    }

    fn hashlife_deserves_a_turn(&self, pace: f64, left: f64, leaves: f64, trend: &Trend) -> bool {
        let (defeat, credit) = (&self.defeat, self.credit(pace, left));
        let waited = (self.clock - defeat.at) / defeat.loss.max(f64::MIN_POSITIVE);
        // It may have lost only to a wrong idea of the pace.
        let wronged =
            pace > 2.0 * defeat.pace && (pace - defeat.own_pace) * left > 4.0 * defeat.loss;
        if wronged && waited < PENANCE {
            return true;
        }
        let young = trend.growing && defeat.loss == 0.0 && leaves > YOUNG_LEAVES;
        let stake = STAKE * credit * if young { GROWTH } else { 1.0 };
        let affordable = stake > 4.0 * SHORTEST_TURN + leaves * (2.0 * MOVE + FIRST_SIGHT);
        // It comes back early if it has more credit or an easier pattern; but later if it was far behind.
        let hopeful = !trend.settling && (credit > 2.0 * defeat.loss || pace < defeat.pace / 2.0);
        let behind = defeat.own_pace / defeat.pace.max(f64::MIN_POSITIVE) - 1.0;
        affordable && waited > if hopeful { (behind / 4.0).clamp(0.25, 1.0) } else { PENANCE }
    }
}

impl Run<'_> {
    /// Finishes the run, with the engines taking turns.
    pub fn race(&mut self) -> Result<()> {
        let mut on_tiles = self.plane.tiles.is_some() || self.tiles_should_start();
        while !self.left.is_zero() {
            let outcome = if on_tiles { self.tiles_turn() } else { self.hashlife_turn() };
            match outcome {
                // What is too large for one engine may suit the other.
                Err(Error::TooBig(_)) if on_tiles => self.finish_on(Engine::HashLife)?,
                Err(first @ Error::TooBig(_)) => match self.finish_on(Engine::Tiles) {
                    Err(Error::TooBig(_)) => return Err(first),
                    outcome => outcome?,
                },
                outcome => outcome?,
            }
            on_tiles = !on_tiles;
        }
        Ok(())
    }

    /// The leaves of the tree's pattern, and the generations to go. Their product stays finite.
    fn size(&self) -> (f64, f64) {
        (self.plane.tree.census().tally_of_root().leaves.clamp(1.0, 1e30), self.generations_left())
    }

    fn generations_left(&self) -> f64 {
        roughly(&self.left).min(1e30)
    }

    /// Whether, in a plane's first race, HashLife could not afford a turn.
    fn tiles_should_start(&mut self) -> bool {
        if self.plane.race.clock > 0.0 {
            return false;
        }
        let (leaves, left) = self.size();
        let (tree, race) = (&self.plane.tree, &mut self.plane.race);
        let dense = tree.census().tally_of_root().cells > leaves * 1024.0 / 8.0;
        race.soup = dense && tree.leaves.count() as f64 > 0.9 * leaves;
        let (pace, different) = (race.pace(leaves), tree.leaves.count() + tree.quads.count());
        // A very short run needs only the first of those leaps.
        let fee = SHORTEST_TURN + different as f64 * FIRST_SIGHT * (0.25 + left / 64.0).min(1.0);
        // Moving is slowed by a small cache as much as stepping is.
        let saved = pace * (MOVE / PACES[0] + left.min(16.0));
        fee > saved + STAKE * race.credit(pace, left)
    }

    /// Runs tiles, in ever longer stretches, until HashLife deserves another turn.
    fn tiles_turn(&mut self) -> Result<()> {
        // The move to tiles is no part of their pace.
        self.step_tiles(0)?;
        let (mut log2_length, mut last_pace, mut trend) = (STRIDE_LEVEL + 1, 0.0, Trend::default());
        while !self.left.is_zero() {
            // Stopping where a leap would have keeps the memo of use.
            let (generations, start) = (1 << self.round_length(log2_length), Instant::now());
            self.step_tiles(generations)?;
            let (seconds, left) = (start.elapsed().as_secs_f64(), self.generations_left());
            let leaves = self.plane.tiles.as_ref().map_or(0.0, Tiles::leaves);
            let race = &mut self.plane.race;
            race.clock += seconds;
            let (turn, new_pace) = (race.clock - race.defeat.at, seconds / generations as f64);
            // One slow stretch may be the system's doing.
            let pace = new_pace.min(std::mem::replace(&mut last_pace, new_pace));
            if pace > 0.0 && left > 0.0 {
                trend.update(turn, pace);
                if race.hashlife_deserves_a_turn(pace, left, leaves, &trend) {
                    return self.hand_over_to_hashlife(pace);
                }
            }
            log2_length += u32::from(seconds < turn / 16.0 && log2_length < 40);
        }
        Ok(())
    }

    fn hand_over_to_hashlife(&mut self, pace: f64) -> Result<()> {
        self.plane.leave_tiles()?;
        let ((leaves, _), race) = (self.size(), &mut self.plane.race);
        (race.pace_per_leaf, race.measured_at) = (Some(pace / leaves), race.clock);
        self.plane.learning.longest_leap = STRIDE_LEVEL;
        Ok(())
    }

    /// Runs HashLife until it has lost too much, or is about to.
    fn hashlife_turn(&mut self) -> Result<()> {
        // How many times as long as tiles the last leap took.
        let (mut slowness, mut wager) = (0.0, self.open_boldly());
        while !self.left.is_zero() {
            let (start, (leaves, left)) = (Instant::now(), self.size());
            self.measure_tiles_if_due(leaves, slowness);
            let ((generations, doublings), race) = (self.next_leap(), &mut self.plane.race);
            let pace = race.pace(leaves);
            // What tiles would take for the next leap.
            let par = pace * f64::from(generations) * 2f64.powi(doublings.min(100) as i32);
            let credit = race.credit(pace, left) + leaves * MOVE;
            // A leap that is twice as long is seldom less than half as slow.
            let foreseen = race.loss + par * (slowness / 2.0 - 1.0f64).max(0.0);
            if foreseen > credit.min(race.patience(leaves)) {
                let loss = std::mem::take(&mut race.loss) + 2.0 * leaves * MOVE;
                race.defeat = Defeat { at: race.clock, loss, pace, own_pace: slowness * pace };
                break;
            }
            let allowed = 2.0 * (par + wager.take().unwrap_or(credit - race.loss));
            let allowed = Duration::try_from_secs_f64(allowed).ok();
            let made = self.leap(allowed.and_then(|allowed| start.checked_add(allowed)))?;
            let (race, seconds) = (&mut self.plane.race, start.elapsed().as_secs_f64());
            race.clock += seconds;
            race.loss = (race.loss + seconds - if made { par } else { 0.0 }).max(0.0);
            slowness = seconds / par;
        }
        Ok(())
    }

    /// Over a large pattern, a short leap costs nearly as much as a long one. So a plane's first leap
    /// is the longest that could be wasted. Gives the seconds that are at risk.
    fn open_boldly(&mut self) -> Option<f64> {
        let ((leaves, left), race) = (self.size(), &self.plane.race);
        if race.clock > 0.0 || race.soup {
            return None;
        }
        let pace = race.pace(leaves);
        let wager = race.credit(pace, left).min(race.patience(leaves)) / 2.0;
        self.plane.learning.longest_leap = ((wager / pace).log2() as u32).max(STRIDE_LEVEL);
        Some(wager)
    }

    /// Times tiles on a copy of the pattern, if that is a trifle beside what HashLife has taken.
    fn measure_tiles_if_due(&mut self, leaves: f64, slowness: f64) {
        let race = &self.plane.race;
        // It matters more when the race is close.
        let wait =
            if slowness > 0.4 { 30.0 } else { 150.0 } * (leaves * MOVE + SHORTEST_TURN / 4.0);
        if race.clock < race.measured_at + wait.max(race.measured_at / 2.0) {
            return;
        }
        let (pace, race) = (self.time_tiles(), &mut self.plane.race);
        race.measured_at = race.clock;
        race.pace_per_leaf = pace.ok().map(|pace| pace / leaves).or(race.pace_per_leaf);
    }

    /// What a generation takes on tiles, once those that can sleep have had three steps to do so.
    fn time_tiles(&self) -> Result<f64> {
        // The copy may at most double the memory in use.
        let held = self.plane.tree_bytes();
        let spare = self.options.max_memory.map_or(held, |cap| cap.saturating_sub(held).min(held));
        let options = Options { max_memory: Some(spare), ..*self.options };
        let size = TileSize::of(options.backend);
        let mut tiles = Tiles::new(&self.plane.tree, size, options.max_memory)?;
        let mut start = Instant::now();
        for _ in 0..4 {
            start = Instant::now();
            tiles.step(&self.kernel, self.plane.stride(size.halo() as u32), &options)?;
        }
        Ok(start.elapsed().as_secs_f64() / size.halo() as f64)
    }
}
