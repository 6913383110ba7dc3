//! Rows of 0s and 1s, with cells split by commas, semicolons, tabs, bars, spaces or nothing.
//!
//! The first row decides the separator. Above it may stand a header, which names or numbers the
//! columns and may say that each row starts with its number. Drawings with a separator are
//! read here too.

use super::cells::{GridBuilder, INDENTED, cell, is_cell, is_value};
use super::lines::{
    self, DIGITS, column_numbers, fields, is_comment, is_index, next_filled, separator_of,
    unquoted, without_comment,
};
use crate::Result;
use crate::format::dialect::is_filler;
use crate::format::source::{Source, TextRange, error_at, expected, head, split_before};
use crate::run::Buffer;

/// Whether `line` is meant as cells or column numbers, right or wrong, and not as a title.
pub fn is_row(line: &str) -> bool {
    let line = without_comment(head(line.trim_start()));
    let words = || line.split(is_filler).map(unquoted).filter(|word| !word.is_empty());
    let digits = line.bytes().filter(|byte| byte | 1 == b'1').count();
    digits * 2 > line.trim().len()
        || line.bytes().any(|byte| byte.is_ascii_digit() || byte.eq_ignore_ascii_case(&b'e'))
            && (words().all(is_value)
                || words().filter(|word| is_cell(word)).count() * 2 > words().count())
}

/// Whether `line` starts with a spelling of 0 or 1 that is too long to be a drawing's symbol.
pub fn is_spelt_out(line: &str) -> bool {
    cell(unquoted(line.trim_start()).as_bytes(), b".").is_some_and(|(_, length)| length > 1)
}

/// The last of the `titles` that is no comment, which may be a header.
fn last_title(titles: &str) -> Option<&str> {
    Source(titles).lines().filter(|line| next_filled(line, 0).is_some()).last().map(without_comment)
}

/// The number of the first `row`, if the last of the `titles` says that rows start with theirs.
pub fn first_index(titles: &str, row: &str, separator: char) -> Option<usize> {
    let (title, length) = (last_title(titles)?, fields(row, separator).count());
    let (names, corner) = (fields(title, separator).count(), fields(title, separator).next()?);
    if let Some(columns) = column_numbers(title) {
        return (length == columns + 1).then_some(0);
    }
    // A data frame is printed with its names aligned to the right, and none above the index.
    let is_printed = title.starts_with(' ') && title.chars().count() == row.trim_end().len();
    let has_index = names == length && matches!(corner, "" | "index" | "id" | "row" | "Unnamed: 0")
        || names + 1 == length && is_printed;
    // pandas counts rows from 0, and R from 1.
    has_index.then(|| usize::from(fields(row, separator).next() == Some("1")))
}

/// Reads the grid whose first row, or numbered header, is `first`. Titles start at byte `top`.
pub fn read(grid: &mut GridBuilder, top: usize, mut first: TextRange) -> Result<()> {
    let text = grid.text;
    let skipped = [&text[top..first.start], &text[first.start..]];
    if column_numbers(&text[first.clone()]).is_some() {
        let missing = || expected(text, text.len(), "cells below the column numbers");
        first = next_filled(text, first.end).ok_or_else(missing)?;
    }
    let row = &text[first.clone()];
    grid.separator = separator_of(row);
    lines::check_skipped(Source(text), skipped, (row, grid.separator), DIGITS)?;
    read_table(grid, top..text.len(), first)
}

/// Reads the rows from `first` to the end of `span`, which starts with any titles and header.
pub fn read_table(grid: &mut GridBuilder, span: TextRange, first: TextRange) -> Result<()> {
    let text = grid.text;
    let (titles, row) = (&text[span.start..first.start], &text[first.clone()]);
    let row = if grid.symbols.is_some() { row } else { without_comment(row) };
    grid.dialect.before = grid.excerpts.copy(titles)?;
    let title = last_title(titles);
    let numbered = title.and_then(column_numbers);
    let mut has_header = numbered.is_some();
    if let Some((c, title)) = grid.separator.zip(title) {
        let (names, length) = (fields(title, c).count(), fields(row, c).count());
        if !has_header && names == length + 1 && c != ' ' && row.ends_with(c) {
            // The header names a last column, so this is not just a separator after each cell.
            return Err(grid.not_a_cell(first.end));
        }
        grid.dialect.first_index = first_index(titles, row, c);
        has_header |= names == length || grid.dialect.first_index.is_some();
    }
    read_rows(grid, first.clone(), span.end)?;
    grid.dialect.columns = has_header.then_some(grid.width);
    match numbered.zip(title) {
        // Too small to tell from a row with an empty cell.
        Some((..3, title)) if grid.height < 3 || grid.dialect.first_index.is_none() => {
            Err(grid.not_a_cell(Source(text).offset(title)))
        }
        Some((columns, _)) if columns != grid.width => {
            let why = format!("expected {columns} cells, as in the header, found {}", grid.width);
            Err(error_at(text, first.end, why))
        }
        _ => Ok(()),
    }
}

fn read_rows(grid: &mut GridBuilder, mut line: TextRange, bottom: usize) -> Result<()> {
    let (text, separator, mut gaps) = (grid.text, grid.separator, Buffer::small(0));
    loop {
        let (cells, gap) = read_row(grid, line.clone())?;
        let comment = (cells.end..line.end).find(|&at| text.as_bytes()[at] == b'#');
        if grid.height == 0 {
            let GridBuilder { dialect, excerpts, .. } = grid;
            dialect.row_start = excerpts.copy(&text[line.start..cells.start])?;
            dialect.row_start.retain(|_| dialect.first_index.is_none());
            dialect.row_end = excerpts.copy(&text[cells.end..comment.unwrap_or(line.end)])?;
            let plain = String::from_iter(separator);
            dialect.separator = excerpts.copy(gap.map_or(&plain, |gap| &text[gap]))?;
        }
        if separator.is_none() && cells.start - line.start != grid.dialect.row_start.len() {
            return Err(error_at(text, line.start, INDENTED));
        }
        match separator {
            Some(_) => grid.end_row(cells.end)?,
            None => grid.read_digits(cells)?,
        }
        let end = comment.unwrap_or(line.end);
        let Some(next) = lines::next_line(&text[..bottom], line.end, grid.symbols.is_none()) else {
            grid.dialect.after = grid.excerpts.copy(&text[end..])?;
            return check_is_one_grid(text, &gaps, grid.height);
        };
        let between = &text[end..next.start];
        if matches!(between, "\n" | "\r\n" | "\r") {
            between.clone_into(&mut grid.dialect.between_rows);
        } else if between.contains(['#', '/', '`']) {
            grid.dialect.has_comments = true;
            gaps.append(comment.is_none().then_some([grid.height, next.start]).as_slice())?;
        } else if let Some(at) = between.find([',', ';', '|']) {
            return Err(grid.not_a_cell(end + at));
        } else if grid.height == 1 {
            grid.dialect.between_rows = grid.excerpts.copy(between)?;
        } else if between != grid.dialect.between_rows {
            gaps.push([grid.height, next.start])?;
        }
        line = next;
    }
}

/// Empty lines and comments between rows mean nothing, unless they split the rows into equal
/// blocks, which may be generations. A gap is the count of rows above it and the next row's start.
fn check_is_one_grid(text: &str, gaps: &[[usize; 2]], height: usize) -> Result<()> {
    let ends = gaps.iter().map(|gap| gap[0]).chain([height]);
    match gaps.first() {
        Some(&[rows @ (2..), at]) if ends.zip(1..).all(|(end, blocks)| end == blocks * rows) => {
            let why = format!("a second grid of {rows} rows seems to start here");
            Err(error_at(text, at, format!("{why}: keep one grid, or remove the gap above")))
        }
        _ => Ok(()),
    }
}

/// Finds one line's cells, and reads them if they have a separator. Gives where they lie, and the
/// first gap between two of them.
fn read_row(grid: &mut GridBuilder, line: TextRange) -> Result<(TextRange, Option<TextRange>)> {
    let (text, separator) = (grid.text, grid.separator);
    let bytes = &text.as_bytes()[..line.end];
    let is_blank = |byte: &&u8| **byte == b' ' || **byte == b'\t' && separator != Some('\t');
    let skip_blanks = |at: usize| at + bytes[at..].iter().take_while(is_blank).count();
    let mut start = skip_blanks(line.start);
    let Some(separator) = separator else {
        let end = memchr::memchr(b'#', &bytes[start..]).map_or(line.end, |at| start + at);
        return Ok((start..start + text[start..end].trim_end_matches(is_filler).len(), None));
    };
    if let Some(index) = grid.dialect.first_index.map(|first| first + grid.height) {
        let field = split_before(&text[start..line.end], |c| c == separator).0;
        if !is_index(unquoted(field), index) {
            let wanted = format!("the row number {index}, as the header implies");
            return Err(expected(text, start, &wanted));
        }
        start = skip_blanks(line.end.min(start + field.len() + 1));
    }
    let marks: &[u8] = if matches!(separator, ';' | '\t') { b".," } else { b"." };
    let (mut gap, has_comments) = (None, grid.symbols.is_none());
    let end = grid.read_cells(start, marks, |end| {
        let at = skip_blanks(end);
        let rest = text[at..line.end].trim_start_matches(is_filler);
        let next = match bytes.get(at) {
            _ if rest.is_empty() || has_comments && rest.starts_with('#') && is_comment(rest) => {
                return Ok(None);
            }
            Some(&byte) if char::from(byte) == separator => skip_blanks(at + 1),
            _ if separator == ' ' && at > end => at,
            _ => return Err(expected(text, at, &format!("{separator:?} between cells"))),
        };
        gap.get_or_insert(end..next);
        Ok(Some(next))
    })?;
    Ok((start..end, gap))
}
