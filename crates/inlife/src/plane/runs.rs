//! A plane from runs of live cells: what most file formats hold.

use super::Plane;
use super::tree::Tree;
use super::tree::leaf_map::LeafMap;
use crate::geometry::Point;
use crate::run::{Buffer, budget};
use crate::{Error, Result};

/// The most live cells in one run. A run is stored in full, at some 11 bytes a cell.
pub const LONGEST_RUN: u64 = 1 << 26;

/// Runs of this many live cells are counted before any is stored, since a few bytes of a file can
/// ask for a great deal of memory.
const LONG_RUN: u64 = 1 << 10;

/// Gathers runs and words of live cells, in any order but fastest in reading order.
#[derive(Default)]
pub(crate) struct PlaneBuilder {
    leaves: LeafMap,
    long_runs: Buffer<[i64; 3]>,
}

impl PlaneBuilder {
    /// Brings to life `length` cells, from `(x, y)` to the right.
    #[inline]
    pub fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        if length > LONGEST_RUN {
            let message =
                format!("a run of {length} live cells is over the limit of {LONGEST_RUN}");
            return Err(Error::TooBig(message));
        }
        x.checked_add_unsigned(length.saturating_sub(1)).ok_or_else(past_last_column)?;
        match length {
            LONG_RUN.. => self.long_runs.push([x, y, length as i64]),
            _ => self.fill(x, y, length),
        }
    }

    #[inline]
    fn fill(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        for done in (0..length).step_by(64) {
            self.add_word(x + done as i64, y, u64::MAX >> (done + 64).saturating_sub(length))?;
        }
        Ok(())
    }

    /// Adds the live cells among 64, the first of which is at `(x, y)` and in bit 0.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        x.checked_add((word | 1).ilog2().into()).ok_or_else(past_last_column)?;
        let (mut cells, mut column) = (u128::from(word) << (x & 31), x >> 5);
        while cells != 0 {
            if cells as u32 != 0 {
                self.leaves.square([column, y >> 5])?[y as usize % 32] |= cells as u32;
            }
            (cells, column) = (cells >> 32, column + 1);
        }
        Ok(())
    }

    /// The plane on which the runs' `(0, 0)` lies at `origin`, under Life's rule.
    pub fn finish(mut self, origin: Point) -> Result<Plane> {
        let long_runs = std::mem::take(&mut self.long_runs);
        // The 32 rows of a band may share their squares, so only the fullest is sure to need its own.
        // A square then takes over 5 bytes for each cell of that row.
        let row_cells = |row: &[[i64; 3]]| row.iter().map(|run| run[2] as u64).sum::<u64>();
        let band_cells =
            |band: &[[i64; 3]]| band.chunk_by(|a, b| a[1] == b[1]).map(row_cells).max();
        let cells: u64 =
            long_runs.chunk_by(|a, b| a[1] >> 5 == b[1] >> 5).flat_map(band_cells).sum();
        budget::check(usize::try_from(cells.saturating_mul(5)).unwrap_or(usize::MAX))?;
        long_runs.iter().try_for_each(|&[x, y, length]| self.fill(x, y, length as u64))?;
        Plane::from_tree(Tree::from_squares(self.leaves.into_squares())?, origin)
    }
}

fn past_last_column() -> Error {
    Error::TooBig("a run of live cells goes past column 2^63".into())
}
