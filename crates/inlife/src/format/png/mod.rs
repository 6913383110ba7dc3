//! One generation as a picture, with live cells in black.
//!
//! Text chunks record the scale, the margin and the grid lines, so that a picture reads back as the
//! same board, and a picture of densities is not taken for one.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{check, layout, of_greys, write};

use crate::geometry::{set_bits, word_at};

const SCALE_KEY: &str = "inlife scale";
/// The cells on each side that are not part of the board. There are none without it.
const MARGIN_KEY: &str = "inlife margin";
/// The width of the grid lines, which is 1. There are none without it.
const GRID_KEY: &str = "inlife grid";

/// `row` after `margin` dead cells, with each cell repeated `times`. It is in `wide`, unless it is
/// `row` itself.
fn widened<'a>(row: &'a [u64], margin: usize, times: usize, wide: &'a mut [u64]) -> &'a [u64] {
    if times == 1 && margin == 0 {
        return row;
    } else if times == 1 {
        let columns = (-(margin as i64)..).step_by(64);
        wide.iter_mut().zip(columns).for_each(|(word, x)| *word = word_at(row, x));
        return wide;
    }
    wide.fill(0);
    for (index, &word) in row.iter().enumerate() {
        for first in set_bits(word).map(|bit| (margin + index * 64 + bit) * times) {
            (first..first + times).for_each(|x| wide[x / 64] |= 1 << (x % 64));
        }
    }
    wide
}
