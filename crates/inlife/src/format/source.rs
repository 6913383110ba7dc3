//! The text of a file: its lines, its large numbers, and errors that point into it.

use crate::geometry::Point;
use crate::words::quoted;
use crate::{Error, Result};
use num_bigint::BigUint;
use std::str::FromStr;

/// The most digits of a coordinate or a generation. Reading one takes time in their square.
const MOST_DIGITS: usize = 10_000;

/// A range of the bytes of a file.
pub type TextRange = std::ops::Range<usize>;

/// A whole file. The parts that its methods take must be slices of it.
#[derive(Clone, Copy, Default)]
pub struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    /// The lines, which end in LF, CRLF or CR.
    pub fn raw_lines(self) -> impl Iterator<Item = &'a str> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (line, after) = first_line(Some(rest).filter(|rest| !rest.is_empty())?);
            rest = after;
            Some(line)
        })
    }

    /// The lines without trailing blanks.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.raw_lines().map(str::trim_end)
    }

    /// The lines that are not blank, without blanks at either end.
    pub fn filled_lines(self) -> impl Iterator<Item = &'a str> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let line;
            (line, rest) = first_line(rest.trim_start());
            Some(line.trim_end()).filter(|line| !line.is_empty())
        })
    }

    /// All the text from the start of `part`.
    pub fn from(self, part: &str) -> &'a str {
        &self.0[self.offset(part)..]
    }

    /// An error at the start of `part`.
    pub fn error(self, part: &str, message: impl ToString) -> Error {
        error_at(self.0, self.offset(part), message)
    }

    /// An error at `part`, which is not what was `expected`.
    pub fn unexpected(self, part: &str, expected: &str) -> Error {
        let found = if part.is_empty() { "nothing".into() } else { quoted(part) };
        self.error(part, format!("expected {expected}, found {found}"))
    }

    /// An error at the first character of `part`.
    pub fn unexpected_char(self, part: &str, expected: &str) -> Error {
        self.unexpected(&part[..part.chars().next().map_or(0, char::len_utf8)], expected)
    }

    pub fn generation(self, part: &str) -> Result<BigUint> {
        self.number(part, "a generation")
    }

    /// Two coordinates, separated by a comma or blanks.
    pub fn point(self, part: &str) -> Result<Point> {
        let (x, y) = split_point(part);
        Ok([self.number(x, "an x coordinate")?, self.number(y, "a y coordinate")?])
    }

    fn number<T: FromStr>(self, part: &str, expected: &str) -> Result<T> {
        if part.len() > MOST_DIGITS {
            return Err(self.unexpected(part, &format!("at most {MOST_DIGITS} digits")));
        }
        part.parse().map_err(|_| self.unexpected(part, expected))
    }

    /// The byte at which `part` starts.
    pub fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.0.as_ptr().addr()
    }

    /// The first byte after `part`.
    pub fn end(self, part: &str) -> usize {
        self.offset(part) + part.len()
    }
}

/// An error at byte `at` of `text`. It counts the lines above, so make one only to return it.
pub fn error_at(text: &str, at: usize, message: impl ToString) -> Error {
    let before = &text[..text.floor_char_boundary(at)];
    let line_start = memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |end| end + 1);
    Error::Syntax {
        line: Source(&before[..line_start]).raw_lines().count() as u64 + 1,
        column: before[line_start..].chars().count() as u64 + 1,
        message: message.to_string(),
    }
}

/// An error that quotes what stands at byte `at` instead of `what`.
pub fn expected(text: &str, at: usize, what: &str) -> Error {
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

/// The first line of `text`, and what follows its end.
pub fn first_line(text: &str) -> (&str, &str) {
    if let Some(rest) = text.strip_prefix('\n') {
        return (&text[..0], rest);
    }
    let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
        return text.split_at(text.len());
    };
    (&text[..end], &text[end + if text[end..].starts_with("\r\n") { 2 } else { 1 }..])
}

/// As much of a line as it takes to tell what kind it is.
pub fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(256)]
}

/// The two halves of `3 -4` or `3,-4`.
pub fn split_point(text: &str) -> (&str, &str) {
    let parts = |c| matches!(c, ' ' | '\t' | ',' | ';');
    let (x, y) = split_before(text.trim_ascii(), parts);
    (x, y.trim_start_matches(parts))
}

/// Whether `text` is two whole numbers.
pub fn is_point(text: &str) -> bool {
    let signed = |number: &str| is_whole(number.strip_prefix('-').unwrap_or(number));
    <[_; 2]>::from(split_point(text)).into_iter().all(signed)
}

pub fn is_whole(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` up to the first character that `ends` it, and the rest.
pub fn split_before(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

/// What follows `prefix`, in any letter case, at the start of `text`.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What follows the `#C`, `#D` or `#` of a comment line.
pub fn comment_text(line: &str) -> &str {
    match split_before(line, char::is_whitespace) {
        ("#C" | "#c" | "#D" | "#d", text) => text,
        _ => line.strip_prefix('#').unwrap_or(line),
    }
}
