//! The Life community's formats, told apart by their content.
//!
//! Each reader takes its [`source`] apart into a [`heading`] and [`cells`] on the plane, which then
//! move to a board if the rule has a suffix. All writers but macrocell's follow a [`listing`].

mod cells;
mod heading;
mod lif;
mod listing;
mod macrocell;
mod plaintext;
mod rle;
mod source;

use super::{Format, Loaded};
use crate::{Edges, Error, Pattern, Result};
use source::{Source, after};
use std::io::Write;

/// Reads `text` if it is a pattern file. `None` means a grid, or nothing known.
pub(super) fn read(text: &str, max_memory: Option<usize>) -> Option<Result<Loaded>> {
    if text.trim_start().starts_with("#MCell") {
        let why = "this is an MCell file, which is not read: open it in Golly and save it as RLE";
        return Some(Err(Error::Invalid(why.into())));
    }
    Some(match pattern_format(text)? {
        Format::Rle => rle::read(text, max_memory),
        Format::Cells => plaintext::read(text, max_memory),
        Format::Macrocell => macrocell::read(text, max_memory),
        format => lif::read(text, format, max_memory),
    })
}

fn pattern_format(text: &str) -> Option<Format> {
    let mut lines = Source(text).filled_lines();
    let first = lines.clone().next()?;
    let version = after(first, "#Life").map(str::trim_start).unwrap_or_default();
    let is_row = |line: &str| line.bytes().all(plaintext::is_cell);
    let is_rle_note =
        |line: &str| ["#N ", "#O ", "#C ", "#CXRLE"].iter().any(|m| line.starts_with(m));
    let mut has_block = false;
    let content = lines.find(|line| {
        has_block |= line.starts_with("#P");
        !line.starts_with('#') || is_row(line) && line.contains('.')
    });
    Some(match content {
        _ if after(first, "[M2]").is_some() => Format::Macrocell,
        _ if version.starts_with("1.05") => Format::Life105,
        _ if version.starts_with("1.06") => Format::Life106,
        _ if rle::has_header(text) => Format::Rle,
        Some(line) if line.starts_with('!') => Format::Cells,
        Some(line) if is_row(line) && has_block => Format::Life105,
        Some(line) if is_row(line) => Format::Cells,
        Some(line) if rle::is_body(line) && text.contains(['$', '!']) => Format::Rle,
        None if is_rle_note(first) => Format::Rle,
        None if is_row(first) => Format::Cells,
        _ => return None,
    })
}

/// Writes `pattern` in one of the pattern formats.
pub(super) fn write(pattern: &Pattern, format: Format, out: &mut dyn Write) -> Result<()> {
    if let Some(bounds) = pattern.bounds()
        && matches!(bounds.edges, Edges::Klein { .. })
        && bounds.to_string().parse().ok() != Some(bounds)
    {
        let why = "a pattern file cannot hold a Klein bottle that is shifted along an odd side";
        return Err(Error::Invalid(why.into()));
    }
    let pattern = &*pattern.against_background()?;
    match format {
        Format::Rle => rle::write(pattern, out),
        Format::Cells => plaintext::write(pattern, out),
        Format::Life105 => lif::write_105(pattern, out),
        Format::Life106 => lif::write_106(pattern, out),
        Format::Macrocell => macrocell::write(pattern, out),
        _ => Err(Error::Invalid(format!("{format} cannot be written"))),
    }
}
