//! Which lines may be skipped as titles or comments. A line that could be a row never is.

use super::cells::{MOST_FILLER_BYTES, is_value};
use crate::Result;
use crate::format::pattern::plaintext;
use crate::format::source::{Source, head};
use std::cell::LazyCell;
use std::collections::HashSet;

/// Some bytes of the text.
pub type Span = std::ops::Range<usize>;

/// A row is split by the first of these that it has.
pub const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

/// The next line from byte `at` on that is neither blank nor a comment.
pub fn next_filled(text: &str, at: usize) -> Option<Span> {
    next_line(text, at, true)
}

/// The next line that is not blank. A spreadsheet's empty row is blank too.
pub fn next_line(text: &str, mut at: usize, skips_comments: bool) -> Option<Span> {
    let (bytes, give_up) = (text.as_bytes(), at + MOST_FILLER_BYTES);
    while at < bytes.len() {
        at += bytes[at..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).take(2).count();
        let end = memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |end| at + end);
        let line = text[at..end].trim_start_matches(is_blank);
        if !(line.is_empty() || skips_comments && is_comment(line)) || at > give_up {
            return Some(at..end);
        }
        at = end;
    }
    None
}

/// Whether `text` starts with a comment or a Markdown fence, and not with a spreadsheet's error.
pub fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));
    starts_with(&["#", "//", "```"]) && !starts_with(&ERRORS)
}

/// Whether `c` is one of the [`SEPARATORS`], or the mark with which DOS ends a file.
pub fn is_filler(c: char) -> bool {
    matches!(c, ';' | '\t' | ',' | '|' | ' ' | '\x1a')
}

pub fn is_blank(c: char) -> bool {
    is_filler(c) || c == '\u{a0}'
}

/// Whether `line` has three different letters, which no row of two symbols has.
pub fn has_words(line: &str) -> bool {
    let letters = head(line).chars().filter(|c| c.is_alphabetic());
    let mut letters = letters.map(|c| if "oXx".contains(c) { 'O' } else { c });
    let first = letters.next();
    let second = letters.find(|&c| Some(c) != first);
    letters.any(|c| ![first, second].contains(&Some(c)))
}

pub fn unquoted(field: &str) -> &str {
    field.trim_matches([' ', '"', '\''])
}

pub fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let fields = line.trim_end_matches(is_filler).split(separator);
    fields.filter(move |field| separator != ' ' || !field.is_empty()).map(unquoted)
}

/// Fails if one of the `skipped` lines could be a row such as `row`, whose cells are in `symbols`.
pub fn check_skipped<'a>(
    source: Source<'a>,
    skipped: impl Iterator<Item = &'a str>,
    (row, separator): (&str, Option<char>),
    symbols: &str,
) -> Result<()> {
    let (row_lengths, in_booleans) = (lengths(row), count_booleans(row) > 0);
    let columns = LazyCell::new(|| separator.map_or(1, |c| fields(row, c).count()));
    let is_cell = |c: char| c == ' ' || symbols.contains(c) || head(row).contains(c);
    let has_shape = |line: &str| {
        let (is_worded, marks) = (has_words(line), line.chars().filter(|&c| !is_filler(c)));
        let is_half_cells = marks.clone().filter(|&c| is_cell(c)).count() * 2 >= marks.count();
        match separator {
            Some(c) if fields(line, c).count() == *columns => {
                let names = || fields(line, c).filter(|name| !name.is_empty());
                let is_data = |it: &str| is_value(it) || !is_worded && it.chars().all(is_cell);
                let repeats = HashSet::<_>::from_iter(names()).len() < names().count().min(3);
                repeats || names().any(is_data) && !(is_worded && c == ' ')
            }
            // Where space is a cell, a row may have any length.
            None if symbols.contains(' ') => is_half_cells && !is_worded,
            _ => {
                (lengths(line).0 == row_lengths.0 || lengths(line).1 == row_lengths.1)
                    && (is_half_cells || !is_worded && separator.is_none_or(|c| line.contains(c)))
            }
        }
    };
    // A row may have a remark after it.
    let starts_with_row = |line: &str| match line.split_once(|c| !is_cell(c)) {
        Some((it, _)) => lengths(it.trim_end_matches(|c| !is_filler(c))).0 > row_lengths.1.max(2),
        None => lengths(line).1 == row_lengths.1,
    };
    let could_be_row = |line: &&str| {
        has_shape(line)
            || starts_with_row(line.trim())
            || starts_with_row(line.trim_start_matches(['#', '/', ' ']))
            || in_booleans && count_booleans(line) >= head(line).len().div_ceil(10).min(*columns)
            || plaintext::is_row(line) && line.contains('.')
    };
    let is_exempt = |line: &str| line.chars().all(is_blank) || line.trim().starts_with("```");
    let row = skipped.filter(|line| !is_exempt(line)).find(could_be_row);
    let why = "this line could be a row: correct it, remove it, or make it a # comment in words";
    row.map_or(Ok(()), |row| Err(source.error(row, why)))
}

/// The characters in `line`, with its margins and without.
fn lengths(line: &str) -> (usize, usize) {
    (line.chars().count(), line.trim_matches(is_filler).chars().count())
}

fn count_booleans(line: &str) -> usize {
    let line = head(line).to_lowercase();
    line.matches("true").chain(line.matches("false")).count()
}
