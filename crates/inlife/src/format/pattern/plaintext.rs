//! Plaintext (`.cells`): comments after `!`, then a picture in which `.` is dead and `O` alive.
//! An empty line is a dead row.

use super::cells::Cells;
use super::heading::{Heading, Label, usual_corner, write_comments};
use super::listing::{check_size, frame, spill};
use super::source::Source;
use super::{Format, Loaded};
use crate::{BoundedRule, Pattern, Rect, Result};
use num_traits::{ToPrimitive, Zero};
use std::cell::LazyCell;
use std::io::Write;

const LABELS: &[Label] =
    &[Label::Name, Label::Author, Label::Rule, Label::Generation, Label::Position];

/// Whether `byte` is a dead cell, or one of the ways in which people draw a live one.
#[inline]
pub(super) fn is_cell(byte: u8) -> bool {
    matches!(byte, b'.' | b'O' | b'o' | b'*' | b'X' | b'x' | b'#')
}

pub(super) fn read(text: &str, max_memory: Option<usize>) -> Result<Loaded> {
    let source = Source(text);
    let mut heading = Heading::default();
    let mut cells = Cells::new(max_memory);
    let (mut width, mut height, mut y) = (0, 0, 0);
    // Pictures are often pasted with an indent. The first row says what it is.
    let mut indent = None;
    // `###` is a row of cells, unless the picture draws its live ones in another way.
    let is_row = |line: &str| line.bytes().all(is_cell);
    let drawn_otherwise = LazyCell::new(|| {
        source.filled_lines().any(|line| is_row(line) && line.contains(|c| c != '.' && c != '#'))
    });
    for line in source.lines().skip_while(|line| line.is_empty()) {
        let trimmed = line.trim_start();
        let after_hash = trimmed.strip_prefix('#').filter(|_| !is_row(trimmed) || *drawn_otherwise);
        if let Some(comment) = trimmed.strip_prefix('!').or(after_hash) {
            heading.add_comment(source, comment, LABELS)?;
            continue;
        }
        if !line.is_empty() {
            let indent = *indent.get_or_insert(&line[..line.len() - trimmed.len()]);
            let unindented = || source.error(line, "this row is indented less than the first");
            let row = line.strip_prefix(indent).ok_or_else(unindented)?;
            read_row(source, row, (0, y), &mut cells)?;
            (width, height) = (width.max(row.len() as u64), y as u64 + 1);
        }
        y += 1;
    }
    if heading.notes.comments == [""] {
        heading.notes.comments.clear();
    }
    let (x, y) = heading.corner(Some((width, height)));
    heading.finish(cells.finish(x, y)?, Format::Cells, max_memory)
}

/// Reads a row of a picture, whose first cell is at `start`.
pub(super) fn read_row(
    source: Source,
    row: &str,
    start: (i64, i64),
    cells: &mut Cells,
) -> Result<()> {
    if !row.bytes().fold(true, |all, byte| all & is_cell(byte)) {
        let wrong = row.trim_start_matches(|c| u8::try_from(c).is_ok_and(is_cell));
        return Err(source.unexpected_char(wrong, "a cell: . if dead, O or * if alive"));
    }
    for (bytes, x) in row.as_bytes().chunks(64).zip((start.0..).step_by(64)) {
        let word = bytes.iter().rfold(0, |word, &byte| word << 1 | u64::from(byte != b'.'));
        cells.add_word(x, start.1, word)?;
    }
    Ok(())
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let Rect { x, y, width, height } = frame(pattern)?;
    check_size(pattern, "plaintext", (&width + 1_u8) * &height)?;
    let (width, height) = (width.to_u64().unwrap_or(0), height.to_u64().unwrap_or(0));
    let (rule, generation, notes) = (pattern.bounded_rule(), pattern.generation(), pattern.notes());
    let values = [
        (Label::Rule, rule.to_string(), rule == BoundedRule::default()),
        (Label::Generation, generation.to_string(), generation.is_zero()),
        (Label::Position, format!("{x},{y}"), usual_corner(rule, Some((width, height))) == (x, y)),
    ];
    let mut comments = Vec::new();
    write_comments(&mut comments, "!", notes, &values)?;
    // Golly knows the format by this mark, and an empty pattern is more than an empty file.
    out.write_all(if comments.is_empty() { b"!\n" } else { &comments })?;

    let mut picture = Picture { width, at: (0, 0), bytes: Vec::new(), out };
    pattern.for_each_run(|x, y, length| {
        picture.move_to(x, y)?;
        picture.draw(b'O', length)
    })?;
    picture.move_to(0, height)?;
    Ok(picture.out.write_all(&picture.bytes)?)
}

struct Picture<'a> {
    width: u64,
    at: (u64, u64),
    bytes: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Picture<'_> {
    #[inline]
    fn move_to(&mut self, x: u64, y: u64) -> Result<()> {
        while self.at.1 < y {
            self.draw(b'.', self.width - self.at.0)?;
            self.bytes.push(b'\n');
            self.at = (0, self.at.1 + 1);
        }
        self.draw(b'.', x - self.at.0)
    }

    #[inline]
    fn draw(&mut self, cell: u8, length: u64) -> Result<()> {
        // A fixed size is one store, where most runs are short.
        const PIECE: u64 = 32;
        for drawn in (0..length).step_by(PIECE as usize) {
            let end = self.bytes.len() + PIECE.min(length - drawn) as usize;
            self.bytes.extend_from_slice(&[cell; PIECE as usize]);
            self.bytes.truncate(end);
            spill(&mut self.bytes, self.out)?;
        }
        self.at.0 += length;
        Ok(())
    }
}
