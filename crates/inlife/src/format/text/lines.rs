//! Which lines may be skipped as titles or comments. A line that could be a row never is.

use super::cells::MOST_FILLER_BYTES;
use crate::Result;
use crate::format::source::Source;
use std::ops::{Range, RangeInclusive};

/// Some bytes of the text.
pub type Span = Range<usize>;

/// A row of digits is split by the first of these that it has.
pub const SEPARATORS: [char; 5] = [';', '\t', ',', '|', ' '];

/// The next line from byte `at` on that is not a comment, blank, or a spreadsheet's empty row.
pub fn next_filled(text: &str, mut at: usize) -> Option<Span> {
    let (bytes, give_up) = (text.as_bytes(), at + MOST_FILLER_BYTES);
    while at < bytes.len() {
        at += bytes[at..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).take(2).count();
        let end = memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |end| at + end);
        let line = text[at..end].trim_start_matches(|c| is_filler(c) || c == '\u{a0}');
        if !(line.is_empty() || is_comment(line)) || at > give_up {
            return Some(at..end);
        }
        at = end;
    }
    None
}

/// The same, one after another, as far as titles may reach.
pub fn filled_from(text: &str, at: usize) -> impl Iterator<Item = Span> {
    let lines = std::iter::successors(next_filled(text, at), |line| next_filled(text, line.end));
    lines.take_while(|line| line.start <= MOST_FILLER_BYTES)
}

/// Whether `text` starts with a comment or a Markdown fence, and not with a spreadsheet's error.
pub fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark));
    starts_with(&["#", "//", "```"]) && !starts_with(&ERRORS)
}

pub fn is_filler(c: char) -> bool {
    SEPARATORS.contains(&c) || c == '\x1a'
}

/// As much of a line as it takes to tell what kind it is.
pub fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(256)]
}

/// Whether `line` has three different letters, which no row of two symbols has.
pub fn has_words(line: &str) -> bool {
    let letters = head(line).chars().filter(|c| c.is_alphabetic());
    let mut letters = letters.map(|c| if "oXx".contains(c) { 'O' } else { c });
    let first = letters.next();
    let second = letters.find(|&c| Some(c) != first);
    letters.any(|c| ![first, second].contains(&Some(c)))
}

/// What the rows of a grid look like.
pub struct RowShape {
    /// The characters that rows are made of.
    pub alphabet: String,
    /// The characters in the first row, and how many another row may have.
    pub length: usize,
    pub lengths: RangeInclusive<usize>,
}

impl RowShape {
    /// Fails if `line`, which is to be skipped, is a row but for one kind of character, or is a row
    /// with a remark after it. `seems_row` is the caller's own reason to fail.
    pub fn check_skipped(&self, source: Source, line: &str, seems_row: bool) -> Result<()> {
        let (line, is_known) = (line.trim(), |c| c == ' ' || self.alphabet.contains(c));
        let (start, rest) = line.split_at(line.find(|c| !is_known(c)).unwrap_or(0));
        let has_remark = start.trim_end_matches(|c| !is_filler(c)).chars().count() > self.length;
        let has_slip = self.lengths.contains(&line.chars().count())
            && rest.chars().all(|c| is_known(c) || rest.starts_with(c));
        if line.starts_with("```") || !(seems_row || has_remark || has_slip) {
            return Ok(());
        }
        let what = "a cell, since this line could be a row (to skip it, reword it as a # comment)";
        Err(super::expected(source.0, source.offset(rest), what))
    }
}
