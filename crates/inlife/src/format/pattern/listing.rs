//! What the formats that spell out every live cell have in common.

use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::{Error, Result};
use num_bigint::BigUint;

/// The largest file, by estimate, that is begun.
const MOST_BYTES: u64 = 8 << 30;

/// The rectangle that a file describes, in Golly's coordinates: all of a board, and the bounding
/// box on the plane.
pub(super) fn frame(pattern: &Pattern) -> Result<Rect> {
    if let Some((bounds, board)) = pattern.bounds().zip(pattern.board_rect()) {
        return Ok(bounds.stretch(bounds.centred_corner(), &board));
    }
    let frame = pattern.bounding_box().unwrap_or_default();
    if frame.longer_side().bits() > 63 {
        let why = "the pattern spans 2^63 cells or more: write macrocell (.mc)";
        return Err(Error::TooBig(why.into()));
    }
    Ok(frame)
}

/// Refuses a file of about `bytes` if that is absurd.
pub(super) fn check_size(pattern: &Pattern, format: &str, bytes: BigUint) -> Result<()> {
    if bytes <= MOST_BYTES.into() {
        return Ok(());
    }
    let Rect { width, height, .. } = frame(pattern)?;
    Err(Error::TooBig(format!(
        "{} live cells in {width}x{height} would take over {} GiB as {format}: write macrocell (.mc)",
        pattern.population(),
        MOST_BYTES >> 30
    )))
}
