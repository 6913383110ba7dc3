//! A bounded grid whose cells are held on the plane, so that it costs only what is alive.
//!
//! [`frame`] says where the grid lies, [`halo`] what lies beyond its edges, and [`run`] advances it.

mod frame;
mod halo;
mod run;

pub(super) use frame::Frame;
pub(super) use run::SparseRun;

use super::bounded::Bounded;
use crate::Result;
use crate::board::Board;
use crate::geometry::Rect;
use crate::plane::Plane;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub(super) struct Sparse {
    /// All its live cells are within the frame. Change them only through [`Sparse::plane_mut`].
    pub plane: Plane,
    pub frame: Frame,
    /// The same cells as a board, once a caller has asked for that, if there was memory for it.
    board: OnceLock<Option<Arc<Board>>>,
}

impl Sparse {
    pub fn new(plane: Plane, frame: Frame) -> Self {
        Self { plane, frame, board: OnceLock::new() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self::new(self.plane.try_clone()?, self.frame))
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
}
