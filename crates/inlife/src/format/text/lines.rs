//! Kinds of line, and which may be skipped as titles or comments. One that could be a row never is.

use super::cells::{MOST_FILLER_BYTES, cell, is_value};
use super::usual_state;
use crate::Result;
use crate::format::dialect::{SEPARATORS, is_filler};
use crate::format::pattern::plaintext;
use crate::format::source::{Source, TextRange, head};
use std::cell::LazyCell;

/// The symbols of a grid that is not drawn.
pub const DIGITS: &str = "01";

/// The next line from byte `at` on that is neither blank nor a comment.
pub fn next_filled(text: &str, at: usize) -> Option<TextRange> {
    next_line(text, at, true)
}

/// The next line that is not blank. A spreadsheet's empty row is blank too.
pub fn next_line(text: &str, mut at: usize, skips_comments: bool) -> Option<TextRange> {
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

pub fn is_blank(c: char) -> bool {
    is_filler(c) || c == '\u{a0}'
}

/// Whether `line` has three different letters, which no row of two symbols has.
pub fn has_words(line: &str) -> bool {
    let letters = head(line).chars().filter(|c| c.is_alphabetic());
    distinct_up_to_three(letters.map(|c| if "oXx".contains(c) { 'O' } else { c })) == 3
}

fn distinct_up_to_three<T: Copy + PartialEq>(mut items: impl Iterator<Item = T>) -> usize {
    let first = items.next();
    let second = items.find(|&it| Some(it) != first);
    let third = items.find(|&it| ![first, second].contains(&Some(it)));
    [first, second, third].iter().flatten().count()
}

pub fn unquoted(field: &str) -> &str {
    field.trim_matches([' ', '"', '\''])
}

pub fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let fields = line.trim_end_matches(is_filler).split(separator);
    fields.filter(move |field| separator != ' ' || !field.is_empty()).map(unquoted)
}

pub fn without_comment(line: &str) -> &str {
    &line[..line.find('#').filter(|&at| is_comment(&line[at..])).unwrap_or(line.len())]
}

/// What stands between two cells in a row of 0s and 1s; `None` if nothing does.
pub fn separator_of(line: &str) -> Option<char> {
    let line = without_comment(line).trim_matches(is_filler);
    let is_one_cell = line.len() > 1 && cell(line.as_bytes(), b".").is_some();
    SEPARATORS.into_iter().find(|&c| line.contains(c)).or(is_one_cell.then_some(' '))
}

/// Whether `field` is this number. Some programs write it as they do cells: `2.0` or `2.00e+00`.
pub fn is_index(field: &str, index: usize) -> bool {
    field.parse() == Ok(index as f64)
}

/// How many columns `line` numbers, if it is a header such as `0,1,2` or `,0,1`.
pub fn column_numbers(line: &str) -> Option<usize> {
    // A long line may be a whole file, and a long header shows a 2 early.
    head(line).find(if head(line).len() < line.len() { '2' } else { '0' })?;
    let mut names =
        fields(without_comment(line), separator_of(head(line)).unwrap_or(',')).peekable();
    let corner = names.next_if(|name| name.parse::<f64>().is_err());
    let count = names.try_fold(0, |count, name| is_index(name, count).then_some(count + 1))?;
    (count >= 3 || corner == Some("") && count > 0).then_some(count)
}

/// Fails if a line `above` the rows, or a comment `below`, looks like `row`.
/// `symbols` are those of a drawing, or else [`DIGITS`].
pub fn check_skipped<'a>(
    source: Source<'a>,
    [above, below]: [&'a str; 2],
    (row, separator): (&str, Option<char>),
    symbols: &str,
) -> Result<()> {
    // Digits may have comments anywhere, so most files are spared a second walk over their lines.
    let has_comments = symbols != DIGITS || memchr::memchr(b'#', below.as_bytes()).is_some();
    let comments = Source(if has_comments { below } else { "" }).raw_lines();
    let comments = comments.filter(|line| is_comment(line.trim_start()));
    let (has_spaces, is_list) = (row.contains(' '), row.contains(']'));
    // A line that starts with `# ` can be a mistyped row of digits only if it is below the first
    // row and the rows have spaces. A comment that holds a list was commented out on purpose.
    let is_plain_comment = |line: &str| {
        let may_be_typo = has_spaces && source.end(line) > source.end(above);
        line.starts_with("# ") && !may_be_typo || is_list && is_comment(line) && line.contains('[')
    };
    // A row such as `1 # #` may be a drawing's, with a typo.
    let hash_may_be_cell = symbols != DIGITS || head(row).contains(" #") && !has_words(row);
    let is_exempt = |line: &str| {
        line.chars().all(is_blank)
            || line.trim_start().starts_with("```")
            || !hash_may_be_cell && is_plain_comment(line.trim_start())
            || separator.and(column_numbers(line)).is_some()
    };
    let looks_like_row = LazyCell::new(|| likeness_to(row, separator, symbols));
    let mut skipped = Source(above).raw_lines().chain(comments);
    let found = skipped.find(|line| !is_exempt(line) && looks_like_row(line));
    let why = "this line could be a row: correct it, remove it, or make it a # comment in words";
    found.map_or(Ok(()), |line| Err(source.error(line, why)))
}

/// A test of whether a line could be a row such as `row`, with a typo in it or a remark after it.
fn likeness_to(row: &str, separator: Option<char>, symbols: &str) -> impl Fn(&str) -> bool {
    let cells = without_comment(row);
    let row = if has_words(&row[cells.len()..]) { cells } else { row };
    let (row_lengths, in_booleans) = (lengths(row), count_booleans(row) > 0);
    let columns = separator.map_or(1, |c| fields(row, c).count());
    let is_cell = move |c: char| c == ' ' || symbols.contains(c) || head(row).contains(c);
    let has_shape = move |line: &str| {
        let (is_worded, marks) = (has_words(line), line.chars().filter(|&c| !is_filler(c)));
        let is_half_cells = marks.clone().filter(|&c| is_cell(c)).count() * 2 >= marks.count();
        let is_as_long = lengths(line).0 == row_lengths.0;
        match separator {
            Some(c) if fields(line, c).count() == columns => {
                let names = || fields(line, c).filter(|name| !name.is_empty());
                let is_data = |it: &str| is_value(it) || !is_worded && it.chars().all(is_cell);
                let repeats = distinct_up_to_three(names()) < names().count().min(3);
                repeats || names().any(is_data) && !(is_worded && c == ' ')
            }
            // Where space is a cell, a row may have any length.
            None if symbols.contains(' ') => !is_worded && (is_half_cells || is_as_long),
            _ => {
                (is_as_long || lengths(line).1 == row_lengths.1)
                    && (is_half_cells || !is_worded && separator.is_none_or(|c| line.contains(c)))
            }
        }
    };
    let starts_with_row = move |line: &str| match line.split_once(|c| !is_cell(c)) {
        Some((it, _)) => lengths(it.trim_end_matches(|c| !is_filler(c))).0 > row_lengths.1.max(2),
        None => lengths(line).1 == row_lengths.1,
    };
    move |line| {
        has_shape(line)
            || starts_with_row(line.trim())
            || starts_with_row(line.trim_start_matches(['#', '/', ' ']))
            || in_booleans && count_booleans(line) >= head(line).len().div_ceil(10).min(columns)
            || could_be_drawn(line, row_lengths.0)
    }
}

/// Whether `line` could be a row of a drawing, however the other rows were read. A row of plaintext
/// has any length. Any other has this `length`, and one symbol beside the dead one; but bare
/// punctuation is taken for a ruler.
fn could_be_drawn(line: &str, length: usize) -> bool {
    let has_dead = line.contains(|c| usual_state(c) == Some(false));
    let has_few_symbols = distinct_up_to_three(line.chars()) <= 1 + usize::from(has_dead);
    let is_ruler = line.chars().all(|c| c.is_ascii_punctuation());
    plaintext::is_row(line) && line.contains('.')
        || has_few_symbols && !is_ruler && !line.contains(is_filler) && lengths(line).0 == length
}

/// The characters in `line`, with the blanks and separators at its ends and without.
fn lengths(line: &str) -> (usize, usize) {
    (line.chars().count(), line.trim_matches(is_filler).chars().count())
}

fn count_booleans(line: &str) -> usize {
    let line = head(line).to_lowercase();
    line.matches("true").chain(line.matches("false")).count()
}
