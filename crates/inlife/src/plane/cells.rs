//! The live cells of a plane in reading order: one at a time, or as runs.

use super::Plane;
use super::tree::bands::{Band, Bands, Coordinate, too_wide};
use super::tree::low_bits;
use crate::Result;
use crate::geometry::for_each_run;
use num_bigint::BigInt;

impl Plane {
    /// The live cells, with each coordinate modulo 2^64.
    pub(crate) fn wrapped_cells(&self) -> Result<impl Iterator<Item = (i64, i64)> + use<>> {
        let cells = Cells::new(self, |at| low_bits(&at))?;
        let add = |start: u64, more: u32| start.wrapping_add(more.into()) as i64;
        Ok(cells.map(move |([x, y], [dx, dy])| (add(x, dx), add(y, dy))))
    }

    /// The live cells, wherever they lie.
    pub(crate) fn big_cells(&self) -> Result<impl Iterator<Item = (BigInt, BigInt)> + use<>> {
        Ok(Cells::new(self, |at| at)?.map(|([x, y], [dx, dy])| (x + dx, y + dy)))
    }

    /// Calls `visit(x, y, length)` for each whole run of live cells. Places are relative to the
    /// corner of the bounding box, whose sides must be under 2^63.
    pub(crate) fn for_each_run(
        &self,
        mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
    ) -> Result<()> {
        let tree = self.as_tree()?;
        let Some(bounds) = tree.bounding_box() else { return Ok(()) };
        if bounds.longer_side().bits() > 63 {
            return Err(too_wide());
        }
        let corner = bounds.corner().map(|at| low_bits(&at).past(tree.level).wrapping_neg());
        for Band { top, pairs, .. } in Bands::new(tree.clone(), corner)? {
            let pairs =
                Vec::from_iter(pairs.into_iter().map(|(x, ids)| (x, ids.map(|id| tree.leaf(id)))));
            for y in 0..32 {
                let words = pairs.iter().map(|&(x, [west, east])| (x, west.row_with(east, y)));
                for_each_run(words, |x, length| visit(x, top.wrapping_add(y as u64), length))?;
            }
        }
        Ok(())
    }
}

/// Each live cell, as the corner of its pair of leaves and its place in them.
struct Cells<C> {
    bands: Bands<C>,
    band: Option<Band<C>>,
    /// The row of the band, and how many of its pairs have been read in that row.
    row: usize,
    pairs_read: usize,
    /// The cells of the last of those that are still to come.
    word: u64,
}

impl<C: Coordinate> Cells<C> {
    fn new(plane: &Plane, coordinate: fn(BigInt) -> C) -> Result<Self> {
        let tree = plane.as_tree()?;
        let corner = plane.origin.each_ref().map(|at| at - (BigInt::from(1) << tree.level));
        let mut bands = Bands::new(tree, corner.map(coordinate))?;
        Ok(Self { band: bands.next(), bands, row: 0, pairs_read: 0, word: 0 })
    }
}

impl<C: Coordinate> Iterator for Cells<C> {
    type Item = ([C; 2], [u32; 2]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.word == 0 {
            if let Some((_, ids)) = self.band.as_ref()?.pairs.get(self.pairs_read) {
                let [west, east] = ids.map(|id| self.bands.tree.leaf(id));
                (self.word, self.pairs_read) = (west.row_with(east, self.row), self.pairs_read + 1);
                continue;
            }
            (self.row, self.pairs_read) = ((self.row + 1) % 32, 0);
            if self.row == 0 {
                self.band = self.bands.next();
            }
        }
        let (band, x) = (self.band.as_ref()?, self.word.trailing_zeros());
        self.word &= self.word - 1;
        Some(([band.pairs[self.pairs_read - 1].0.clone(), band.top.clone()], [x, self.row as u32]))
    }
}
