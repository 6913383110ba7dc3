//! The mistakes that can be named, and the sentence for each.

use crate::rule::{Counts, Rule};
use std::fmt;

/// A mistake that people often make when they write Life. It prints as a line of explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mistake {
    /// Each cell is replaced at once, so later cells see its new state.
    Overwritten,
    /// The new state goes in a second bit, but neighbours are read without `& 1`.
    Unmasked,
    /// Neighbours are taken from the far side of a board whose edges are dead.
    Wrapped,
    /// The cell counts as its own neighbour.
    CountedItself,
    /// The count starts again inside the loop over the neighbours.
    CountReset,
    /// Nothing is done to the board.
    Unchanged,
    /// The count carries over from one cell to the next.
    CountNotReset,
    /// The new state goes in a second bit and stays there, so cells of 2 and 3 are left.
    Unshifted,
    /// Cells that change get a marker, such as -1 or 2, which is never replaced.
    MarkersLeft,
    /// Cells that change get a marker, which later cells do not read as the old state.
    MarkersMisread,
    /// The outermost cells on these sides are not counted as neighbours.
    BoundOfNeighbours(Sides),
    /// The outermost cells on these sides are not updated.
    BoundOfCells(Sides),
    /// The loop over the 3×3 square leaves out these sides of it.
    BoundOfSquare(Sides),
    /// An index outside the board is used, whatever the board.
    OutOfBounds,
    /// An index outside the board is moved to the nearest edge.
    Clamped,
    /// The 3×3 square is a Python slice whose start can be -1.
    NegativeSlice,
    /// The list of neighbours is wrong. Each field is a set of cells of the 3×3 square, numbered as
    /// for [`Rule::from_fn`].
    Neighbours {
        /// The neighbours that are not counted.
        missed: u16,
        /// The neighbours that are counted twice.
        repeated: u16,
    },
    /// The diagonal neighbours are not counted.
    FourNeighbours,
    /// Only the diagonal neighbours are counted.
    DiagonalNeighbours,
    /// Rows are taken for columns, in an index or in a length.
    Swapped,
    /// Every row of the new board is one and the same list.
    SharedRows,
    /// Neighbours are counted rightly, under another rule. Bit `n` of each field is for a cell with
    /// `n` live neighbours.
    WrongRule {
        /// When a dead cell is born.
        birth: u16,
        /// When a live cell survives.
        survival: u16,
    },
    /// A new board is returned, and the one that was given is not changed.
    Returned,
    /// Every cell comes out dead, which has many causes.
    AllDead,
}

impl Mistake {
    pub(crate) fn wrong_rule(Counts { birth, survival }: Counts) -> Self {
        Self::WrongRule { birth, survival }
    }
}

/// Some of the four sides of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sides {
    /// The first row.
    pub top: bool,
    /// The last row.
    pub bottom: bool,
    /// The first column.
    pub left: bool,
    /// The last column.
    pub right: bool,
}

impl Sides {
    fn each(self) -> [bool; 4] {
        [self.top, self.bottom, self.left, self.right]
    }

    pub(super) fn are_among(self, others: Self) -> bool {
        self.each().into_iter().zip(others.each()).all(|(own, other)| other || !own)
    }

    /// Whether the cell lies on one of these sides of a rectangle of this size.
    pub(super) fn hold(self, [x, y]: [i64; 2], [width, height]: [i64; 2]) -> bool {
        self.top && y == 0
            || self.bottom && y == height - 1
            || self.left && x == 0
            || self.right && x == width - 1
    }

    fn named(self, names: [&str; 4]) -> String {
        let chosen = names.into_iter().zip(self.each()).filter(|(_, is_chosen)| *is_chosen);
        listed(chosen.map(|(name, _)| name), "and")
    }
}

const LINES: [&str; 4] = ["top row", "bottom row", "left column", "right column"];
const DIRECTIONS: [&str; 4] = ["above", "below", "to the left", "to the right"];

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sentence = match *self {
            Self::Overwritten => {
                "cells overwritten while still being read: later cells see new states"
            }
            Self::Unmasked => {
                "a two-bit value read without masking its old bit: count `cell & 1`, and keep that bit when storing the new state"
            }
            Self::Wrapped => "edges wrapped: cells beyond the board are dead, even at index -1",
            Self::CountedItself => "the cell counted as its own neighbour: skip the offset (0, 0)",
            Self::CountReset => "the count reset inside the neighbour loop: zero it once a cell",
            Self::Unchanged => {
                "the board left unchanged: the result may have gone to a copy, or been undone"
            }
            Self::CountNotReset => "the count not reset between cells: zero it once a cell",
            Self::Unshifted => {
                "the final shift forgotten: cells of 2 and 3 are left, so end with `cell >>= 1`"
            }
            Self::MarkersLeft => {
                "temporary markers left in the board: a last pass must turn each into 0 or 1"
            }
            Self::MarkersMisread => {
                "temporary markers misread: a marked neighbour must count as its old state"
            }
            Self::BoundOfNeighbours(sides) => &format!(
                "a bound off by one: cells of the {} are not counted as neighbours",
                sides.named(LINES)
            ),
            Self::BoundOfCells(sides) => &format!(
                "a bound off by one: cells of the {} are not updated, or are cleared",
                sides.named(LINES)
            ),
            Self::BoundOfSquare(sides) => &format!(
                "a bound off by one in the neighbour loop: the neighbours {} are missed",
                sides.named(DIRECTIONS)
            ),
            Self::OutOfBounds => {
                "a bound off by one or left out: an index must be from 0 to the length minus 1"
            }
            Self::Clamped => "indices clamped to the edge: skip a neighbour that is off the board",
            Self::NegativeSlice => {
                "a slice whose lower bound is -1 counts from the end: start at `max(i - 1, 0)`"
            }
            Self::Neighbours { missed, repeated } => &neighbours(missed, repeated),
            Self::FourNeighbours => "only four neighbours counted: the diagonal ones count too",
            Self::DiagonalNeighbours => {
                "only the four diagonal neighbours counted: skip just the offset (0, 0)"
            }
            Self::Swapped => {
                "rows and columns swapped: a cell is `board[row][column]`, and a row's length is \
                 the number of columns"
            }
            Self::SharedRows => {
                "one list shared by all rows, as in `[[0] * n] * m`: make a new list for each row"
            }
            Self::WrongRule { birth, survival } => &format!(
                "a wrong rule, {}: a dead cell {}, and a live one {}",
                Rule::from_counts(Counts { birth, survival }),
                happens("is born", "is never born", birth),
                happens("survives", "never survives", survival),
            ),
            Self::AllDead => {
                "every cell comes out dead: the count may be reset inside the neighbour loop, or \
                 the test for life may never be true, or its result never be stored"
            }
            Self::Returned => {
                "a new board returned instead of the old one changed in place: copy the result \
                 into the board that was given"
            }
        };
        f.write_str(sentence)
    }
}

fn neighbours(missed: u16, repeated: u16) -> String {
    let name = |at: usize| {
        let place = ["upper ", "", "lower "][at / 3].to_owned() + ["left", "", "right"][at % 3];
        let [row, column] = [at / 3, at % 3].map(|index| ["-1", "0", "+1"][index]);
        format!("{} (row {row}, column {column})", place.trim_end())
    };
    let named = |set: u16| listed((0..9).filter(|at| set & 256 >> at != 0).map(name), "and");
    match (missed.count_ones(), repeated) {
        (0, _) => format!("a neighbour counted twice: the {}", named(repeated)),
        (1, 0) => format!("a neighbour missed: the {}", named(missed)),
        (_, 0) => format!("neighbours missed: the {}", named(missed)),
        _ => format!(
            "a neighbour missed: the {} is left out, and the {} is counted twice",
            named(missed),
            named(repeated)
        ),
    }
}

fn happens(event: &str, never: &str, counts: u16) -> String {
    match listed((0..9).filter(|count| counts >> count & 1 == 1), "or") {
        list if list.is_empty() => never.into(),
        list => format!("{event} when the count is {list}"),
    }
}

/// The items as in "a, b and c".
fn listed(items: impl Iterator<Item = impl ToString>, conjunction: &str) -> String {
    match &Vec::from_iter(items.map(|item| item.to_string()))[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        few => few.concat(),
    }
}
