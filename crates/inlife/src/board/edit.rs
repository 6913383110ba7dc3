//! Combining, rotating and reflecting boards, a word at a time.

use super::Board;
use crate::Result;
use crate::geometry::{SetOperation, Symmetry, word_at};

impl Board {
    /// Combines the cells under `other` with its own. Its corner lies on the first cell of word
    /// `first_word` in row `top`, and it must end within this board.
    pub(crate) fn combine(
        &mut self,
        operation: SetOperation,
        other: &Self,
        [first_word, top]: [usize; 2],
    ) {
        for y in 0..other.height {
            self.edit_row(top + y, |row| {
                operation.apply_to_words(&mut row[first_word..], other.row(y))
            });
        }
    }

    /// The image of the board within its own frame, with its rule and generation, and dead edges.
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let mut image = if symmetry.transposes() { self.transposed()? } else { self.try_clone()? };
        (image.rule, image.generation) = (self.rule, self.generation.clone());
        image.edges = Default::default();
        let ([mirrors_x, mirrors_y], stride) = (symmetry.mirrors(), image.stride());
        // Reversing all the words reverses the rows too, and reversing each row then undoes half of that.
        if mirrors_y {
            image.words.reverse();
        }
        let spare_bits = (64 * stride - image.width) as i64;
        for row in image.words.chunks_exact_mut(stride.max(1)) {
            if mirrors_x != mirrors_y {
                row.reverse();
            }
            if mirrors_x {
                row.iter_mut().for_each(|word| *word = word.reverse_bits());
                (0..stride).for_each(|at| row[at] = word_at(row, 64 * at as i64 + spare_bits));
            }
        }
        Ok(image)
    }
}
