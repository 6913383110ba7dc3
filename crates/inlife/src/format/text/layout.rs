//! How a grid in text is spelt, and the one writer that follows any such spelling.

use super::SizeLine;
use super::lines::{SEPARATORS, is_filler};
use crate::format::source::Source;
use crate::format::{self, Format, Style};
use crate::{Board, Error, Result};
use std::io::Write;

/// The text around and between the cells of a grid.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Whether the file starts with a byte-order mark.
    pub has_mark: bool,
    pub(super) size: Option<SizeLine>,
    /// Titles, comments, a header, the outer bracket.
    pub(super) before: String,
    /// How many columns the header names, if there is one.
    pub(super) columns: Option<usize>,
    /// The number of the first row, if each row starts with its number.
    pub(super) first_index: Option<usize>,
    pub(super) row_start: String,
    /// A dead cell and a live one.
    pub(super) cells: [String; 2],
    pub(super) separator: String,
    pub(super) row_end: String,
    pub(super) between_rows: String,
    pub(super) after: String,
    pub bracketed: bool,
    /// Whether the cells are symbols, and not spellings of 0 and 1.
    pub(super) is_drawn: bool,
    /// Whether comments stood between the rows. They are not written back.
    pub(super) has_comments: bool,
}

impl Layout {
    pub fn json() -> Self {
        let [before, row_start, row_end, between_rows, after] =
            ["[", "[", "]", ",", "]\n"].map(String::from);
        Self {
            before,
            row_start,
            row_end,
            between_rows,
            after,
            bracketed: true,
            ..Self::lines(",")
        }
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

    pub fn into_style(self) -> Style {
        let format = match self.separator.contains([',', ';']) {
            _ if self.bracketed => Format::Json,
            true => Format::Csv,
            false => Format::Txt,
        };
        Style::new(format, format::Layout::Text(Box::new(self)))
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
        [self.size.as_ref().map_or("", |size| &size.above), &self.before, &self.after]
    }

    /// Whether `board` has no dead cell but the file has empty fields, which may be meant as such.
    pub(super) fn hides_dead_cells(&self, board: &Board) -> bool {
        let around = self.surroundings().into_iter().flat_map(|text| Source(text).raw_lines());
        let empty_rows = around.filter(|line| line.chars().all(is_filler));
        let mut margins = empty_rows.chain([&*self.row_start, &self.row_end]);
        !self.bracketed
            && (!self.separator.trim_matches(' ').is_empty() || board.width() == 1)
            && margins.any(|text| text.contains(&SEPARATORS[..4]))
            && (0..board.height()).all(|y| (0..board.width()).all(|x| board.get(x, y)))
    }

    /// Whether `board` is sure to read back as it is, if it is more than a few cells.
    pub fn is_unambiguous(&self, board: &Board) -> bool {
        let is_usual = self.cells[0] == "." && "#Oo*Xx".contains(&self.cells[1]);
        let has_text = [&self.before, &self.after].iter().any(|text| !text.trim().is_empty());
        let is_bare = self.row_start.is_empty() && !has_text && self.separator != " ";
        (!self.is_drawn || is_usual && is_bare) && !self.hides_dead_cells(board)
    }
}

pub fn write(board: &Board, layout: &Layout, out: &mut dyn Write) -> Result<()> {
    let cells = layout.cells.each_ref().map(|cell| format!("{cell}{}", layout.separator));
    let text_of = |bits: u8| (0..8).map(|bit| &*cells[usize::from(bits >> bit & 1)]).collect();
    let eight_cells: [String; 256] = std::array::from_fn(|bits| text_of(bits as u8));
    let mut text = String::from(if layout.has_mark { "\u{feff}" } else { "" });
    if let Some(SizeLine { above, between, is_width_first, .. }) = &layout.size {
        let mut sides = [board.height(), board.width()];
        sides.rotate_left((*is_width_first).into());
        text += &format!("{above}{}{between}{}", sides[0], sides[1]);
    }
    text += &layout.before;
    for y in 0..board.height() {
        if y > 0 {
            text += &layout.between_rows;
        }
        if let Some(first) = layout.first_index {
            text += &format!("{}{}", first + y, layout.separator);
        }
        text += &layout.row_start;
        for (index, word) in board.row(y).iter().enumerate() {
            if text.len() >= format::BUFFER_BYTES {
                out.write_all(text.as_bytes())?;
                text.clear();
            }
            let count = (board.width() - index * 64).min(64);
            for &bits in &word.to_le_bytes()[..count / 8] {
                text += &eight_cells[usize::from(bits)];
            }
            text.extend((count / 8 * 8..count).map(|bit| &*cells[(word >> bit & 1) as usize]));
        }
        if board.width() > 0 {
            text.truncate(text.len() - layout.separator.len());
        }
        text += &layout.row_end;
    }
    text += &layout.after;
    Ok(out.write_all(text.as_bytes())?)
}
