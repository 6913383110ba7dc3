//! Choosing the engine, by a race on the clock.
//!
//! Tiles are steady: what a generation costs now, the next will cost too. HashLife starts slowly
//! and may then become a million times faster, or never. So tiles set the pace, and HashLife runs
//! on credit: its *loss* is the time it takes beyond what tiles would have, and it may lose a
//! share of what the whole run would cost on tiles. Its memo is kept between its turns.

use super::hashlife::STRIDE_LEVEL;
use super::run::{Run, roughly};
use super::tiles::{LONGEST_STEP, Tiles};
use crate::{Engine, Error, Result};
use num_traits::Zero;
use std::time::{Duration, Instant};

/// The share of the rest of a run that HashLife may lose in a turn.
const CREDIT: f64 = 0.2;

/// A pattern that looks random is trusted this much less. Designed ones nearly always repay a wait.
const DOUBT: f64 = 0.15;

/// It starts a turn only if its first few leaps take no more than this share of that credit.
const STAKE: f64 = 0.7;

/// If nothing has changed, tiles run this many times as long as HashLife lost before it tries again.
const PENANCE: f64 = 8.0;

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

/// What is known of the engines' speeds, in seconds. It lasts from one call to the next.
#[derive(Default)]
pub struct Race {
    /// The time of all runs so far.
    spent: f64,
    /// What HashLife lost in its last turn, what `spent` was after it, the pace that it lost to,
    /// and its own pace at the end.
    lost: f64,
    lost_at: f64,
    lost_to: f64,
    lost_with: f64,
    /// What it has lost in this turn. Gains pay it off, but are not saved up.
    losing: f64,
    /// What a generation takes on tiles, for each leaf, if it has been measured.
    pace_per_leaf: Option<f64>,
    /// What `spent` was at that time.
    measured_at: f64,
    /// How long the tiles' turn was when it had last grown by half, and their pace then.
    mark: [f64; 2],
    /// Whether that pace was much better than the one before.
    settling: bool,
    /// Whether the pattern began dense, with hardly two leaves alike.
    soup: bool,
}

impl Race {
    fn trust(&self) -> f64 {
        if self.soup { DOUBT } else { 1.0 }
    }

    /// What a generation takes on tiles, for a pattern of this many leaves.
    fn pace(&self, leaves: f64) -> f64 {
        leaves * self.pace_per_leaf.unwrap_or(PACES[usize::from(leaves > CACHED_LEAVES)])
    }
}

impl Run<'_> {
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

    fn leaves(&self) -> f64 {
        self.plane.tree.census().tally_of_root().leaves.clamp(1.0, 1e30)
    }

    /// What HashLife may lose in a turn, if tiles take `pace` for a generation. A caller who has
    /// come back many times will probably do so again, so past runs count too.
    fn credit(&self, pace: f64) -> f64 {
        self.plane.race.trust()
            * CREDIT
            * (pace * roughly(&self.left).min(1e30)).max(self.plane.race.spent)
    }

    /// Whether, in a plane's first race, HashLife could not afford a turn.
    fn tiles_should_start(&mut self) -> bool {
        if self.plane.race.spent > 0.0 {
            return false;
        }
        let (tree, leaves) = (&self.plane.tree, self.leaves());
        let dense = tree.census().tally_of_root().cells > leaves * 1024.0 / 8.0;
        self.plane.race.soup = dense && tree.leaves.count() as f64 > 0.9 * leaves;
        let (pace, left) = (self.plane.race.pace(leaves), roughly(&self.left));
        let different = (tree.leaves.count() + tree.quads.count()) as f64;
        // A very short run needs only the first of those leaps.
        let fee = SHORTEST_TURN + different * FIRST_SIGHT * (0.25 + left / 64.0).min(1.0);
        // Moving is slowed by a small cache as much as stepping is.
        let saved = pace * (MOVE / PACES[0] + left.min(16.0));
        fee > saved + STAKE * self.credit(pace)
    }

    /// Runs tiles until HashLife deserves another turn.
    fn tiles_turn(&mut self) -> Result<()> {
        self.step_tiles(0)?;
        let (mut log2_length, mut paces) = (STRIDE_LEVEL + 1, [0.0f64; 2]);
        loop {
            // Stopping where a leap would have keeps the memo of use.
            let (generations, start) = (1 << self.round_length(log2_length), Instant::now());
            self.step_tiles(generations)?;
            let seconds = start.elapsed().as_secs_f64();
            // One slow stretch may be the system's doing.
            paces = [paces[1], seconds / generations as f64];
            let (race, pace) = (&mut self.plane.race, paces[0].min(paces[1]));
            race.spent += seconds;
            let turn = race.spent - race.lost_at;
            if pace > 0.0 && turn > 1.5 * race.mark[0] {
                race.settling = pace < 0.85 * race.mark[1] && turn > SHORTEST_TURN;
                race.mark = [turn, pace];
            }
            if self.left.is_zero() {
                return Ok(());
            } else if pace > 0.0 && self.hashlife_deserves_a_turn(pace) {
                self.plane.leave_tiles()?;
                let leaves = self.leaves();
                let race = &mut self.plane.race;
                (race.pace_per_leaf, race.measured_at) = (Some(pace / leaves), race.spent);
                self.plane.learning.longest_leap = STRIDE_LEVEL;
                return Ok(());
            }
            log2_length += u32::from(seconds < turn / 16.0 && log2_length < 40);
        }
    }

    fn hashlife_deserves_a_turn(&self, pace: f64) -> bool {
        let (race, credit) = (&self.plane.race, self.credit(pace));
        let leaves = self.plane.tiles.as_ref().map_or(0.0, Tiles::leaves);
        let affordable = STAKE * credit > 4.0 * SHORTEST_TURN + leaves * (2.0 * MOVE + FIRST_SIGHT);
        let waited = (race.spent - race.lost_at) / race.lost.max(f64::MIN_POSITIVE);
        // The more hopeless it was, the longer it waits.
        let least_wait =
            ((race.lost_with / race.lost_to.max(f64::MIN_POSITIVE) - 1.0) / 4.0).clamp(0.25, 1.0);
        let hopeful = credit > 2.0 * race.lost || pace < race.lost_to / 2.0;
        // It may have lost only to a wrong idea of the tiles' pace.
        let wronged = waited < 8.0
            && pace > 2.0 * race.lost_to
            && (pace - race.lost_with) * roughly(&self.left) > 4.0 * race.lost;
        wronged
            || affordable && (waited > PENANCE || waited > least_wait && hopeful && !race.settling)
    }

    /// Runs HashLife until it has lost too much, or is about to.
    fn hashlife_turn(&mut self) -> Result<()> {
        // How many times as long as tiles the last leap took.
        let mut slowness = 0.0;
        while !self.left.is_zero() {
            let (start, leaves) = (Instant::now(), self.leaves());
            self.measure_tiles_if_due(leaves, slowness);
            let pace = self.plane.race.pace(leaves);
            let (generations, doublings) = self.next_leap();
            let par = pace * f64::from(generations) * 2f64.powi(doublings.min(100) as i32);
            let credit = self.credit(pace) + leaves * MOVE;
            let race = &mut self.plane.race;
            // Even with endless credit, tiles get a turn now and then: chaos often settles.
            let patience =
                (race.trust() * (100.0 * leaves * MOVE).max(LEAST_PATIENCE)).max(2.0 * race.lost);
            // A leap that is twice as long is seldom less than half as slow.
            let foreseen = race.losing + par * (slowness / 2.0 - 1.0f64).max(0.0);
            if foreseen > credit.min(patience) {
                race.lost = race.losing + 2.0 * leaves * MOVE;
                (race.lost_at, race.lost_to) = (race.spent, pace);
                race.lost_with = slowness * pace;
                (race.losing, race.mark) = (0.0, [0.0, f64::INFINITY]);
                break;
            }
            let allowed = Duration::try_from_secs_f64(2.0 * (par + credit - race.losing)).ok();
            let made = self.leap(allowed.and_then(|allowed| start.checked_add(allowed)))?;
            let (race, seconds) = (&mut self.plane.race, start.elapsed().as_secs_f64());
            race.spent += seconds;
            race.losing = (race.losing + seconds - if made { par } else { 0.0 }).max(0.0);
            slowness = seconds / par;
        }
        Ok(())
    }

    /// Times tiles on a copy of the pattern, if that is a trifle beside what HashLife has taken.
    fn measure_tiles_if_due(&mut self, leaves: f64, slowness: f64) {
        let (race, held) = (&self.plane.race, self.plane.tree_bytes());
        // It matters more when the race is close.
        let wait =
            if slowness > 0.4 { 30.0 } else { 150.0 } * (leaves * MOVE + SHORTEST_TURN / 4.0);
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
