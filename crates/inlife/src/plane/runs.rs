//! A plane from runs of live cells, and runs from a plane: what most file formats hold.

use super::Plane;
use super::leaf::LEAF_LEVEL;
use super::tree::leaf_map::LeafMap;
use super::tree::{EMPTY, Quad, Tree, low_bits};
use crate::geometry::Point;
use crate::run::{Buffer, Reservation, budget};
use crate::{Error, Result};

/// The most live cells in one run. A run is stored in full, at some 11 bytes a cell.
pub const LONGEST_RUN: u64 = 1 << 26;

/// Runs of this many live cells are counted before any is stored, since a few bytes of a file can
/// ask for a great deal of memory.
const LONG_RUN: u64 = 1 << 10;

/// The most squares of 64×64 cells, side by side, that can be listed row by row.
const WIDEST_BAND: usize = 1 << 24;

/// Gathers runs and words of live cells, in any order but fastest in reading order.
pub(crate) struct PlaneBuilder {
    leaves: LeafMap,
    long_runs: Buffer<[i64; 3]>,
}

impl PlaneBuilder {
    pub fn new() -> Self {
        Self { leaves: LeafMap::new(), long_runs: Buffer::small(0) }
    }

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
        let long_runs = std::mem::replace(&mut self.long_runs, Buffer::small(0));
        // The 32 rows of a band may share their squares, so only the fullest is sure to need its own.
        // A square then takes over 5 bytes for each cell of that row.
        let row_cells = |row: &[[i64; 3]]| row.iter().map(|run| run[2] as u64).sum::<u64>();
        let band_cells =
            |band: &[[i64; 3]]| band.chunk_by(|a, b| a[1] == b[1]).map(row_cells).max();
        let cells: u64 =
            long_runs.chunk_by(|a, b| a[1] >> 5 == b[1] >> 5).flat_map(band_cells).sum();
        budget::check(usize::try_from(cells.saturating_mul(5)).unwrap_or(usize::MAX))?;
        long_runs.iter().try_for_each(|&[x, y, length]| self.fill(x, y, length as u64))?;
        let mut tree = Tree::new();
        tree.build(self.leaves.into_squares(), &Point::default())?;
        Plane::from_tree(tree, origin)
    }
}

fn past_last_column() -> Error {
    Error::TooBig("a run of live cells goes past column 2^63".into())
}

impl Plane {
    /// Calls `visit(x, y, length)` for each whole run of live cells, in reading order. Places are
    /// relative to the corner of the bounding box, whose sides must be under 2^63.
    pub(crate) fn for_each_run(
        &self,
        mut visit: impl FnMut(u64, u64, u64) -> Result<()>,
    ) -> Result<()> {
        self.with_tree(|tree| {
            let Some(bounds) = tree.bounding_box() else { return Ok(()) };
            if bounds.longer_side().bits() > 63 {
                return Err(too_wide());
            }
            // Places wrap round at 2^64, which does no harm to those inside the box.
            let [x, y] =
                [bounds.x, bounds.y].map(|at| low_bits(&at).wrapping_add(side(tree.level)));
            let band = [(x.wrapping_neg(), tree.root)];
            scan(tree, &band, y.wrapping_neg(), tree.level, &mut visit)
        })
    }
}

fn too_wide() -> Error {
    Error::TooBig("the pattern is too large to list cell by cell; macrocell (.mc) holds it".into())
}

/// The side of a square of this level, modulo 2^64.
fn side(level: u32) -> u64 {
    1u64.checked_shl(level).unwrap_or(0)
}

/// Visits a band of quads, each with its x, from west to east. Their quarters are of this level.
fn scan(
    tree: &Tree,
    band: &[(u64, Quad)],
    top: u64,
    level: u32,
    visit: &mut impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    if band.len() > WIDEST_BAND {
        return Err(too_wide());
    }
    // This covers `lower`, or at the lowest level the pairs of `scan_leaves`.
    let _lower = Reservation::new(2 * size_of_val(band))?;
    let mut lower = Vec::with_capacity(2 * band.len());
    for (west, top) in [(0, top), (2, top.wrapping_add(side(level)))] {
        if level == LEAF_LEVEL {
            scan_leaves(tree, band, west, top, visit)?;
            continue;
        }
        lower.clear();
        for &(x, quad) in band {
            let halves = [(x, quad[west]), (x.wrapping_add(side(level)), quad[west + 1])];
            let halves = halves.into_iter().filter(|&(_, id)| id != EMPTY);
            lower.extend(halves.map(|(x, id)| (x, *tree.quad(id))));
        }
        if !lower.is_empty() {
            scan(tree, &lower, top, level - 1, visit)?;
        }
    }
    Ok(())
}

/// Visits the 32 rows of the leaves `west` and `west + 1` of each quad.
#[inline(never)]
fn scan_leaves(
    tree: &Tree,
    band: &[(u64, Quad)],
    west: usize,
    top: u64,
    visit: &mut impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    let pairs = band.iter().filter(|(_, quad)| quad[west] | quad[west + 1] != EMPTY);
    let pairs = pairs.map(|&(x, quad)| (x, tree.leaf(quad[west]), tree.leaf(quad[west + 1])));
    let pairs: Vec<_> = pairs.collect();
    for row in 0..32 {
        let y = top.wrapping_add(row as u64);
        let words = pairs
            .iter()
            .map(|&(x, west, east)| (x, u64::from(west.row(row)) | u64::from(east.row(row)) << 32));
        crate::geometry::bits::for_each_run(words, |x, length| visit(x, y, length))?;
    }
    Ok(())
}
