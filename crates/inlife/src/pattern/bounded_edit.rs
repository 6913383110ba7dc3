//! Pattern algebra on a board. A finite side never changes, and a strip's board grows as it must.

use super::Pattern;
use super::bounded::Bounded;
use super::sparse::outside;
use crate::Result;
use crate::board::Board;
use crate::geometry::{Axis, Point, Rect, SetOperation, Symmetry, centred, offset};
use crate::plane::FEW_CELLS;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

impl Bounded {
    pub fn set(&mut self, cell: Point, alive: bool) -> Result<()> {
        let mut place = self.place_of(cell.clone());
        if alive && place.is_none() {
            self.cover(&Rect::spanning(cell.clone(), cell.clone()))?;
            place = self.place_of(cell);
        }
        place.into_iter().for_each(|(x, y)| self.board.set(x, y, alive));
        Ok(())
    }

    /// Combines the live cells with those of `other`. On failure they are unchanged.
    pub fn combine(&mut self, operation: SetOperation, other: &Pattern) -> Result<()> {
        let cells = other.board_rect().filter(|rect| *rect == self.rect());
        let cells = cells.or_else(|| other.bounding_box()).unwrap_or_default();
        if operation.keeps_second() {
            self.cover(&cells)?;
        }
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
        let mut corner = self.corner.clone();
        if let Some(axis) = self.endless {
            corner[axis as usize] += &by[axis as usize];
        }
        let frame = Rect { x: corner[0].clone(), y: corner[1].clone(), ..self.rect() };
        let cells = self.bounding_box().unwrap_or_default().moved(by);
        if !frame.contains(&cells) {
            return Err(outside(self.bounds(), &self.rect(), &cells));
        }
        let source = frame.shifted(-&by[0], -&by[1]);
        Ok(Self { corner, ..self.holding(self.window(&source)?)? })
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let mut board = self.board.transformed(symmetry)?;
        board.set_edges(self.board.edges().transformed(symmetry))?;
        let mut corner = match self.literal {
            true => self.corner.clone(),
            false => [centred(board.width()), centred(board.height())],
        };
        // An infinite side has no frame to turn in, so it turns about 0.
        let endless = self.endless.map(|axis| axis.transformed(symmetry));
        if let Some(axis) = endless {
            corner[axis as usize] =
                self.rect().transformed(symmetry).corner()[axis as usize].clone();
        }
        Ok(Self { board, corner, endless, literal: self.literal })
    }

    pub fn cropped(&self, rect: &Rect) -> Result<Self> {
        let whole = self.rect();
        let area = rect.intersection(&whole).unwrap_or(Rect::new(whole.x, whole.y, 0_u8, 0_u8));
        let part = Self { board: self.window(&area)?, corner: area.corner(), ..*self };
        self.holding(part.window(&self.rect())?)
    }

    /// A copy of the cells in `rect`, which may reach beyond the board, with dead edges.
    pub fn window(&self, rect: &Rect) -> Result<Board> {
        let size = [&rect.width, &rect.height].map(|side| side.to_usize().unwrap_or(usize::MAX));
        let far = |at: BigInt| at.to_i64().unwrap_or(i64::MIN);
        self.board.window(offset(&self.corner, &rect.corner()).map(far), size.into())
    }

    /// This grid, with other cells.
    fn holding(&self, mut board: Board) -> Result<Self> {
        board.set_rule(self.board.rule());
        board.set_generation(self.board.generation().clone());
        board.set_edges(self.board.edges())?;
        Ok(Self { board, corner: self.corner.clone(), ..*self })
    }

    /// Lengthens a strip's board until it holds `cells`. Fails if they are beyond a finite side.
    fn cover(&mut self, cells: &Rect) -> Result<()> {
        let whole = self.rect();
        if whole.contains(cells) {
            return Ok(());
        }
        let needed = self.bounding_box().unwrap_or_default().union(cells);
        // The spare length lets a row of single edits copy the board only now and then.
        let spare = needed.grown(needed.longer_side().to_u32().map_or(0, |side| side / 8));
        let longer = match self.endless {
            Some(Axis::X) => Rect { x: spare.x, width: spare.width, ..whole },
            Some(Axis::Y) => Rect { y: spare.y, height: spare.height, ..whole },
            None => whole,
        };
        if !longer.contains(cells) {
            return Err(outside(self.bounds(), &self.rect(), cells));
        }
        *self = Self { corner: longer.corner(), ..self.holding(self.window(&longer)?)? };
        Ok(())
    }
}
