//! Turning what a [search](super::classify) has found into a [`Classification`].

use super::repeat::Repeat;
use super::{Classification, Ending, Kind, Settler, Shapes, apgcode};
use crate::Result;
use crate::geometry::{Extent, Point};
use crate::pattern::Pattern;
use crate::run::Context;

/// What `start` is, if the `ending` that `settler` came to says more than a search for a repeat can.
pub fn ending(
    ending: Ending,
    start: &Pattern,
    settler: &Settler,
    shapes: &mut Shapes,
    limit: u64,
    context: &Context,
) -> Result<Option<Classification>> {
    let unknown = Classification::default();
    Ok(match ending {
        Ending::Ash(survey) if survey.velocities() > 1 => {
            let delay = survey.delay(start.clone_cells()?, settler.age, shapes, context)?;
            let settles_at = Some(start.generation() + delay);
            Some(if delay > limit {
                unknown
            } else {
                Classification { kind: Kind::Ash, settles_at, ..unknown }
            })
        }
        Ending::Growth(law) => Some(match law.source(&settler.plane, shapes, context)? {
            Some(source) if source.period <= limit => {
                let displacement = movement(source.displacement);
                let kind = if displacement.is_some() { Kind::Puffer } else { Kind::Gun };
                Classification { kind, period: Some(source.period), displacement, ..unknown }
            }
            _ => unknown,
        }),
        _ => None,
    })
}

/// What a pattern is, given its first generation that comes again.
pub fn repeat(settled: Pattern, repeat: Repeat, context: &Context) -> Result<Classification> {
    let (period, displacement) = (repeat.period, movement(repeat.displacement));
    let settles_at = Some(settled.generation().clone());
    // Under B0, an empty grid may come alive.
    if settled.bounding_box().is_none() && (period == 1 || !settled.is_grid()) {
        return Ok(Classification { kind: Kind::Dies, settles_at, ..Default::default() });
    }
    let kind = match displacement {
        Some(_) => Kind::Spaceship,
        None if period == 1 => Kind::Still,
        None => Kind::Oscillator,
    };
    let apgcode = code_of(settled, kind, period, context)?;
    Ok(Classification { kind, period: Some(period), displacement, settles_at, apgcode })
}

/// A code names an object on the plane, where no edge holds it in shape or brings it back. So
/// one from a board must go through the same phases there.
fn code_of(
    mut settled: Pattern,
    kind: Kind,
    period: u64,
    context: &Context,
) -> Result<Option<String>> {
    if settled.rule().has_b0() || !apgcode::is_small(&settled) {
        return Ok(None);
    }
    if settled.bounds().is_some() {
        let mut bounded = settled.clone_cells()?;
        settled.reshape(Some(Extent::Infinite), None, None)?;
        let mut free = settled.clone_cells()?;
        for _ in 0..period {
            bounded.run(1_u8, context)?;
            free.run(1_u8, context)?;
            if bounded.offset_to(&free)? != Some(Point::default()) {
                return Ok(None);
            }
        }
    }
    let prefix = apgcode::prefix(&settled.population(), period, kind == Kind::Spaceship);
    Ok(apgcode::encode(settled, period, context)?.map(|cells| format!("x{prefix}_{cells}")))
}

/// A displacement as it is reported, unless it is zero.
fn movement([dx, dy]: Point) -> Option<(i64, i64)> {
    i64::try_from(dx).ok().zip(i64::try_from(dy).ok()).filter(|&moved| moved != (0, 0))
}
