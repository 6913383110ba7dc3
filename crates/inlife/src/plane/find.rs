//! Finding the copies of an object in a plane.
//!
//! A [template](super::tree::template) of 32×32 cells finds a small object outright. For a larger
//! one it finds a corner, and each place where that fits is then checked in full.

use super::Plane;
use super::leaf::LeafRows;
use super::tree::template::Template;
use crate::geometry::{Point, Rect, SetOperation, offset};
use crate::run::Context;
use crate::{Error, Result};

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
        let is_small = *bounds.longer_side() <= 30_u8.into();
        let corner: Point = match is_small {
            true => bounds.corner().map(|at| at - 1),
            false => {
                let top_row = Rect { height: 1_u8.into(), ..bounds.clone() };
                let first = object.cropped(&top_row)?.bounding_box().expect("the top row is alive");
                [first.x - 15, first.y - 1]
            }
        };
        let template =
            object.template(&Rect::new(corner[0].clone(), corner[1].clone(), 32_u8, 32_u8))?;
        let places = self.as_tree()?.places_of(&template)?;
        let mut offsets = Self::from_tree(places, offset(&corner, &self.origin))?;
        if let Some(area) = area.cloned().or_else(|| (!is_small).then(|| self.bounding_box())?) {
            offsets = offsets.cropped(&area.offsets_that_hold(&bounds))?;
        }
        if is_small { Ok(offsets) } else { self.confirm(object, &offsets, context) }
    }

    /// The live cells in a square of 32×32, and the dead cells there that touch a live one.
    fn template(&self, square: &Rect) -> Result<Template> {
        let board = self.to_board(&square.grown(1), None)?;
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
