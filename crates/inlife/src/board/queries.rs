//! Counting the live cells of a board, and finding where they lie.

use super::Board;
use crate::kernel::{Backend, with_cpu};
use std::ops::Range;

impl Board {
    /// The number of live cells.
    pub fn population(&self) -> u64 {
        with_cpu!(Backend::default(), |_cpu| {
            let mut population = 0;
            for word in self.words.iter() {
                population += u64::from(word.count_ones());
            }
            population
        })
    }

    /// Whether fewer than `most` of its squares of 32×32 cells have a live cell.
    pub(crate) fn has_fewer_squares_than(&self, most: usize) -> bool {
        const WORDS_AT_ONCE: usize = 512;
        let mut squares = 0;
        for band in self.words.chunks(32 * self.stride().max(1)) {
            for first in (0..self.stride()).step_by(WORDS_AT_ONCE) {
                let mut any = [0; WORDS_AT_ONCE];
                for row in band.chunks(self.stride()) {
                    any.iter_mut().zip(&row[first..]).for_each(|(any, word)| *any |= word);
                }
                squares +=
                    bytemuck::cast_slice::<_, u32>(&any).iter().filter(|&&half| half != 0).count();
            }
            if squares >= most {
                return false;
            }
        }
        true
    }

    /// The columns and the rows that the live cells span, if there are any.
    pub fn bounding_box(&self) -> Option<(Range<usize>, Range<usize>)> {
        let alive = |word: &u64| *word != 0;
        let top = self.words.iter().position(alive)? / self.stride();
        let bottom = self.words.iter().rposition(alive)? / self.stride() + 1;
        let (mut left, mut right) = (self.width, 0);
        for row in (top..bottom).map(|y| self.row(y)) {
            // Only the words at or beyond the box so far can widen it.
            if let Some(at) = row.iter().take(left / 64 + 1).position(alive) {
                left = left.min(at * 64 + row[at].trailing_zeros() as usize);
            }
            if let Some(at) = row[right / 64..].iter().rposition(alive).map(|at| at + right / 64) {
                right = right.max(at * 64 + 64 - row[at].leading_zeros() as usize);
            }
        }
        Some((left..right, top..bottom))
    }
}
