//! Copying a rectangle out of a board, or a board into a larger one.

use crate::{Board, Result};

impl Board {
    /// A board of `size` whose top left cell is this one's cell at `corner`. It may reach beyond
    /// this one, and is dead there. It has the same rule and generation, and dead edges.
    pub(crate) fn window(
        &self,
        corner: (i64, i64),
        size: (usize, usize),
        max_memory: Option<usize>,
    ) -> Result<Board> {
        let ((left, top), (width, height)) = (corner, size);
        let mut window = Board::new_within(width, height, max_memory)?;
        window.set_rule(self.rule());
        window.set_generation(self.generation().clone());
        let (first_word, shift) = (left.div_euclid(64), left.rem_euclid(64));
        for y in top.max(0)..top.saturating_add(height as i64).min(self.height() as i64) {
            let row = self.row(y as usize);
            let word = |at: i64| u128::from(row.get(at as usize).copied().unwrap_or(0));
            window.edit_row((y - top) as usize, |words| {
                for (at, cells) in (first_word..).zip(words) {
                    *cells = ((word(at + 1) << 64 | word(at)) >> shift) as u64;
                }
            });
        }
        Ok(window)
    }
}
