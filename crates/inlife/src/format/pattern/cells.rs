//! The live cells of a file, on their way to the plane.
//!
//! A few bytes can ask for a great deal of work: a long run is stored in full, and a cell far from
//! all others needs a square on every level of the tree. Both are counted before the work is done.

use super::listing::frame;
use crate::plane::PlaneBuilder;
use crate::{BigInt, BigUint, Error, Pattern, Plane, Result};
use foldhash::HashSet;

/// A run of this many live cells is long.
const LONG_RUN: u64 = 1 << 10;

/// Long runs may hold this many cells under any memory limit, or else one for every four bytes.
const USUAL_LONG_CELLS: u64 = 1 << 28;

/// The plane takes any run up to this length.
const LONGEST_USUAL_RUN: u64 = 1 << 26;

/// The most regions of 2^32 cells a side that hold live cells.
const MOST_REGIONS: usize = 1 << 15;

/// More than a square of 32×32 cells takes while it is gathered and then in the tree.
const MOST_SQUARE_BYTES: usize = 1 << 10;

/// Where a reader puts live cells.
pub(super) trait Sink {
    /// Adds `length` live cells, from `(x, y)` to the right.
    fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()>;

    /// Adds the live cells among 64, the first of which is at `(x, y)` and in bit 0.
    fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()>;
}

pub(super) struct Cells {
    plane: PlaneBuilder,
    long_runs: Vec<(i64, i64, u64)>,
    /// How many more cells long runs may hold.
    room: u64,
    /// Those other than the one around the origin.
    regions: HashSet<(i64, i64)>,
}

impl Cells {
    pub fn new(max_memory: Option<usize>) -> Self {
        let room = max_memory.map_or(u64::MAX, |bytes| USUAL_LONG_CELLS.max(bytes as u64 / 4));
        let (long_runs, regions) = Default::default();
        Self { plane: PlaneBuilder::new(max_memory), long_runs, room, regions }
    }

    #[inline]
    fn note_region(&mut self, x: i64, y: i64) -> Result<()> {
        let region = |at: i64| ((at >> 31) + 1) >> 1;
        let region = (region(x), region(y));
        if region != (0, 0) && self.regions.insert(region) && self.regions.len() > MOST_REGIONS {
            return Err(Error::TooBig(format!(
                "the cells are scattered over more than {MOST_REGIONS} regions of 2^32 cells a side"
            )));
        }
        Ok(())
    }

    /// The plane on which the cells' `(0, 0)` lies at `(x, y)`.
    pub fn finish(mut self, x: BigInt, y: BigInt) -> Result<Plane> {
        for (x, y, length) in self.long_runs {
            self.plane.add_run(x, y, length)?;
        }
        self.plane.finish(x, y)
    }
}

impl Sink for Cells {
    #[inline]
    fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        self.note_region(x, y)?;
        if length < LONG_RUN {
            return self.plane.add_run(x, y, length);
        }
        self.room = self.room.checked_sub(length).ok_or_else(|| {
            Error::TooBig("the runs of live cells are too long for the memory limit".into())
        })?;
        self.long_runs.push((x, y, length));
        Ok(())
    }

    #[inline]
    fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        if word != 0 {
            self.note_region(x, y)?;
        }
        self.plane.add_word(x, y, word)
    }
}

/// Fails if the cells of `pattern` would be refused when they are read again within `read_limit`.
/// A pattern that may be near a limit is gathered just as a reader would gather it.
pub(super) fn check_readable(pattern: &Pattern, read_limit: Option<usize>) -> Result<()> {
    let (area, population) = (frame(pattern)?, pattern.population());
    let squares = |side: BigUint| (&area.width / &side + 2_u8) * (&area.height / &side + 2_u8);
    let filled_squares = |side: u64| squares(side.into()).min(population.clone());
    let bytes = filled_squares(32) * MOST_SQUARE_BYTES;
    if (&population).min(&area.width) <= &LONGEST_USUAL_RUN.into()
        && (population <= USUAL_LONG_CELLS.into() || area.width < LONG_RUN.into())
        && filled_squares(1 << 32) <= MOST_REGIONS.into()
        && read_limit.is_none_or(|most| bytes <= most.into())
    {
        return Ok(());
    }
    let mut cells = Cells::new(read_limit);
    let gathered = pattern.for_each_run(|x, y, length| cells.add_run(x as i64, y as i64, length));
    gathered.and_then(|()| cells.finish(area.x, area.y)).map(drop).map_err(|error| {
        Error::TooBig(format!("the file could not be read back ({error}): write macrocell (.mc)"))
    })
}
