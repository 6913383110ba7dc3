//! The definition of a generation, with two grids, as plainly as it can be written.
//!
//! It is thousands of times slower than the engines, and every one of them is tested against it.

use crate::geometry::Edges;
use crate::rule::Rule;

/// The generation after `grid`, whose rows must be equally long.
///
/// ```
/// use inlife::{Edges, Rule, reference};
///
/// let row = vec![vec![false; 3], vec![true; 3], vec![false; 3]];
/// assert_eq!(reference::next(&row, Rule::LIFE, Edges::Dead), vec![vec![false, true, false]; 3]);
/// ```
pub fn next(grid: &[Vec<bool>], rule: Rule, edges: Edges) -> Vec<Vec<bool>> {
    let height = grid.len();
    let width = grid.first().map_or(0, Vec::len);
    let alive = |x, y| edges.cell_at(x, y, width, height).is_some_and(|(x, y)| grid[y][x]);
    let next_state = |x: i64, y: i64| {
        let mut square = 0;
        for dy in -1..=1 {
            for dx in -1..=1 {
                square = square << 1 | usize::from(alive(x + dx, y + dy));
            }
        }
        rule.next_state(square)
    };
    (0..height as i64).map(|y| (0..width as i64).map(|x| next_state(x, y)).collect()).collect()
}
