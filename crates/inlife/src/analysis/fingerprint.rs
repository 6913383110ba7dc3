//! A hash of a pattern's shape, wherever it lies on the plane or along a strip.

use crate::Result;
use crate::board::Board;
use crate::pattern::Pattern;
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};

/// The most live cells that go into a fingerprint one by one. With more, their number is seldom
/// the same by chance.
const MOST_CELLS_HASHED: u32 = 1 << 14;

/// A number that is the same for patterns of the same shape, and seldom otherwise.
pub(super) fn fingerprint(pattern: &Pattern) -> Result<u64> {
    let mut hasher = FixedState::default().build_hasher();
    // A grid that may be held either way must get the same number in both.
    if let Some(board) = pattern.is_always_a_board().then(|| pattern.as_board()).flatten() {
        return Ok(board_fingerprint(board));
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

pub(super) fn board_fingerprint(board: &Board) -> u64 {
    FixedState::default().hash_one(board.words())
}
