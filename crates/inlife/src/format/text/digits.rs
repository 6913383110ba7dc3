//! Rows of 0s and 1s, with cells split by commas, semicolons, tabs, bars, spaces or nothing.
//!
//! The first row decides the separator. Above it may stand a header, which names or numbers the
//! columns and may say that each row starts with its number.

use super::cells::{Rows, cell};
use super::lines::{self, RowShape, SEPARATORS, Span, head, is_comment, is_filler, next_filled};
use super::{Layout, error_at, expected};
use crate::Result;
use crate::format::source::Source;

/// `line` up to a `#` that starts a comment, and is not just one of several cells of a drawing.
fn without_comment(line: &str) -> &str {
    let is_drawn = |rest: &str| {
        rest.chars().all(|c| "#. ".contains(c)) && (rest.len() > 1 || line.ends_with(".#"))
    };
    let start = line.find('#').filter(|&at| is_comment(&line[at..]) && !is_drawn(&line[at..]));
    &line[..start.unwrap_or(line.len())]
}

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

fn is_cell(word: &str) -> bool {
    cell(word.as_bytes(), b".").is_some_and(|(_, length)| length == word.len())
}

/// Whether `word` is data, present or missing, and so not the name of a column.
fn is_value(word: &str) -> bool {
    let is_missing = ["NA", "N/A", "null", "None"].iter().any(|it| it.eq_ignore_ascii_case(word));
    is_cell(word) || is_missing || word.parse::<f64>().is_ok()
}

/// Whether `field` is this number. Some programs write it as they do cells: `2.0` or `2.00e+00`.
fn is_index(field: &str, index: usize) -> bool {
    field.parse() == Ok(index as f64)
}

fn unquoted(field: &str) -> &str {
    field.trim_matches([' ', '"', '\''])
}

/// What stands between two cells; `None` if nothing does.
fn separator_of(line: &str) -> Option<char> {
    let line = without_comment(line).trim_matches(is_filler);
    let is_one_cell = line.len() > 1 && cell(line.as_bytes(), b".").is_some();
    SEPARATORS.into_iter().find(|&c| line.contains(c)).or(is_one_cell.then_some(' '))
}

fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let line = without_comment(line).trim_end_matches(is_filler);
    line.split(separator).filter(move |field| separator != ' ' || !field.is_empty()).map(unquoted)
}

/// Reads the grid whose first row, or numbered header, is `header`. Titles start at byte `top`.
pub fn read(text: &str, top: usize, header: Span, rows: &mut Rows) -> Result<Layout> {
    let numbered = column_numbers(&text[header.clone()]);
    let first = numbered.map_or(Some(header.clone()), |_| next_filled(text, header.end));
    let first =
        first.ok_or_else(|| expected(text, text.len(), "cells below the column numbers"))?;
    let row = &text[first.clone()];
    let separator = separator_of(row);
    check_skipped(text, top..header.start, row)?;
    let titles = Source(&text[top..header.start]).lines();
    let title = titles.filter(|title| next_filled(title, 0).is_some()).last();
    let mut layout = Layout { before: text[top..first.start].into(), ..Layout::lines("") };
    let mut has_header = numbered.is_some();
    if let Some(c) = separator.filter(|_| has_header || title.is_some()) {
        let (length, title) = (fields(row, c).count(), title.unwrap_or_default());
        let names = numbered.unwrap_or_else(|| fields(title, c).count());
        if has_header {
            layout.first_index = (length == names + 1).then_some(0);
        } else if names == length + 1 && c != ' ' && row.ends_with(c) {
            // The header names a last column, so this is not just a separator after each cell.
            return Err(rows.not_a_cell(first.end));
        } else if names == length {
            has_header = true;
            if let Some("" | "index" | "id" | "row" | "Unnamed: 0") = fields(title, c).next() {
                // pandas counts rows from 0, and R from 1.
                layout.first_index = Some(usize::from(fields(row, c).next() == Some("1")));
            }
        }
    }
    read_rows(text, first.clone(), separator, &mut layout, rows)?;
    layout.columns = has_header.then_some(rows.width);
    match numbered {
        // Too small to tell from a row with an empty cell.
        Some(columns) if columns < 3 && (rows.height < 3 || layout.first_index.is_none()) => {
            Err(rows.not_a_cell(header.start))
        }
        Some(columns) if columns != rows.width => {
            let message =
                format!("expected {columns} cells, as in the header, found {}", rows.width);
            Err(error_at(text, first.end, message))
        }
        _ => Ok(layout),
    }
}

/// How many columns `line` numbers, if it is a header such as `0,1,2` or `,0,1`.
pub fn column_numbers(line: &str) -> Option<usize> {
    let mut names = fields(line, separator_of(line).unwrap_or(',')).peekable();
    let corner = names.next_if(|name| name.parse::<f64>().is_err());
    let count = names.try_fold(0, |count, name| is_index(name, count).then_some(count + 1))?;
    (count >= 3 || corner == Some("") && count > 0).then_some(count)
}

/// Fails if one of the `titles`, or a comment below them, could be a row such as `row`.
pub fn check_skipped(text: &str, titles: Span, row: &str) -> Result<()> {
    let below =
        Some(&text[titles.end..]).filter(|it| memchr::memchr(b'#', it.as_bytes()).is_some());
    if titles.is_empty() && below.is_none() {
        return Ok(());
    }
    let (whole_length, separator) = (row.len(), separator_of(row));
    let row = without_comment(row).trim();
    let (length, count) = (row.chars().count(), separator.map(|c| fields(row, c).count()));
    let has_booleans = |line: &str| ["rue", "RUE", "als", "ALS"].iter().any(|it| line.contains(it));
    let in_words = has_booleans(head(row));
    let (alphabet, lengths) = match in_words {
        true => ("trueTRUEfalsFALS", length * 3 / 4..=length * 4 / 3),
        // The last row in brackets has no comma after it.
        false if row.contains(']') => ("01", length - 1..=whole_length),
        false => ("01oOlI.", length..=length),
    };
    let shape = RowShape { alphabet: [alphabet, head(row)].concat(), length, lengths };
    let seems_row = |line: &str| match separator {
        Some(c) if Some(fields(line, c).count()) == count => fields(line, c).any(is_value),
        _ => line.len() == whole_length && !lines::has_words(line) && !line.starts_with("# "),
    };
    let is_title = |line: &&str| !line.trim_start().starts_with("# ");
    let titles = Source(&text[titles]).raw_lines().filter(is_title);
    let comments = Source(below.unwrap_or_default()).raw_lines();
    let skipped = titles.chain(comments.filter(|line| is_comment(line.trim_start())));
    let mut skipped = skipped.filter(|line| {
        let is_commented_out = is_comment(line.trim_start()) && line.contains('[');
        let lacks_separator = separator.is_some_and(|c| count > Some(2) && !line.contains(c));
        let lacks_cells =
            line.chars().all(is_filler) || in_words && !has_booleans(line) && !seems_row(line);
        !(is_commented_out || lacks_separator || lacks_cells)
    });
    skipped.try_for_each(|line| shape.check_skipped(Source(text), line, seems_row(line)))
}

fn read_rows(
    text: &str,
    mut line: Span,
    separator: Option<char>,
    layout: &mut Layout,
    rows: &mut Rows,
) -> Result<()> {
    let mut gaps = Vec::new();
    loop {
        let (cells, gap) = read_row(text, line.clone(), separator, layout.first_index, rows)?;
        let comment = (cells.end..line.end).find(|&at| text.as_bytes()[at] == b'#');
        if rows.height == 0 {
            layout.row_start = text[line.start..cells.start].into();
            layout.row_start.retain(|_| layout.first_index.is_none());
            layout.row_end = text[cells.end..comment.unwrap_or(line.end)].into();
            layout.separator =
                gap.map_or_else(|| String::from_iter(separator), |gap| text[gap].into());
        }
        if separator.is_none() && cells.start - line.start != layout.row_start.len() {
            return Err(error_at(text, line.start, "this row is not indented as the first is"));
        }
        rows.end_row(cells.end)?;
        let end = comment.unwrap_or(line.end);
        let Some(next) = next_filled(text, line.end) else {
            layout.after = text[end..].into();
            return check_is_one_grid(text, &gaps, rows.height);
        };
        let between = &text[end..next.start];
        if matches!(between, "\n" | "\r\n" | "\r") {
            between.clone_into(&mut layout.between_rows);
        } else if between.contains(['#', '/', '`']) {
            layout.has_comments = true;
            gaps.extend(comment.is_none().then_some((rows.height, next.start)));
        } else if let Some(at) = between.find([',', ';', '|']) {
            return Err(rows.not_a_cell(end + at));
        } else if rows.height == 1 {
            between.clone_into(&mut layout.between_rows);
        } else if between != layout.between_rows {
            gaps.push((rows.height, next.start));
        }
        line = next;
    }
}

/// Empty lines and comments between rows mean nothing, unless they make equal blocks, as a printed
/// run does. Each gap is the number of rows above it, and the start of the row below.
fn check_is_one_grid(text: &str, gaps: &[(usize, usize)], height: usize) -> Result<()> {
    let ends = gaps.iter().map(|gap| gap.0).chain([height]);
    match gaps.first() {
        Some(&(rows @ 2.., at)) if ends.zip(1..).all(|(end, blocks)| end == blocks * rows) => {
            let message = format!(
                "a second grid of {rows} rows seems to start here: keep one grid, or remove the gap above"
            );
            Err(error_at(text, at, message))
        }
        _ => Ok(()),
    }
}

/// Reads one line's cells. Gives where they lie, and the first gap between two of them.
fn read_row(
    text: &str,
    line: Span,
    separator: Option<char>,
    first_index: Option<usize>,
    rows: &mut Rows,
) -> Result<(Span, Option<Span>)> {
    let bytes = &text.as_bytes()[..line.end];
    let is_blank = |byte: &&u8| **byte == b' ' || **byte == b'\t' && separator != Some('\t');
    let skip_blanks = |at: usize| at + bytes[at..].iter().take_while(is_blank).count();
    let mut start = skip_blanks(line.start);
    let Some(separator) = separator else {
        let end = memchr::memchr(b'#', &bytes[start..]).map_or(line.end, |at| start + at);
        let cells = start..start + text[start..end].trim_end_matches(is_filler).len();
        rows.read_digits(cells.clone())?;
        return Ok((cells, None));
    };
    if let Some(index) = first_index.map(|first| first + rows.height) {
        let field = text[start..line.end].split(separator).next().unwrap_or_default();
        if !is_index(unquoted(field), index) {
            return Err(expected(
                text,
                start,
                &format!("the row number {index}, as the header implies"),
            ));
        }
        start = skip_blanks(line.end.min(start + field.len() + 1));
    }
    let marks: &[u8] = if matches!(separator, ';' | '\t') { b".," } else { b"." };
    let mut gap = None;
    let end = rows.read_cells(start, marks, |end| {
        let at = skip_blanks(end);
        let rest = text[at..line.end].trim_start_matches(is_filler);
        let next = match bytes.get(at) {
            _ if rest.is_empty() || rest.starts_with('#') && is_comment(rest) => return Ok(None),
            Some(&byte) if char::from(byte) == separator => skip_blanks(at + 1),
            _ if separator == ' ' && at > end => at,
            _ => return Err(expected(text, at, &format!("{separator:?} between cells"))),
        };
        gap.get_or_insert(end..next);
        Ok(Some(next))
    })?;
    Ok((start..end, gap))
}
