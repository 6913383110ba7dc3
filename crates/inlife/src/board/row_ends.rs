//! Finding the neighbours of cells in a vector that holds the first or the last word of a row.

use super::last_word_mask;
use crate::kernel::{Cpu, Row, Vector};

/// The cells beyond the two ends of a row, as they would lie in it: the one to the west in bit 0, and
/// the one to the east in the bit of the row's last cell.
pub type Beyond = [u64; 2];

/// What lies beside a row of this width.
#[inline(always)]
pub fn beyond(width: usize, west: bool, east: bool) -> Beyond {
    [west.into(), u64::from(east) << ((width - 1) % 64)]
}

/// Which lanes of a vector hold the first word of a row, and which the last.
#[derive(Clone, Copy)]
pub struct RowEnds<C: Cpu> {
    first: Vector<C>,
    last: Vector<C>,
    /// The bits past the end of a row.
    spare: Vector<C>,
}

impl<C: Cpu> RowEnds<C> {
    #[inline(always)]
    pub fn new(first: Vector<C>, last: Vector<C>, width: usize) -> Self {
        Self { first, last, spare: last & Vector::splat(last.cpu, !last_word_mask(width)) }
    }

    #[inline(always)]
    pub fn cpu(&self) -> C {
        self.first.cpu
    }

    /// Clears the bits past the end of a row.
    #[inline(always)]
    pub fn on_board(&self, cells: Vector<C>) -> Vector<C> {
        cells & !self.spare
    }

    /// The row of `cells`, given the words before and after each, and each lane's [`Beyond`].
    #[inline(always)]
    pub fn row(
        &self,
        [before, cells, after]: [Vector<C>; 3],
        beyond: Option<[Vector<C>; 2]>,
    ) -> Row<Vector<C>> {
        let west = cells.west_neighbours(before & !self.first);
        let east = cells.east_neighbours(after & !self.last);
        match beyond {
            Some(beyond) => {
                Row::new(west | beyond[0] & self.first, cells, east | beyond[1] & self.last)
            }
            None => Row::new(west, cells, east),
        }
    }
}
