//! Comparing the cells of patterns, wherever they lie.

use crate::{BigInt, Error, Pattern, Result};
use foldhash::quality::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};

/// The most live cells that go into a fingerprint one by one. With more, their number is seldom
/// the same by chance.
const MOST_CELLS_HASHED: u32 = 1 << 14;

/// The most live cells of a plane that are compared one by one.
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
            None if from.population() != to.population() => false,
            None => {
                start == end && same_nodes(from, to, max_memory) || same_runs(from, to, max_memory)?
            }
        };
    Ok(alike.then(|| (end.x - start.x, end.y - start.y)))
}

/// Whether two large and regular planes have the same tree. That shows them to be alike without
/// expanding either, but only if they lie in the same place.
fn same_nodes(first: &Pattern, second: &Pattern, max_memory: Option<usize>) -> bool {
    /// What a node takes while it is compared. With fewer cells than this to a node, runs are faster.
    const NODE_COST: usize = 256;
    let Some((first, second)) = first.as_plane().zip(second.as_plane()) else { return false };
    let cells = usize::try_from(first.population()).unwrap_or(usize::MAX);
    let mut room = cells.min(max_memory.unwrap_or(usize::MAX)) / NODE_COST;
    let first_nodes = |visit: &mut dyn FnMut(_) -> _| {
        first.for_each_node(|node| {
            room = room.checked_sub(1).ok_or(Error::Interrupted)?;
            visit(node)
        })
    };
    cells > MOST_CELLS_HASHED as usize
        && same_items(first_nodes, |visit| second.for_each_node(visit)).unwrap_or(false)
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
    same_items(
        |visit| first.for_each_run(|x, y, length| visit([x, y, length])),
        |visit| second.for_each_run(|x, y, length| visit([x, y, length])),
    )
}

/// Whether two walks visit the same items in the same order.
fn same_items<T: PartialEq>(
    first: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()>,
    second: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()>,
) -> Result<bool> {
    let mut items = Vec::new();
    first(&mut |item| {
        items.push(item);
        Ok(())
    })?;
    let (mut items, mut same) = (items.into_iter(), true);
    second(&mut |item| {
        same &= items.next() == Some(item);
        Ok(())
    })?;
    Ok(same && items.next().is_none())
}
