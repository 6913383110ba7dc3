//! New boards made of a board's cells.

use super::Board;
use crate::Result;
use crate::geometry::word_at;

impl Board {
    /// A board of `size` whose top left cell is this one's cell at `corner`. It may reach beyond
    /// this one, and is dead there. It has the same rule and generation, and dead edges.
    pub(crate) fn window(&self, corner: [i64; 2], size: (usize, usize)) -> Result<Self> {
        let ([left, top], (width, height)) = (corner, size);
        let mut window = Self::new(width, height)?;
        (window.rule, window.generation) = (self.rule, self.generation.clone());
        for y in top.max(0)..top.saturating_add(height as i64).min(self.height as i64) {
            let row = self.row(y as usize);
            window.edit_row((y - top) as usize, |words| {
                for (index, cells) in (0..).zip(words) {
                    *cells = word_at(row, left.saturating_add(64 * index));
                }
            });
        }
        Ok(window)
    }

    /// The board whose rows are this one's columns, as [`Board::new`] makes it otherwise.
    pub(crate) fn transposed(&self) -> Result<Self> {
        let mut turned = Self::new(self.height, self.width)?;
        for top in (0..self.height).step_by(64) {
            for left in (0..self.width).step_by(64) {
                let mut square = [0; 64];
                for (word, y) in square.iter_mut().zip(top..self.height) {
                    *word = self.row(y)[left / 64];
                }
                crate::kernel::transpose(&mut square);
                for (word, y) in square.into_iter().zip(left..self.width) {
                    turned.edit_row(y, |row| row[top / 64] = word);
                }
            }
        }
        Ok(turned)
    }
}
