//! Grids as text: JSON, CSV, and the other ways in which people print or type 0s and 1s.
//!
//! There are two shapes: rows in [`brackets`], and one row on each of several [`lines`]. Reading
//! notes the text around and between the cells as a [`Layout`], which the one writer follows.

mod brackets;
mod cells;
mod lines;

use super::{Format, Loaded, Style, error_at};
use crate::{Board, Error, Result};
use std::io::Write;

/// The text around and between the cells of a grid.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// Titles, comments, a header, the outer bracket.
    pub before: String,
    /// How many columns the header names, if there is one.
    columns: Option<usize>,
    /// The number of the first row, if each row starts with its number.
    first_index: Option<usize>,
    row_start: String,
    /// A dead cell and a live one.
    cells: [String; 2],
    separator: String,
    row_end: String,
    between_rows: String,
    after: String,
    bracketed: bool,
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

    /// The same shape and separator, with nothing else but 0s and 1s.
    pub fn bare(&self) -> Self {
        match self.separator.trim_matches(' ') {
            _ if self.bracketed => Self::json(),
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
        Style::new(format, super::Layout::Text(Box::new(self)))
    }
}

/// Refuses at once a file that starts with more blanks and comments than any real one does.
pub(super) fn check_has_content(text: &str) -> Result<()> {
    let head = &text[..text.floor_char_boundary(cells::MOST_FILLER_BYTES)];
    if head.len() < text.len() && lines::next_filled(head, 0).is_none() {
        let most = cells::MOST_FILLER_BYTES >> 20;
        return Err(Error::TooBig(format!("the first {most} MiB hold only blanks and comments")));
    }
    Ok(())
}

pub(super) fn read(text: &str, max_memory: Option<usize>) -> Result<Loaded> {
    let mut rows = cells::Rows::new(text, max_memory);
    let mut title = None;
    let mut line = lines::next_filled(text, 0);
    let mut layout = loop {
        let Some(span) = line else { return Err(no_grid(text, title)) };
        if let Some(start) = brackets::start(text, span.clone()) {
            break brackets::read(text, start, &mut rows)?;
        }
        if lines::is_row(&text[span.clone()]) {
            break lines::read(text, title, span, &mut rows)?;
        }
        if span.start > cells::MOST_FILLER_BYTES {
            return Err(no_grid(text, title));
        }
        line = lines::next_filled(text, span.end);
        title = Some(span);
    };
    layout.cells = rows.spellings();
    let around = [&layout.before, &layout.after].map(|text| text.split(['\n', '\r']));
    let comments = around.into_iter().flatten().filter_map(|line| line.trim().strip_prefix('#'));
    let comments = comments.map(|comment| comment.trim().into()).collect();
    let lost = rows.has_comments.then_some("the comments between its rows");
    let mut loaded = Loaded { lost, ..Loaded::new(rows.into_board()?, layout.into_style()) };
    loaded.pattern.notes_mut().comments = comments;
    Ok(loaded)
}

fn no_grid(text: &str, title: Option<lines::Span>) -> Error {
    let at = title.and(lines::next_filled(text, 0)).map_or(text.len(), |line| line.start);
    expected(text, at, "a grid of 0s and 1s, or a Life pattern")
}

/// An error that quotes what stands at byte `at` instead of `what`.
fn expected(text: &str, at: usize, what: &str) -> Error {
    let rest = &text[text.floor_char_boundary(at)..];
    let in_word = |c: &char| c.is_alphanumeric() || "\"'.+-".contains(*c);
    let word = String::from_iter(rest.chars().take_while(in_word).take(30));
    let found = match rest.chars().next() {
        None => "the end of the input".into(),
        Some('\n' | '\r') => "the end of the line".into(),
        Some(c) if word.is_empty() => format!("{c:?}"),
        Some(_) => format!("'{word}'"),
    };
    error_at(text, at, format!("expected {what}, found {found}"))
}

pub(super) fn write(board: &Board, layout: &Layout, out: &mut dyn Write) -> Result<()> {
    if let Some(columns) = layout.columns.filter(|&columns| columns != board.width()) {
        let message = format!("its header has {columns} columns, and the grid {}", board.width());
        return Err(Error::Invalid(message));
    }
    let cells = layout.cells.each_ref().map(|cell| format!("{cell}{}", layout.separator));
    let text_of = |bits: u8| (0..8).map(|bit| &*cells[usize::from(bits >> bit & 1)]).collect();
    let eight_cells: [String; 256] = std::array::from_fn(|bits| text_of(bits as u8));
    let mut text = layout.before.clone();
    for y in 0..board.height() {
        if y > 0 {
            text += &layout.between_rows;
        }
        if let Some(first) = layout.first_index {
            text += &format!("{}{}", first + y, layout.separator);
        }
        text += &layout.row_start;
        for (index, word) in board.row(y).iter().enumerate() {
            if text.len() >= super::BUFFER_BYTES {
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
