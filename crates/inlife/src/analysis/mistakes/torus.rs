//! Wrapped edges, under any rule and in long runs.

use crate::Result;
use crate::geometry::{Edges, Extent};
use crate::pattern::Pattern;
use crate::run::Context;
use num_bigint::BigUint;

/// The most cells times generations for which a board is run as a torus.
const MOST_TORUS_STEPS: u64 = 1 << 32;

/// The bounds on those generations: the time of a step does not shrink with a small board, and a
/// large one has already been run about as far with its own edges.
const TORUS_GENERATIONS: (u64, u64) = (1 << 10, 1 << 20);

/// The cells that a pattern on a board becomes if its edges wrap, unless that is slow to find out.
///
/// A run that dead edges soon bring to rest may go on for ever on a torus. So a long run is made
/// only if the torus repeats early, and is then shortened by whole periods.
pub(crate) fn wrap(
    before: &Pattern,
    generations: &BigUint,
    context: &Context,
) -> Result<Option<Pattern>> {
    let mut torus = before.clone_cells()?;
    torus.reshape(Some(Extent::Bounded(Edges::Torus)), None, None)?;
    let (width, height) = torus.size().expect("only a finite board is wrapped");
    let cells = (width as u64).saturating_mul(height as u64).max(1);
    let limit = (MOST_TORUS_STEPS / cells).clamp(TORUS_GENERATIONS.0, TORUS_GENERATIONS.1);
    let mut generations = generations.clone();
    if generations > limit.into() {
        let found = torus.classify_in(limit, context)?;
        let Some(settles_at) = found.settles_at else { return Ok(None) };
        let delay = settles_at - torus.generation();
        generations = (generations - &delay) % found.period.unwrap_or(1) + delay;
    }
    torus.run(generations, context)?;
    Ok(Some(torus))
}
