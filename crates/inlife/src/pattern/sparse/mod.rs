//! A bounded grid whose cells are held on the plane, so that it costs only what is alive.
//!
//! [`frame`] says where the grid lies, [`halo`] what lies beyond its edges, and [`run`] advances it.

mod frame;
mod halo;
mod run;

pub(super) use frame::{Frame, outside};
pub(super) use run::SparseRun;

use super::bounded::Bounded;
use crate::Result;
use crate::board::Board;
use crate::geometry::{Point, Rect, SetOperation, Symmetry};
use crate::plane::Plane;
use std::sync::OnceLock;

#[derive(Debug)]
pub(super) struct Sparse {
    /// All its live cells are within the frame. Change them only through [`Sparse::plane_mut`].
    pub plane: Plane,
    pub frame: Frame,
    /// The same cells as a board, once a caller has asked for that, if there was memory for it.
    board: OnceLock<Option<Box<Board>>>,
}

impl Sparse {
    /// Fails if a live cell is outside the frame.
    pub fn new(plane: Plane, frame: Frame) -> Result<Self> {
        frame.check_holds(&plane.bounding_box().unwrap_or_default())?;
        Ok(Self::unchecked(plane, frame))
    }

    pub fn unchecked(plane: Plane, frame: Frame) -> Self {
        Self { plane, frame, board: OnceLock::new() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self::unchecked(self.plane.try_clone()?, self.frame))
    }

    pub fn plane_mut(&mut self) -> &mut Plane {
        self.board.take();
        &mut self.plane
    }

    /// The whole grid or, along an infinite side, the stretch that holds the live cells.
    pub fn rect(&self) -> Rect {
        match self.frame.bounds.size() {
            Some(_) => self.frame.rect(),
            None => self.frame.stretch(&self.plane.bounding_box().unwrap_or_default()),
        }
    }

    pub fn to_dense(&self) -> Result<Bounded> {
        let rect = self.rect();
        let board = self.plane.to_board(&rect, None)?;
        Bounded::new(board, self.frame.bounds, rect.corner(), self.frame.literal)
    }

    pub fn board(&self) -> Option<&Board> {
        self.board.get_or_init(|| Some(self.to_dense().ok()?.board.into())).as_deref()
    }

    pub fn set(&mut self, [x, y]: Point, alive: bool) -> Result<()> {
        if alive {
            self.frame.check_holds(&Rect::new(x.clone(), y.clone(), 1_u8, 1_u8))?;
        }
        self.plane_mut().set(x, y, alive)
    }

    pub fn combine(&mut self, operation: SetOperation, other: &Plane) -> Result<()> {
        if operation.keeps_second() {
            self.frame.check_holds(&other.bounding_box().unwrap_or_default())?;
        }
        self.plane_mut().combine(operation, other)
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let (frame, back) = self.frame.transformed(symmetry);
        Ok(Self::unchecked(self.plane.transformed(symmetry)?.shifted(&back)?, frame))
    }
}

impl Clone for Sparse {
    fn clone(&self) -> Self {
        Self::unchecked(self.plane.clone(), self.frame)
    }
}
