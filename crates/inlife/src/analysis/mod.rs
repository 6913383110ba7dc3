//! Questions about patterns: what one turns into, and whether one follows from another.

pub(crate) mod apgcode;
mod ash;
mod batch;
mod check;
mod classification;
mod classify;
mod describe;
mod fingerprint;
mod growth;
pub(crate) mod mistakes;
mod repeat;
mod settle;
mod shapes;
mod track;
mod verdict;

pub(crate) use ash::Survey;
pub(crate) use growth::PopulationLaw;
pub(crate) use settle::{Ending, LONGEST_PERIOD, Limits, STEADY_SLOPE, Settler};
pub(crate) use shapes::{Clusters, ShapeId, Shapes, is_alive};
pub(crate) use track::{REACH, Track};

pub use check::check;
pub use classification::{Classification, Kind};
pub use mistakes::{Mistake, Sides};
pub use verdict::{Cause, Verdict, WrongCell};

use crate::Result;
use crate::pattern::Pattern;
use crate::run::Context;
use num_bigint::BigUint;

/// A copy of `pattern`, some generations on.
fn later(pattern: &Pattern, generations: impl Into<BigUint>, context: &Context) -> Result<Pattern> {
    let mut copy = pattern.clone_cells()?;
    copy.run(generations, context)?;
    Ok(copy)
}

/// The first generation of `pattern` from which `holds` is true, by bisection, and how far on it is: at
/// most `known`. `holds` is given a generation and how far on that is.
fn first_where(
    mut pattern: Pattern,
    mut known: u64,
    context: &Context,
    holds: impl Fn(&Pattern, u64) -> Result<bool>,
) -> Result<(Pattern, u64)> {
    // `pattern` is at `age`, and it holds for no generation before that. Often it does at the start.
    let (mut age, mut probe) = (0, 0);
    while age < known {
        let mut probed = later(&pattern, probe - age, context)?;
        if holds(&probed, probe)? {
            known = probe;
        } else {
            probed.run(1_u8, context)?;
            (pattern, age) = (probed, probe + 1);
        }
        probe = age.midpoint(known);
    }
    Ok((pattern, age))
}
