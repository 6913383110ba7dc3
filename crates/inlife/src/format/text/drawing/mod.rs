//! A board that is drawn in two symbols, such as `.` and `#`, perhaps with a separator between them.
//!
//! This file finds the rows and the symbols, and [`read`] makes cells and a dialect of them.

mod read;

use super::cells::SELECTORS;
use super::digits;
use super::lines::{self, column_numbers, has_words};
use crate::format::dialect::{SEPARATORS, is_filler};
use crate::format::pattern::plaintext::{self, LIVE};
use crate::format::request::Request;
use crate::format::source::{Source, expected, first_line, head};
use crate::{Error, Result};
use std::cell::LazyCell;

/// The symbols that mean a dead cell, unless the reader is told otherwise.
const DEAD: [char; 5] = ['0', '.', '-', '_', ' '];

const PADDING: [char; 2] = [' ', '\t'];

/// The state that a symbol stands for, if it is one of the usual symbols.
pub fn usual_state(symbol: char) -> Option<bool> {
    let is_live = LIVE.contains(&symbol) || "#@".contains(symbol);
    (is_live || DEAD.contains(&symbol)).then_some(is_live)
}

/// Whether `line` is skipped if it stands above the rows.
pub fn is_title(line: &str) -> bool {
    has_words(line) || is_comment(line) || column_numbers(line).is_some()
}

/// Since `#` is a common symbol, a comment must have something in it that rows do not.
fn is_comment(line: &str) -> bool {
    let is_text = |c| c == '`' || plaintext::is_text(c);
    let is_ruler = || line.starts_with("# --") || line.starts_with("# ==");
    lines::is_comment(line.trim_ascii_start()) && (is_ruler() || head(line).contains(is_text))
}

fn is_blank(line: &str) -> bool {
    line.chars().all(lines::is_blank)
}

fn cells(row: &str) -> impl Iterator<Item = char> {
    row.chars().filter(|c| !SELECTORS.contains(c))
}

/// Whether `c` is no symbol by itself: a control, an accent, or a part of a flag or an emoji.
fn is_partial(c: char) -> bool {
    let joins =
        matches!(c as u32, 0x300..0x370 | 0x200D | 0x20E3 | 0x1F1E6..0x1F200 | 0x1F3FB..0x1F400);
    joins || c.is_control() || c == char::REPLACEMENT_CHARACTER
}

#[derive(Default)]
pub struct Drawing<'a> {
    source: Source<'a>,
    request: Request<'a>,
    /// The byte at which the titles start.
    top: usize,
    /// The lines from the first row to the last, and the same with the blank lines around them.
    body: &'a str,
    padded: &'a str,
    separator: Option<char>,
    /// In the order in which they occur.
    symbols: Vec<char>,
    /// The cells in the longest row, and the number of rows.
    size: (usize, usize),
    is_ragged: bool,
}

impl<'a> Drawing<'a> {
    /// Finds the rows below byte `top` and their symbols. Fails if they are no drawing.
    pub fn find(source: Source<'a>, top: usize, request: Request<'a>) -> Result<Self> {
        let text = source.0[top..].trim_end_matches('\x1a');
        let mut drawing = Self { source, request, top, ..Self::default() };
        let start = source.offset(text.trim_start());
        let missing = || expected(source.0, start, "a grid, or a Life pattern");
        drawing.find_rows(text).ok_or_else(missing)?;
        drawing.find_symbols()?;
        drawing.measure();
        // A stray character or a line of spaces is too little to go by.
        let is_stray = match drawing.body.trim().len() {
            0 => drawing.size.0.min(drawing.size.1) < 2,
            _ => drawing.body.len() == 1 && !plaintext::is_row(drawing.body),
        };
        if is_stray || drawing.symbols.is_empty() { Err(missing()) } else { Ok(drawing) }
    }

    fn measure(&mut self) {
        let (has_spaces, is_ascii) = (self.symbols.contains(&' '), self.body.is_ascii());
        let (mut first, mut differ) = (None, [false; 2]);
        for row in self.rows() {
            let trimmed = if has_spaces { row.trim_matches('\t') } else { row.trim_ascii() };
            let width = if is_ascii { trimmed.len() } else { cells(trimmed).count() };
            let first = *first.get_or_insert([row.len(), width]);
            differ = [differ[0] | (row.len() != first[0]), differ[1] | (width != first[1])];
            self.size = (self.size.0.max(width), self.size.1 + 1);
        }
        // Rows that are padded to one length are not ragged: if their cells differ in number, one
        // has a typo.
        self.is_ragged = differ == [true; 2];
    }

    /// Leaves out the titles above the rows and the comments below them.
    fn find_rows(&mut self, text: &'a str) -> Option<()> {
        let start = &text[..text.floor_char_boundary(1 << 12)];
        let has_letters = LazyCell::new(|| plaintext::has_live_letters(start));
        // If live cells are not drawn as `#`, a line that starts with it is a comment even without
        // words, as the border of a boxed comment is.
        let has_cells = |line: &str| line.contains(LIVE) || line.contains('.');
        let is_border = |line: &str| {
            line.trim().starts_with('#')
                && lines::is_comment(line.trim())
                && !has_cells(line)
                && *has_letters
        };
        let is_row = |line: &&str| !(is_blank(line) || is_border(line) || is_comment(line));
        let is_spaces = |line: &&str| !line.is_empty() && line.bytes().all(|byte| byte == b' ');
        let text = if self.top > 0 { first_line(text).1 } else { text };
        let (downwards, upwards) = (Source(text).raw_lines(), text.rsplit(['\n', '\r']));
        let (first, last) = match downwards.clone().find(|line| is_row(line) && !is_title(line)) {
            Some(first) => (first, upwards.clone().find(is_row)?),
            None => (downwards.clone().find(is_spaces)?, upwards.clone().find(is_spaces)?),
        };
        self.body = self.between(first, last);
        // Text from a web page may be drawn in no-break spaces.
        let space = if first.contains('\u{a0}') { '\u{a0}' } else { ' ' };
        let is_empty = |line: &&str| line.chars().all(|c| c == space || c == '\t');
        let above = downwards.take_while(|line| line.as_ptr() < first.as_ptr());
        let start = above.fold(None, |start, line| is_empty(&line).then(|| start.unwrap_or(line)));
        let end = Source(self.source.from(last)).raw_lines().skip(1).take_while(is_empty).last();
        self.padded = self.between(start.unwrap_or(first), end.unwrap_or(last));
        Some(())
    }

    /// Finds the separator and the two symbols, or more where live ones may mix.
    fn find_symbols(&mut self) -> Result<()> {
        let first = first_line(self.body).0;
        let cells = first.trim_matches(PADDING);
        let splits =
            |c| cells.contains(c) || c == '\t' && cells.chars().count() == 1 && first.contains(c);
        self.separator = SEPARATORS.into_iter().find(|&c| splits(c));
        match self.separator.filter(|&c| digits::first_index(self.above(), first, c).is_some()) {
            Some(c) => Source(self.body).filled_lines().try_for_each(|row| {
                self.add_symbols(row.split_once(c).map_or(row, |parts| parts.1))
            })?,
            None => self.add_symbols(self.body)?,
        }
        // Spaces are cells if nothing else is dead, and otherwise padding or separators.
        if (self.dead().is_none() && !self.request.is_named_cells || self.is_live(' '))
            && self.separator.is_none_or(|c| c == ' ')
            && self.padded.contains(' ')
        {
            self.separator = None;
            self.symbols.push(' ');
        }
        if self.symbols.iter().any(|c| c.is_whitespace()) {
            let is_row = |line: &&str| !is_blank(line) || line.contains(&self.symbols[..]);
            let first = Source(self.padded).raw_lines().find(is_row);
            let ends = first.zip(self.padded.rsplit(['\n', '\r']).find(is_row));
            self.body = ends.map_or(self.body, |(first, last)| self.between(first, last));
        }
        Ok(())
    }

    fn add_symbols(&mut self, mut rest: &'a str) -> Result<()> {
        let (alive, separator) = (self.request.symbols(), self.separator);
        let may_mix = |c: char| alive.map_or(LIVE.contains(&c), |alive| alive.contains(c));
        let is_gap = |c: char| {
            matches!(c, '\n' | '\r' | ' ' | '\t') || separator.is_some_and(|it| c == it || c == '"')
        };
        while !rest.is_empty() {
            let block;
            (block, rest) = rest.split_at(rest.floor_char_boundary(256));
            let known = [self.symbols.first().copied(), self.symbols.last().copied(), separator];
            let [a, b, c] = known.map(|c| c.filter(char::is_ascii).map_or(b' ', |c| c as u8));
            // No branch within a block, so that it is compared in vectors.
            let known = [a, b, c, b' ', b'\n', b'\r'];
            let is_known = |byte| known.iter().fold(false, |any, &it| any | (it == byte));
            if block.bytes().fold(true, |all, byte| all & is_known(byte)) {
                continue;
            }
            for (at, c) in block.char_indices() {
                if self.symbols.contains(&c) || is_gap(c) || SELECTORS.contains(&c) {
                    continue;
                }
                self.symbols.push(c);
                let others = self.symbols.iter().filter(|&&c| !may_mix(c)).count();
                let is_binary = self.symbols.iter().all(char::is_ascii_digit);
                let is_live_known = alive.is_some() || others < self.symbols.len() || is_binary;
                let most = if is_live_known { 1 } else { 2 };
                if others > most || is_partial(c) {
                    return Err(self.surplus_symbol(&block[at..]));
                }
            }
        }
        Ok(())
    }

    /// The error for one symbol too many, the last of which starts `rest`.
    fn surplus_symbol(&self, rest: &str) -> Error {
        let row = self.rows().find(|row| self.source.end(row) > self.source.offset(rest));
        if let Some(row) = row.filter(|row| has_words(row) || is_comment(row)) {
            let why = "expected a row, found text: keep one grid, with titles only above it \
                       and # comments only above or below";
            return self.source.error(row, why);
        }
        // Report the rarest symbol, since the wrong one may have come first, as in a short title.
        let rows_with = |c: char| self.rows().take(16).filter(|row| head(row).contains(c)).count();
        let rank = |c| (!is_partial(c), rows_with(c), c == '.' || c == '#' || LIVE.contains(&c));
        let odd = self.symbols.iter().rev().min_by_key(|&&c| rank(c)).expect("one was just added");
        let why = format!(
            "expected a board in two symbols, found {odd:?}: remove it, or name the live symbols \
             with --alive (a title needs three different letters, and a comment a word)"
        );
        self.source.error(&self.body[self.body.find(*odd).expect("it is in a row")..], why)
    }

    fn between(&self, first: &str, last: &str) -> &'a str {
        &self.source.0[self.source.offset(first)..self.source.end(last)]
    }

    fn above(&self) -> &'a str {
        &self.source.0[self.top..self.source.offset(self.body)]
    }

    fn rows(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        Source(self.body).raw_lines()
    }

    fn has_gaps(&self) -> bool {
        memchr::memchr2(b' ', b'\t', self.body.as_bytes()).is_some()
    }

    fn is_padding(&self, c: char) -> bool {
        PADDING.contains(&c) && !self.symbols.contains(&c)
    }

    fn is_live(&self, symbol: char) -> bool {
        self.request.symbols().map_or(!DEAD.contains(&symbol), |alive| alive.contains(symbol))
    }

    fn dead(&self) -> Option<char> {
        self.symbols.iter().copied().find(|&c| !self.is_live(c))
    }

    fn live(&self) -> Vec<char> {
        Vec::from_iter(self.symbols.iter().copied().filter(|&c| self.is_live(c)))
    }

    /// Whether a line that could be digits is one of these rows, or else their header.
    pub fn explains(&self, line: &str) -> bool {
        let has = |test: fn(&char) -> bool| self.symbols.iter().any(test);
        let is_drawn = |&c: &char| !(c.is_ascii_digit() || is_filler(c) || c == '"' || c == '\'');
        self.request.symbols().is_some()
            || match has(char::is_ascii_digit) {
                true => !self.is_ragged && has(is_drawn),
                false => column_numbers(line).is_some(),
            }
    }

    /// Whether this is Golly's plaintext, which lies on the plane.
    pub fn is_plaintext(&self) -> bool {
        let (live, is_named) = (self.live(), self.request.is_named_cells);
        (self.request.format.is_none() && self.separator.is_none())
            && self.dead().map_or(live.len() == 1, |dead| dead == '.')
            && (live == ['O']
                || is_named && live == ['#']
                || live.iter().all(|c| LIVE.contains(c)) && (is_named || self.is_ragged))
    }
}
