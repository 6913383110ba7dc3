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
    if pattern.bounds().is_some() {
        return grid_fingerprint(pattern);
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

/// A hash of each word of 64 cells that is not empty, with its place. It is the same whether the grid is
/// held as a board or on the plane.
fn grid_fingerprint(pattern: &Pattern) -> Result<u64> {
    if let Some(board) = pattern.plane().is_none().then(|| pattern.as_board()).flatten() {
        return Ok(board_fingerprint(board));
    }
    let (mut sum, mut place, mut word) = (0_u64, (0, 0), 0);
    let mut add = |place, word| sum = sum.wrapping_add(word_hash(place, word));
    pattern.for_each_run(|x, y, length| {
        for column in x / 64..(x + length).div_ceil(64) {
            if place != (column, y) {
                add(std::mem::replace(&mut place, (column, y)), std::mem::take(&mut word));
            }
            let (first, end) = (x.saturating_sub(64 * column), (x + length - 64 * column).min(64));
            word |= u64::MAX << first & u64::MAX >> (64 - end);
        }
        Ok(())
    })?;
    add(place, word);
    Ok(sum)
}

pub(super) fn board_fingerprint(board: &Board) -> u64 {
    let mut sum = 0_u64;
    for (y, row) in (0..).zip(board.words().chunks(board.stride().max(1))) {
        sum = (0..)
            .zip(row)
            .fold(sum, |sum, (column, &word)| sum.wrapping_add(word_hash((column, y), word)));
    }
    sum
}

/// It is zero for an empty word.
#[inline]
fn word_hash((column, y): (u64, u64), word: u64) -> u64 {
    let factor = (y << 32 ^ column).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let product = u128::from(word) * u128::from(factor);
    product as u64 ^ (product >> 64) as u64
}
