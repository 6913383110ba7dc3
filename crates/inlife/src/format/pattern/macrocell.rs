//! Macrocell: Golly's quadtree, a node on each line, children first.
//!
//! ```text
//! [M2] (inlife)
//! #R B3/S23
//! .*$..*$***$      node 1: a square of 8×8 cells
//! 4 0 0 0 1        node 2, the root: level 4, so 16×16, and its four quarters; 0 is empty
//! ```
//!
//! Files with more states have no such squares, but nodes of level 1 that hold four states.

use super::heading::{Heading, Label, write_comments};
use super::listing::frame;
use crate::format::loaded::Loaded;
use crate::format::output::Output;
use crate::format::source::{Source, after, comment_text, split_before};
use crate::format::style::Format;
use crate::geometry::Point;
use crate::geometry::offset;
use crate::pattern::Pattern;
use crate::plane::{Node, NodeBuilder};
use crate::run::Buffer;
use crate::{Error, Result};
use num_traits::Zero;
use std::io::Write;

const LABELS: &[Label] = &[Label::Name, Label::Author];

/// The first cell of the root's south-east quarter, which Golly puts one row below the origin.
fn root_centre() -> Point {
    [0.into(), 1.into()]
}

pub(super) fn read(text: &str) -> Result<Loaded> {
    let source = Source(text);
    let mut heading = Heading::default();
    let mut nodes = NodeBuilder::new();
    // Whether each node is part of a later one.
    let mut used = Buffer::<u8>::small(0);
    let mut has_frames = false;
    let mut lines = source.filled_lines();
    let first = lines.next().unwrap_or(text);
    after(first, "[M2]").ok_or_else(|| source.unexpected(first, "[M2]"))?;
    for line in lines {
        let node = match line.as_bytes()[0] {
            b'#' => {
                match split_before(line, char::is_whitespace) {
                    ("#R", rule) => heading.set_rule(source, rule)?,
                    ("#G", number) => heading.generation = Some(source.generation(number.trim())?),
                    ("#N", name) => heading.add_note(source, Label::Name, name)?,
                    ("#O", author) => heading.add_note(source, Label::Author, author)?,
                    ("#FRAMES" | "#FRAME", _) => has_frames = true,
                    _ => heading.add_comment(source, comment_text(line), LABELS)?,
                }
                continue;
            }
            b'0'..=b'9' => read_quarters(source, line, &heading)?,
            _ => read_square(source, line)?,
        };
        nodes.add(node).map_err(|error| match error {
            Error::Invalid(why) => source.error(line, why),
            error => error,
        })?;
        if let Node::Quarters { numbers, .. } = node {
            for number in numbers.into_iter().filter(|&number| number > 0) {
                used[number as usize - 1] = 1;
            }
        }
        used.push(0)?;
    }
    // The format has no end mark, but whatever line a file is cut at, some node is left over.
    let stray = used.iter().position(|&used| used == 0).filter(|&index| index + 1 < used.len());
    if let Some(index) = stray.filter(|_| !has_frames) {
        let why = format!("the file is cut short: node {} is not part of the last one", index + 1);
        return Err(source.error(&text[text.trim_end().len()..], why));
    }
    let loaded = heading.finish(nodes.finish(root_centre())?, Format::Macrocell)?;
    Ok(Loaded { lost: loaded.lost.or(has_frames.then_some("its timeline")), ..loaded })
}

fn read_square(source: Source, line: &str) -> Result<Node> {
    let (mut bits, mut x, mut y) = (0, 0, 0);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                bits |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            b'.' | b'*' => return Err(source.error(&line[at..], "this cell is beyond 8x8")),
            _ => return Err(source.unexpected_char(&line[at..], "., * or $")),
        }
    }
    Ok(Node::Cells { level: 3, bits })
}

fn read_quarters(source: Source, line: &str, heading: &Heading) -> Result<Node> {
    let mut fields = line.split_ascii_whitespace();
    let mut next = || {
        let field = fields.next().unwrap_or(&line[line.len()..]);
        field.parse::<u32>().map_err(|_| source.unexpected(field, "a level and four node numbers"))
    };
    let (level, numbers) = (next()?, [next()?, next()?, next()?, next()?]);
    if let Some(extra) = fields.next() {
        return Err(source.unexpected(extra, "the end of the line"));
    }
    if level != 1 {
        return Ok(Node::Quarters { level, numbers });
    }
    let mut bits = 0;
    for (state, bit) in numbers.into_iter().zip([0, 1, 8, 9]) {
        bits |= u64::from(heading.is_alive(state).map_err(|why| source.error(line, why))?) << bit;
    }
    Ok(Node::Cells { level, bits })
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    let moved;
    let plane = match (pattern.as_plane(), pattern.board_rect()) {
        (Some(plane), _) => plane,
        (None, own) => {
            // A grid's corner is at (0, 0), and the file's centre is.
            let by = offset(&own.unwrap_or_default().corner(), &frame(pattern)?.corner());
            moved = pattern.cells_as_plane(None)?.shifted(&by)?;
            &moved
        }
    };
    writeln!(out, "[M2] (inlife)\n#R {}", pattern.bounded_rule())?;
    if !pattern.generation().is_zero() {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    write_comments(out, "#C ", pattern.notes(), &[])?;
    let mut digits = itoa::Buffer::new();
    plane.for_each_node(&root_centre(), |node| {
        let bytes = &mut out.buffer;
        match node {
            Node::Cells { bits, .. } => {
                for &row in &bits.to_le_bytes()[..8 - bits.leading_zeros() as usize / 8] {
                    let end = bytes.len() + 8 - row.leading_zeros() as usize;
                    bytes.extend([0, 1, 2, 3, 4, 5, 6, 7].map(|x| b".*"[row as usize >> x & 1]));
                    bytes.truncate(end);
                    bytes.push(b'$');
                }
            }
            Node::Quarters { level, numbers } => {
                bytes.extend_from_slice(digits.format(level).as_bytes());
                for number in numbers {
                    bytes.push(b' ');
                    bytes.extend_from_slice(digits.format(number).as_bytes());
                }
            }
        }
        bytes.push(b'\n');
        out.write_if_full()
    })
}
