//! Choosing between tiles and HashLife. This module reads no clock and no pattern: its choices are
//! a function of the measurements that it is given.
//!
//! Tiles are steady: what a generation costs now, the next will cost too. HashLife starts slowly
//! and may then become a million times faster, or never. So they take turns, whose lengths depend
//! on three times, all in seconds:
//!
//! - the *pace* is what one generation takes on tiles;
//! - HashLife's *loss* is the time that it takes beyond that pace;
//! - its *allowance* is what it may lose in a turn: a share of what the run would take on tiles.
//!
//! HashLife's turn ends when its allowance is spent. The tiles' turn ends when they have run long
//! enough to make that loss small. HashLife keeps its memo from one turn to the next.
//!
//! The constants come from `scripts/bench engines` on Zen 3 and Zen 5.

use super::hashlife::STEP_LEVEL;

/// The share of the rest of a run that HashLife may lose in a turn.
const ALLOWANCE_SHARE: f64 = 0.2;

/// A soup gets this much of the usual allowance. Designed patterns nearly always repay a wait.
const SOUP_FACTOR: f64 = 0.15;

/// HashLife's first turn on a soup, which is then at its busiest, takes this many times the estimates below.
const SOUP_START_FACTOR: f64 = 4.0;

/// HashLife starts a turn only if its first few leaps take no more than this share of its allowance.
const MOST_START_SHARE: f64 = 0.7;

/// If nothing has changed, tiles run this many times as long as HashLife lost before it tries again.
const RETRY_BACKOFF_FACTOR: f64 = 8.0;

/// Until HashLife has had a turn, a pattern that is growing past this many leaves is expected to
/// cost tiles this many times its present pace. Converting it later would cost more than a turn saves.
const GROWING_LEAVES: f64 = 64.0;
const GROWTH_FACTOR: f64 = 3.0;

// Estimates, in seconds for each leaf, that serve until there is a measurement.
/// One generation on tiles that are all awake, and that fit in a cache of `CACHED_LEAVES` or do not.
const PACE_SECONDS: [f64; 2] = [5e-9, 12e-9];
const CACHED_LEAVES: f64 = 3e4;
/// Converting to tiles, or back.
const CONVERSION_SECONDS: f64 = 250e-9;
/// HashLife's first few leaps over a node that it has not seen. A shorter turn shows nothing.
const FIRST_LEAPS_SECONDS: f64 = 1e-6;

/// A turn that is shorter than this says nothing of an engine's speed.
const SHORTEST_TURN_SECONDS: f64 = 20e-6;

/// A loss of less than this never ends a turn while some of the allowance is left.
const TOLERATED_LOSS_SECONDS: f64 = 20e-3;

/// The pattern and the run, as they are now. On tiles, only the first three fields are known.
#[derive(Clone, Copy, Default)]
pub struct Situation {
    pub on_tiles: bool,
    /// The generations to go.
    pub left: f64,
    /// The leaves that hold live cells, each as often as it occurs.
    pub leaves: f64,
    pub cells: f64,
    /// What the tree stores.
    pub different_leaves: f64,
    pub nodes: f64,
    /// The generations in HashLife's next leap.
    pub next_leap: f64,
}

/// What to do next. The last three are answered with a measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    MoveToTiles,
    MoveToTree,
    LengthenLeaps {
        log2_length: u32,
    },
    StepTiles {
        log2_length: u32,
    },
    Leap {
        most_seconds: f64,
    },
    /// Measure the pace on a copy of the pattern.
    TimeTiles,
}

/// What is known of the engines' speeds. It lasts from one run to the next.
#[derive(Default)]
pub struct Policy {
    turn: Turn,
    /// The generations in the present run.
    run_length: f64,
    /// The seconds of all runs so far. Each `at` is a reading of it.
    elapsed: f64,
    /// Whether the pattern began dense, with hardly two leaves alike.
    is_soup: bool,
    /// HashLife's loss in its present turn. Gains pay it off, but are not saved up.
    loss: f64,
    last_trial: Trial,
    /// The pace for each leaf, if it has been measured, and when that was last tried.
    pace_per_leaf: Option<f64>,
    measured_at: f64,
}

#[derive(Clone, Copy, Default)]
enum Turn {
    #[default]
    Undecided,
    Tiles(TilesTurn),
    /// The tiles' turn has ended at this pace.
    LeavingTiles(f64),
    /// `slowness` is how many times as long as tiles the last leap took. Its next leap may lose
    /// `most_loss`, if that is not the rest of the allowance.
    HashLife {
        slowness: f64,
        most_loss: Option<f64>,
    },
}

/// Tiles run in ever longer stretches, whose paces show chaos dying down or a pattern growing.
#[derive(Clone, Copy, Default)]
struct TilesTurn {
    doublings: u32,
    /// The paces of the last two stretches.
    paces: [f64; 2],
    /// The length of the turn when the trend was last judged, and the pace then.
    judged_at: f64,
    judged_pace: f64,
    is_settling: bool,
    is_growing: bool,
}

impl TilesTurn {
    /// One slow stretch may be the system's doing.
    fn pace(&self) -> f64 {
        self.paces[0].min(self.paces[1])
    }
}

/// How HashLife's last turn ended.
#[derive(Default)]
struct Trial {
    at: f64,
    loss: f64,
    /// The pace that it lost to, and what a generation took on HashLife at the end.
    pace: f64,
    own_pace: f64,
}

impl Policy {
    /// A run that is as long as the last one continues its turn, so that a caller who steps in a loop
    /// gets the same trials as one long run would.
    pub fn start_run(&mut self, generations: f64) {
        if std::mem::replace(&mut self.run_length, generations) != generations {
            self.turn = Turn::Undecided;
        }
    }

    pub fn is_on_tiles(&self) -> bool {
        matches!(self.turn, Turn::Tiles(_))
    }

    pub fn choose(&mut self, now: &Situation) -> Choice {
        let is_first = self.elapsed == 0.0 && !now.on_tiles;
        if is_first {
            self.is_soup =
                now.cells > now.leaves * 128.0 && now.different_leaves > 0.9 * now.leaves;
        }
        match self.turn {
            Turn::Undecided if now.on_tiles || is_first && self.tiles_start(now) => {
                self.turn = Turn::Tiles(TilesTurn::default());
            }
            Turn::Undecided if is_first && !self.is_soup => {
                // Over a large pattern, a short leap costs nearly as much as a long one. So the
                // first is the longest whose loss would be bearable.
                let loss = self.allowance(self.pace(now), now).min(self.loss_limit(now)) / 2.0;
                self.turn = Turn::HashLife { slowness: 0.0, most_loss: Some(loss) };
                let log2_length = ((loss / self.pace(now)).log2() as u32).max(STEP_LEVEL);
                return Choice::LengthenLeaps { log2_length };
            }
            Turn::Undecided => self.turn = Turn::HashLife { slowness: 0.0, most_loss: None },
            Turn::Tiles(_) if !now.on_tiles => return Choice::MoveToTiles,
            Turn::Tiles(turn) if turn.pace() > 0.0 && self.hashlife_is_due(&turn, now) => {
                self.turn = Turn::LeavingTiles(turn.pace());
                return Choice::MoveToTree;
            }
            Turn::Tiles(turn) => {
                return Choice::StepTiles { log2_length: STEP_LEVEL + 1 + turn.doublings };
            }
            Turn::LeavingTiles(pace) => {
                self.record_pace(now, Some(pace));
                self.turn = Turn::HashLife { slowness: 0.0, most_loss: None };
            }
            Turn::HashLife { slowness, .. } if self.timing_is_due(now, slowness) => {
                return Choice::TimeTiles;
            }
            Turn::HashLife { slowness, most_loss } => {
                let pace = self.pace(now);
                let on_tiles = pace * now.next_leap;
                let allowance = self.allowance(pace, now) + now.leaves * CONVERSION_SECONDS;
                // A leap that is twice as long is seldom less than half as slow.
                let foreseen = self.loss + on_tiles * (slowness / 2.0 - 1.0).max(0.0);
                if foreseen <= allowance.min(self.loss_limit(now)) {
                    let most_loss = most_loss.unwrap_or(allowance - self.loss);
                    return Choice::Leap { most_seconds: 2.0 * (on_tiles + most_loss) };
                }
                let loss = std::mem::take(&mut self.loss) + 2.0 * now.leaves * CONVERSION_SECONDS;
                self.last_trial = Trial { at: self.elapsed, loss, pace, own_pace: slowness * pace };
                self.turn = Turn::Tiles(TilesTurn::default());
            }
        }
        self.choose(now)
    }

    /// Answers [`Choice::StepTiles`].
    pub fn record_steps(&mut self, generations: f64, seconds: f64) {
        self.elapsed += seconds;
        let Turn::Tiles(turn) = &mut self.turn else { return };
        turn.paces = [turn.paces[1], seconds / generations];
        let (length, pace) = (self.elapsed - self.last_trial.at, turn.pace());
        turn.doublings += u32::from(seconds < length / 16.0 && turn.doublings < 35);
        // The trend is judged whenever the turn has grown by half.
        if pace > 0.0 && length > 1.5 * turn.judged_at {
            let is_faster = turn.judged_at == 0.0 || pace < 0.85 * turn.judged_pace;
            turn.is_settling = is_faster && length > SHORTEST_TURN_SECONDS;
            turn.is_growing = !is_faster && pace > 1.1 * turn.judged_pace;
            (turn.judged_at, turn.judged_pace) = (length, pace);
        }
    }

    /// Answers [`Choice::Leap`], which was chosen in the situation `before`.
    pub fn record_leap(&mut self, before: &Situation, generations: f64, seconds: f64) {
        let on_tiles = self.pace(before) * before.next_leap;
        self.elapsed += seconds;
        self.loss = (self.loss + seconds - if generations > 0.0 { on_tiles } else { 0.0 }).max(0.0);
        self.turn = Turn::HashLife { slowness: seconds / on_tiles, most_loss: None };
    }

    /// Answers [`Choice::TimeTiles`], with `None` if there was no memory to.
    pub fn record_pace(&mut self, now: &Situation, pace: Option<f64>) {
        self.pace_per_leaf = pace.map(|pace| pace / now.leaves).or(self.pace_per_leaf);
        self.measured_at = self.elapsed;
    }

    fn pace(&self, now: &Situation) -> f64 {
        let estimate = PACE_SECONDS[usize::from(now.leaves > CACHED_LEAVES)];
        now.leaves * self.pace_per_leaf.unwrap_or(estimate)
    }

    fn factor(&self) -> f64 {
        if self.is_soup { SOUP_FACTOR } else { 1.0 }
    }

    fn start_factor(&self) -> f64 {
        if self.is_soup { SOUP_START_FACTOR } else { 1.0 }
    }

    /// A caller who has come back many times will probably do so again, so past runs count too.
    fn allowance(&self, pace: f64, now: &Situation) -> f64 {
        self.factor() * ALLOWANCE_SHARE * (pace * now.left).max(self.elapsed)
    }

    /// The most that HashLife may lose whatever its allowance: chaos often settles while tiles run.
    fn loss_limit(&self, now: &Situation) -> f64 {
        let usual = (100.0 * now.leaves * CONVERSION_SECONDS).max(TOLERATED_LOSS_SECONDS);
        (self.factor() * usual).max(2.0 * self.last_trial.loss)
    }

    /// Whether a plane's first run starts on tiles, because HashLife could not afford a turn.
    fn tiles_start(&self, now: &Situation) -> bool {
        // A very short run needs only the first of those leaps.
        let first_leaps =
            FIRST_LEAPS_SECONDS * self.start_factor() * (0.25 + now.left / 64.0).min(1.0);
        // A small cache slows converting as much as it does stepping.
        let pace = self.pace(now);
        let saved = pace * (CONVERSION_SECONDS / PACE_SECONDS[0] + now.left.min(16.0));
        SHORTEST_TURN_SECONDS + now.nodes * first_leaps
            > saved + MOST_START_SHARE * self.allowance(pace, now)
    }

    fn hashlife_is_due(&self, turn: &TilesTurn, now: &Situation) -> bool {
        let (trial, pace) = (&self.last_trial, turn.pace());
        let waited = (self.elapsed - trial.at) / trial.loss.max(f64::MIN_POSITIVE);
        // It may have lost only to a pace that was underestimated.
        let would_gain = (pace - trial.own_pace) * now.left > 4.0 * trial.loss;
        if pace > 2.0 * trial.pace && would_gain && waited < RETRY_BACKOFF_FACTOR {
            return true;
        }
        let is_young = turn.is_growing && trial.loss == 0.0 && now.leaves > GROWING_LEAVES;
        let allowance = self.allowance(pace, now);
        let growth = if is_young { GROWTH_FACTOR } else { 1.0 };
        let start = 4.0 * SHORTEST_TURN_SECONDS
            + now.leaves * (2.0 * CONVERSION_SECONDS + FIRST_LEAPS_SECONDS);
        // It returns early if it has a larger allowance or an easier pattern; later if it was far behind.
        let has_changed = allowance > 2.0 * trial.loss || pace < trial.pace / 2.0;
        let backoff = match has_changed && !turn.is_settling {
            true => {
                ((trial.own_pace / trial.pace.max(f64::MIN_POSITIVE) - 1.0) / 4.0).clamp(0.25, 1.0)
            }
            false => RETRY_BACKOFF_FACTOR,
        };
        MOST_START_SHARE * allowance * growth
            > start * if trial.loss == 0.0 { self.start_factor() } else { 1.0 }
            && waited > backoff
    }

    /// Whether timing tiles would cost little beside what HashLife has taken since the last timing.
    fn timing_is_due(&self, now: &Situation, slowness: f64) -> bool {
        // It matters more when the two are close.
        let cost = now.leaves * CONVERSION_SECONDS + SHORTEST_TURN_SECONDS / 4.0;
        let wait = cost * if slowness > 0.4 { 30.0 } else { 150.0 };
        self.elapsed >= self.measured_at + wait.max(self.measured_at / 2.0)
    }
}

#[cfg(test)]
#[path = "../../tests/unit/policy.rs"]
mod tests;
