//! Finding the copies of an object in a plane.
//!
//! The object is taken in pieces of 30×30 cells. A [template](super::tree::template) finds every place
//! where a piece fits, and the places of the next piece narrow those down. Once only a few are left,
//! each is checked against the whole object.

use super::Plane;
use super::leaf::LeafRows;
use super::tree::template::Template;
use crate::geometry::{Rect, SetOperation, offset};
use crate::run::Context;
use crate::{Error, Result};

/// The side of a piece. With the cells round it, it fills a template.
const PIECE: u8 = 30;

/// No more pieces are tried once there are so few places, or once so many have been.
const FEW_PLACES: u8 = 64;
const MOST_PIECES: usize = 64;

impl Plane {
    /// A plane with a live cell at each offset that puts `object` on live cells, with only dead
    /// cells round it. Only offsets that keep the object within `area` count.
    pub(crate) fn find(
        &self,
        object: &Self,
        area: Option<&Rect>,
        context: &Context,
    ) -> Result<Self> {
        let Some(bounds) = object.bounding_box() else {
            return Err(Error::Invalid("the pattern to find has no live cell".into()));
        };
        let (tree, mut rest, mut found) = (self.as_tree()?, object.try_clone()?, None::<Self>);
        for _ in 0..MOST_PIECES {
            context.poll()?;
            let piece = rest.first_piece()?;
            let square = piece.grown(1_u8);
            let is_last = piece.contains(&rest.bounding_box().unwrap_or_default());
            let places = tree.places_of(&object.template(&square)?)?;
            let mut offsets = Self::from_tree(places, offset(&square.corner(), &self.origin))?;
            if let Some(found) = &found {
                offsets.combine(SetOperation::Intersection, found)?;
            } else if let Some(area) =
                area.cloned().or_else(|| (!is_last).then(|| self.bounding_box())?)
            {
                offsets = offsets.cropped(&area.offsets_that_hold(&bounds))?;
            }
            if is_last {
                return Ok(offsets);
            } else if found.insert(offsets).population() <= FEW_PLACES.into() {
                break;
            }
            rest.combine(SetOperation::Difference, &Self::solid(&piece)?)?;
        }
        self.confirm(object, &found.expect("a piece has been tried"), context)
    }

    /// A square that holds the first live cell, and all of them if they fit.
    fn first_piece(&self) -> Result<Rect> {
        let bounds = self.bounding_box().expect("some cell is alive");
        if bounds.width <= PIECE.into() {
            return Ok(Rect::new(bounds.x, bounds.y, PIECE, PIECE));
        }
        let top_row = self.cropped(&Rect { height: 1_u8.into(), ..bounds })?;
        let first = top_row.bounding_box().expect("the top row is alive");
        Ok(Rect::new(first.x - PIECE / 2, first.y, PIECE, PIECE))
    }

    /// The live cells in a square of 32×32, and the dead cells there that touch a live one.
    fn template(&self, square: &Rect) -> Result<Template> {
        let board = self.to_board(&square.grown(1_u8), None)?;
        let widened = |y: usize| board.row(y)[0] | board.row(y)[0] >> 1 | board.row(y)[0] >> 2;
        let alive: LeafRows = std::array::from_fn(|y| (board.row(y + 1)[0] >> 1) as u32);
        let near = |y: usize| (widened(y) | widened(y + 1) | widened(y + 2)) as u32;
        Ok(Template { alive, dead: std::array::from_fn(|y| near(y) & !alive[y]) })
    }

    /// Those of the `candidates` at which all of `object` fits.
    fn confirm(&self, object: &Self, candidates: &Self, context: &Context) -> Result<Self> {
        let (cells, object, mut found) = (self.try_clone()?, object.try_clone()?, Self::default());
        // Most candidates fail on the object's own cells, and then its halo is never needed.
        let mut halo = None;
        for (dx, dy) in candidates.big_cells()? {
            context.poll()?;
            let by = [dx, dy];
            if object.shifted(&by)?.leaves_any(SetOperation::Difference, &cells)? {
                continue;
            }
            let halo = match &halo {
                Some(halo) => halo,
                None => halo.insert(object.halo()?),
            };
            if !halo.shifted(&by)?.leaves_any(SetOperation::Intersection, &cells)? {
                let [dx, dy] = by;
                found.set(dx, dy, true)?;
            }
        }
        Ok(found)
    }

    /// The dead cells that touch a live one.
    fn halo(&self) -> Result<Self> {
        let mut near = self.try_clone()?;
        for [dx, dy] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
            near.combine(SetOperation::Union, &near.shifted(&[dx.into(), dy.into()])?)?;
        }
        near.combine(SetOperation::Difference, self)?;
        Ok(near)
    }
}
