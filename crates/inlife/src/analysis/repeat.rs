//! Finding that a pattern repeats as a whole.
//!
//! Hashing a generation costs far more than running one, so few are hashed. To find a period of up
//! to n, the search takes baby steps and giant steps: it hashes √n generations in a row, and then
//! every √n-th. If the pattern repeats, some giant step matches a baby step. A match of
//! fingerprints is always confirmed cell by cell.

use super::fingerprint::{board_fingerprint, fingerprint};
use super::later;
use crate::Result;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::run::{Context, Reservation};
use foldhash::{HashMap, HashMapExt};

/// The longest giant step, and so the most fingerprints that are kept.
const LONGEST_STEP: u64 = 1 << 20;

/// A board of up to this many words is hashed in every one of its first so many generations. It then
/// takes longer to start a run on it than to do that.
const MOST_WORDS_SCANNED: usize = 128;
const GENERATIONS_SCANNED: u64 = 4096;

pub struct Repeat {
    pub period: u64,
    pub displacement: Point,
    /// A number of generations after which the pattern is known to have settled.
    pub from: u64,
}

/// How far `to` has moved, if it is `from` again and so has the same future.
pub fn displacement(from: &Pattern, to: &Pattern) -> Result<Option<Point>> {
    if from.has_live_background() != to.has_live_background() {
        return Ok(None);
    } else if from.is_always_a_board() {
        return Ok((from.as_board() == to.as_board()).then(Point::default));
    }
    let has_same_future = |moved: &Point| from.bounds().is_none_or(|it| it.is_endless_along(moved));
    Ok(from.offset_to(to)?.filter(has_same_future))
}

/// The first generation of a small board that comes again, and its least period, if that is soon.
pub fn scan(start: &Pattern, limit: u64, context: &Context) -> Result<Option<(Pattern, Repeat)>> {
    let is_small = start.is_always_a_board()
        && start.as_board().is_some_and(|it| it.words().len() <= MOST_WORDS_SCANNED);
    if !is_small || start.rule().has_b0() {
        return Ok(None);
    }
    context.poll()?;
    let _seen = Reservation::new(GENERATIONS_SCANNED as usize * 64)?;
    let mut now = start.as_board().expect("it is small").try_clone()?;
    let mut seen = HashMap::with_capacity(1024);
    let briefly = context.on_one_thread();
    for age in 0..=GENERATIONS_SCANNED.min(limit.saturating_mul(2)) {
        if let Some(from) = seen.insert(board_fingerprint(&now), age) {
            let settled = later(start, from, context)?;
            let repeat = Repeat { period: age - from, displacement: Point::default(), from };
            return Ok((settled.as_board() == Some(&now)).then_some((settled, repeat)));
        }
        now.run(1_u8.into(), &briefly)?;
    }
    Ok(None)
}

/// Brings a repeat of `settled` down to its least period.
pub fn shorten(settled: &Pattern, repeat: &mut Repeat, context: &Context) -> Result<()> {
    for factor in prime_factors(repeat.period) {
        let period = repeat.period / factor;
        if let Some(moved) = displacement(settled, &later(settled, period, context)?)? {
            (repeat.period, repeat.displacement) = (period, moved);
        }
    }
    Ok(())
}

/// Looks for a repeat. It always finds one if `base` has settled with a period of at most `longest`.
pub fn first_match(base: &Pattern, longest: u64, context: &Context) -> Result<Option<Repeat>> {
    let giant_step = longest.isqrt().next_power_of_two().min(LONGEST_STEP);
    let _noted = Reservation::new(giant_step as usize * 128)?;
    let mut noted = HashMap::<u64, Vec<u64>>::default();
    let (mut now, mut age) = (base.clone_cells()?, 0);
    loop {
        context.poll()?;
        let fingerprint = fingerprint(&now)?;
        for &from in noted.get(&fingerprint).into_iter().flatten().rev() {
            let earlier = (from > 0).then(|| later(base, from, context)).transpose()?;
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
        now.run(step, context)?;
        age += step;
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
