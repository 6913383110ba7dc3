//! The boards on which a solution is tried.

use super::Rows;
use crate::Result;
use crate::board::Board;

/// With this seed, the five largest boards hold all 512 states of a 3×3 square between them.
const SEED: u64 = 92;

/// The width, height and density of each random board. LeetCode allows sides of up to 25.
const RANDOM: [(usize, usize, f64); 15] = [
    (25, 1, 0.7),
    (1, 25, 0.7),
    (12, 2, 0.5),
    (2, 12, 0.5),
    (4, 4, 0.5),
    (7, 5, 0.4),
    (5, 7, 0.4),
    (8, 8, 0.4),
    (20, 11, 0.25),
    (11, 20, 0.35),
    (25, 25, 0.5),
    (25, 25, 0.5),
    (24, 25, 0.5),
    (25, 24, 0.5),
    (25, 23, 0.5),
];

/// The same boards each time, smallest first. They are few, since each may cost a process.
pub(super) fn standard() -> Result<Vec<Rows>> {
    let mut boards = vec![
        vec![vec![0]],
        vec![vec![1]],
        vec![vec![1; 3]],
        vec![vec![1]; 3],
        vec![vec![1; 3]; 3],
        vec![vec![0; 4]; 3],
        // A still life, and LeetCode's two examples.
        vec![vec![1; 2]; 2],
        vec![vec![1, 1], vec![1, 0]],
        vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]],
    ];
    for (seed, (width, height, density)) in (SEED..).zip(RANDOM) {
        let board = Board::random(width, height, density, seed, None)?;
        boards.push(from_fn(width, height, |x, y| board.get(x, y)));
    }
    boards.sort_by_key(size);
    Ok(boards)
}

/// Every board of exactly so many cells, those with the fewest live ones first.
pub(super) fn all_of(cells: usize) -> Vec<Rows> {
    let mut boards = Vec::new();
    for height in (1..=cells).filter(|&height| cells.is_multiple_of(height)) {
        let width = cells / height;
        let board = |bits: u32| from_fn(width, height, |x, y| bits >> (y * width + x) & 1 == 1);
        boards.extend((0..1 << cells).map(board));
    }
    boards.sort_by_cached_key(size);
    boards
}

pub(super) fn from_fn(width: usize, height: usize, alive: impl Fn(usize, usize) -> bool) -> Rows {
    (0..height).map(|y| (0..width).map(|x| alive(x, y).into()).collect()).collect()
}

/// What makes one board smaller than another: fewer cells, and then fewer live ones.
pub(super) fn size(board: &Rows) -> (usize, usize) {
    (board.len() * board[0].len(), board.iter().flatten().filter(|&&cell| cell == 1).count())
}
