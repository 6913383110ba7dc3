//! Cropping, turning and shifting a pattern on its way to a file.

use crate::geometry::{Rect, Symmetry, offset};
use crate::pattern::Pattern;
use crate::{Error, Result};
use num_bigint::BigInt;
use std::borrow::Cow;

/// What is done to a pattern, or to each frame of a GIF, as it is written: a crop, then a rotation
/// or a reflection, then a shift. The pattern itself is unchanged.
///
/// ```
/// use inlife::format::{self, Format, Framing, Style};
/// use inlife::{Pattern, Rect, Symmetry};
///
/// let pattern = Pattern::from_cells([(0, 0), (9, 9)])?;
/// let crop = Some(Rect::new(0, 0, 3_u8, 2_u8));
/// let framing = Framing { crop, symmetry: Symmetry::ROTATE_90, ..Framing::default() };
/// let style = Style::from(Format::Json).with_framing(framing);
/// assert_eq!(*format::to_bytes(&pattern, &style, &Default::default())?, *b"[[0,1],[0,0],[0,0]]\n");
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Framing {
    /// The cells to keep. A grid is cut down to this rectangle, and has dead edges. Any other
    /// pattern keeps its cells where they lie, and in a grid format or a picture this is the frame.
    pub crop: Option<Rect>,
    /// As in [`Pattern::transformed`].
    pub symmetry: Symmetry,
    /// To the right and down, as in [`Pattern::shifted`].
    pub shift: (BigInt, BigInt),
}

impl Default for Framing {
    fn default() -> Self {
        Self { crop: None, symmetry: Symmetry::IDENTITY, shift: Default::default() }
    }
}

/// A pattern that is ready to be written.
pub(super) struct Framed<'a> {
    pub pattern: Cow<'a, Pattern>,
    /// Where the crop's rectangle has gone, unless there is none or the pattern was cut down to it.
    pub crop: Option<Rect>,
}

impl<'a> From<&'a Pattern> for Framed<'a> {
    fn from(pattern: &'a Pattern) -> Self {
        Self { pattern: Cow::Borrowed(pattern), crop: None }
    }
}

impl Framed<'_> {
    /// The cells that a grid or a picture holds, if no run changes which they are.
    pub fn frame(&self) -> Option<Rect> {
        self.crop.clone().or_else(|| self.pattern.frame())
    }

    /// The cells that a picture shows.
    pub fn scene(&self) -> Option<Rect> {
        self.crop.clone().or_else(|| self.pattern.scene())
    }
}

impl Framing {
    pub(super) fn apply<'a>(&self, pattern: &'a Pattern) -> Result<Framed<'a>> {
        let mut framed = self.cropped_and_turned(pattern)?;
        if self.shift != Default::default() {
            let (dx, dy) = &self.shift;
            framed.pattern = Cow::Owned(framed.pattern.shifted(dx.clone(), dy.clone())?);
            framed.crop = framed.crop.map(|crop| crop.shifted(dx.clone(), dy.clone()));
        }
        Ok(framed)
    }

    /// A pattern with the grid and the frame that any generation of `pattern` gets, though not with
    /// its cells. It fails if they could not be framed, whichever cells a run leaves.
    pub(super) fn trial<'a>(&self, pattern: &'a Pattern) -> Result<Framed<'a>> {
        if *self == Self::default() {
            return Ok(pattern.into());
        } else if pattern.as_plane().is_some() {
            let empty = pattern.cropped(&Rect::default())?;
            let Framed { pattern, crop } = self.apply(&empty)?;
            return Ok(Framed { pattern: Cow::Owned(pattern.into_owned()), crop });
        }
        let framed = self.cropped_and_turned(pattern)?;
        self.check_shift(&framed).map(|()| framed)
    }

    fn cropped_and_turned<'a>(&self, pattern: &'a Pattern) -> Result<Framed<'a>> {
        let mut framed = match &self.crop {
            None => pattern.into(),
            Some(crop) if crop.is_empty() => {
                return Err(Error::Invalid(format!("the crop, {crop}, has no cells")));
            }
            Some(crop) if pattern.is_grid() => {
                let mut part = Pattern::from(pattern.to_board(crop)?);
                part.notes_mut().clone_from(pattern.notes());
                Framed { pattern: Cow::Owned(part), crop: None }
            }
            Some(crop) => {
                Framed { pattern: Cow::Owned(pattern.cropped(crop)?), crop: self.crop.clone() }
            }
        };
        if self.symmetry != Symmetry::IDENTITY {
            let turned = framed.pattern.transformed(self.symmetry)?;
            // A bounded grid turns within its frame, which is a turn about (0, 0) and then a shift.
            let boards = framed.pattern.board_rect().zip(turned.board_rect());
            let back = boards.map_or_else(Default::default, |(before, after)| {
                offset(&before.transformed(self.symmetry).corner(), &after.corner())
            });
            framed.crop = framed.crop.map(|crop| crop.transformed(self.symmetry).moved(&back));
            framed.pattern = Cow::Owned(turned);
        }
        Ok(framed)
    }

    /// Fails if the shift takes every cell that can be alive beyond a finite side of the grid.
    fn check_shift(&self, Framed { pattern, crop }: &Framed) -> Result<()> {
        let Some((bounds, grid)) = pattern.bounds().zip(pattern.board_rect()) else {
            return Ok(());
        };
        let (kept, (dx, dy)) = (crop.as_ref().unwrap_or(&grid), &self.shift);
        for (axis, side, by) in [(0, bounds.width, dx), (1, bounds.height, dy)] {
            let span = |rect: &Rect| (rect.corner()[axis].clone(), rect.last()[axis].clone());
            let ((start, end), (first, last)) = (span(&grid), span(kept));
            let (first, last) = (first.max(start.clone()), last.min(end.clone()));
            if side.is_some() && first <= last && (first + by > end || last + by < start) {
                return Err(Error::Invalid(format!(
                    "a shift by ({dx}, {dy}) takes every cell outside the grid, which has {} from \
                     {start} to {end}",
                    ["x", "y"][axis]
                )));
            }
        }
        Ok(())
    }
}
