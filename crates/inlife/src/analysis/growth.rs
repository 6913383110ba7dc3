//! Linear growth: finding it in a pattern's populations, and telling a gun from a puffer.
//!
//! This is evidence, not proof: the law is confirmed far ahead, but not for ever.

use super::ash::Survey;
use super::shapes::Shapes;
use crate::Result;
use crate::geometry::{Point, SetOperation};
use crate::plane::Plane;
use crate::run::{Context, Engine, at_most};

/// Growth is confirmed for this many times as many generations as the pattern is wide. A ship that is
/// a thousandth of a cell a generation faster than another has caught up by then.
const CONFIRMED_WIDTHS: u64 = 1024;

/// The cells of an engine may take this many periods of its population to return, as they do if it
/// turns into its mirror image.
const MOST_PERIODS: u64 = 8;

/// An engine is whatever does not repeat within this many generations. Common ships do.
const SURVEY_GENERATIONS: u64 = 4;

/// Engines are told from each other, and from what they have left, by at least so many generations.
const ENGINE_WATCH: u64 = 1024;

/// Populations whose growth over a period is itself periodic. It may be zero.
pub struct PopulationLaw {
    pub period: usize,
    /// From the generation in which it was found, for over two periods.
    pub counts: Vec<i64>,
}

/// What makes a pattern grow.
pub struct Source {
    pub period: u64,
    pub displacement: Point,
}

impl PopulationLaw {
    /// The law with the least period, up to a third of the `counts`.
    pub fn of(counts: Vec<i64>) -> Option<Self> {
        let holds = |period: &usize| {
            let mut threes = counts.iter().zip(&counts[*period..]).zip(&counts[2 * period..]);
            threes
                .all(|((first, second), third)| first <= second && third - second == second - first)
        };
        (1..=counts.len() / 3).find(holds).map(|period| Self { period, counts })
    }

    pub fn is_growth(&self) -> bool {
        self.counts[..self.period] != self.counts[self.period..][..self.period]
    }

    /// Whether `plane`, from which it was found, keeps to it far ahead.
    pub fn is_confirmed(&self, plane: &Plane, context: &Context) -> Result<bool> {
        let (period, growth) =
            (self.period as u64, (self.counts[self.period] - self.counts[0]) as u64);
        let width = at_most(plane.bounding_box().unwrap_or_default().longer_side(), 1 << 40);
        let (mut far, context) =
            (plane.try_clone()?, Context { engine: Engine::HashLife, ..*context });
        let mut periods = 0;
        while periods * period < width * CONFIRMED_WIDTHS {
            // The stages double, so a pattern that breaks the law does not run on for long.
            let more = periods.max(4);
            far.run((more * period).into(), &context)?;
            periods += more;
            if far.population()
                != (self.counts[0] as u128 + u128::from(periods) * u128::from(growth)).into()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A survey of `plane` that is long enough for each engine to be one of its active clusters.
    pub fn survey(&self, plane: &Plane, shapes: &mut Shapes, context: &Context) -> Result<Survey> {
        Survey::of(plane, 0, ENGINE_WATCH.max(2 * self.period as u64), shapes, context)
    }

    /// The period and the displacement of the cells that make `plane` grow, if they all move alike.
    pub fn source(
        &self,
        plane: &Plane,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<Option<Source>> {
        let later = |plane: &Plane, generations: u64| -> Result<Plane> {
            let mut later = plane.try_clone()?;
            later.run(generations.into(), context)?;
            Ok(later)
        };
        for period in (1..=MOST_PERIODS).map(|count| count * self.period as u64) {
            let mut times = vec![later(plane, period)?];
            for _ in 0..3 {
                times.push(later(&times[times.len() - 1], period)?);
            }
            // The engine is what is active, less whatever will be there a period and two periods on.
            let mut engine = |now: usize| -> Result<Plane> {
                let survey = Survey::of(&times[now], 0, SURVEY_GENERATIONS, shapes, context)?;
                let (mut active, mut stays) =
                    (survey.active_cells(shapes)?, times[now + 1].try_clone()?);
                stays.combine(SetOperation::Intersection, &times[now + 2])?;
                active.combine(SetOperation::Difference, &stays)?;
                Ok(active)
            };
            let (first, second) = (engine(0)?, engine(1)?);
            if let Some(displacement) = first.offset_to(&second)? {
                return Ok(Some(Source { period, displacement }));
            }
        }
        Ok(None)
    }
}
