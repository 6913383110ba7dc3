//! Reading and changing a pattern's cells in place: one at a time, in bulk, or by the rectangle.

use super::sparse::Sparse;
use super::{Pattern, World};
use crate::geometry::{Rect, SetOperation};
use crate::plane::Plane;
use crate::{Error, Result};
use num_bigint::BigInt;

impl Pattern {
    /// A pattern on the plane with these live cells, under Life's rule.
    ///
    /// ```
    /// let mut blinker = inlife::Pattern::from_cells([(-1, 0), (0, 0), (1, 0)])?;
    /// blinker.advance(1)?;
    /// assert!(blinker.get(0, -1));
    /// assert_eq!(Vec::from_iter(blinker.cells()?), [(0, -1), (0, 0), (0, 1)]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn from_cells<T: Into<BigInt>>(cells: impl IntoIterator<Item = (T, T)>) -> Result<Self> {
        Plane::from_cells(cells.into_iter().map(|(x, y)| [x.into(), y.into()])).map(Self::from)
    }

    /// Whether the cell at `(x, y)` is alive. Outside a bounded grid none is.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.get(x, y),
            World::Bounded(bounded) => {
                bounded.place_of([x.into(), y.into()]).is_some_and(|(x, y)| bounded.board.get(x, y))
            }
        }
    }

    /// Sets the cell at `(x, y)`. A live cell outside a bounded grid is an error.
    ///
    /// It costs the same however large the pattern is, and does not slow the next step.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        let (x, y) = (x.into(), y.into());
        let place = self.bounded().and_then(|it| it.place_of([x.clone(), y.clone()]));
        if alive && place.is_none() && self.bounds().is_some() {
            self.make_room(&Rect::new(x.clone(), y.clone(), 1_u8, 1_u8))?;
        }
        match self.world_mut() {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.set(x, y, alive)?,
            World::Bounded(it) => place.into_iter().for_each(|(x, y)| it.board.set(x, y, alive)),
        }
        self.drawn_frame = None;
        Ok(())
    }

    /// Sets all these cells or, after an error, none.
    pub fn set_cells<T: Into<BigInt>>(
        &mut self,
        cells: impl IntoIterator<Item = (T, T)>,
        alive: bool,
    ) -> Result<()> {
        self.set_cells_of(&Self::from_cells(cells)?, alive)
    }

    /// The same for the live cells of `other`, where they lie, whatever its rule and edges.
    pub fn set_cells_of(&mut self, other: &Self, alive: bool) -> Result<()> {
        self.combine_cells(SetOperation::setting(alive), other)
    }

    /// Sets every cell of `rect`.
    pub fn fill(&mut self, rect: &Rect, alive: bool) -> Result<()> {
        let rect = match alive {
            true => Some(rect.clone()).filter(|rect| !rect.is_empty()),
            // No cell is alive beyond this, and it is cheaper to find than the bounding box.
            false => rect.intersection(&self.board_rect().unwrap_or_else(Plane::reach)),
        };
        let Some(rect) = rect else { return Ok(()) };
        let cells = match &self.world {
            // The cells that are there may be few enough to be cleared one by one.
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) if !alive => {
                plane.cropped(&rect)?
            }
            _ => Plane::solid(&rect)?,
        };
        self.set_cells_of(&cells.into(), alive)
    }

    /// Replaces the cells in `rect` with those of `source`, where they lie. Its rule and edges do
    /// not matter. A live cell of it outside `rect` is an error, so that none is lost by mistake.
    pub fn paste(&mut self, rect: &Rect, source: &Self) -> Result<()> {
        if let Some(cells) = source.bounding_box().filter(|cells| !rect.contains(cells)) {
            return Err(Error::Invalid(format!(
                "the live cells, {cells}, reach beyond {rect}: shift or crop them first"
            )));
        }
        // As one edit, it either happens or does not.
        let mut changes = self.cells_as_plane(Some(rect))?;
        changes.combine(SetOperation::SymmetricDifference, &source.cells_as_plane(None)?)?;
        self.combine_cells(SetOperation::SymmetricDifference, &changes.into())
    }

    /// Combines the live cells with those of `other`, whatever its rule and edges.
    pub(super) fn combine_cells(&mut self, operation: SetOperation, other: &Self) -> Result<()> {
        let has_same_frame = self.frame().is_some_and(|frame| other.frame() == Some(frame));
        if operation.keeps_second() && self.bounds().is_some() && !has_same_frame {
            self.make_room(&other.bounding_box().unwrap_or_default())?;
        }
        match self.world_mut() {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => {
                plane.combine(operation, &*other.cells_to_read()?)?
            }
            World::Bounded(bounded) => bounded.combine(operation, other)?,
        }
        self.drawn_frame = None;
        Ok(())
    }

    /// Gets ready for live cells in `cells`: a strip whose board is too short for them moves to the plane.
    fn make_room(&mut self, cells: &Rect) -> Result<()> {
        self.check_holds(cells)?;
        if let Some(strip) = self.bounded().filter(|it| !it.rect().contains(cells)) {
            let frame =
                strip.frame().ok_or_else(|| Error::TooBig("the strip is too wide".into()))?;
            self.world = World::Sparse(Sparse::new(self.cells_as_plane(None)?, frame));
        }
        Ok(())
    }

    /// Fails if `cells` reach beyond a finite side of the grid.
    pub(super) fn check_holds(&self, cells: &Rect) -> Result<()> {
        let (bounds, grid) = match &self.world {
            World::Plane(_) => return Ok(()),
            World::Bounded(it) => (it.bounds(), it.bounds().stretch(it.corner.clone(), cells)),
            World::Sparse(it) => (it.frame.bounds, it.frame.stretch(cells)),
        };
        if grid.contains(cells) {
            return Ok(());
        }
        let [right, bottom] = grid.last();
        let columns = bounds.width.map(|_| format!("x from {} to {right}", grid.x));
        let rows = bounds.height.map(|_| format!("y from {} to {bottom}", grid.y));
        let limits = Vec::from_iter(columns.into_iter().chain(rows)).join(" and ");
        let why = format!("live cells of {cells} would lie outside the grid, which has {limits}");
        Err(Error::Invalid(why))
    }
}
