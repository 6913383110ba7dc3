//! Linear growth: finding it in a pattern's populations, and telling a gun from a puffer.
//!
//! This is evidence, not proof: the law is confirmed far ahead, but not for ever.

use super::ash::Survey;
use super::shapes::Shapes;
use crate::Result;
use crate::geometry::{Point, Rect, SetOperation, offset};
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

/// The parts of an engine that move differently have drawn apart after this many generations. The first
/// of them is what lies this near to its first cell.
const SEPARATION: u64 = 2048;
const PART_RADIUS: u64 = 64;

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

    /// `None` if `plane`, from which it was found, keeps to it far ahead. Otherwise, the generations for
    /// which it was seen to.
    pub fn breaks_after(&self, plane: &Plane, context: &Context) -> Result<Option<u64>> {
        let period = self.period as u64;
        let growth = (self.counts[self.period] - self.counts[0]) as u64;
        let width = at_most(plane.bounding_box().unwrap_or_default().longer_side(), 1 << 40);
        let mut far = plane.try_clone()?;
        let context = Context { engine: Engine::HashLife, ..*context };
        let mut periods = 0;
        while periods * period < width * CONFIRMED_WIDTHS {
            // The stages double, so a pattern that breaks the law does not run on for long.
            let more = periods.max(4);
            far.run((more * period).into(), &context)?;
            periods += more;
            if far.population()
                != (self.counts[0] as u128 + u128::from(periods) * u128::from(growth)).into()
            {
                return Ok(Some((periods - more) * period));
            }
        }
        Ok(None)
    }

    /// A survey of `plane` that is long enough for each engine to be one of its active clusters.
    pub fn survey(&self, plane: &Plane, shapes: &mut Shapes, context: &Context) -> Result<Survey> {
        Survey::of(plane, 0, ENGINE_WATCH.max(2 * self.period as u64), shapes, context)
    }

    /// The period and the displacement of the cells that make `plane` grow. If they do not all move
    /// alike, it describes the first of them in reading order.
    pub fn source(
        &self,
        plane: &Plane,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<Option<Source>> {
        // Oscillators that it leaves behind can make the population's period the longer one.
        let whole = self.period as u64;
        let periods = (1..whole)
            .filter(|it| whole.is_multiple_of(*it))
            .chain((1..=MOST_PERIODS).map(|it| it * whole));
        let (start, mut first_part) = (later(plane, SEPARATION, context)?, None);
        for period in periods {
            let [before, after] = engine_twice(&start, period, shapes, context)?;
            if let Some(displacement) = before.offset_to(&after)? {
                return Ok(Some(Source { period, displacement }));
            } else if first_part.is_none() && period >= whole {
                first_part = offset_of_first_part(&before, &after)?
                    .map(|displacement| Source { period, displacement });
            }
        }
        Ok(first_part)
    }
}

fn later(plane: &Plane, generations: u64, context: &Context) -> Result<Plane> {
    let mut later = plane.try_clone()?;
    later.run(generations.into(), context)?;
    Ok(later)
}

/// The cells that move, now and a period on: those that are active, less whatever will be there after
/// one more period and after two.
fn engine_twice(
    plane: &Plane,
    period: u64,
    shapes: &mut Shapes,
    context: &Context,
) -> Result<[Plane; 2]> {
    let mut times = vec![plane.try_clone()?];
    for now in 0..3 {
        times.push(later(&times[now], period, context)?);
    }
    let mut engine = |now: usize| -> Result<Plane> {
        let survey = Survey::of(&times[now], 0, SURVEY_GENERATIONS, shapes, context)?;
        let (mut active, mut stays) = (survey.active_cells(shapes)?, times[now + 1].try_clone()?);
        stays.combine(SetOperation::Intersection, &times[now + 2])?;
        active.combine(SetOperation::Difference, &stays)?;
        Ok(active)
    };
    Ok([engine(0)?, engine(1)?])
}

/// How far the cells near the first have moved, if they have, and are otherwise the same.
fn offset_of_first_part(before: &Plane, after: &Plane) -> Result<Option<Point>> {
    let Some((from, to)) = before.big_cells()?.next().zip(after.big_cells()?.next()) else {
        return Ok(None);
    };
    let [from, to]: [Point; 2] = [from.into(), to.into()];
    let near = |cell: &Point| Rect::spanning(cell.clone(), cell.clone()).grown(PART_RADIUS);
    let is_same = before.cropped(&near(&from))?.offset_to(&after.cropped(&near(&to))?)?.is_some();
    Ok((is_same && from != to).then(|| offset(&from, &to)))
}
