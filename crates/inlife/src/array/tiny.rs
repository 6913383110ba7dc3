//! Boards of a few cells, for which setting up the vector code would take longer than stepping them.

use super::Encoding;
use super::raw::Nested;
use crate::rule::Rule;
use crate::run::TINY_CELLS;

/// Steps a board with dead edges; or, if a cell is neither 0 nor 1, returns false and leaves it.
#[inline(always)]
pub fn step(rows: &mut impl Nested, encoding: &Encoding, height: usize, rule: &Rule) -> bool {
    // Row `y` is `old[y + 1]`, between dead cells, and its east end is lowest as in a rule's squares.
    let mut old = [0u64; TINY_CELLS + 2];
    let mut valid = true;
    for y in 0..height {
        for cell in rows.row(y).chunks_exact(encoding.size()) {
            valid &= encoding.is_valid(cell);
            old[y + 1] = (old[y + 1] | u64::from(encoding.is_alive(cell))) << 1;
        }
    }
    for y in 0..if valid { height } else { 0 } {
        for (x, cell) in rows.row(y).chunks_exact_mut(encoding.size()).rev().enumerate() {
            let three = |row: usize| (old[row] >> x & 7) as usize;
            encoding.set(cell, rule.next_state(three(y) << 6 | three(y + 1) << 3 | three(y + 2)));
        }
    }
    valid
}
