//! Run-length encoding, with Golly's `#CXRLE` line for the position and the generation.
//!
//! ```text
//! #CXRLE Pos=5,6 Gen=7
//! #N Glider
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```
//!
//! This file reads what stands around the body, [`body`] reads the body, and [`mod@write`] writes both.

mod body;
mod cells;
mod write;

use crate::format::loaded::Loaded;
use crate::format::source::{
    Source, after, comment_text, first_line, is_point, is_whole, split_before,
};
use crate::format::style::Format;
use crate::pattern::MOST_CELLS_ALWAYS_DENSE;
use crate::pattern::Pattern;
use crate::plane::PlaneBuilder;
use crate::run::with_memory_limit;
use crate::{Error, Result};
pub(super) use write::write;

use super::heading::{Heading, Label};
use cells::GridCells;

/// The most lines of other text, such as a title, that may stand above the header.
const MOST_TITLE_LINES: usize = 8;

/// Whether `text` has a header line above any cells.
pub(super) fn has_header(text: &str) -> bool {
    let lines = Source(text).filled_lines();
    let lines = lines.filter(|line| !line.starts_with('#'));
    let mut above = lines.take(MOST_TITLE_LINES + 1).take_while(|line| !is_body(line));
    // `X=0` may be a drawing's row with a typo in it.
    above.any(|line| is_header(line) && (line.contains([' ', ',']) || !could_be_grid(text, line)))
}

/// Whether `first` starts a body with no header, and is not a grid's row with a `$` or a `!` in it.
pub(super) fn is_bare_body(text: &str, first: &str) -> bool {
    is_body(first) && text.contains(['$', '!']) && !could_be_grid(text, first)
}

/// Whether the text from the line `first` on may be the rows of a grid.
fn could_be_grid(text: &str, first: &str) -> bool {
    let lines = Source(text).raw_lines();
    let length = lines.clone().find(|line| line.trim() == first).map(str::len);
    let body = Source(text).from(first);
    let has_few_marks = body.matches(['$', '!']).nth(2).is_none();
    let has_letters = body.contains(|c: char| c.is_ascii_alphabetic());
    has_few_marks && lines.filter(|line| Some(line.len()) == length).nth(2).is_some()
        || !has_letters && !body.trim_end().ends_with('!')
}

/// Whether `line` can only be part of a body, and not a picture, a row of numbers or prose.
fn is_body(line: &str) -> bool {
    // A grid's row may be very long, and a body shows itself early.
    let line = &line[..line.floor_char_boundary(1 << 16)];
    let cells = line.split_once('!').map_or(line, |(cells, _)| cells);
    let is_tag = |byte: u8| matches!(byte, b'b' | b'o' | b'.' | b'A'..=b'X' | b'p'..=b'z' | b'$');
    let has = |test: fn(u8) -> bool| cells.bytes().any(test);
    cells.bytes().all(|byte| is_tag(byte) || byte.is_ascii_digit() || byte == b' ')
        && (cells.contains('$')
            || cells.len() < line.len() && has(|byte| b"boABOxyz".contains(&byte))
            || cells.contains('o') && has(|byte| byte == b'b' || byte.is_ascii_digit()))
}

fn is_header(line: &str) -> bool {
    match key(line) {
        // `x = [[0, 1]]` is a grid.
        Some(("x" | "X" | "y" | "Y", value)) => {
            value.starts_with(|c: char| c.is_numeric() || c == '-')
        }
        Some((key, _)) => key.eq_ignore_ascii_case("rule"),
        None => false,
    }
}

/// The word before an `=` at the start of `text`, and what follows the `=`.
fn key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = split_before(text, |c| !c.is_ascii_alphabetic());
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start()))
}

pub(super) fn read(text: &str) -> Result<Loaded> {
    let source = Source(text);
    let mut heading = Heading::default();
    let mut title_allowed = has_header(text);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (line, below) = first_line(rest);
        if line.starts_with('#') {
            read_hash_line(source, line.trim_end(), &mut heading)?;
        } else if is_header(line) {
            title_allowed = false;
            let cells = read_header(source, line, &mut heading)?;
            if !cells.is_empty() && !cells.starts_with('#') {
                rest = source.from(cells);
                break;
            }
            read_hash_line(source, cells, &mut heading)?;
        } else if title_allowed {
            heading.add_comment(source, line.trim_end(), &[])?;
        } else {
            break;
        }
        rest = below.trim_start();
    }

    let (pattern, afterword) = read_body(source, rest, &mut heading)?;
    let mut second = None;
    for line in Source(afterword).filled_lines() {
        let is_pattern = is_header(line) || is_body(line) && line.contains('$');
        second = second.or(is_pattern.then_some(line));
        heading.add_comment(source, comment_text(line), &[])?;
    }
    let warning = "a second pattern starts here, which is kept only as comments";
    let warnings = Vec::from_iter(second.map(|line| source.error(line, warning).to_string()));
    Ok(Loaded { warnings, ..heading.describe(pattern, Format::Rle) })
}

/// Reads the body at the start of `text`, and returns what follows it too.
fn read_body<'a>(file: Source, text: &'a str, heading: &mut Heading) -> Result<(Pattern, &'a str)> {
    let corner = heading.corner();
    let bounds = heading.rule.and_then(|rule| rule.bounds);
    let read_to_plane = |heading: &mut Heading| -> Result<_> {
        let mut builder = PlaneBuilder::default();
        let afterword = body::read(file, text, heading, &mut builder)?;
        Ok((builder.finish(corner.clone())?, afterword))
    };
    // A short file on a large grid is likely to be sparse. If it is not, the memory limit soon shows it.
    let area =
        bounds.and_then(|it| it.size()).map_or(0.0, |(width, height)| width as f64 * height as f64);
    if area > MOST_CELLS_ALWAYS_DENSE.max(64.0 * text.len() as f64)
        && let Some(read) = heading.tentatively(|heading| {
            let read = with_memory_limit(Some((area / 16.0) as usize), || read_to_plane(heading));
            (!matches!(read, Err(Error::OutOfMemory { .. } | Error::TooBig(_)))).then_some(read)
        })
    {
        let (cells, afterword) = read?;
        return Ok((Pattern::placed(cells, bounds)?, afterword));
    }
    if let Some(bounds) = bounds
        && let Some(mut cells) = GridCells::new(bounds, &corner)?
    {
        let afterword = body::read(file, text, heading, &mut cells)?;
        // If a cell is beyond the grid, the cells are read onto the plane, so that the error
        // can give their bounding box.
        if let Some(board) = cells.finish() {
            return Ok((Pattern::on_grid(board, bounds)?, afterword));
        }
    }
    let (cells, afterword) = read_to_plane(heading)?;
    Ok((Pattern::placed(cells, bounds)?, afterword))
}

/// Reads the likes of `x = 3, y = 3, rule = B3/S23`, and returns what else is on the line.
fn read_header<'a>(source: Source, mut line: &'a str, heading: &mut Heading) -> Result<&'a str> {
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    while let Some((name, rest)) = key(line) {
        let mut value = split_before(rest, is_gap).0;
        // Other keys are skipped, so `rules` must count, or the pattern would run as Life.
        if after(name, "rule").is_some() {
            value = rest[..rule_length(rest)].trim_end_matches(is_gap);
            heading.set_rule(source, value)?;
        } else if let Some(axis) = ["x", "y"].iter().position(|k| name.eq_ignore_ascii_case(k)) {
            if !is_whole(value) {
                return Err(source.unexpected(value, ["a width", "a height"][axis]));
            }
            heading.size[axis] = Some(value.parse().unwrap_or(u64::MAX));
        }
        line = rest[value.len()..].trim_start_matches(is_gap);
    }
    Ok(line)
}

/// A rule may hold commas and blanks. It ends before a comment, another key or the body.
fn rule_length(text: &str) -> usize {
    let mut length = 0;
    for word in text.split_inclusive([' ', '\t']) {
        let ends = word.starts_with('#') || word.contains(['$', '!']);
        if length > 0 && !word.trim().is_empty() && (ends || key(&text[length..]).is_some()) {
            break;
        }
        length += word.len();
    }
    length
}

fn read_hash_line(source: Source, line: &str, heading: &mut Heading) -> Result<()> {
    if let Some(fields) = after(line, "#CXRLE") {
        return read_extended(source, fields, heading);
    }
    let (marker, text) = split_before(line, char::is_whitespace);
    match marker {
        "" => Ok(()),
        "#N" | "#n" => heading.add_note(source, Label::Name, text),
        "#O" | "#o" => heading.add_note(source, Label::Author, text),
        "#P" | "#R" if is_point(text) => {
            heading.position.get_or_insert(source.point(text)?);
            Ok(())
        }
        "#r" if heading.rule.is_none() => heading.set_rule(source, text),
        "#R" if heading.rule.is_none() && text.contains('/') => heading.set_rule(source, text),
        _ => heading.add_comment(source, comment_text(line), &[]),
    }
}

/// Reads the likes of `Pos=-3,4 Gen=100`.
fn read_extended(source: Source, fields: &str, heading: &mut Heading) -> Result<()> {
    let mut fields = fields.trim();
    while !fields.is_empty() {
        let (name, rest) = key(fields).ok_or_else(|| source.unexpected(fields, "Pos= or Gen="))?;
        let value;
        (value, fields) = split_before(rest, |c| c.is_ascii_alphabetic());
        if name.eq_ignore_ascii_case("Pos") {
            heading.position = Some(source.point(value)?);
        } else if name.eq_ignore_ascii_case("Gen") {
            heading.generation = Some(source.generation(value.trim())?);
        }
    }
    Ok(())
}
