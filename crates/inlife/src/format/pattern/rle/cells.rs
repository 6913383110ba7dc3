//! Where the live cells of an RLE body go: to the plane, or straight onto the bounded grid that its
//! rule names. That takes no memory but the board's, however long the runs are.

use crate::Result;
use crate::board::Board;
use crate::geometry::{Bounds, Point, last_word_mask, offset, paint_word};
use crate::plane::PlaneBuilder;
use num_traits::ToPrimitive;

pub(super) trait Sink {
    /// Adds `length` live cells, from `(x, y)` to the right.
    fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()>;

    /// Adds the live cells among 64, the first of which is at `(x, y)` and in bit 0.
    fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()>;
}

impl Sink for PlaneBuilder {
    fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        self.add_run(x, y, length)
    }

    #[inline]
    fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        self.add_word(x, y, word)
    }
}

pub(super) struct GridCells {
    board: Board,
    /// Where the cells' `(0, 0)` lies on the board.
    origin: (i64, i64),
    has_strays: bool,
}

impl GridCells {
    /// For cells whose `(0, 0)` lies at `corner` on the plane. `None` if a side is infinite.
    pub fn new(bounds: Bounds, corner: &Point) -> Result<Option<Self>> {
        let Some((width, height)) = bounds.size() else { return Ok(None) };
        let [x, y] = offset(&bounds.centred_corner(), corner);
        let Some(origin) = x.to_i64().zip(y.to_i64()) else { return Ok(None) };
        Ok(Some(Self { board: Board::new(width, height)?, origin, has_strays: false }))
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
            self.board.edit_row(y, |row| paint_word(row, x as i64, word >> first));
        }
        Ok(())
    }
}
