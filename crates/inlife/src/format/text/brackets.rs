//! Rows in brackets: JSON, and lists as Python, NumPy and C print them.
//!
//! Commas are optional, and so are the outer brackets if there are several rows. An object is
//! read if exactly one value in it is a list of rows.

use super::cells::{GridBuilder, MOST_FILLER_BYTES};
use super::lines::{DIGITS, check_skipped, is_comment, separator_of};
use crate::Result;
use crate::format::dialect::Dialect;
use crate::format::source::{Source, TextRange, error_at, expected};

/// Where a bracketed grid starts, or an object that holds one, if either does so on `line`.
pub fn start(text: &str, line: TextRange) -> Option<usize> {
    let mut at = line.end - text[line.clone()].trim_start().len();
    let is_word = |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() && !"tTfF".contains(c));
    if text[at..].strip_prefix('[').is_some_and(|rest| !is_word(rest))
        || text[at..].starts_with('{') && text[skip_filler(text, at + 1)..].starts_with(['"', '\''])
    {
        return Some(at);
    }
    // Going on from the end of a comment, and not from its start, keeps the time linear.
    while let Some(found) = memchr::memchr2(b'[', b'{', text.as_bytes().get(at..line.end)?) {
        if opens_rows(text, at + found) {
            return Some(at + found);
        }
        at = skip_filler(text, at + found + 1);
    }
    None
}

fn opens_rows(text: &str, at: usize) -> bool {
    text.as_bytes().get(skip_filler(text, at + 1)) == text.as_bytes().get(at)
}

/// Reads the grid or the object at byte `start`. Titles start at byte `top`.
pub fn read(grid: &mut GridBuilder, top: usize, start: usize) -> Result<()> {
    let text = grid.text;
    if text[start..].starts_with('[') || opens_rows(text, start) {
        let end = read_rows(grid, top, start)?;
        let above = text[top..start].trim_end_matches(|c| c != '\n' && c != '\r');
        let has_hash = grid.dialect.surroundings().iter().any(|text| text.contains('#'));
        if grid.dialect.has_comments || has_hash || !above.is_empty() {
            let is_row = |line: &&str| line.contains([']', '}']) && !is_comment(line.trim_start());
            let row = Source(&text[start..]).raw_lines().find(is_row).unwrap_or("]");
            let skipped = [above, &text[top + above.len()..]];
            check_skipped(Source(text), skipped, (row, separator_of(row)), DIGITS)?;
        }
        return check_ending(text, end);
    }
    let (mut at, mut depth) = (start, 0);
    while depth > 0 || at == start {
        at = skip_filler(text, at);
        match text[at..].chars().next() {
            Some('[') if opens_rows(text, at) && grid.dialect.bracketed => {
                return Err(error_at(text, at, "expected one list of rows, found a second"));
            }
            Some('[') if opens_rows(text, at) => at = read_rows(grid, top, at)?,
            Some(quote @ ('"' | '\'')) => {
                let mut is_escaped = false;
                let ends = |c| {
                    let is_end = c == quote && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    is_end
                };
                at += text[at + 1..].find(ends).map_or(text.len() - at, |length| length + 2);
            }
            Some(c) => {
                (at, depth) = (at + c.len_utf8(), depth + i32::from(c == '{') - i32::from(c == '}'))
            }
            None => return Err(expected(text, at, "'}'")),
        }
    }
    check_ending(text, at)?;
    let missing = || error_at(text, start, "expected a list of rows in this object");
    grid.dialect.bracketed.then_some(()).ok_or_else(missing)
}

/// Reads the rows at byte `start`, and gives the end of their last bracket.
fn read_rows(grid: &mut GridBuilder, top: usize, start: usize) -> Result<usize> {
    let (text, bytes) = (grid.text, grid.text.as_bytes());
    let (open, close) = if bytes[start] == b'[' { (b'[', b']') } else { (b'{', b'}') };
    let is = |at: usize, byte: u8| bytes.get(at) == Some(&byte);
    let inside = skip_filler(text, start + 1);
    let nested = is(inside, open) || is(inside, close);
    let first_row = if nested { inside } else { start };
    grid.dialect =
        Dialect { before: grid.excerpts.copy(&text[top..first_row])?, ..Dialect::json() };
    let (mut at, mut end) = (first_row, first_row);
    while is(at, open) {
        if grid.height == 1 {
            grid.dialect.between_rows = without_comments(grid, &text[end..at])?;
        }
        let first_cell = skip_filler(text, at + 1);
        let (mut last, mut gap) = (first_cell, None);
        if !is(first_cell, close) {
            last = grid.read_cells(first_cell, b".", |end| {
                let next = skip_comma(text, end);
                if next == end && !is(next, close) || next == text.len() {
                    return Err(expected(text, next, &format!("',' or '{}'", close as char)));
                }
                let goes_on = !is(next, close);
                gap = gap.take().or(goes_on.then_some(end..next));
                Ok(goes_on.then_some(next))
            })?;
        }
        end = skip_comma(text, last) + 1;
        // A closing bracket inside a row is in a comment. If it was meant to end the row, two rows
        // would be read as one.
        if let Some(hidden) = memchr::memchr(close, &bytes[at..end - 1])
            && !bytes[at + 1..at + hidden].contains(&open)
        {
            let why = "a comment hides the bracket that ends this row";
            return Err(error_at(text, at + hidden, why));
        }
        if grid.height == 0 {
            grid.dialect.row_start = without_comments(grid, &text[at..first_cell])?;
            grid.dialect.row_end = without_comments(grid, &text[last..end])?;
            grid.dialect.separator = without_comments(grid, gap.map_or(",", |gap| &text[gap]))?;
        }
        grid.end_row(end - 1)?;
        at = skip_comma(text, end);
    }
    if nested && !is(at, close) {
        return Err(expected(text, at, &format!("'{}' or '{}'", open as char, close as char)));
    }
    if !nested && grid.height == 1 {
        return Err(expected(text, inside, "a list of rows, as in [[0,1],[1,0]]"));
    }
    grid.dialect.has_comments = memchr::memchr2(b'#', b'/', &bytes[first_row..end]).is_some();
    grid.dialect.after = grid.excerpts.copy(&text[end..])?;
    Ok(at + usize::from(nested))
}

/// Accepts only what closes a call, a statement or an object, such as `, dtype=uint8)`.
fn check_ending(text: &str, mut at: usize) -> Result<()> {
    for _ in 0..8 {
        at = skip_filler(text, at);
        let rest = &text[at..];
        if rest.starts_with([',', ')', ';', '}']) {
            at += 1;
        } else if rest.starts_with("dtype") {
            at += rest.find([')', '\n']).unwrap_or(0);
        }
    }
    if at < text.len() { Err(expected(text, at, "nothing after the grid")) } else { Ok(()) }
}

/// The first byte from `at` on that is neither a blank nor in a comment.
#[inline]
fn skip_filler(text: &str, mut at: usize) -> usize {
    let bytes = &text.as_bytes()[..text.floor_char_boundary(at + MOST_FILLER_BYTES)];
    loop {
        match &bytes[at..] {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => at += 1,
            // The no-break space, which comes with text that is copied from a web page.
            [0xC2, 0xA0, ..] => at += 2,
            rest @ ([b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) => {
                at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            }
            _ => return at,
        }
    }
}

/// The same, but it may pass one comma.
#[inline]
fn skip_comma(text: &str, at: usize) -> usize {
    let at = skip_filler(text, at);
    if text[at..].starts_with(',') { skip_filler(text, at + 1) } else { at }
}

/// A gap that will be repeated must not repeat a comment.
fn without_comments(grid: &mut GridBuilder, gap: &str) -> Result<String> {
    let (mut code, mut is_comment) = (grid.excerpts.copy(gap)?, false);
    code.retain(|c| {
        is_comment = c != '\n' && (is_comment || c == '#' || c == '/');
        !is_comment
    });
    Ok(code)
}
