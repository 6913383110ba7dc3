//! Comparing the cells of patterns, wherever they lie.

use crate::{BigInt, Error, Pattern, Result};
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};

/// The most live cells that go into a fingerprint one by one. With more, their number is seldom
/// the same by chance.
const MOST_CELLS_HASHED: u32 = 1 << 14;

/// The most live cells of a plane that are compared.
const MOST_CELLS_COMPARED: usize = 1 << 28;

/// A number that is the same for patterns of the same shape, and seldom otherwise.
pub(super) fn fingerprint(pattern: &Pattern) -> Result<u64> {
    let mut hasher = FixedState::default().build_hasher();
    if let Some(board) = pattern.as_board() {
        (0..board.height()).for_each(|y| board.row(y).hash(&mut hasher));
        return Ok(hasher.finish());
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
pub(super) fn offset(
    from: &Pattern,
    to: &Pattern,
    max_memory: Option<usize>,
) -> Result<Option<(BigInt, BigInt)>> {
    let frame = |it: &Pattern| it.board_rect().or_else(|| it.bounding_box()).unwrap_or_default();
    let (start, end) = (frame(from), frame(to));
    let alike = (&start.width, &start.height) == (&end.width, &end.height)
        && match from.as_board() {
            Some(board) => Some(board) == to.as_board(),
            None => from.population() == to.population() && same_runs(from, to, max_memory)?,
        };
    Ok(alike.then(|| (end.x - start.x, end.y - start.y)))
}

/// Whether two patterns of one population have the same runs of live cells.
fn same_runs(first: &Pattern, second: &Pattern, max_memory: Option<usize>) -> Result<bool> {
    let room = max_memory.map_or(usize::MAX, |bytes| bytes / size_of::<[u64; 3]>());
    let (population, most) = (first.population(), MOST_CELLS_COMPARED.min(room));
    if population > most.into() {
        return Err(Error::TooBig(format!(
            "{population} live cells are too many to compare one by one; the limit is {most}"
        )));
    }
    let mut runs = Vec::new();
    first.for_each_run(|x, y, length| {
        runs.push([x, y, length]);
        Ok(())
    })?;
    let (mut runs, mut same) = (runs.into_iter(), true);
    second.for_each_run(|x, y, length| {
        same &= runs.next() == Some([x, y, length]);
        Ok(())
    })?;
    Ok(same)
}
