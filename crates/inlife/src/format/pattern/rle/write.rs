//! Writing RLE. A board is written whole, so that it keeps its place on the grid in any reader.

use crate::format::output::Output;
use crate::format::pattern::heading::{on_one_line, usual_corner, write_plain_comments};
use crate::format::pattern::listing::{check_size, frame};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::plane::LONGEST_RUN;
use crate::{Error, Result};
use num_traits::{ToPrimitive, Zero};
use std::io::Write;

const LINE_LENGTH: usize = 70;

pub fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    // A grid is read straight onto its board, and takes at most about a byte a cell.
    let is_board = pattern.size().is_some() && pattern.plane().is_none();
    if !is_board {
        check_size(pattern, "RLE", pattern.population() * 2_u8)?;
    }
    let Rect { x, y, width, height } = frame(pattern)?;
    let (rule, generation, notes) = (pattern.bounded_rule(), pattern.generation(), pattern.notes());
    let moved = usual_corner(rule, width.to_u64().zip(height.to_u64())) != [x.clone(), y.clone()];
    match generation.is_zero() {
        true if moved => writeln!(out, "#CXRLE Pos={x},{y}")?,
        true => {}
        false => writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?,
    }
    for (marker, note) in [("#N", &notes.name), ("#O", &notes.author)] {
        if let Some(note) = note {
            writeln!(out, "{marker} {}", on_one_line(note))?;
        }
    }
    write_plain_comments(out, "#C ", notes)?;
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let mut body = BodyWriter { out, line_length: 0 };
    let (mut column, mut row) = (0, 0);
    let longest = if is_board { u64::MAX } else { LONGEST_RUN };
    pattern.for_each_run(|x, y, length| {
        if length > longest {
            let why = format!("a run of {length} live cells could not be read back");
            return Err(Error::TooBig(format!("{why}: write macrocell (.mc)")));
        }
        if y > row {
            body.push(y - row, b'$');
            (column, row) = (0, y);
        }
        if x > column {
            body.push(x - column, b'b');
        }
        body.push(length, b'o');
        column = x + length;
        body.out.write_if_full()
    })?;
    body.push(1, b'!');
    Ok(writeln!(out)?)
}

struct BodyWriter<'a, 'b> {
    out: &'a mut Output<'b>,
    line_length: usize,
}

impl BodyWriter<'_, '_> {
    #[inline(always)]
    fn push(&mut self, count: u64, tag: u8) {
        if count < 10 {
            // Two bytes and a step back cost less than a branch on whether the count is 1.
            let counted = usize::from(count > 1);
            self.make_room(1 + counted);
            self.out.buffer.extend_from_slice(&[[tag, b'0' + count as u8][counted], tag]);
            self.out.buffer.truncate(self.out.buffer.len() - 1 + counted);
        } else {
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(count).as_bytes();
            self.make_room(digits.len() + 1);
            self.out.buffer.extend_from_slice(digits);
            self.out.buffer.push(tag);
        }
    }

    #[inline(always)]
    fn make_room(&mut self, length: usize) {
        self.line_length += length;
        if self.line_length > LINE_LENGTH {
            self.out.buffer.push(b'\n');
            self.line_length = length;
        }
    }
}
