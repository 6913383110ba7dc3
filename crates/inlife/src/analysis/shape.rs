//! Comparing the cells of patterns, wherever they lie.

use crate::geometry::rect::{self, Point};
use crate::{Pattern, Result};
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};

/// The most live cells that go into a fingerprint one by one. With more, their number is seldom
/// the same by chance.
const MOST_CELLS_HASHED: u32 = 1 << 14;

/// A number that is the same for patterns of the same shape, and seldom otherwise.
pub(super) fn fingerprint(pattern: &Pattern) -> Result<u64> {
    let mut hasher = FixedState::default().build_hasher();
    if let Some(board) = pattern.as_board() {
        return Ok(FixedState::default().hash_one(board.words()));
    }
    let population = pattern.population();
    if population > MOST_CELLS_HASHED.into() {
        (population, pattern.bounding_box().map(|rect| (rect.width, rect.height)))
            .hash(&mut hasher);
    } else {
        pattern.for_each_run(|x, y, length| {
            (x, y, length).hash(&mut hasher);
            Ok(())
        })?;
    }
    Ok(hasher.finish())
}

/// How far `to` lies from `from`, if their cells are exactly alike. Both are planes, or both boards.
pub(super) fn offset(from: &Pattern, to: &Pattern) -> Result<Option<Point>> {
    if let Some((from, to)) = from.as_plane().zip(to.as_plane()) {
        return from.offset_to(to);
    }
    let frames =
        from.board_rect().zip(to.board_rect()).filter(|_| from.as_board() == to.as_board());
    Ok(frames.map(|(from, to)| rect::offset(&from.corner(), &to.corner())))
}
