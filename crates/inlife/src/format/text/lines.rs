//! One row a line, with cells split by commas, semicolons, tabs, bars, spaces or nothing.
//!
//! The first row decides the separator. Titles above it are skipped, but a line that looks like
//! cells with a slip in them is a row, and so an error: dropping it would change the answer.

use super::cells::{MOST_FILLER_BYTES, Rows, cell};
use super::{Layout, error_at, expected};
use crate::Result;

/// Some bytes of the text.
pub type Span = std::ops::Range<usize>;

/// A line is split by the first of these that it has.
const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

/// The next line from byte `at` on that is not a comment, blank, or a spreadsheet's empty row.
pub fn next_filled(text: &str, mut at: usize) -> Option<Span> {
    let (bytes, give_up) = (text.as_bytes(), at + MOST_FILLER_BYTES);
    while at < bytes.len() {
        at += bytes[at..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).take(2).count();
        let end = memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |end| at + end);
        let line = text[at..end].trim_start_matches(is_filler);
        if !(line.is_empty() || is_comment(line)) || at > give_up {
            return Some(at..end);
        }
        at = end;
    }
    None
}

/// Whether `text` starts with a comment or a Markdown fence, and not with a spreadsheet's error.
fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));
    starts_with(&["#", "//", "```"]) && !starts_with(&ERRORS)
}

/// `line` up to a `#` that starts a comment.
fn without_comment(line: &str) -> &str {
    line.find('#').filter(|&at| is_comment(&line[at..])).map_or(line, |at| &line[..at])
}

fn is_filler(c: char) -> bool {
    SEPARATORS.contains(&c) || c == '\x1a'
}

/// Whether `line` is meant as cells or column numbers, right or wrong, and not as a title.
pub fn is_row(line: &str) -> bool {
    let line = without_comment(&line[..line.floor_char_boundary(4096)]);
    let words = Vec::from_iter(line.split(is_filler).map(unquoted).filter(|word| !word.is_empty()));
    let cells = words.iter().filter(|word| looks_like_cells(word)).count();
    let digits = line.bytes().filter(|byte| byte | 1 == b'1').count();
    !words.is_empty()
        && (cells * 2 > words.len()
            || digits * 2 > line.trim().len()
            || words.iter().all(|word| is_number(word) || looks_like_cells(word)))
}

/// Whether `word` is a cell, or made of 0s, 1s and what is typed for them.
fn looks_like_cells(word: &str) -> bool {
    cell(word.as_bytes(), b".").is_some_and(|(_, length)| length == word.len())
        || !word.is_empty() && word.chars().all(|c| "01oOlI.".contains(c))
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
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
    let line = line.trim_end_matches(is_filler);
    line.split(separator).filter(move |field| separator != ' ' || !field.is_empty()).map(unquoted)
}

/// Reads the grid whose first row, or numbered header, is `first`. `title` is the line above.
pub fn read(text: &str, title: Option<Span>, mut first: Span, rows: &mut Rows) -> Result<Layout> {
    let header = first.clone();
    let numbered = column_numbers(&text[header.clone()]);
    if numbered.is_some() {
        first = next_filled(text, header.end)
            .ok_or_else(|| expected(text, text.len(), "cells below the column numbers 0, 1, 2"))?;
    }
    let separator = separator_of(&text[first.clone()]);
    // A row is only compared with the line above, so a far longer one need not be counted out.
    let enough = first.start + 2;
    let count = |line: &Span| {
        separator.map_or(line.len(), |c| fields(&text[line.clone()], c).take(enough).count())
    };
    if let Some((title, c)) = title.as_ref().zip(separator).filter(|_| numbered.is_none())
        && c != ' '
        && text[first.clone()].ends_with(c)
        && count(title) == count(&first) + 1
    {
        // The header names a last column, so this is not just a separator after each cell.
        return Err(rows.not_a_cell(first.end));
    }
    if let Some(title) = title.clone().filter(|_| numbered.is_none())
        && starts_with_row(&text[title.clone()], &text[first.clone()], separator)
    {
        return read(text, None, title, rows);
    }
    let title = title.filter(|title| separator.is_some() || has_slip(&text[title.clone()], None));
    let title = title.filter(|title| count(title) == count(&first));
    let mut first_index = None;
    if let Some(columns) = numbered {
        first_index = (separator.is_some() && count(&first) == columns + 1).then_some(0);
    } else if let Some(title) = title.clone() {
        if has_slip(&text[title.clone()], separator) {
            first = title;
        } else if let Some(c) = separator
            && let Some("" | "index" | "id" | "row" | "Unnamed: 0") = fields(&text[title], c).next()
        {
            // pandas counts rows from 0, and R from 1.
            first_index = Some(usize::from(fields(&text[first.clone()], c).next() == Some("1")));
        }
    }
    let mut layout = Layout { first_index, ..Layout::lines("") };
    layout.before = text[..first.start].into();
    read_rows(text, first.clone(), separator, &mut layout, rows)?;
    layout.columns = (numbered.is_some() || title.is_some()).then_some(rows.width);
    match numbered {
        // Too small to tell from a row with an empty cell.
        Some(columns) if columns < 3 && (rows.height < 3 || first_index.is_none()) => {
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
fn column_numbers(line: &str) -> Option<usize> {
    let mut names = fields(line, separator_of(line).unwrap_or(',')).peekable();
    let corner = names.next_if(|name| !is_number(name));
    let count = names.try_fold(0, |count, name| is_index(name, count).then_some(count + 1))?;
    (count >= 3 || corner == Some("") && count > 0).then_some(count)
}

/// Whether `title` begins with as many cells as `row` has, and so is rather a row with a remark.
fn starts_with_row(title: &str, row: &str, separator: Option<char>) -> bool {
    let words = |line| {
        str::split(line, [separator.unwrap_or(' '), ' '])
            .map(unquoted)
            .filter(|word| !word.is_empty())
    };
    let is_cells =
        |word: &str| looks_like_cells(word) && !word.starts_with(['o', 'O', 'l', 'I', '.']);
    let (mut found, mut wanted) = (words(title), words(without_comment(row)));
    wanted.all(|cells| {
        found.next().is_some_and(|word| {
            is_cells(word) && (separator.is_some() || word.len() == cells.len())
        })
    })
}

/// Whether `title`, which is as wide as the grid, is rather its first row with a slip in it.
fn has_slip(title: &str, separator: Option<char>) -> bool {
    match separator {
        Some(c) => fields(title, c)
            .any(|field| is_number(field) || field.len() > 1 && looks_like_cells(field)),
        None => {
            let has_word =
                title.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
            title.contains(['0', '1']) && !has_word
        }
    }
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
        let comment = text[cells.end..line.end].find('#').map(|at| cells.end + at);
        if rows.height == 0 {
            layout.row_start = text[line.start..cells.start].into();
            layout.row_start.retain(|_| layout.first_index.is_none());
            layout.row_end = text[cells.end..comment.unwrap_or(line.end)].into();
            layout.separator =
                gap.map_or_else(|| String::from_iter(separator), |gap| text[gap].into());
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
            rows.has_comments = true;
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
