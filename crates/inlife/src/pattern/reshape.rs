//! Moving a pattern to another grid, or to the plane. No live cell is ever cut off.

use super::bounded::Bounded;
use super::form::{grid_of, is_much_larger};
use super::{Pattern, World};
use crate::board::Board;
use crate::geometry::{Bounds, Edges, Extent, Rect, centred, offset};
use crate::plane::Plane;
use crate::rule::BoundedRule;
use crate::run::Scope;
use crate::{Error, Result};

impl Pattern {
    /// Changes the edges, the size or both; `None` keeps what the pattern has. With a new size the
    /// pattern is centred, and one from the plane gets dead edges unless `edges` says otherwise.
    ///
    /// A plaintext picture that has not been advanced needs no size: it becomes a grid in the frame
    /// in which it was drawn.
    ///
    /// If the live cells do not fit, this fails and changes nothing. Set the rule first: it decides
    /// what the cells mean.
    pub fn reshape(
        &mut self,
        edges: Option<Extent>,
        size: Option<(usize, usize)>,
        max_memory: Option<usize>,
    ) -> Result<()> {
        let _scope = Scope::enter(max_memory, self.bytes());
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        let present = self.bounds();
        let edges = match (edges, size) {
            (None, None) => return Ok(()),
            (Some(Extent::Infinite), None) => return self.unbound(),
            (Some(Extent::Infinite), Some(_)) => return invalid("the infinite plane has no size"),
            (Some(Extent::Bounded(edges)), _) => edges,
            (None, Some(_)) => present.map_or(Edges::Dead, |bounds| bounds.edges),
        };
        let bounds = match (size, present) {
            (Some((width, height)), _) => {
                Bounds { edges, width: Some(width), height: Some(height) }
            }
            (None, Some(present)) => Bounds { edges, ..present },
            (None, None) => return self.enter_drawn_frame(edges),
        };
        self.set_bounds(bounds)
    }

    /// Changes the rule and, if it has a suffix, the bounds. If that fails, nothing changes.
    pub fn set_bounded_rule(&mut self, new: BoundedRule, max_memory: Option<usize>) -> Result<()> {
        let (old, _scope) = (self.rule(), Scope::enter(max_memory, self.bytes()));
        self.set_rule(new.rule);
        let Some(bounds) = new.bounds else { return Ok(()) };
        self.set_bounds(bounds).inspect_err(|_| self.set_rule(old))
    }

    fn enter_drawn_frame(&mut self, edges: Edges) -> Result<()> {
        let why =
            "a pattern from the plane needs a size to have edges (--size, or size= in Python)";
        let frame = self.drawn_frame.as_ref().ok_or_else(|| Error::Invalid(why.into()))?;
        let mut board = self.to_board(frame)?;
        board.set_edges(edges)?;
        (self.world, self.drawn_frame) = (World::Bounded(Bounded::grid(board)), None);
        Ok(())
    }

    /// The cells of `board` as a grid of these bounds, which is centred as Golly's are.
    pub(crate) fn on_grid(board: Board, bounds: Bounds) -> Result<Self> {
        Ok(Self::new(World::Bounded(Bounded::new(board, bounds, bounds.centred_corner(), false)?)))
    }

    /// The cells of `plane`, where they lie, on such a grid if there are bounds.
    pub(crate) fn placed(plane: Plane, bounds: Option<Bounds>) -> Result<Self> {
        let Some(bounds) = bounds else { return Ok(plane.into()) };
        let cells = plane.bounding_box().unwrap_or_default();
        let frame = frame(bounds, &cells)?;
        if !frame.contains(&cells) {
            let why = format!("the pattern of {cells} reaches beyond the grid of {frame}");
            return Err(Error::Invalid(why));
        }
        Ok(Self::new(grid_of(plane, bounds, &frame, false)?))
    }

    fn set_bounds(&mut self, bounds: Bounds) -> Result<()> {
        let finite = bounds.size().is_some();
        if bounds.is_plane() {
            return self.unbound();
        } else if !finite && !bounds.edges.are_untwisted() {
            return Err(Error::Invalid("these edges need two finite sides".into()));
        } else if !finite {
            self.check_background_is_dead()?;
        }
        let same_size = |old: Bounds| (old.width, old.height) == (bounds.width, bounds.height);
        if self.bounds().is_some_and(same_size) {
            bounds.check()?;
            match self.world_mut() {
                World::Bounded(bounded) => bounded.board.set_edges(bounds.edges)?,
                World::Sparse(sparse) => sparse.frame.bounds = bounds,
                World::Plane(_) => unreachable!("it has bounds"),
            }
            return Ok(());
        }
        // A board keeps the space around its live cells if that fits too.
        let whole = self.board_rect().filter(|whole| frame(bounds, whole).is_ok());
        let kept = whole.or_else(|| self.bounding_box()).unwrap_or_default();
        let frame = frame(bounds, &kept)?;
        let mut source = frame.clone();
        if bounds.width.is_some() {
            source.x += kept.x - centred(kept.width);
        }
        if bounds.height.is_some() {
            source.y += kept.y - centred(kept.height);
        }
        let literal = finite && self.is_grid();
        let frame = if literal { Rect::new(0, 0, frame.width, frame.height) } else { frame };
        // A board that fills much of the new one is copied as it is, with no tree in between.
        let world = match self.bounded().filter(|old| !is_much_larger(&frame, &old.rect())) {
            Some(old) => {
                World::Bounded(Bounded::new(old.window(&source)?, bounds, frame.corner(), literal)?)
            }
            None => {
                let cells =
                    self.cells_to_read()?.shifted(&offset(&source.corner(), &frame.corner()))?;
                grid_of(cells, bounds, &frame, literal)?
            }
        };
        (self.world, self.drawn_frame) = (world, None);
        Ok(())
    }

    fn unbound(&mut self) -> Result<()> {
        self.check_background_is_dead()?;
        if self.bounds().is_some() {
            self.world = World::Plane(self.cells_as_plane(None)?);
        }
        Ok(())
    }

    /// Fails for a grid if the rule's background is alive, since the space added to a grid is dead.
    fn check_background_is_dead(&self) -> Result<()> {
        let rule = self.rule();
        if self.is_grid() && rule.background(self.generation()) {
            return Err(Error::Invalid(format!(
                "under {rule}, endless space is alive in this generation, and a grid's is dead: \
                 keep the grid bounded, or give the cells as a pattern file"
            )));
        }
        Ok(())
    }
}

/// Where Golly's grid of these bounds lies, or along an infinite side where `cells` do. Fails if
/// they are larger than the grid.
fn frame(bounds: Bounds, cells: &Rect) -> Result<Rect> {
    let frame = bounds.stretch(bounds.centred_corner(), cells);
    if cells.width > frame.width || cells.height > frame.height {
        let side = |side: Option<usize>| side.map_or("infinite".into(), |side| side.to_string());
        return Err(Error::Invalid(format!(
            "the live cells span {}x{}, and do not fit on a grid of {}x{}",
            cells.width,
            cells.height,
            side(bounds.width),
            side(bounds.height)
        )));
    }
    Ok(frame)
}
