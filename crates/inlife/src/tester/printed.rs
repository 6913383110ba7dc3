//! Reading the board that a program printed.

use super::trial::{has_shape_of, widened};
use super::{Outcome, Rows, boards};
use crate::board::Board;
use crate::{Error, Result, format};

/// Far more than any answer needs, and little enough for a compressed file that is not one.
const MOST_BYTES: usize = 64 << 20;
const MOST_CELLS: u32 = 1 << 16;

impl Outcome {
    /// What a program gave for `board` by printing `output`: a grid in any format that inlife
    /// reads, or rows of other integers.
    pub fn of_output(output: &[u8], board: &Rows) -> Self {
        let text = String::from_utf8_lossy(output);
        if text.trim().is_empty() {
            return Self::Unreadable("it printed nothing on standard output".into());
        }
        // These come first, since the file reader does not know the shape. It would take `0 2` for a
        // drawing in two symbols, and `# #` for three cells.
        let plain = [integers(&text, board[0].len()), symbols(&text)];
        if let Some(rows) = plain.into_iter().flatten().find(|rows| has_shape_of(board, rows)) {
            return Self::Cells(rows);
        }
        match grid(output) {
            Ok(grid) => {
                let rows = boards::from_fn(grid.width(), grid.height(), |x, y| grid.get(x, y));
                Self::Cells(widened(&rows))
            }
            Err(error) => Self::Unreadable(format!(
                "{error}\nDebugging output belongs on standard error. Its standard output was:\n{}",
                text.trim_end()
            )),
        }
    }
}

/// Rows in brackets or on lines, if they hold nothing but integers.
fn integers(text: &str, width: usize) -> Option<Vec<Vec<i64>>> {
    let row = |text: &str| -> Option<Vec<i64>> {
        let words = text.split(|c: char| c.is_whitespace() || "[,".contains(c));
        match Vec::from_iter(words.filter(|word| !word.is_empty()))[..] {
            [digits] if width > 1 => {
                digits.chars().map(|c| c.to_digit(10).map(i64::from)).collect()
            }
            ref words => words.iter().map(|word| word.parse().ok()).collect(),
        }
    };
    let rows = text.split(if text.contains('[') { ']' } else { '\n' }).map(row);
    rows.filter(|row| row.as_ref().is_none_or(|row| !row.is_empty())).collect()
}

/// Rows on lines, if they hold nothing but the usual symbols for cells, and spaces between them.
fn symbols(text: &str) -> Option<Vec<Vec<i64>>> {
    let row = |line: &str| {
        let symbols = line.split_whitespace().flat_map(str::chars);
        symbols.map(|symbol| format::usual_state(symbol).map(i64::from)).collect()
    };
    text.trim().lines().map(row).collect()
}

fn grid(output: &[u8]) -> Result<Board> {
    let pattern = format::read(output, Some(MOST_BYTES))?.pattern;
    // A drawing in `.` and `O` is read onto the plane, but remembers its frame.
    match pattern.frame().or(pattern.drawn_frame.clone()) {
        Some(frame) if (&frame.width + 1_u8) * (&frame.height + 1_u8) <= MOST_CELLS.into() => {
            pattern.to_board(&frame)
        }
        Some(_) => Err(Error::Invalid("the grid is far larger than the board".into())),
        None => Err(Error::Invalid("expected a grid, found a pattern with no edges".into())),
    }
}
