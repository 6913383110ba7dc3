//! What the checker found, and how it reads.

use super::Mistake;
use crate::board::Board;
use crate::rule::Rule;
use num_bigint::BigInt;
use std::fmt;

/// The most wrong cells that are described.
pub(super) const MOST_CELLS_LISTED: usize = 50;

/// The longest side of a board that is drawn: three fit side by side in 80 columns.
pub(super) const LONGEST_SIDE_DRAWN: usize = 24;

/// The part of the rule that decides a cell's next state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A live cell dies of too few neighbours.
    UnderPopulation,
    /// A live cell lives on.
    Survival,
    /// A live cell dies of too many neighbours.
    OverPopulation,
    /// A live cell dies, though it has neither too few neighbours nor too many. Life has no such case.
    NoSurvival,
    /// A dead cell is born.
    Reproduction,
    /// A dead cell stays dead.
    NoBirth,
}

impl Cause {
    /// What decides for the centre of `square`, which is numbered as for [`Rule::from_fn`].
    pub(super) fn of(square: usize, rule: Rule) -> Self {
        let survivors =
            || (0..512_usize).filter(|&square| square & 16 != 0 && rule.next_state(square));
        let crowd = square.count_ones();
        match (square & 16 != 0, rule.next_state(square)) {
            (false, false) => Self::NoBirth,
            (false, true) => Self::Reproduction,
            (true, true) => Self::Survival,
            _ if survivors().all(|other| other.count_ones() > crowd) => Self::UnderPopulation,
            _ if survivors().all(|other| other.count_ones() < crowd) => Self::OverPopulation,
            _ => Self::NoSurvival,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::UnderPopulation => "under-population",
            Self::Survival => "survival",
            Self::OverPopulation => "over-population",
            Self::NoSurvival => "no survival",
            Self::Reproduction => "reproduction",
            Self::NoBirth => "no birth",
        })
    }
}

/// A cell that is not as it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongCell {
    /// Its column.
    pub x: BigInt,
    /// Its row.
    pub y: BigInt,
    /// Whether it should be alive.
    pub expected: bool,
    /// Its live neighbours one generation earlier, and what follows from them. `None` if no
    /// generation was run.
    pub reason: Option<(u32, Cause)>,
}

/// The outcome of [`check`](crate::check). It prints as a report for people.
#[derive(Debug, Default)]
pub struct Verdict {
    pub(super) right: bool,
    pub(super) wrong_count: u64,
    pub(super) wrong_cells: Vec<WrongCell>,
    pub(super) mistakes: Vec<Mistake>,
    /// Sentences on whatever else the reader should know.
    pub(super) remarks: Vec<String>,
    /// Whether places are rows and columns, and not coordinates.
    pub(super) on_grid: bool,
    /// The last generation but one, the right last one, and the one that was given.
    pub(super) picture: Option<[Board; 3]>,
}

impl Verdict {
    /// Whether the cells are exactly those that should follow.
    pub fn is_right(&self) -> bool {
        self.right
    }

    /// The first 50 wrong cells, in reading order. There are none if the sizes differ.
    pub fn wrong_cells(&self) -> &[WrongCell] {
        &self.wrong_cells
    }

    /// The classic mistake that gives exactly the wrong result, if the board tells it from the
    /// others. There is at most one.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }

    /// Draws the three boards side by side, if they are small.
    pub(crate) fn write_picture(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some([earlier, expected, found]) = &self.picture {
            let width = earlier.width().max(8);
            writeln!(f, "\n{:width$}   {:width$}   found", "from", "expected")?;
            for y in 0..earlier.height() {
                let row = |board: &Board| {
                    let cell = |x| if board.get(x, y) { 'O' } else { '.' };
                    String::from_iter((0..board.width()).map(cell))
                };
                writeln!(f, "{:width$}   {:width$}   {}", row(earlier), row(expected), row(found))?;
            }
        }
        Ok(())
    }

    /// Lists the wrong cells.
    pub(crate) fn write_cells(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.wrong_cells.is_empty() {
            writeln!(f)?;
        }
        self.wrong_cells.iter().try_for_each(|cell| self.write_cell(f, cell))?;
        match self.wrong_count - self.wrong_cells.len() as u64 {
            0 => Ok(()),
            more => writeln!(f, "and {more} more"),
        }
    }

    fn write_cell(&self, f: &mut fmt::Formatter, cell: &WrongCell) -> fmt::Result {
        let WrongCell { x, y, expected, reason } = cell;
        if self.on_grid { write!(f, "row {y}, column {x}") } else { write!(f, "({x}, {y})") }?;
        write!(f, " should be {}", if *expected { "alive" } else { "dead" })?;
        let Some((count, cause)) = reason else { return writeln!(f) };
        let (was, outcome) = match cause {
            Cause::UnderPopulation => ("live", "dies (under-population)"),
            Cause::Survival => ("live", "lives on (survival)"),
            Cause::OverPopulation => ("live", "dies (over-population)"),
            Cause::NoSurvival => ("live", "dies"),
            Cause::Reproduction => ("dead", "is born (reproduction)"),
            Cause::NoBirth => ("dead", "stays dead"),
        };
        writeln!(f, ": a {was} cell with {count} live neighbour{} {outcome}", plural(*count))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.wrong_count {
            0 => writeln!(f, "AFTER is {}.", if self.right { "right" } else { "wrong" }),
            count => writeln!(f, "AFTER is wrong in {count} cell{}.", plural(count)),
        }?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        self.write_picture(f)?;
        self.write_cells(f)?;
        self.mistakes
            .iter()
            .try_for_each(|it| writeln!(f, "\nThis mistake gives exactly AFTER:\n- {it}"))
    }
}

fn plural(count: impl Into<u64>) -> &'static str {
    if count.into() == 1 { "" } else { "s" }
}
