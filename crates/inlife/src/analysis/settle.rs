//! Running a pattern on the plane until it is ash, or grows at a steady rate.
//!
//! Each time its age has doubled, its population is watched for a while. If that is periodic, a
//! [survey](super::ash) proves whether it has settled. No choice here depends on a clock or a CPU.

use super::ash::Survey;
use super::growth::PopulationLaw;
use super::shapes::Shapes;
use crate::Result;
use crate::pattern::Pattern;
use crate::plane::Plane;
use crate::run::{Context, at_most, roughly};

/// The longest period that is looked for, of an object or of growth.
pub const LONGEST_PERIOD: u64 = 4800;

/// A look finds periods of up to the pattern's age over `AGE_PER_WATCH`, or `SHORTEST_WATCH` if more.
const SHORTEST_WATCH: u64 = 32;
const AGE_PER_WATCH: u64 = 16;

/// The age of the second look. The first is at once.
const FIRST_STAGE: u64 = 256;

/// The population is noted this many times in a stage, but not more often than every so many generations.
const SAMPLES: u64 = 16;
const SHORTEST_SAMPLE: u64 = 128;

/// How many near misses are waited for beyond the limit.
const MOST_LATE_ENCOUNTERS: u32 = 64;

/// No pattern is run further, since its cells must stay within reach of tiles.
const OLDEST: u64 = 1 << 56;

/// The work that a pattern may take.
#[derive(Clone, Copy)]
pub struct Limits {
    /// It is looked at until it is twice this old.
    pub generations: u64,
    /// With more live cells it has exploded.
    pub cells: u64,
    /// The most that its population times the longest period may be.
    pub watching: u64,
    /// A period that is looked for whatever the age and the population.
    pub period: u64,
}

impl Limits {
    /// A pattern has exploded once it has this many cells, and this many times as many as at first.
    const EXPLOSION: (u64, u64) = (1 << 20, 16);

    /// The usual limits for `pattern`.
    pub fn of(pattern: &Pattern, generations: u64) -> Self {
        let cells =
            at_most(&(pattern.population() * Self::EXPLOSION.1), u64::MAX).max(Self::EXPLOSION.0);
        Self { generations, cells, watching: 1 << 30, period: 0 }
    }
}

pub enum Ending {
    /// It is objects that never meet.
    Ash(Survey),
    Growth(PopulationLaw),
    /// It is past its limits.
    Unknown,
}

pub struct Settler {
    pub plane: Plane,
    pub age: u64,
    pub has_exploded: bool,
    limits: Limits,
    late_encounters: u32,
    /// Until this age it is known to grow by a law that fails later, so a look would show nothing new.
    grows_until: u64,
    /// Ages, each with the sum of the population over all generations until then.
    sums: Vec<(u64, f64)>,
}

/// What one look at the pattern showed.
enum Look {
    Ended(Ending),
    /// It is objects, of which two will be near each other until so many generations on.
    Encounter(u64),
    Active,
}

impl Settler {
    pub fn new(plane: Plane, limits: Limits) -> Self {
        Self {
            plane,
            age: 0,
            has_exploded: false,
            limits,
            late_encounters: 0,
            grows_until: 0,
            sums: vec![(0, 0.0)],
        }
    }

    pub fn finish(&mut self, shapes: &mut Shapes, context: &Context) -> Result<Ending> {
        Ok(self.run_until(u64::MAX, shapes, context)?.unwrap_or(Ending::Unknown))
    }

    /// Goes on until it ends, or has been looked at for the last time before the age `end`.
    pub fn run_until(
        &mut self,
        end: u64,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<Option<Ending>> {
        let last = self.limits.generations.saturating_mul(2).clamp(FIRST_STAGE, OLDEST);
        while self.age <= end {
            let share = (self.age as f64 / last as f64).min(1.0);
            let context = &context.part(share..share);
            self.has_exploded = self.plane.population() > self.limits.cells.into();
            if self.has_exploded || !self.plane.can_be_watched()? {
                return Ok(Some(Ending::Unknown));
            }
            let next = match self.look(self.age >= last, shapes, context)? {
                Look::Ended(ending) => return Ok(Some(ending)),
                _ if self.age < last => (2 * self.age).clamp(FIRST_STAGE, last),
                // If they only pass each other, the pattern did settle within the limit.
                Look::Encounter(wait)
                    if self.late_encounters < MOST_LATE_ENCOUNTERS && wait < OLDEST =>
                {
                    self.late_encounters += 1;
                    self.age + wait + LONGEST_PERIOD.min(wait)
                }
                _ => return Ok(Some(Ending::Unknown)),
            };
            self.run_stage(next, context)?;
        }
        Ok(None)
    }

    /// The slope of the summed population against the age, both on logarithmic scales, since it was a
    /// sixteenth as old. It is 1 for a steady population, and 2 for linear growth.
    pub fn slope(&self) -> f64 {
        let (age, sum) = self.sums[self.sums.len() - 1];
        let earlier = self.sums[1..].iter().find(|(earlier, _)| *earlier >= age / 16);
        let (earlier, earlier_sum) = earlier.copied().unwrap_or((age, sum));
        if earlier == age {
            f64::INFINITY
        } else {
            (sum / earlier_sum).ln() / (age as f64 / earlier as f64).ln()
        }
    }

    fn run_stage(&mut self, end: u64, context: &Context) -> Result<()> {
        let step = ((end - self.age) / SAMPLES).max(SHORTEST_SAMPLE);
        let mut population = self.plane.population();
        while self.age < end && population <= self.limits.cells.into() {
            let (step, before) = (step.min(end - self.age), roughly(&population));
            self.plane.run(step.into(), context)?;
            (self.age, population) = (self.age + step, self.plane.population());
            let sum = self.sums[self.sums.len() - 1].1
                + step as f64 * before.midpoint(roughly(&population));
            self.sums.push((self.age, sum));
        }
        Ok(())
    }

    fn look(&mut self, is_last: bool, shapes: &mut Shapes, context: &Context) -> Result<Look> {
        if self.age < self.grows_until {
            return Ok(Look::Active);
        }
        let affordable = self.limits.watching / at_most(&self.plane.population(), u64::MAX).max(1);
        let longest = (self.age / AGE_PER_WATCH)
            .min(affordable)
            .clamp(SHORTEST_WATCH, LONGEST_PERIOD)
            .max(self.limits.period);
        let mut lengths = Vec::new();
        // Some rules make copies of a pattern, and are at their sparsest at just the ages that are sampled.
        let Some(counts) = self.plane.watch_population(3 * longest, self.limits.cells, context)?
        else {
            self.has_exploded = true;
            return Ok(Look::Ended(Ending::Unknown));
        };
        match PopulationLaw::of(counts) {
            Some(law) if law.is_growth() => match law.breaks_after(&self.plane, context)? {
                None => return Ok(Look::Ended(Ending::Growth(law))),
                Some(held) if longest < self.age / AGE_PER_WATCH => {
                    self.grows_until = self.age + held
                }
                // A later look will watch for longer, and may find a law with a longer period.
                Some(_) => {}
            },
            // An object's period may be a multiple of its population's.
            Some(law) => {
                lengths.extend([4 * law.period as u64, longest].map(|it| it.min(LONGEST_PERIOD)))
            }
            // The periods of the objects may have no common multiple that is short enough.
            None if is_last && self.slope() < STEADY_SLOPE => lengths.push(LONGEST_PERIOD),
            None => {}
        }
        lengths.dedup_by(|longer, shorter| longer <= shorter);
        for generations in lengths {
            let survey = Survey::of(&self.plane, generations, generations, shapes, context)?;
            if survey.is_all_objects() {
                return Ok(survey
                    .next_encounter(context)?
                    .map_or(Look::Ended(Ending::Ash(survey)), Look::Encounter));
            }
        }
        Ok(Look::Active)
    }
}

/// Below this [slope](Settler::slope) the population is not growing.
pub const STEADY_SLOPE: f64 = 1.15;
