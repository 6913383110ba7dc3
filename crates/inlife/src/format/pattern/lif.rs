//! Life 1.05 and Life 1.06, which share their `#` lines and the extension `.lif`.
//!
//! ```text
//! #Life 1.05        #Life 1.06
//! #D A blinker      #D A blinker
//! #R 23/36          #R 23/36
//! #P -1 0           -1 0
//! ***               0 0
//!                   1 0
//! ```
//!
//! One reader takes both blocks of rows and coordinates. An empty line means nothing.

use super::heading::{Heading, Label, write_comments};
use super::listing::{check_size, frame};
use super::plaintext::{has_live_letters, read_row};
use crate::format::loaded::Loaded;
use crate::format::output::Output;
use crate::format::source::{Source, after, comment_text, is_point, split_before, split_point};
use crate::format::style::Format;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::plane::PlaneBuilder;
use crate::rule::BoundedRule;
use crate::run::Reservation;
use crate::{Error, Result};
use num_traits::{ToPrimitive, Zero};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io::Write;

/// The longest row that Life 1.05 allows, and the side of the blocks that are written.
const BLOCK_SIDE: u64 = 80;

/// How far a point may lie from the first, so that the rows below it have coordinates too.
const MOST_DISTANCE: u64 = (1 << 63) - (1 << 41);

/// If the first point is this near to (0, 0), coordinates are taken as they stand.
const NEAR: u64 = 1 << 40;

const XLIFE: &str = "this is an Xlife file with named blocks or includes, which are not read";

/// The blocks of one band of rows, by column, with a bit for each cell.
type Blocks = BTreeMap<u64, [u128; BLOCK_SIDE as usize]>;

const LABELS: &[Label] = &[Label::Name, Label::Author, Label::Generation];

pub(super) fn read(text: &str, format: Format) -> Result<Loaded> {
    let source = Source(text);
    let mut heading = Heading::default();
    let mut cells = PlaneBuilder::default();
    let mut origin = Origin::default();
    let (mut left, mut y) = (0, 0);
    let mut in_empty_block = None;
    // As in plaintext, `#` is a live cell if nothing else is. Only a block has rows.
    let is_hash_alive = LazyCell::new(|| format == Format::Life105 && !has_live_letters(text));
    let is_hash_row = |line: &str| line.bytes().all(|it| b"#.".contains(&it)) && *is_hash_alive;
    for line in source.filled_lines() {
        match line.as_bytes()[0] {
            b'0'..=b'9' | b'-' | b'+' => {
                let (x, y) = origin.offset_of(source, line)?;
                cells.add_run(x, y, 1)?;
            }
            b'#' if !(origin.settled && is_hash_row(line)) => match split_before(line, ends_marker)
            {
                (marker, _) if after(marker, "#Life") == Some("") => {}
                (marker, name) if is_include(line) || marker == "#B" && is_name(name) => {
                    return Err(source.error(line, XLIFE));
                }
                ("#P" | "#p", "") => {}
                ("#P" | "#p", corner) => {
                    (left, y) = origin.offset_of(source, corner)?;
                    in_empty_block = Some(line);
                }
                ("#N" | "#n", name) => heading.add_note(source, Label::Name, name)?,
                ("#O" | "#o", author) => heading.add_note(source, Label::Author, author)?,
                ("#R" | "#r", rule) => heading.set_rule(source, rule)?,
                _ => heading.add_comment(source, comment_text(line), LABELS)?,
            },
            _ => {
                origin.settled = true;
                read_row(source, line, (left, y), &mut cells)?;
                (y, in_empty_block) = (y + 1, None);
            }
        }
    }
    if let Some(line) = in_empty_block.filter(|_| format == Format::Life105) {
        return Err(source.error(line, "the file is cut short: this block has no rows"));
    }
    heading.finish(cells.finish(origin.far.unwrap_or_default())?, format)
}

/// Whether `line` is Xlife's `#I`, which includes a block or a file, perhaps at an offset.
pub(super) fn is_include(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("#I ") else { return false };
    let (name, numbers) = split_before(rest.trim_start(), char::is_whitespace);
    let offset = Vec::from_iter(numbers.split_whitespace().take(2)).join(" ");
    is_point(&offset) || offset.is_empty() && name.trim_end_matches('.').contains([':', '.'])
}

fn ends_marker(c: char) -> bool {
    !c.is_ascii_alphabetic() && c != '#'
}

fn is_name(text: &str) -> bool {
    text.starts_with([' ', '\t']) && text.split_whitespace().count() == 1
}

/// Where coordinates are counted from: (0, 0), or the first point if that is far away.
#[derive(Default)]
struct Origin {
    settled: bool,
    far: Option<Point>,
}

impl Origin {
    #[inline]
    fn offset_of(&mut self, source: Source, point: &str) -> Result<(i64, i64)> {
        let first = !std::mem::replace(&mut self.settled, true);
        let most = if first { NEAR } else { MOST_DISTANCE };
        let near = |at: Option<i64>| at.filter(|at| at.unsigned_abs() <= most);
        let (x, y) = split_point(point);
        if let (None, Some(x), Some(y)) = (&self.far, near(x.parse().ok()), near(y.parse().ok())) {
            return Ok((x, y));
        }
        let [x, y] = source.point(point)?;
        if first {
            self.far = Some([x.clone(), y.clone()]);
        }
        let far = self.far.as_ref();
        let offset = far.and_then(|[x0, y0]| near((x - x0).to_i64()).zip(near((y - y0).to_i64())));
        offset.ok_or_else(|| source.error(point, "this point is some 2^63 cells from the first"))
    }
}

pub(super) fn write_105(pattern: &Pattern, out: &mut Output) -> Result<()> {
    let frame = frame(pattern)?;
    check_size(pattern, "Life 1.05", pattern.population() * 2_u8)?;
    write_heading(pattern, "1.05", out)?;
    let (mut blocks, mut band, mut reservation) = (Blocks::new(), 0, Reservation::default());
    pattern.for_each_run(|mut x, y, length| {
        if y / BLOCK_SIDE > band {
            write_band(&frame, band, std::mem::take(&mut blocks), out)?;
            band = y / BLOCK_SIDE;
        }
        let end = x + length;
        while x < end {
            let piece = (BLOCK_SIDE - x % BLOCK_SIDE).min(end - x);
            let rows = blocks.entry(x / BLOCK_SIDE).or_insert([0; BLOCK_SIDE as usize]);
            rows[(y % BLOCK_SIDE) as usize] |= ((1 << piece) - 1) << (x % BLOCK_SIDE);
            x += piece;
            // The nodes of the map may be half empty.
            reservation.grow_to(blocks.len() * 2 * 16 * BLOCK_SIDE as usize)?;
        }
        Ok(())
    })?;
    write_band(&frame, band, blocks, out)
}

fn write_band(frame: &Rect, band: u64, blocks: Blocks, out: &mut Output) -> Result<()> {
    for (column, rows) in blocks {
        let top = rows.iter().position(|&row| row != 0).expect("a block has a live cell");
        let bottom = rows.iter().rposition(|&row| row != 0).expect("a block has a live cell");
        let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros();
        let x = &frame.x + column * BLOCK_SIDE + left;
        writeln!(out, "#P {x} {}", &frame.y + band * BLOCK_SIDE + top)?;
        for row in rows[top..=bottom].iter().map(|row| row >> left) {
            let length = row.checked_ilog2().unwrap_or(0) + 1;
            out.buffer.extend((0..length).map(|x| b".*"[(row >> x) as usize & 1]));
            out.buffer.push(b'\n');
        }
    }
    Ok(())
}

pub(super) fn write_106(pattern: &Pattern, out: &mut Output) -> Result<()> {
    let Rect { x: left, y: top, width, height } = &frame(pattern)?;
    let line_length = format!("{} {}\n", left.magnitude() + width, top.magnitude() + height).len();
    check_size(pattern, "Life 1.06", pattern.population() * line_length)?;
    write_heading(pattern, "1.06", out)?;
    let (near_left, mut digits) = (left.to_i32(), itoa::Buffer::new());
    let (mut row, mut line_end) = (None, String::new());
    pattern.for_each_run(|x, y, length| {
        if row.replace(y) != Some(y) {
            line_end = format!(" {}\n", top + y);
        }
        for x in x..x + length {
            match near_left.and_then(|left| (x as i64).checked_add(left.into())) {
                Some(x) => out.buffer.extend_from_slice(digits.format(x).as_bytes()),
                None => write!(out, "{}", left + x)?,
            }
            out.buffer.extend_from_slice(line_end.as_bytes());
            out.write_if_full()?;
        }
        Ok(())
    })
}

/// Writes the lines above the cells, unless the cells are too far apart to be read back.
fn write_heading(pattern: &Pattern, version: &str, out: &mut Output) -> Result<()> {
    if *frame(pattern)?.longer_side() > (MOST_DISTANCE - NEAR).into() {
        let why = "the pattern spans nearly 2^63 cells: write RLE or macrocell (.mc)";
        return Err(Error::TooBig(why.into()));
    }
    writeln!(out, "#Life {version}")?;
    let (rule, generation) = (pattern.bounded_rule(), pattern.generation());
    let values = [(Label::Generation, generation.to_string(), generation.is_zero())];
    write_comments(out, "#D ", pattern.notes(), &values)?;
    let spelling = rule.to_string();
    match spelling[1..].split_once("/S") {
        _ if rule == BoundedRule::default() && version == "1.06" => {}
        _ if rule == BoundedRule::default() => writeln!(out, "#N")?,
        // The programs of the time know only this order, and only these rules.
        Some((birth, survival)) if rule.bounds.is_none() && rule.rule.counts().is_some() => {
            writeln!(out, "#R {survival}/{birth}")?;
        }
        _ => writeln!(out, "#R {spelling}")?,
    }
    Ok(())
}
