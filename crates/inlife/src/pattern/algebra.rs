//! Patterns as values: moved, turned, cropped, advanced and combined into new ones.
//!
//! On the plane all of it works on the quadtree, so the cost follows the number of different
//! squares, and not of cells. A new pattern keeps the notes and the generation of the first.

use super::bounded::Bounded;
use super::sparse::{Frame, Sparse};
use super::{Pattern, World};
use crate::geometry::{Point, Rect, SetOperation, Symmetry, offset};
use crate::run::{Options, Reservation};
use crate::{Error, Result};
use num_bigint::{BigInt, BigUint};
use std::borrow::Cow;

impl Pattern {
    /// A copy that is some generations on.
    pub fn after(&self, generations: u64) -> Result<Self> {
        self.after_with(generations, &Options::default())
    }

    /// The same, with options. The copy holds none of the caches that the run needed.
    pub fn after_with(&self, generations: impl Into<BigUint>, options: &Options) -> Result<Self> {
        options.run(self.bytes(), |context| {
            let mut later = self.try_clone()?;
            let start = later.bytes();
            later.run(generations, context)?;
            if let World::Plane(plane) | World::Sparse(Sparse { plane, .. }) = &mut later.world {
                plane.drop_caches(2 * start)?;
            }
            Ok(later)
        })
    }

    /// The population now, and after each of the next `generations`. The pattern is unchanged.
    pub fn populations(&self, generations: usize, options: &Options) -> Result<Vec<BigUint>> {
        options.run(self.bytes(), |context| {
            let _counts = Reservation::new(generations.saturating_mul(size_of::<BigUint>()))
                .map_err(|error| error.for_purpose("the counts"))?;
            let (mut counts, mut pattern) = (vec![self.population()], self.clone_cells()?);
            context.drive(generations, |left, context| {
                pattern.run(1_u8, &context.first(1, left))?;
                counts.push(pattern.population());
                Ok(1_u8)
            })?;
            Ok(counts)
        })
    }

    /// A copy that lies `dx` to the right and `dy` down. A live cell that would leave a bounded grid
    /// is an error, even on a torus.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        let by = [dx.into(), dy.into()];
        if self.bounds().is_some() {
            self.check_holds(&self.bounding_box().unwrap_or_default().moved(&by))?;
        }
        Ok(self.with_world(match &self.world {
            World::Plane(plane) => World::Plane(plane.shifted(&by)?),
            World::Bounded(bounded) => World::Bounded(bounded.shifted(&by)?),
            World::Sparse(it) => World::Sparse(Sparse::new(it.plane.shifted(&by)?, it.frame)),
        }))
    }

    /// A copy that is rotated or reflected: on the plane about the cell (0, 0), and on a bounded
    /// grid within its frame, whose sides a quarter turn swaps. The rule stays as it is, even if it
    /// lacks this symmetry.
    ///
    /// ```
    /// use inlife::{Pattern, Symmetry};
    ///
    /// let turned = Pattern::from_cells([(3, 1)])?.transformed(Symmetry::ROTATE_90)?;
    /// assert!(turned.get(-1, 3));
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let Some((bounds, rect)) = self.bounds().zip(self.board_rect()) else {
            return Ok(self.with_world(World::Plane(self.cells_to_read()?.transformed(symmetry)?)));
        };
        let (bounds, turned) = (bounds.transformed(symmetry), rect.transformed(symmetry));
        let literal = self.is_grid();
        let corner = if literal { rect.corner() } else { bounds.centred_corner() };
        // An infinite side has no frame to turn in, so it turns about 0.
        let corner = bounds.stretch(corner, &turned).corner();
        Ok(self.with_world(match self.bounded() {
            Some(it) => World::Bounded(Bounded::new(
                it.board.transformed(symmetry)?,
                bounds,
                corner,
                literal,
            )?),
            None => {
                let cells = self.cells_to_read()?.transformed(symmetry)?;
                let frame = Frame::new(bounds, &corner, literal).expect("it is as large");
                World::Sparse(Sparse::new(
                    cells.shifted(&offset(&turned.corner(), &corner))?,
                    frame,
                ))
            }
        }))
    }

    /// A copy with only the live cells in `rect`, where they lie and on the same grid. For a board
    /// of the rectangle's own size, see [`Pattern::to_board`].
    pub fn cropped(&self, rect: &Rect) -> Result<Self> {
        Ok(self.with_world(match &self.world {
            World::Plane(plane) => World::Plane(plane.cropped(rect)?),
            World::Bounded(bounded) => World::Bounded(bounded.cropped(rect)?),
            World::Sparse(it) => World::Sparse(Sparse::new(it.plane.cropped(rect)?, it.frame)),
        }))
    }

    /// Combines the live cells with those of `other`, in place. It is an error, which changes
    /// nothing, if the two differ in their rules or their grids. Two finite grids are laid on each
    /// other, even if one has its corner at (0, 0) and the other its centre.
    pub fn combine(&mut self, operation: SetOperation, other: &Self) -> Result<()> {
        self.check_alike(other)?;
        self.combine_cells(operation, &*self.aligned(other)?)
    }

    /// The same, as a new pattern with no notes.
    pub fn combined(&self, operation: SetOperation, other: &Self) -> Result<Self> {
        self.check_alike(other)?;
        let mut result = self.clone_cells()?;
        result.combine_cells(operation, &*self.aligned(other)?)?;
        Ok(result)
    }

    /// The cells that are alive in either. See [`Pattern::combine`].
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Union, other)
    }

    /// The cells that are alive in both.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Intersection, other)
    }

    /// The cells that are alive here, and not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Difference, other)
    }

    /// The cells that are alive in exactly one.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::SymmetricDifference, other)
    }

    /// Whether every live cell is alive in `other` too. Their rules and grids must be the same.
    pub fn is_subset(&self, other: &Self) -> Result<bool> {
        self.check_alike(other)?;
        let other = &*self.aligned(other)?;
        match self.plane().zip(other.plane()) {
            Some((own, other)) => Ok(!own.leaves_any(SetOperation::Difference, other)?),
            None => Ok(self.difference(other)?.is_empty()),
        }
    }

    /// What `==` gives, or an error if there is no memory to compare them.
    pub fn try_eq(&self, other: &Self) -> Result<bool> {
        if self.bounded_rule() != other.bounded_rule()
            || self.has_live_background() != other.has_live_background()
        {
            return Ok(false);
        }
        let other = &*self.aligned(other)?;
        match self.plane().zip(other.plane()) {
            Some((own, other)) => Ok(!own.leaves_any(SetOperation::SymmetricDifference, other)?),
            None => Ok(self.offset_to(other)? == Some(Point::default())),
        }
    }

    /// `other`, which has the same bounds, with its frame where this pattern's is.
    fn aligned<'a>(&self, other: &'a Self) -> Result<Cow<'a, Self>> {
        let Some((own, its)) = self.frame().zip(other.frame()).filter(|(own, its)| own != its)
        else {
            return Ok(Cow::Borrowed(other));
        };
        let frame =
            other.bounds().and_then(|bounds| Frame::new(bounds, &own.corner(), other.is_grid()));
        Ok(Cow::Owned(Self::new(match other.plane().zip(frame) {
            Some((plane, frame)) => World::Sparse(Sparse::new(
                plane.shifted(&offset(&its.corner(), &own.corner()))?,
                frame,
            )),
            None => World::Bounded(Bounded { corner: own.corner(), ..other.to_dense()? }),
        })))
    }

    pub(super) fn with_world(&self, world: World) -> Self {
        Self { notes: self.notes.clone(), ..Self::new(world) }
    }

    /// Fails, with the way to convert one, unless a cell means the same in both.
    fn check_alike(&self, other: &Self) -> Result<()> {
        let (rule, other_rule) = (self.rule(), other.rule());
        let grid = |it: &Self| match it.bounds() {
            Some(bounds) => format!("the {} grid :{bounds}", bounds.name()),
            None => "the infinite plane".into(),
        };
        let why = if rule != other_rule {
            format!("the rules differ, {rule} and {other_rule}: set the rule of one to the other's")
        } else if self.bounds() != other.bounds() {
            format!(
                "the edges differ, {} and {}: reshape one to the other's edges and size, or copy its \
                 cells where they lie with set_cells",
                grid(self),
                grid(other)
            )
        } else if self.has_live_background() != other.has_live_background() {
            format!("under {rule} only one has a live background: advance one by a generation")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(why))
    }
}
