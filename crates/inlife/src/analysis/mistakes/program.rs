//! A plain program for one generation, with a setting for each thing that people get wrong.
//!
//! It works in place. A cell keeps its old state in bit 0, gets its new one in bit 1, and has bit 2
//! set once it has been visited.

use super::Sides;
use crate::geometry::Edges;
use crate::rule::Counts;

const VISITED: u8 = 4;

/// All that is known about a board but its cells, which are bytes in reading order.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub width: usize,
    pub height: usize,
    pub edges: Edges,
    pub rule: Counts,
}

/// The program used an index outside the board. What it does then depends on its language.
pub(crate) struct OutOfRange;

/// The default is a right program.
#[derive(Clone, Copy, Default)]
pub(crate) struct Program {
    pub(super) square: Square,
    pub(super) reading: Reading,
    pub(super) border: Border,
    pub(super) reset: Reset,
    pub(super) skipped: (Sides, Skipped),
    pub(super) axes: Axes,
    pub(super) ending: Ending,
}

/// How many times each cell of the 3×3 square is counted, in reading order.
#[derive(Clone, Copy)]
pub(super) struct Square(pub [u8; 9]);

impl Default for Square {
    fn default() -> Self {
        Self([1, 1, 1, 1, 0, 1, 1, 1, 1])
    }
}

/// What a neighbour that has been visited adds to the count.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub dying: i8,
    pub born: i8,
    pub surviving: i8,
    /// Whether cells are visited a column at a time.
    pub by_columns: bool,
}

impl Default for Reading {
    fn default() -> Self {
        Self { dying: 1, born: 0, surviving: 1, by_columns: false }
    }
}

/// How neighbours are found at a dead edge.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Border {
    #[default]
    Right,
    /// The outermost cells on these sides are never counted.
    Excluded(Sides),
    /// The same, in a program that sums the whole square and then subtracts the cell.
    ExcludedFromSum(Sides),
    /// They are counted only by each other.
    Unreached(Sides),
    /// An index beyond these sides comes in at the far one.
    Wrapped(Sides),
    Clamped,
    /// The square is `[i - 1:i + 2]` on each axis, as Python reads that.
    Sliced,
}

/// When the count is set to zero.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reset {
    #[default]
    EachCell,
    /// For each row of the square that lies on the board.
    EachRowOfSquare,
    EachRow,
    Never,
}

/// What becomes of a cell that a loop leaves out.
#[derive(Clone, Copy, Default)]
pub(super) enum Skipped {
    #[default]
    Kept,
    Cleared,
    Unshifted,
}

/// How rows and columns are confused.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Axes {
    #[default]
    Right,
    /// The width and the height are taken from these axes (0 is x), in the test of a neighbour's
    /// index and perhaps in the loops over the cells.
    Lengths {
        from: [usize; 2],
        in_loops: bool,
    },
    /// Neighbours are counted round the cell's mirror image in the diagonal.
    CountTransposed,
    ResultTransposed,
}

/// What is done once every cell has its new state.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Ending {
    #[default]
    Shift,
    NoShift,
    /// All rows are one list. Either every new cell was written to it, or only the live ones.
    SharedRow {
        only_live: bool,
    },
}

impl Program {
    /// Whether it mirrors cells in the diagonal, which has a meaning only on a square board.
    pub fn transposes(&self) -> bool {
        matches!(self.axes, Axes::CountTransposed | Axes::ResultTransposed)
    }

    /// Advances `cells`, which are 0 or 1. A wrong program may leave 2 and 3 too.
    pub fn step(&self, cells: &mut [u8], frame: &Frame) -> Result<(), OutOfRange> {
        let Frame { width, height, rule, .. } = *frame;
        let [columns, rows] = match self.axes {
            Axes::Lengths { from, in_loops: true } => from.map(|axis| [width, height][axis]),
            _ => [width, height],
        };
        if columns > width || rows > height || self.transposes() && width != height {
            return Err(OutOfRange);
        }
        let mut count = 0_i32;
        for at in 0..columns * rows {
            let (x, y) = match self.reading.by_columns {
                true => (at / rows, at % rows),
                false => (at % columns, at / columns),
            };
            if !(self.reset == Reset::Never || self.reset == Reset::EachRow && x > 0) {
                count = 0;
            }
            let centre = if self.axes == Axes::CountTransposed { [y, x] } else { [x, y] };
            count = count.saturating_add(self.count(cells, frame, centre)?);
            let cell = &mut cells[y * width + x];
            let set = if *cell == 1 { rule.survival } else { rule.birth };
            let lives = (0..=8).contains(&count) && set >> count & 1 == 1;
            *cell |= u8::from(lives) << 1 | VISITED;
        }
        self.finish(cells, frame);
        Ok(())
    }

    /// The live neighbours of a cell, as this program counts them.
    pub(super) fn count(
        &self,
        cells: &[u8],
        frame: &Frame,
        [x, y]: [usize; 2],
    ) -> Result<i32, OutOfRange> {
        let Reading { dying, born, surviving, .. } = self.reading;
        let weights = [0, 1, 0, 0, 0, dying, born, surviving];
        let value = |cell: u8| i32::from(weights[usize::from(cell & 7)]);
        let weight = |(x, y): (usize, usize)| value(cells[y * frame.width + x]);
        // Most cells are too far from an edge for any mistake there to matter.
        let is_inside = |at: usize, length: usize| at >= 2 && at + 2 < length;
        let is_plain =
            self.reset != Reset::EachRowOfSquare && !matches!(self.axes, Axes::Lengths { .. });
        if is_plain && is_inside(x, frame.width) && is_inside(y, frame.height) {
            let row = |dy: usize| {
                let (cells, times) = (&cells[(y + dy - 1) * frame.width + x - 1..], &self.square.0);
                let term = |dx: usize| i32::from(times[3 * dy + dx]) * value(cells[dx]);
                term(0) + term(1) + term(2)
            };
            return Ok(row(0) + row(1) + row(2));
        }
        let (centre, mut count) = ([x as i64, y as i64], 0);
        let last_dy = i64::from(y + 1 < frame.height);
        for (at, times) in (0..).zip(self.square.0).filter(|&(_, times)| times > 0) {
            let (dx, dy) = (at % 3 - 1, at / 3 - 1);
            if self.reset != Reset::EachRowOfSquare || dy == last_dy {
                let place = self.neighbour(frame, centre, [dx, dy])?;
                count += i32::from(times) * place.map_or(0, weight);
            }
        }
        // A program that sums the square then subtracts the cell, even if the sum left it out.
        let subtracts = matches!(self.border, Border::Sliced | Border::ExcludedFromSum(_));
        if subtracts && self.neighbour(frame, centre, [0, 0])?.is_none() {
            count -= weight((x, y));
        }
        Ok(count)
    }

    /// The cell that is read for the neighbour at this offset, if any is.
    fn neighbour(
        &self,
        frame: &Frame,
        centre: [i64; 2],
        [dx, dy]: [i64; 2],
    ) -> Result<Option<(usize, usize)>, OutOfRange> {
        let size @ [width, height] = [frame.width as i64, frame.height as i64];
        let [mut x, mut y] = [centre[0] + dx, centre[1] + dy];
        if frame.edges != Edges::Dead {
            return Ok(frame.edges.cell_at(x, y, frame.width, frame.height));
        }
        let is_in_slice = |centre, at, length| centre > 0 || at == length - 1;
        match self.border {
            Border::Excluded(sides) | Border::ExcludedFromSum(sides)
                if sides.hold([x, y], size) =>
            {
                return Ok(None);
            }
            Border::Unreached(Sides { top, bottom, left, right }) => {
                let (top, bottom) = (top && dy < 0, bottom && dy > 0);
                let (left, right) = (left && dx < 0, right && dx > 0);
                if (Sides { top, bottom, left, right }).hold([x, y], size) {
                    return Ok(None);
                }
            }
            Border::Wrapped(sides) => {
                if sides.left && x < 0 || sides.right && x == width {
                    x = x.rem_euclid(width);
                }
                if sides.top && y < 0 || sides.bottom && y == height {
                    y = y.rem_euclid(height);
                }
            }
            Border::Clamped => [x, y] = [x.clamp(0, width - 1), y.clamp(0, height - 1)],
            Border::Sliced
                if !(is_in_slice(centre[0], x, width) && is_in_slice(centre[1], y, height)) =>
            {
                return Ok(None);
            }
            _ => {}
        }
        let [columns, rows] = match self.axes {
            Axes::Lengths { from, .. } => from.map(|axis| size[axis]),
            _ => size,
        };
        if !(0..columns).contains(&x) || !(0..rows).contains(&y) {
            Ok(None)
        } else if x < width && y < height {
            Ok(Some((x as usize, y as usize)))
        } else {
            Err(OutOfRange)
        }
    }

    fn finish(&self, cells: &mut [u8], &Frame { width, height, .. }: &Frame) {
        let (sides, fate) = self.skipped;
        for (y, row) in (0..).zip(cells.chunks_exact_mut(width)) {
            for (x, cell) in (0..).zip(row).filter(|(_, cell)| **cell & VISITED != 0) {
                let is_skipped = sides.hold([x, y], [width as i64, height as i64]);
                *cell = match is_skipped.then_some(fate) {
                    Some(Skipped::Kept) => *cell & 1,
                    Some(Skipped::Cleared) => 0,
                    None if self.ending != Ending::NoShift => *cell >> 1 & 1,
                    None | Some(Skipped::Unshifted) => *cell & 3,
                };
            }
        }
        if self.axes == Axes::ResultTransposed {
            for (x, y) in (0..height).flat_map(|y| (0..y).map(move |x| (x, y))) {
                cells.swap(y * width + x, x * width + y);
            }
        }
        if let Ending::SharedRow { only_live } = self.ending {
            for x in 0..width {
                let rows = if only_live { 0 } else { height - 1 }..height;
                let shared = rows.fold(0, |any, y| any | cells[y * width + x]);
                (0..height).for_each(|y| cells[y * width + x] = shared);
            }
        }
    }
}
