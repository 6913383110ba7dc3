//! Finding the copies of an object in a pattern.

use super::Pattern;
use crate::Result;
use crate::geometry::SetOperation;
use crate::run::Options;

impl Pattern {
    /// Each offset by which `object` can be shifted so that its live cells are alive here, and the
    /// other cells that touch them are dead. The offsets are the live cells of the result, which is
    /// on the plane, so it can hold any number of them.
    ///
    /// Only the object's cells matter, in this one phase and orientation. On a bounded grid it must
    /// lie wholly inside, and cells touch across joined edges.
    ///
    /// ```
    /// use inlife::Pattern;
    ///
    /// let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)])?;
    /// let two = block.shifted(10, 0)?.union(&block.shifted(-3, 7)?)?;
    /// let offsets = two.find(&block, &Default::default())?;
    /// assert_eq!(Vec::from_iter(offsets.cells()?), [(10, 0), (-3, 7)]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn find(&self, object: &Self, options: &Options) -> Result<Self> {
        options.run(self.bytes() + object.bytes(), |context| {
            let object = object.cells_as_plane(None)?;
            let cells = self.cells_to_read()?;
            let Some(frame) = self.sparse_frame() else {
                return cells.find(&object, None, context).map(Self::from);
            };
            let mut all = frame.halo(&cells, 1)?;
            all.combine(SetOperation::Union, &cells)?;
            all.find(&object, Some(&frame.rect()), context).map(Self::from)
        })
    }
}
