//! A pattern's live cells, listed in reading order for the formats that spell them all out.

use crate::pattern::centred;
use crate::plane::PlaneBuilder;
use crate::{BigUint, Board, Error, Pattern, Rect, Result};
use std::io::Write;

/// The largest file, by estimate, that is begun.
const MOST_BYTES: u64 = 8 << 30;

/// Bytes gathered before each write.
const BATCH_BYTES: usize = 32 << 10;

/// The rectangle that a file describes, in Golly's coordinates: all of a board, and the bounding
/// box on the plane.
pub(super) fn frame(pattern: &Pattern) -> Result<Rect> {
    let (Some(bounds), Some(mut frame)) = (pattern.bounds(), pattern.board_rect()) else {
        let frame = pattern.bounding_box().unwrap_or_default();
        if frame.width.bits().max(frame.height.bits()) > 63 {
            let why = "the pattern spans 2^63 cells or more: write macrocell (.mc)";
            return Err(Error::TooBig(why.into()));
        }
        return Ok(frame);
    };
    frame.x = bounds.width.map_or(frame.x, centred);
    frame.y = bounds.height.map_or(frame.y, centred);
    Ok(frame)
}

/// Calls `visit(x, y, length)` for each run of live cells, counting from the corner of [`frame`].
pub(super) fn for_each_run(
    pattern: &Pattern,
    visit: impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    match pattern.as_plane() {
        Some(plane) => plane.for_each_run(visit),
        None => pattern.as_board().map_or(Ok(()), |board| for_each_board_run(board, visit)),
    }
}

fn for_each_board_run(
    board: &Board,
    mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    for y in 0..board.height() {
        let (mut start, mut carry) = (None, 0);
        for (&word, left) in board.row(y).iter().chain(&[0]).zip((0..).step_by(64)) {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                let x = left + u64::from(changes.trailing_zeros());
                changes &= changes - 1;
                match start.take() {
                    Some(start) => visit(start, y as u64, x - start)?,
                    None => start = Some(x),
                }
            }
        }
    }
    Ok(())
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

/// Passes `batch` on once it is large enough.
#[inline]
pub(super) fn spill(batch: &mut Vec<u8>, out: &mut dyn Write) -> Result<()> {
    if batch.len() >= BATCH_BYTES {
        out.write_all(batch)?;
        batch.clear();
    }
    Ok(())
}

impl PlaneBuilder {
    /// Adds the live cells among 64, the first of which is at `(x, y)` and in bit 0.
    #[inline]
    pub(super) fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        let (mut firsts, mut lasts) = (word & !(word << 1), word & !(word >> 1));
        while firsts != 0 {
            let (first, last) = (firsts.trailing_zeros(), lasts.trailing_zeros());
            self.add_run(x + i64::from(first), y, (last + 1 - first).into())?;
            (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
        }
        Ok(())
    }
}
