//! How a grid in text is spelt, and the one writer that follows any such spelling.

use super::{output::BUFFER_BYTES, source::Source};
use crate::board::Board;
use crate::run::Reservation;
use crate::{Error, Result};
use std::io::Write;

/// A row is split by the first of these that it has.
pub const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

/// The writer makes a table of some 2,000 cells with their separators, so each must be short.
const MOST_CELL_BYTES: usize = 1 << 10;

/// Whether `c` is one of the [`SEPARATORS`], or the mark with which DOS ends a file.
pub fn is_filler(c: char) -> bool {
    matches!(c, ';' | '\t' | ',' | '|' | ' ' | '\x1a')
}

/// The text around and between the cells of a grid.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub has_byte_order_mark: bool,
    /// The text above a size line, and between its numbers.
    pub size_line: Option<[String; 2]>,
    pub is_width_first: bool,
    /// Titles, comments, a header, the outer bracket.
    pub before: String,
    /// How many columns the header names, if there is one.
    pub columns: Option<usize>,
    /// The number of the first row, if each row starts with its number.
    pub first_index: Option<usize>,
    pub row_start: String,
    /// A dead cell and a live one.
    pub cells: [String; 2],
    pub separator: String,
    pub row_end: String,
    pub between_rows: String,
    pub after: String,
    pub bracketed: bool,
    /// Whether the cells are symbols, and not spellings of 0 and 1.
    pub is_drawn: bool,
    /// Whether comments stood between the rows. They are not written back.
    pub has_comments: bool,
}

impl Dialect {
    pub fn json() -> Self {
        let [before, row_start, row_end, between_rows] = ["[", "[", "]", ","].map(String::from);
        let csv = Self { after: "]\n".into(), ..Self::lines(",") };
        Self { before, row_start, row_end, between_rows, bracketed: true, ..csv }
    }

    pub fn lines(separator: &str) -> Self {
        let [dead, live, separator, between_rows, after] =
            ["0", "1", separator, "\n", "\n"].map(String::from);
        Self { cells: [dead, live], separator, between_rows, after, ..Self::default() }
    }

    /// The same shape and separator, with nothing else but 0s and 1s, or a drawing's symbols.
    pub fn bare(&self) -> Self {
        match self.separator.trim_matches(' ') {
            _ if self.bracketed => Self::json(),
            _ if self.is_drawn => {
                Self { cells: self.cells.clone(), is_drawn: true, ..Self::lines(&self.separator) }
            }
            "" if !self.separator.is_empty() => Self::lines(" "),
            separator => Self::lines(separator),
        }
    }

    /// Fails unless a grid of this size can be written.
    pub fn check_size(&self, (width, height): (usize, usize)) -> Result<()> {
        let why = match self.columns {
            Some(columns) if columns != width => {
                format!("its header has {columns} columns, and the grid {width}")
            }
            _ if width.min(height) == 0 && !self.bracketed => {
                format!("lines of text cannot hold a grid of {width}x{height} cells: write json")
            }
            _ if self.cells.iter().any(|it| it.len() + self.separator.len() > MOST_CELL_BYTES) => {
                format!("a cell and its gap take over {MOST_CELL_BYTES} bytes: use --format")
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(why))
    }

    /// The fewest bytes that a grid of this size takes.
    pub fn least_bytes(&self, (width, height): (usize, usize)) -> u64 {
        let cell = self.cells[0].len().min(self.cells[1].len()) + self.separator.len();
        (width as u64 * height as u64).saturating_mul(cell as u64)
    }

    /// The text above and below the cells.
    pub fn surroundings(&self) -> [&str; 3] {
        [self.size_line.as_ref().map_or("", |[above, _]| above), &self.before, &self.after]
    }

    /// Whether `board` has no dead cell but the file has empty fields, which may be meant as such.
    pub fn hides_dead_cells(&self, board: &Board) -> bool {
        let around = self.surroundings().into_iter().flat_map(|text| Source(text).raw_lines());
        let empty_rows = around.filter(|line| line.chars().all(is_filler));
        let mut padding = empty_rows.chain([&*self.row_start, &self.row_end]);
        !self.bracketed
            && (!self.separator.trim_matches(' ').is_empty() || board.width() == 1)
            && padding.any(|text| text.contains(&SEPARATORS[..4]))
            && (0..board.height()).all(|y| (0..board.width()).all(|x| board.get(x, y)))
    }

    /// Whether `board` is sure to read back as it is, if it is more than a few cells.
    pub fn is_unambiguous(&self, board: &Board) -> bool {
        let is_usual = self.cells[0] == "." && "#Oo*Xx".contains(&self.cells[1]);
        let has_text = [&self.before, &self.after].iter().any(|text| !text.trim().is_empty());
        // Once no cell is dead, spaces between the cells pass for dead ones.
        let is_spaced = self.separator.contains(' ') || self.row_end.contains(' ');
        let is_bare = self.row_start.is_empty() && !has_text && !is_spaced;
        (!self.is_drawn || is_usual && is_bare) && !self.hides_dead_cells(board)
    }

    /// Writes `board`, whose size has passed [`Dialect::check_size`].
    pub fn write(&self, board: &Board, out: &mut dyn Write) -> Result<()> {
        let (width, height) = (board.width(), board.height());
        let cells = self.cells.each_ref().map(|cell| format!("{cell}{}", self.separator));
        let text_of = |bits: u8| (0..8).map(|bit| &*cells[usize::from(bits >> bit & 1)]).collect();
        let eight_cells: [String; 256] = std::array::from_fn(|bits| text_of(bits as u8));
        write!(out, "{}", if self.has_byte_order_mark { "\u{feff}" } else { "" })?;
        match &self.size_line {
            Some([above, gap]) if self.is_width_first => {
                write!(out, "{above}{width}{gap}{height}")?
            }
            Some([above, gap]) => write!(out, "{above}{height}{gap}{width}")?,
            None => {}
        }
        out.write_all(self.before.as_bytes())?;
        let row_gap = self.row_end.len() + self.between_rows.len() + self.row_start.len();
        let (mut text, _reservation) = (String::new(), Reservation::new(2 * row_gap)?);
        for y in 0..height {
            if y > 0 {
                text += &self.between_rows;
            }
            if let Some(first) = self.first_index {
                text += &format!("{}{}", first + y, self.separator);
            }
            text += &self.row_start;
            for (index, word) in board.row(y).iter().enumerate() {
                if text.len() >= BUFFER_BYTES {
                    out.write_all(text.drain(..).as_str().as_bytes())?;
                }
                let count = (width - index * 64).min(64);
                for &bits in &word.to_le_bytes()[..count / 8] {
                    text += &eight_cells[usize::from(bits)];
                }
                text.extend((count / 8 * 8..count).map(|bit| &*cells[(word >> bit & 1) as usize]));
            }
            if width > 0 {
                text.truncate(text.len() - self.separator.len());
            } else {
                out.write_all(text.drain(..).as_str().as_bytes())?;
            }
            text += &self.row_end;
        }
        Ok(write!(out, "{text}{}", self.after)?)
    }
}
