//! Finding out whether a pattern dies, stands still, oscillates, travels, or leaves ash or grows.
//!
//! It looks for a [repeat](super::repeat) at once, and again in later rounds with a longer period.
//!
//! A pattern that keeps spreading is costly to hash, and seldom repeats. It is run without being
//! hashed until the last round, which is left out if it has spread too far to have settled.
//!
//! On the plane, a [`Settler`] keeps pace with the rounds. It finds what never repeats as a whole.

use super::repeat::{displacement, first_match, scan, shorten};
use super::{Classification, Limits, Settler, Shapes, describe, first_where, later};
use crate::Result;
use crate::board::Board;
use crate::pattern::Pattern;
use crate::run::{Context, Options};
use num_bigint::BigUint;

/// The longest period that the first round of the search finds.
const FIRST_ROUND: u64 = 1024;

/// How much further each round of the search looks than the last.
const GROWTH: u64 = 8;

/// A pattern on the plane with more live cells is only searched for a repeat as a whole.
const MOST_CELLS_SURVEYED: u32 = 1 << 24;

/// From this limit on, running a spreading pattern much further costs less than the last round.
const LONG_SEARCH: u64 = 1 << 16;

impl Board {
    /// As [`Pattern::classify`].
    pub fn classify(&self, limit: u64, options: &Options) -> Result<Classification> {
        options.run(self.bytes(), |context| {
            Pattern::from(self.try_clone()?).classify_in(limit, context)
        })
    }
}

impl Pattern {
    /// What the pattern turns into. The answer is [`Kind::Unknown`](super::Kind::Unknown) unless
    /// it settles within `limit` generations, with a period of at most `limit`. It is also unknown if
    /// the pattern first explodes: to over 2^20 cells and 16 times its population, with no edges to
    /// stop it.
    ///
    /// ```
    /// use inlife::{Classification, Kind, builtin};
    ///
    /// let glider = builtin::pattern("glider")?;
    /// let found = glider.classify(Classification::DEFAULT_LIMIT, &Default::default())?;
    /// assert_eq!((found.kind, found.period), (Kind::Spaceship, Some(4)));
    /// assert_eq!(found.apgcode.as_deref(), Some("xq4_153"));
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn classify(&self, limit: u64, options: &Options) -> Result<Classification> {
        options.run(self.bytes(), |context| self.classify_in(limit, context))
    }

    pub(crate) fn classify_in(&self, limit: u64, context: &Context) -> Result<Classification> {
        // A run of zero generations trims a strip to its live cells.
        let start = later(self, 0_u8, context)?;
        if let Some((settled, repeat)) = scan(&start, limit, context)? {
            return match repeat.from.max(repeat.period) <= limit {
                true => describe::repeat(settled, repeat, context),
                false => Ok(Classification::default()),
            };
        }
        let limits = Limits::of(&start, limit);
        let (most_cells, mut settler) = (limits.cells.into(), None);
        let mut advanced: Option<Pattern> = None;
        let (mut age, mut longest, mut spreading) = (0, FIRST_ROUND.min(limit), false);
        loop {
            let done = age as f64 / (2.0 * limit as f64).max(1.0);
            let round = &context.part(done..done);
            let (base, is_last) = (advanced.as_ref().unwrap_or(&start), age == limit);
            if spreading && is_last && limit >= LONG_SEARCH {
                // If it has settled, every later shape occurs within the next `limit` generations.
                let widest = side(base) + 2 * u128::from(limit);
                let far = run_on(base, age, 16 * u128::from(limit), &most_cells, round)?;
                if far.is_none_or(|far| side(&far) > widest) {
                    break;
                }
            }
            if (is_last || !spreading)
                && let Some(mut repeat) = first_match(base, longest, round)?
            {
                let (settled, delay) =
                    first_where(start, age + repeat.from, round, |probed, _| {
                        Ok(displacement(probed, &later(probed, repeat.period, round)?)?.is_some())
                    })?;
                if delay > age {
                    // The giant steps began too early, and may have passed over some repeats.
                    shorten(&settled, &mut repeat, round)?;
                }
                if delay.max(repeat.period) > limit {
                    break;
                }
                return describe::repeat(settled, repeat, round);
            } else if is_last {
                break;
            }
            // A round that nearly reaches the limit would only be made again.
            longest = if longest > limit / (4 * GROWTH) { limit } else { longest * GROWTH };
            if age == 0
                && start.population() <= MOST_CELLS_SURVEYED.into()
                && let Some(plane) = start.as_plane()
            {
                settler =
                    Some((Settler::new(plane.try_clone()?, limits), Shapes::new(plane.rule())));
            }
            let end = if longest == limit { u64::MAX } else { longest };
            if let Some((running, shapes)) = &mut settler
                && let Some(ending) = running.run_until(end, shapes, context)?
            {
                match describe::ending(ending, &start, running, shapes, limit, round)? {
                    Some(found) => return Ok(found),
                    None => settler = None,
                }
            }
            let Some(next) = run_on(base, age, longest.into(), &most_cells, round)? else { break };
            spreading = next.size().is_none() && side(&next) > side(base) * 2_u8;
            (advanced, age) = (Some(next), longest);
        }
        Ok(Classification::default())
    }
}

/// The longer side of the bounding box.
fn side(pattern: &Pattern) -> BigUint {
    pattern.bounding_box().map(|rect| rect.longer_side().clone()).unwrap_or_default()
}

/// A copy of `base`, which is of this `age`, at the age `end`, unless it explodes on the way.
fn run_on(
    base: &Pattern,
    age: u64,
    end: u128,
    most_cells: &BigUint,
    context: &Context,
) -> Result<Option<Pattern>> {
    if base.size().is_some() {
        return later(base, end - u128::from(age), context).map(Some);
    }
    let (mut pattern, mut age) = (base.clone_cells()?, u128::from(age));
    while age < end {
        let step = age.max(FIRST_ROUND.into()).min(end - age);
        pattern.run(step, context)?;
        age += step;
        if pattern.population() > *most_cells {
            return Ok(None);
        }
    }
    Ok(Some(pattern))
}
