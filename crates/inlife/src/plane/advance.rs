//! Running the plane: on tiles, on HashLife, or on each by turns as the [policy](super::policy) says.

use super::block::Step;
use super::hashlife::{Attempt, STEP_LEVEL, round_length};
use super::policy::{Choice, Situation};
use super::tiles::{TileSize, Tiles, VISITS_AT_ONCE};
use super::tree::EMPTY;
use super::{Plane, RunState};
use crate::kernel::Kernel;
use crate::run::{Context, Device, Engine, Options, VISIT_WORK, at_most, budget, roughly};
use crate::{Error, Result};
use num_bigint::BigUint;

/// A run is of at most 2^this generations.
const LOG2_LONGEST: i32 = 1000;

impl Plane {
    /// Advances the plane in place, on whichever engine is faster.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &Options::default())
    }

    /// Advances the plane in place. If that fails or is stopped, the plane is whole, at the
    /// generation that [`Plane::generation`] gives. A plane cannot run on a GPU.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        options: &Options,
    ) -> Result<()> {
        options.run(self.bytes(), |context| self.run(generations.into(), context))
    }

    pub(crate) fn run(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        if context.device == Device::Gpu {
            let why = "the GPU runs only bounded boards: give the pattern a size and edges";
            return Err(Error::Invalid(why.into()));
        } else if roughly(&generations) > 2f64.powi(LOG2_LONGEST) {
            return Err(Error::TooBig(format!("a run is of at most 2^{LOG2_LONGEST} generations")));
        }
        let mut may_be_tiny = self.state.is_none() && context.engine == Engine::Auto;
        self.state().policy.start_run(roughly(&generations));
        let kernel = Kernel::new(&self.rule, context.backend);
        let mut run = Runner { plane: self, kernel, engine: context.engine, has_made_room: false };
        let outcome = context.drive(generations, |left, context| {
            let done = match std::mem::take(&mut may_be_tiny) {
                true => run.plane.run_while_tiny(left, &run.kernel).map(BigUint::from),
                false => run.advance(left, context),
            };
            let done = done.map_err(|error| error.for_purpose("the pattern"))?;
            run.plane.generation += &done;
            Ok(done)
        });
        // Leave memory for whatever the caller does next. Failing to do so does not fail the run.
        if self.tree.bytes() + self.state().hashlife.bytes() > budget::room() {
            _ = self.collect_garbage();
        }
        outcome
    }

    fn state(&mut self) -> &mut RunState {
        self.state.get_or_insert_default()
    }

    /// A step of this many generations that starts at the present one.
    pub(super) fn step(&self, generations: u32) -> Step {
        let now = self.rule.background(&self.generation);
        let flips = self.rule.strobes() && generations % 2 == 1;
        Step { generations, background: [now, now != flips] }
    }
}

/// One call of [`Plane::advance_with`].
struct Runner<'a> {
    plane: &'a mut Plane,
    kernel: Kernel,
    /// The caller's choice, until the automatic one finds that only one engine can hold the pattern.
    engine: Engine,
    /// Whether the cache has been dropped for tiles, and they have not run since.
    has_made_room: bool,
}

impl Runner<'_> {
    /// Runs some of the generations that are `left`, perhaps none, and returns how many.
    fn advance(&mut self, left: &BigUint, context: &Context) -> Result<BigUint> {
        let outcome = match self.engine {
            Engine::Tiles => self.step_tiles(left, u64::MAX, context).map(|it| it.generations),
            Engine::HashLife => self.leap(left, f64::INFINITY, context).map(|it| it.generations),
            Engine::Auto => self.follow_policy(left, context),
        };
        let Err(Error::OutOfMemory { .. }) = outcome else { return outcome };
        let is_auto = self.engine == Engine::Auto;
        let on_tiles =
            self.engine == Engine::Tiles || is_auto && self.plane.state().policy.is_on_tiles();
        // Tiles are tried again without HashLife's cache. Then the other engine may need less.
        if on_tiles && !std::mem::replace(&mut self.has_made_room, true) {
            _ = self.plane.collect_garbage();
            return Ok(BigUint::ZERO);
        } else if !is_auto || !on_tiles && !self.fits_tiles() {
            return outcome;
        }
        self.engine = if on_tiles { Engine::HashLife } else { Engine::Tiles };
        Ok(BigUint::ZERO)
    }

    fn fits_tiles(&self) -> bool {
        self.plane.tiles.is_some() || Tiles::can_hold(&self.plane.tree)
    }

    fn follow_policy(&mut self, left: &BigUint, context: &Context) -> Result<BigUint> {
        let now = self.situation(left);
        match self.plane.state().policy.choose(&now) {
            Choice::MoveToTiles if self.fits_tiles() => self.enter_tiles(context)?,
            Choice::MoveToTiles => self.engine = Engine::HashLife,
            Choice::MoveToTree => {
                self.plane.leave_tiles()?;
                self.plane.state().hashlife.longest_leap = STEP_LEVEL;
            }
            Choice::TimeTiles => {
                let pace = self.time_tiles(context).ok();
                self.plane.state().policy.record_pace(&now, pace);
            }
            Choice::LengthenLeaps { log2_length } => {
                self.plane.state().hashlife.longest_leap = log2_length
            }
            Choice::StepTiles { log2_length } => {
                // Stop where a leap would have, so that HashLife's memo still applies.
                let steps = self.step_tiles(left, 1 << round_length(left, log2_length), context)?;
                self.plane.state().policy.record_steps(roughly(&steps.generations), steps.seconds);
                return Ok(steps.generations);
            }
            Choice::Leap { most_seconds } => {
                let Attempt { generations, seconds } = self.leap(left, most_seconds, context)?;
                self.plane.state().policy.record_leap(&now, roughly(&generations), seconds);
                return Ok(generations);
            }
        }
        Ok(BigUint::ZERO)
    }

    /// What the policy needs to know. Sizes are capped, so that their products stay finite.
    fn situation(&mut self, left: &BigUint) -> Situation {
        let (step, Plane { tree, tiles, state, .. }) = (self.plane.step(1), &mut *self.plane);
        let mut now = Situation { left: roughly(left).min(1e30), ..Situation::default() };
        if let Some(tiles) = tiles {
            return Situation { on_tiles: true, leaves: tiles.leaves(), ..now };
        }
        let (generations, doublings) = state.get_or_insert_default().hashlife.next_leap(left, step);
        now.next_leap = f64::from(generations) * 2f64.powi(doublings.min(100) as i32);
        let tally = tree.counter().tally_of_root();
        (now.cells, now.leaves) = (tally.cells, tally.leaves.clamp(1.0, 1e30));
        (now.different_leaves, now.nodes) = (tree.leaves.count() as f64, tree.nodes() as f64);
        now
    }

    fn leap(&mut self, left: &BigUint, most_seconds: f64, context: &Context) -> Result<Attempt> {
        self.plane.leave_tiles()?;
        if self.plane.tree.root == [EMPTY; 4] {
            return Ok(Attempt { generations: left.clone(), seconds: 0.0 });
        }
        let next = self.plane.step(1);
        let (generations, doublings) = self.plane.state().hashlife.next_leap(left, next);
        let length = (self.plane.step(generations), doublings);
        let mut state = self.plane.state.take().unwrap_or_default();
        let attempt = self.plane.tree_mut().and_then(|tree| {
            state.hashlife.leap(tree, length, most_seconds, &self.kernel, context)
        });
        self.plane.state = Some(state);
        attempt
    }

    /// Moves the pattern to tiles that suit the instruction set, if it is not on them.
    fn enter_tiles(&mut self, context: &Context) -> Result<()> {
        let (plane, size) = (&mut *self.plane, TileSize::of(context.backend));
        if plane.tiles.as_ref().is_none_or(|tiles| tiles.size != size) {
            plane.leave_tiles()?;
            plane.tiles = Some(Tiles::new(&plane.tree, size)?.into());
        }
        Ok(())
    }

    /// Runs up to `most` generations on tiles; or nearly all that are left, if the tiles fall asleep.
    fn step_tiles(&mut self, left: &BigUint, most: u64, context: &Context) -> Result<Attempt> {
        self.enter_tiles(context)?;
        let (wanted, longest) = (at_most(left, most), TileSize::of(context.backend).halo() as u32);
        let [whole, last] = [longest, wanted as u32 % longest].map(|n| self.plane.step(n));
        let tiles = self.plane.tiles.as_mut().expect("the pattern has been moved to them");
        let stopwatch = context.stopwatch();
        let (mut done, mut visits, mut is_asleep) = (0_u64, 0, false);
        // It stops at a power of two if one comes soon, so that what is left stays a round number.
        let most_visits = |done: u64| VISITS_AT_ONCE * if done.is_power_of_two() { 1 } else { 16 };
        while done < wanted && !is_asleep && visits < most_visits(done) {
            let step = if wanted - done < longest.into() { last } else { whole };
            match tiles.step(&self.kernel, step, context) {
                Ok(count) => visits += count + 1,
                // What has been run must be counted. The next call meets the error again.
                Err(_) if done > 0 => break,
                Err(error) => return Err(error),
            }
            done += u64::from(step.generations);
            is_asleep = tiles.is_asleep(whole);
        }
        self.has_made_room = false;
        let generations =
            if is_asleep { left - (left - done) % (2 * longest) } else { done.into() };
        Ok(Attempt { generations, seconds: stopwatch(visit_seconds(visits)) })
    }

    /// What a generation takes on tiles, once those that can sleep have had three steps to do so.
    fn time_tiles(&self, context: &Context) -> Result<f64> {
        // The copy may at most double the memory in use.
        budget::with_memory_limit(Some(self.plane.bytes()), || {
            let size = TileSize::of(context.backend);
            let (mut tiles, mut seconds) = (Tiles::new(&self.plane.tree, size)?, 0.0);
            let step = self.plane.step(size.halo() as u32);
            for _ in 0..4 {
                let stopwatch = context.stopwatch();
                seconds = stopwatch(visit_seconds(tiles.step(&self.kernel, step, context)? + 1));
            }
            Ok(seconds / size.halo() as f64)
        })
    }
}

/// An estimate of the time of so many visits.
fn visit_seconds(visits: usize) -> f64 {
    (visits as u64 * VISIT_WORK) as f64 * 0.4e-9
}
