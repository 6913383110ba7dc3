//! Questions about patterns: what one turns into, and whether one follows from another.

pub(crate) mod apgcode;
mod batch;
mod check;
mod classify;
mod mistakes;
mod orientation;
mod shape;
mod verdict;

pub use check::check;
pub use classify::{Classification, Kind};
pub use mistakes::Mistake;
pub use verdict::{Cause, Verdict, WrongCell};

use crate::{BigUint, Options, Pattern, Result};

/// A copy of `pattern`, some generations on.
fn later(pattern: &Pattern, generations: impl Into<BigUint>, options: &Options) -> Result<Pattern> {
    let mut copy = pattern.clone_cells()?;
    copy.advance_with(generations, options)?;
    Ok(copy)
}
