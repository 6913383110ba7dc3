//! The live cells of a file, straight onto the bounded grid that its rule names. This takes no
//! memory but the board's, however long the runs are.

use super::cells::Sink;
use crate::board::last_word_mask;
use crate::pattern::centred;
use crate::{BigInt, Board, Bounds, Result};
use num_traits::ToPrimitive;

pub(super) struct GridCells {
    board: Board,
    /// Where the cells' `(0, 0)` lies on the board.
    origin: (i64, i64),
    has_strays: bool,
}

impl GridCells {
    /// For cells whose `(0, 0)` lies at `corner` on the plane. `None` if a side is infinite.
    pub fn new(
        bounds: Bounds,
        corner: &(BigInt, BigInt),
        max_memory: Option<usize>,
    ) -> Result<Option<Self>> {
        let Some((width, height)) = bounds.width.zip(bounds.height) else { return Ok(None) };
        let origin =
            (&corner.0 - centred(width)).to_i64().zip((&corner.1 - centred(height)).to_i64());
        let Some(origin) = origin else { return Ok(None) };
        let board = Board::new_within(width, height, max_memory)?;
        Ok(Some(Self { board, origin, has_strays: false }))
    }

    /// The board, unless a live cell lay beyond it.
    pub fn finish(self) -> Option<Board> {
        (!self.has_strays).then_some(self.board)
    }

    /// The column and the row at which `length` cells start, if they are all on the board.
    #[inline]
    fn place(&mut self, x: i64, y: i64, length: u64) -> Option<(usize, usize)> {
        let within = |at: i64, origin, length: u64, side: usize| {
            let at = usize::try_from(at.checked_add(origin)?).ok()?;
            (at as u64 + length <= side as u64).then_some(at)
        };
        let x = within(x, self.origin.0, length, self.board.width());
        let place = x.zip(within(y, self.origin.1, 1, self.board.height()));
        self.has_strays |= place.is_none();
        place
    }
}

impl Sink for GridCells {
    fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        if let Some((start, y)) = self.place(x, y, length) {
            let end = start + length as usize;
            self.board.edit_row(y, |row| {
                let words = &mut row[start / 64..end.div_ceil(64)];
                let (last, earlier) = (words.len() - 1, words[0]);
                // Cells come in reading order, so only the first word has any yet.
                words.fill(u64::MAX);
                words[0] = earlier | u64::MAX << (start % 64);
                words[last] &= last_word_mask(end);
            });
        }
        Ok(())
    }

    #[inline]
    fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        let Some(last) = word.checked_ilog2() else { return Ok(()) };
        let first = word.trailing_zeros();
        if let Some((x, y)) = self.place(x + i64::from(first), y, (last + 1 - first).into()) {
            let cells = u128::from(word >> first) << (x % 64);
            self.board.edit_row(y, |row| {
                row[x / 64] |= cells as u64;
                if let Some(next) = row.get_mut(x / 64 + 1) {
                    *next |= (cells >> 64) as u64;
                }
            });
        }
        Ok(())
    }
}
