//! Random soups that are the same on every machine.

use super::Board;
use crate::{Error, Result};

/// Densities are rounded to this many binary places.
const PLACES: u32 = 32;

impl Board {
    /// A board whose cells are each alive with probability `density`. The same arguments always
    /// give the same board: at a density of one half, its words are the outputs of SplitMix64.
    ///
    /// A board of more than `max_memory` bytes is refused.
    pub fn random(
        width: usize,
        height: usize,
        density: f64,
        seed: u64,
        max_memory: Option<usize>,
    ) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::Invalid(format!("expected a density from 0 to 1, found {density}")));
        }
        let mut board = Self::new_within(width, height, max_memory)?;
        let odds = (density * (1u64 << PLACES) as f64).round() as u64;
        let mut state = seed;
        // Each binary digit of the density, last first, halves the chance of life or of death.
        let mut random_word = || {
            let certain = (odds >> PLACES).wrapping_neg();
            (odds.trailing_zeros()..PLACES).fold(certain, |word, place| match odds >> place & 1 {
                1 => word | split_mix(&mut state),
                _ => word & split_mix(&mut state),
            })
        };
        for y in 0..if width == 0 { 0 } else { height } {
            board.edit_row(y, |row| row.fill_with(&mut random_word));
        }
        Ok(board)
    }
}

fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
