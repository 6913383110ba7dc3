//! Pattern algebra on a board. Its size never changes: a strip that needs more room moves to the plane.

use super::Pattern;
use super::bounded::Bounded;
use crate::Result;
use crate::board::Board;
use crate::geometry::{Point, Rect, SetOperation, offset};
use crate::plane::FEW_CELLS;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

impl Bounded {
    /// Combines the live cells with those of `other`, as far as the board goes. On failure they are
    /// unchanged.
    pub fn combine(&mut self, operation: SetOperation, other: &Pattern) -> Result<()> {
        let cells = other.board_rect().filter(|rect| *rect == self.rect());
        let cells = cells.or_else(|| other.bounding_box()).unwrap_or_default();
        let whole = self.rect();
        let changed = if operation.keeps_first() { &cells } else { &whole };
        let Some(area) = changed.intersection(&whole) else { return Ok(()) };
        if operation.keeps_first()
            && other.plane().is_some_and(|plane| plane.population() <= FEW_CELLS.into())
        {
            for (x, y) in other.big_cells()? {
                let Some((x, y)) = self.place_of([x, y]) else { continue };
                self.board.set(x, y, operation.apply(self.board.get(x, y).into(), 1) == 1);
            }
            return Ok(());
        }
        let (x, y) = self.place_of(area.corner()).expect("the area is on the board");
        let words = Rect::spanning([&area.x - x % 64, area.y.clone()], area.last());
        self.board.combine(operation, &*other.cells_in(&words)?, [x / 64, y]);
        Ok(())
    }

    pub fn shifted(&self, by: &Point) -> Result<Self> {
        // Along an infinite side the board itself moves.
        let frame = self.bounds().stretch(self.corner.clone(), &self.rect().moved(by));
        let corner = frame.corner();
        self.holding(self.window(&frame.shifted(-&by[0], -&by[1]))?, corner)
    }

    pub fn cropped(&self, rect: &Rect) -> Result<Self> {
        let whole = self.rect();
        let area = rect.intersection(&whole).unwrap_or(Rect::new(whole.x, whole.y, 0_u8, 0_u8));
        let part = Self { board: self.window(&area)?, corner: area.corner(), ..*self };
        self.holding(part.window(&self.rect())?, self.corner.clone())
    }

    /// A copy of the cells in `rect`, which may reach beyond the board, with dead edges.
    pub fn window(&self, rect: &Rect) -> Result<Board> {
        let size = [&rect.width, &rect.height].map(|side| side.to_usize().unwrap_or(usize::MAX));
        let far = |at: BigInt| at.to_i64().unwrap_or(i64::MIN);
        self.board.window(offset(&self.corner, &rect.corner()).map(far), size.into())
    }

    /// This grid with other cells, whose top left one lies at `corner`.
    fn holding(&self, board: Board, corner: Point) -> Result<Self> {
        Self::new(board, self.bounds(), corner, self.literal)
    }
}
