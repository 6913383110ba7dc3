//! The usual ways in which each mistake is written, as changes to a right program.

use super::program::{Axes, Border, Ending, Program, Reading, Reset, Skipped, Square};
use super::{Mistake, Sides};
use std::mem::discriminant;
use std::sync::LazyLock;

/// One way to make a mistake.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub mistake: Mistake,
    change: Change,
    /// Whether it is among the few that are tried even on a large board.
    pub(super) is_common: bool,
}

/// A new value for one setting of a program.
#[derive(Clone, Copy)]
enum Change {
    Square(Square),
    Reading(Reading),
    Border(Border),
    Reset(Reset),
    Skipped(Sides, Skipped),
    Axes(Axes),
    Ending(Ending),
}

impl Form {
    /// `program`, with this mistake too.
    pub fn made_in(&self, mut program: Program) -> Program {
        match self.change {
            Change::Square(square) => program.square = square,
            Change::Reading(reading) => program.reading = reading,
            Change::Border(border) => program.border = border,
            Change::Reset(reset) => program.reset = reset,
            Change::Skipped(sides, fate) => program.skipped = (sides, fate),
            Change::Axes(axes) => program.axes = axes,
            Change::Ending(ending) => program.ending = ending,
        }
        program
    }

    /// Whether one program can make both mistakes.
    pub fn combines_with(&self, other: &Self) -> bool {
        self.mistake != other.mistake && discriminant(&self.change) != discriminant(&other.change)
    }
}

/// Every form of every mistake that a [`Program`] can make.
pub(crate) fn forms() -> &'static [Form] {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
        let form = |is_common| move |(mistake, change)| Form { mistake, change, is_common };
        let others = [in_storing(), in_neighbours(), at_edges(), in_axes()].concat();
        common().into_iter().map(form(true)).chain(others.into_iter().map(form(false))).collect()
    });
    &FORMS
}

const NONE: Sides = Sides { top: false, bottom: false, left: false, right: false };
const FIRST: Sides = Sides { top: true, left: true, ..NONE };
const LAST: Sides = Sides { bottom: true, right: true, ..NONE };

/// One side; the same slip on both axes; both ends of one axis; and all four.
const SIDES: [Sides; 9] = [
    Sides { top: true, ..NONE },
    Sides { bottom: true, ..NONE },
    Sides { left: true, ..NONE },
    Sides { right: true, ..NONE },
    FIRST,
    LAST,
    Sides { top: true, bottom: true, ..NONE },
    Sides { left: true, right: true, ..NONE },
    Sides { top: true, bottom: true, left: true, right: true },
];

fn reading(dying: i8, born: i8, surviving: i8) -> Change {
    Change::Reading(Reading { dying, born, surviving, by_columns: false })
}

fn square(times: [u8; 9]) -> Change {
    Change::Square(Square(times))
}

fn common() -> Vec<(Mistake, Change)> {
    vec![
        (Mistake::Overwritten, reading(0, 1, 1)),
        // The two bits are summed, compared with 1, or taken as true.
        (Mistake::Unmasked, reading(1, 2, 3)),
        (Mistake::Unmasked, reading(1, 0, 0)),
        (Mistake::Unmasked, reading(1, 1, 1)),
        // In Python, index -1 is the last row or column.
        (Mistake::Wrapped, Change::Border(Border::Wrapped(FIRST))),
        (Mistake::CountedItself, square([1; 9])),
        // Only the last neighbour, row or column is left in the count.
        (Mistake::CountReset, square([0, 0, 0, 0, 0, 0, 0, 0, 1])),
        (Mistake::CountReset, square([0, 0, 0, 0, 0, 0, 1, 1, 1])),
        (Mistake::CountReset, square([0, 0, 1, 0, 0, 1, 0, 0, 1])),
    ]
}

fn in_storing() -> Vec<(Mistake, Change)> {
    let by_columns = Reading { dying: 0, born: 1, surviving: 1, by_columns: true };
    vec![
        (Mistake::Overwritten, Change::Reading(by_columns)),
        // A marked cell is compared with 1, or the usual pairs of markers are summed.
        (Mistake::MarkersMisread, reading(0, 0, 1)),
        (Mistake::MarkersMisread, reading(-1, 2, 1)),
        (Mistake::MarkersMisread, reading(2, -1, 1)),
        (Mistake::MarkersMisread, reading(2, 3, 1)),
        (Mistake::MarkersMisread, reading(3, 2, 1)),
        (Mistake::CountReset, Change::Reset(Reset::EachRowOfSquare)),
        (Mistake::CountNotReset, Change::Reset(Reset::EachRow)),
        (Mistake::CountNotReset, Change::Reset(Reset::Never)),
        (Mistake::Unshifted, Change::Ending(Ending::NoShift)),
        (Mistake::SharedRows, Change::Ending(Ending::SharedRow { only_live: false })),
        (Mistake::SharedRows, Change::Ending(Ending::SharedRow { only_live: true })),
    ]
}

fn in_neighbours() -> Vec<(Mistake, Change)> {
    let mut forms = vec![
        (Mistake::FourNeighbours, square([0, 1, 0, 1, 0, 1, 0, 1, 0])),
        (Mistake::DiagonalNeighbours, square([1, 0, 1, 0, 0, 0, 1, 0, 1])),
    ];
    let Square(right) = Square::default();
    let mut list = |missed: u16, repeated: u16| {
        let holds = |set: u16, at: usize| u8::from(set & 256 >> at != 0);
        let times = std::array::from_fn(|at| right[at] - holds(missed, at) + holds(repeated, at));
        forms.push((Mistake::Neighbours { missed, repeated }, square(times)));
    };
    let neighbours = [256, 128, 64, 32, 8, 4, 2, 1];
    for one in neighbours {
        list(one, 0);
        list(0, one);
        for other in neighbours.into_iter().filter(|&other| other != one) {
            // A wrong sign in a list of offsets turns one neighbour into a second copy of another.
            list(one, other);
            if one < other {
                list(one | other, 0);
            }
        }
    }
    for &sides in &SIDES[..6] {
        let is_left_out = |at: usize| sides.hold([at as i64 % 3, at as i64 / 3], [3, 3]);
        let times = std::array::from_fn(|at| if is_left_out(at) { 0 } else { right[at] });
        forms.push((Mistake::BoundOfSquare(sides), square(times)));
    }
    forms
}

fn at_edges() -> Vec<(Mistake, Change)> {
    let mut forms = vec![
        (Mistake::Clamped, Change::Border(Border::Clamped)),
        (Mistake::NegativeSlice, Change::Border(Border::Sliced)),
    ];
    for sides in SIDES {
        for border in [Border::Excluded, Border::ExcludedFromSum, Border::Unreached] {
            forms.push((Mistake::BoundOfNeighbours(sides), Change::Border(border(sides))));
        }
        for fate in [Skipped::Kept, Skipped::Cleared, Skipped::Unshifted] {
            forms.push((Mistake::BoundOfCells(sides), Change::Skipped(sides, fate)));
        }
        if sides != FIRST {
            forms.push((Mistake::Wrapped, Change::Border(Border::Wrapped(sides))));
        }
    }
    forms
}

fn in_axes() -> Vec<(Mistake, Change)> {
    let mut axes = vec![Axes::CountTransposed, Axes::ResultTransposed];
    // The lengths are exchanged, or one of them is used for both.
    for from in [[1, 0], [0, 0], [1, 1]] {
        axes.extend([false, true].map(|in_loops| Axes::Lengths { from, in_loops }));
    }
    axes.into_iter().map(|axes| (Mistake::Swapped, Change::Axes(axes))).collect()
}
