//! A hash of a pattern's shape, wherever it lies on the plane or along a strip.
//!
//! It sums a hash of each word of 64 cells with its place. Empty words add nothing, so it is the same
//! whether a grid is held as a board or on the plane.

use crate::Result;
use crate::board::Board;
use crate::pattern::Pattern;
use crate::plane::Place;
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

/// The most live cells that go into a fingerprint one by one. With more, their number is seldom
/// the same by chance.
const MOST_HASHED_ON_PLANE: u32 = 1 << 14;

/// The same on a grid. It is higher, since there a ship that has moved is no repeat.
const MOST_HASHED_ON_GRID: u32 = 1 << 28;

/// A number that is the same for patterns of the same shape, and seldom otherwise.
pub(super) fn fingerprint(pattern: &Pattern) -> Result<u64> {
    let area = pattern.board_rect().or_else(|| pattern.bounding_box()).unwrap_or_default();
    let population = pattern.population();
    let most = if pattern.bounds().is_some() { MOST_HASHED_ON_GRID } else { MOST_HASHED_ON_PLANE };
    if population > most.into() {
        return Ok(FixedState::default().hash_one((population, area.width, area.height)));
    } else if pattern.plane().is_none() {
        return Ok(board_fingerprint(pattern.as_board().expect("it is held as a board")));
    }
    let hashes = pattern.words_from(area.corner())?.map(|(place, word)| word_hash(place, word));
    Ok(hashes.fold(0, u64::wrapping_add))
}

pub(super) fn board_fingerprint(board: &Board) -> u64 {
    let mut sum = 0_u64;
    for (y, row) in (0..).zip(board.words().chunks(board.stride().max(1))) {
        let hashes = (0..).zip(row).map(|(column, &word)| word_hash([64 * column, y], word));
        sum = hashes.fold(sum, u64::wrapping_add);
    }
    sum
}

/// It is zero for an empty word.
#[inline]
fn word_hash([x, y]: Place, word: u64) -> u64 {
    let factor = ((y << 32 ^ x) as u64).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let product = u128::from(word) * u128::from(factor);
    product as u64 ^ (product >> 64) as u64
}
