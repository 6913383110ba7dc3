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
        // This comes first, since the file reader knows only two states, and not the shape. It would
        // take `0 2` for a drawing in two symbols, and `# #` for three cells.
        if let Some(rows) = plain_rows(&text, board[0].len()).filter(|it| has_shape_of(board, it)) {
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

/// Rows in brackets or on lines, of `width` integers or else of a digit or a usual symbol a cell.
fn plain_rows(text: &str, width: usize) -> Option<Vec<Vec<i64>>> {
    let is_gap = |c: char| c.is_whitespace() || "[,".contains(c);
    let state = |c: char| c.to_digit(10).map(i64::from).or(format::usual_state(c).map(i64::from));
    let row = |text: &str| {
        let words = || text.split(is_gap).filter(|word| !word.is_empty());
        let integers: Option<Vec<i64>> = words().map(|word| word.parse().ok()).collect();
        let characters = || words().flat_map(str::chars).map(state).collect();
        integers.filter(|row| row.len() == width).or_else(characters)
    };
    let rows = text.split(if text.contains('[') { ']' } else { '\n' });
    rows.filter(|row| !row.chars().all(is_gap)).map(row).collect()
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
