//! One generation on the caller's cells, beside the classic two-bit loop.

use crate::timing::{fastest, heading};
use inlife::{Array, Board};
use std::hint::black_box;

/// The old state stays in bit 0 while the new one is written to bit 1.
fn two_bit_loop(board: &mut [Vec<i32>]) {
    let (height, width) = (board.len(), board[0].len());
    for y in 0..height {
        for x in 0..width {
            let mut square = 0;
            for row in &board[y.saturating_sub(1)..height.min(y + 2)] {
                for cell in &row[x.saturating_sub(1)..width.min(x + 2)] {
                    square += cell & 1;
                }
            }
            board[y][x] |= i32::from(square == 3 || square - board[y][x] == 3) << 1;
        }
    }
    board.iter_mut().flatten().for_each(|cell| *cell >>= 1);
}

pub fn grids() {
    heading(&["board", "two-bit loop, µs", "`Vec<Vec<i32>>`", "ratio", "flat `u8`", "flat `bool`"]);
    for (width, height) in [(3, 4), (25, 25), (100, 100), (1024, 1024), (8192, 8192)] {
        let soup = Board::random(width, height, 0.5, 42, None).unwrap();
        let rows: Vec<Vec<i32>> =
            (0..height).map(|y| (0..width).map(|x| soup.get(x, y).into()).collect()).collect();
        let calls = (3_000_000 / (width * height)).clamp(1, 1000);
        let (plain, wanted) = microseconds(calls, &rows, |rows| two_bit_loop(rows));
        let (nested, found) = microseconds(calls, &rows, |rows| inlife::step(rows).unwrap());
        assert!(found == wanted);
        let bytes = flat::<u8>(&rows, &wanted, calls);
        let bools = flat::<bool>(&rows, &wanted, calls);
        println!(
            "| {width}×{height} | {plain:.3} | {nested:.3} | {:.1}× | {bytes:.3} | {bools:.3} |",
            plain / nested
        );
    }
}

fn flat<T: inlife::Cell + From<bool> + PartialEq>(
    rows: &[Vec<i32>],
    wanted: &[Vec<i32>],
    calls: usize,
) -> f64 {
    let flatten = |rows: &[Vec<i32>]| {
        rows.iter().flatten().map(|&cell| T::from(cell == 1)).collect::<Vec<T>>()
    };
    let width = rows[0].len();
    let (time, found) = microseconds(calls, &flatten(rows), |cells| {
        inlife::step(&mut Array::rows(cells, width, width).unwrap()).unwrap()
    });
    assert!(found == flatten(wanted));
    time
}

fn microseconds<T: Clone>(calls: usize, start: &T, step: impl Fn(&mut T)) -> (f64, T) {
    let (seconds, end) =
        fastest(|| start.clone(), |cells| (0..calls).for_each(|_| step(black_box(cells))));
    (seconds / calls as f64 * 1e6, end)
}
