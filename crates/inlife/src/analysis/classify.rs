//! Finding out whether a pattern dies, stands still, oscillates, travels, or leaves ash or grows.
//!
//! Hashing a generation costs far more than running one, so few are hashed. To find a period of up
//! to n, the search takes baby steps and giant steps: it hashes √n generations in a row, and then
//! every √n-th. If the pattern repeats, some giant step matches a baby step. It tries this at once,
//! and again later with a larger n. A match of fingerprints is always confirmed cell by cell.
//!
//! A pattern that keeps spreading is costly to hash, and seldom repeats. It is run without being
//! hashed until the last round, which is left out if it has spread too far to have settled.
//!
//! On the plane, a [`Settler`] keeps pace with the rounds. It finds what never repeats as a whole.

use super::fingerprint::fingerprint;
use super::{Ending, Limits, Settler, Shapes, apgcode, first_where, later};
use crate::Result;
use crate::board::Board;
use crate::geometry::{Extent, Point};
use crate::pattern::Pattern;
use crate::run::{Context, Options, Reservation};
use foldhash::HashMap;
use num_bigint::BigUint;
use std::fmt;

/// The longest giant step, and so the most fingerprints that are kept.
const LONGEST_STEP: u64 = 1 << 20;

/// The longest period that the first round of the search finds.
const FIRST_ROUND: u64 = 1024;

/// How much further each round of the search looks than the last.
const GROWTH: u64 = 8;

/// A pattern on the plane with more live cells is only searched for a repeat as a whole.
const MOST_CELLS_SURVEYED: u32 = 1 << 24;

/// From this limit on, running a spreading pattern much further costs less than the last round.
const LONG_SEARCH: u64 = 1 << 16;

/// What a pattern does in the end. It prints as one word in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No live cell is left.
    Dies,
    /// It no longer changes.
    Still,
    /// It repeats where it is. On a bounded board, so does a glider that goes round a torus.
    Oscillator,
    /// It repeats, further on each time.
    Spaceship,
    /// It did none of these within the limit.
    #[default]
    Unknown,
    /// On the plane, it is objects that never interact again, some of which fly away from the others.
    Ash,
    /// On the plane, it grows for ever at a steady rate, from a source that stays where it is.
    Gun,
    /// The same, from a source that moves.
    Puffer,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Dies => "dies",
            Self::Still => "still",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Ash => "ash",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Unknown => "unknown",
        })
    }
}

/// What [`Pattern::classify`] found. Whatever does not apply is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classification {
    /// What the pattern does in the end.
    pub kind: Kind,
    /// The generations from one repeat to the next; 1 for a still life.
    pub period: Option<u64>,
    /// How far a spaceship or a puffer moves in a period, to the right and down.
    pub displacement: Option<(i64, i64)>,
    /// The first generation of its final state, from the pattern's present one on.
    pub settles_at: Option<BigUint>,
    /// Catagolue's name for what it settles into, if that does the same on the plane, has at most
    /// 10,000 cells in each phase, and spans at most 10,000.
    pub apgcode: Option<String>,
}

impl Classification {
    /// The usual limit of the search, in generations.
    pub const DEFAULT_LIMIT: u64 = 20_000;
}

impl Board {
    /// As [`Pattern::classify`].
    pub fn classify(&self, limit: u64, options: &Options) -> Result<Classification> {
        options.run(self.bytes(), |context| {
            Pattern::from(self.try_clone()?).classify_in(limit, context)
        })
    }
}

impl Pattern {
    /// What the pattern turns into. The answer is [`Kind::Unknown`] unless it settles within
    /// `limit` generations, with a period of at most `limit`. It is also unknown if the pattern
    /// first explodes: to over 2^20 cells and 16 times its population, with no edges to stop it.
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
        let limits = Limits::of(&start, limit);
        let (most_cells, mut settler) = (limits.cells.into(), None);
        let mut advanced: Option<Pattern> = None;
        let (mut age, mut longest, mut spreading) = (0, FIRST_ROUND.min(limit), false);
        loop {
            let done = age as f64 / (2.0 * limit as f64).max(1.0);
            let search = Search(context.part(done..done));
            let (base, is_last) = (advanced.as_ref().unwrap_or(&start), age == limit);
            if spreading && is_last && limit >= LONG_SEARCH {
                // If it has settled, every later shape occurs within the next `limit` generations.
                let widest = side(base) + 2 * u128::from(limit);
                let far = search.run_on(base, age, 16 * u128::from(limit), &most_cells)?;
                if far.is_none_or(|far| side(&far) > widest) {
                    break;
                }
            }
            if (is_last || !spreading)
                && let Some(mut repeat) = search.first_match(base, longest)?
            {
                let (settled, delay) =
                    first_where(start, age + repeat.from, &search.0, |probed, _| {
                        Ok(displacement(probed, &later(probed, repeat.period, &search.0)?)?
                            .is_some())
                    })?;
                if delay > age {
                    // The giant steps began too early, and may have passed over some repeats.
                    search.shorten(&settled, &mut repeat)?;
                }
                if delay.max(repeat.period) > limit {
                    break;
                }
                return search.describe(settled, repeat);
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
            if let Some((running, shapes)) = &mut settler
                && let Some(ending) = running.run_until(
                    if longest == limit { u64::MAX } else { longest },
                    shapes,
                    context,
                )?
            {
                match search.describe_ending(ending, &start, running, shapes, limit)? {
                    Some(found) => return Ok(found),
                    None => settler = None,
                }
            }
            let Some(next) = search.run_on(base, age, longest.into(), &most_cells)? else { break };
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

/// How far `to` has moved, if it is `from` again and so has the same future.
fn displacement(from: &Pattern, to: &Pattern) -> Result<Option<Point>> {
    if from.has_live_background() != to.has_live_background() {
        return Ok(None);
    } else if from.is_always_a_board() {
        return Ok((from.as_board() == to.as_board()).then(Point::default));
    }
    // A shape that has moved nearer to an edge has a different future.
    let sides = from.bounds().map_or([None; 2], |bounds| [bounds.width, bounds.height]);
    let keeps_its_distance =
        |moved: &Point| moved.iter().zip(sides).all(|(by, side)| side.is_none() || by.bits() == 0);
    Ok(from.offset_to(to)?.filter(keeps_its_distance))
}

/// A displacement as it is reported, unless it is zero.
fn movement([dx, dy]: Point) -> Option<(i64, i64)> {
    i64::try_from(dx).ok().zip(i64::try_from(dy).ok()).filter(|&moved| moved != (0, 0))
}

struct Repeat {
    period: u64,
    displacement: Point,
    /// A number of generations after which the pattern is known to have settled.
    from: u64,
}

struct Search<'a>(Context<'a>);

impl Search<'_> {
    /// A copy of `base`, which is of this `age`, at the age `end`, unless it explodes on the way.
    fn run_on(
        &self,
        base: &Pattern,
        age: u64,
        end: u128,
        most_cells: &BigUint,
    ) -> Result<Option<Pattern>> {
        if base.size().is_some() {
            return later(base, end - u128::from(age), &self.0).map(Some);
        }
        let (mut pattern, mut age) = (base.clone_cells()?, u128::from(age));
        while age < end {
            let step = age.max(FIRST_ROUND.into()).min(end - age);
            pattern.run(step, &self.0)?;
            age += step;
            if pattern.population() > *most_cells {
                return Ok(None);
            }
        }
        Ok(Some(pattern))
    }

    /// Brings a repeat of `settled` down to its least period.
    fn shorten(&self, settled: &Pattern, repeat: &mut Repeat) -> Result<()> {
        for factor in prime_factors(repeat.period) {
            let period = repeat.period / factor;
            if let Some(moved) = displacement(settled, &later(settled, period, &self.0)?)? {
                (repeat.period, repeat.displacement) = (period, moved);
            }
        }
        Ok(())
    }

    /// Looks for a repeat. It always finds one if `base` has settled with a period of at most `longest`.
    fn first_match(&self, base: &Pattern, longest: u64) -> Result<Option<Repeat>> {
        let giant_step = longest.isqrt().next_power_of_two().min(LONGEST_STEP);
        let _noted = Reservation::new(giant_step as usize * 128)?;
        let mut noted = HashMap::<u64, Vec<u64>>::default();
        let (mut now, mut age) = (base.clone_cells()?, 0);
        loop {
            self.0.poll()?;
            let fingerprint = fingerprint(&now)?;
            for &from in noted.get(&fingerprint).into_iter().flatten().rev() {
                let earlier = (from > 0).then(|| later(base, from, &self.0)).transpose()?;
                if let Some(displacement) = displacement(earlier.as_ref().unwrap_or(base), &now)? {
                    return Ok(Some(Repeat { period: age - from, displacement, from }));
                }
            }
            if age >= longest {
                return Ok(None);
            } else if age < giant_step {
                noted.entry(fingerprint).or_default().push(age);
            }
            let step = if age < giant_step { 1 } else { giant_step };
            now.run(step, &self.0)?;
            age += step;
        }
    }

    /// What `start` is, if the `ending` that `settler` came to says more than a search for a repeat can.
    fn describe_ending(
        &self,
        ending: Ending,
        start: &Pattern,
        settler: &Settler,
        shapes: &mut Shapes,
        limit: u64,
    ) -> Result<Option<Classification>> {
        let unknown = Classification::default();
        Ok(match ending {
            Ending::Ash(survey) if survey.velocities() > 1 => {
                let delay = survey.delay(start.clone_cells()?, settler.age, shapes, &self.0)?;
                let settles_at = Some(start.generation() + delay);
                Some(if delay > limit {
                    unknown
                } else {
                    Classification { kind: Kind::Ash, settles_at, ..unknown }
                })
            }
            Ending::Growth(law) => Some(match law.source(&settler.plane, shapes, &self.0)? {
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

    fn describe(&self, settled: Pattern, repeat: Repeat) -> Result<Classification> {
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
        let apgcode = self.apgcode(settled, kind, period)?;
        Ok(Classification { kind, period: Some(period), displacement, settles_at, apgcode })
    }

    /// A code names an object on the plane, where no edge holds it in shape or brings it back. So
    /// one from a board must go through the same phases there.
    fn apgcode(&self, mut settled: Pattern, kind: Kind, period: u64) -> Result<Option<String>> {
        if settled.rule().has_b0() || !apgcode::is_small(&settled) {
            return Ok(None);
        }
        if settled.bounds().is_some() {
            let mut bounded = settled.clone_cells()?;
            settled.reshape(Some(Extent::Infinite), None, None)?;
            let mut free = settled.clone_cells()?;
            for _ in 0..period {
                bounded.run(1_u8, &self.0)?;
                free.run(1_u8, &self.0)?;
                if bounded.offset_to(&free)? != Some(Point::default()) {
                    return Ok(None);
                }
            }
        }
        let prefix = apgcode::prefix(&settled.population(), period, kind == Kind::Spaceship);
        Ok(apgcode::encode(settled, period, &self.0)?.map(|cells| format!("x{prefix}_{cells}")))
    }
}

/// Each prime as often as it divides `number`.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut trial) = (Vec::new(), 2);
    while number > 1 {
        if number.is_multiple_of(trial) {
            factors.push(trial);
            number /= trial;
        } else {
            trial = if trial > number / trial { number } else { trial + 1 };
        }
    }
    factors
}
