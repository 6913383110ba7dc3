//! Plaintext (`.cells`): comments after `!`, then a picture in which `.` is dead and `O` alive.
//! An empty line is a dead row.

use super::heading::{Heading, Label, usual_corner, write_comments};
use super::listing::{check_size, frame};
use crate::Result;
use crate::format::loaded::Loaded;
use crate::format::output::Output;
use crate::format::rows::packed;
use crate::format::source::Source;
use crate::format::style::Format;
use crate::geometry::Rect;
use crate::pattern::{Notes, Pattern};
use crate::plane::PlaneBuilder;
use crate::rule::BoundedRule;
use num_traits::{ToPrimitive, Zero};
use std::cell::LazyCell;
use std::io::Write;

const LABELS: &[Label] =
    &[Label::Name, Label::Author, Label::Rule, Label::Generation, Label::Position];

/// The ways in which people draw a live cell beside dots. `#` is one too, where these are absent.
pub const LIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

#[inline]
fn is_cell(byte: u8) -> bool {
    // With no branch, a row is checked in vectors.
    let letter = byte | 0x20;
    (byte == b'.') | (byte == b'*') | (byte == b'#') | (letter == b'o') | (letter == b'x')
}

#[inline]
pub fn is_row(line: &str) -> bool {
    line.bytes().fold(true, |all, byte| all & is_cell(byte))
}

/// Whether `c` is a letter or a digit that is not used for a cell.
pub fn is_text(c: char) -> bool {
    c.is_alphanumeric() && c != '0' && !LIVE.contains(&c)
}

/// Whether `line` is nothing but `#`, and so either live cells or the border of a comment.
fn is_banner(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| byte == b'#')
}

/// Whether a row of `text` draws its live cells with something other than `#`.
pub fn has_live_letters(text: &str) -> bool {
    let mut lines = Source(text).filled_lines();
    lines.any(|line| !line.contains('#') && is_row(line) && line.contains(LIVE))
}

/// Whether `text` has a `!` line that is not a row with a typo in it.
pub(super) fn has_comment(text: &str) -> bool {
    let lines = Source(text).raw_lines();
    let row = LazyCell::new(|| lines.clone().find(|line| !line.is_empty() && is_row(line)));
    let could_be_row = |line: &str| {
        line.len() > 1 && !line.contains(is_text) && row.is_some_and(|row| row.len() == line.len())
    };
    let is_comment = |line: &str| line.trim_start().starts_with('!') && !could_be_row(line);
    memchr::memchr(b'!', text.as_bytes()).is_some() && lines.clone().any(is_comment)
}

pub(super) fn read(text: &str) -> Result<Loaded> {
    let has_letters = LazyCell::new(|| has_live_letters(text));
    let is_comment = |line: &str| match line.trim_start() {
        line if is_banner(line) => *has_letters,
        line if line.starts_with('#') => !line.split(' ').all(is_row),
        line => line.starts_with('!'),
    };
    read_picture(Source(text), is_comment)
}

/// Reads every line of `source` as a row, unless `is_comment`.
pub fn read_picture(source: Source, is_comment: impl Fn(&str) -> bool) -> Result<Loaded> {
    let mut heading = Heading::default();
    let mut cells = PlaneBuilder::default();
    let (mut width, mut height, mut y) = (0, 0, 0);
    // Pictures are often pasted with an indent. The first row says what it is.
    let mut first_row = None;
    for line in source.lines().skip_while(|line| line.is_empty()) {
        let trimmed = line.trim_start();
        if is_comment(line) {
            let comment = trimmed.strip_prefix(['!', '#']).unwrap_or(trimmed);
            heading.add_comment(source, comment, LABELS)?;
            continue;
        }
        if !line.is_empty() {
            let (_, indent) = *first_row.get_or_insert((y, &line[..line.len() - trimmed.len()]));
            let unindented = || source.error(line, "this row is indented less than the first");
            let row = line.strip_prefix(indent).ok_or_else(unindented)?;
            read_row(source, row, (0, y), &mut cells)?;
            (width, height) = (width.max(row.len() as u64), y as u64 + 1);
        }
        y += 1;
    }
    heading.size = [Some(width), Some(height)];
    let corner = heading.corner();
    // A picture that is saved with a position is only the bounding box of its cells.
    let is_as_drawn = heading.position.is_none() && heading.generation.is_none();
    let mut loaded = heading.finish(cells.finish(corner)?, Format::Cells)?;
    if loaded.pattern.notes().comments == [""] {
        loaded.pattern.notes_mut().comments.clear();
    }
    if let Some((top, _)) = first_row.filter(|_| is_as_drawn && loaded.pattern.bounds().is_none()) {
        loaded.pattern.drawn_frame = Some(Rect::new(0, top, width, height - top as u64));
    }
    Ok(loaded)
}

/// Reads a row of a picture, whose first cell is `at` this point.
pub fn read_row(source: Source, row: &str, at: (i64, i64), cells: &mut PlaneBuilder) -> Result<()> {
    if !is_row(row) {
        let wrong = row.trim_start_matches(|c| u8::try_from(c).is_ok_and(is_cell));
        return Err(source.unexpected_char(wrong, "a cell: . if dead, O or * if alive"));
    }
    let mut words = packed(row.as_bytes(), b'.').zip((at.0..).step_by(64));
    words.try_for_each(|(word, x)| cells.add_word(x, at.1, word))
}

/// Fails if the picture would be too long to write.
pub(super) fn check_length(pattern: &Pattern) -> Result<()> {
    let Rect { width, height, .. } = frame(pattern)?;
    check_size(pattern, "plaintext", (width + 1_u8) * height)
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    check_length(pattern)?;
    let Rect { x, y, width, height } = frame(pattern)?;
    let [width, height] = [width, height].map(|side| side.to_u64().expect("a frame is under 2^64"));
    let (rule, generation, notes) = (pattern.bounded_rule(), pattern.generation(), pattern.notes());
    // Comments without words could pass for rows with a typo, unless a labelled one is beside them.
    let is_clear =
        notes.comments.is_empty() || notes.comments.iter().any(|it| it.contains(is_text));
    let values = [
        (Label::Rule, rule.to_string(), rule == BoundedRule::default() && is_clear),
        (Label::Generation, generation.to_string(), generation.is_zero()),
        (Label::Position, format!("{x},{y}"), usual_corner(rule, Some((width, height))) == [x, y]),
    ];
    write_comments(out, "!", notes, &values)?;
    if *notes == Notes::default() && values.iter().all(|&(.., is_assumed)| is_assumed) {
        // Golly knows the format by this mark, and an empty pattern is more than an empty file.
        out.write_all(b"!\n")?;
    }
    let mut rows = RowWriter { width, at: (0, 0), out };
    pattern.for_each_run(|x, y, length| {
        rows.move_to(x, y)?;
        rows.draw(b'O', length)
    })?;
    rows.move_to(0, height)
}

struct RowWriter<'a, 'b> {
    width: u64,
    at: (u64, u64),
    out: &'a mut Output<'b>,
}

impl RowWriter<'_, '_> {
    #[inline(always)]
    fn move_to(&mut self, x: u64, y: u64) -> Result<()> {
        while self.at.1 < y {
            self.draw(b'.', self.width - self.at.0)?;
            self.out.buffer.push(b'\n');
            self.out.write_if_full()?;
            self.at = (0, self.at.1 + 1);
        }
        self.draw(b'.', x - self.at.0)
    }

    #[inline(always)]
    fn draw(&mut self, cell: u8, length: u64) -> Result<()> {
        // A fixed size is one store, where most runs are short.
        const PIECE: u64 = 32;
        let out = &mut *self.out;
        for drawn in (0..length).step_by(PIECE as usize) {
            let end = out.buffer.len() + PIECE.min(length - drawn) as usize;
            out.buffer.extend_from_slice(&[cell; PIECE as usize]);
            out.buffer.truncate(end);
            out.write_if_full()?;
        }
        self.at.0 += length;
        Ok(())
    }
}
