//! Questions about patterns: what one turns into, and whether one follows from another.

pub(crate) mod apgcode;
mod batch;
mod check;
mod classify;
mod fingerprint;
mod mistakes;
mod verdict;

pub use check::check;
pub use classify::{Classification, Kind};
pub use mistakes::Mistake;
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
