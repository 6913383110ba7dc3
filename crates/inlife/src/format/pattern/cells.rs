//! The live cells of a file, on their way to the plane.
//!
//! A few bytes can ask for a great deal of work: a long run is stored in full, and a cell far from
//! all others needs a square on every level of the tree. Both are counted before the work is done.

use super::Format;
use super::listing::frame;
use crate::plane::PlaneBuilder;
use crate::{BigInt, BigUint, Error, Pattern, Plane, Rect, Result};
use foldhash::HashSet;
use num_traits::ToPrimitive;

/// A run of this many live cells is long.
const LONG_RUN: u64 = 1 << 10;

/// Long runs may hold this many cells under any memory limit, or else one for every four bytes.
const USUAL_LONG_CELLS: u64 = 1 << 28;

/// The plane takes any run up to this length.
const LONGEST_USUAL_RUN: u64 = 1 << 26;

/// The most regions of 2^32 cells a side that hold live cells.
const MOST_REGIONS: usize = 1 << 15;

/// More than a square of 32×32 cells takes while it is gathered and then in the tree.
const MOST_SQUARE_BYTES: usize = 2 << 10;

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

/// The most squares of this side that the live cells of `pattern` can lie in.
fn most_squares(pattern: &Pattern, side: u64) -> BigUint {
    let Rect { width, height, .. } =
        pattern.board_rect().or(pattern.bounding_box()).unwrap_or_default();
    ((width / side + 2_u8) * (height / side + 2_u8)).min(pattern.population())
}

/// Whether reading the cells of `pattern` might take more than `read_limit` bytes.
pub(super) fn may_outgrow(pattern: &Pattern, read_limit: Option<usize>) -> bool {
    read_limit.is_some_and(|most| most_squares(pattern, 32) * MOST_SQUARE_BYTES > most.into())
}

/// The error for a file that a reader would refuse with `cause`.
pub(super) fn unreadable(cause: Error) -> Error {
    Error::TooBig(format!("the file could not be read back, so it is not written: {cause}"))
}

/// Fails if the cells of `pattern` would be refused when they are read in this format within
/// `read_limit`. A pattern that may be near a limit is gathered just as the reader would gather it.
pub(super) fn check_readable(
    pattern: &Pattern,
    format: Format,
    read_limit: Option<usize>,
) -> Result<()> {
    let (Rect { x, y, width, .. }, population) = (frame(pattern)?, pattern.population());
    if (&population).min(&width) <= &LONGEST_USUAL_RUN.into()
        && (population <= USUAL_LONG_CELLS.into() || width < LONG_RUN.into())
        && most_squares(pattern, 1 << 32) <= MOST_REGIONS.into()
        && !may_outgrow(pattern, read_limit)
    {
        return Ok(());
    }
    // These two give coordinates on the plane, so their cells fall into squares differently.
    let is_absolute = matches!(format, Format::Life105 | Format::Life106);
    let [left, top] = [&x, &y].map(|at| at.to_i32().filter(|_| is_absolute).map_or(0, i64::from));
    let mut cells = Cells::new(read_limit);
    let add = |x: u64, y: u64, length| {
        cells.add_run(left.saturating_add_unsigned(x), top.saturating_add_unsigned(y), length)
    };
    let gathered = pattern.for_each_run(add);
    gathered.and_then(|()| cells.finish(x - left, y - top)).map(drop).map_err(unreadable)
}
