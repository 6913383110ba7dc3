//! The Life community's formats, told apart by their content.
//!
//! Each reader takes its text apart into a [`heading`] and cells on the plane, which then
//! move to a board if the rule has a suffix. All writers but macrocell's follow a [`listing`].

mod heading;
mod lif;
mod listing;
mod macrocell;
pub(super) mod plaintext;
mod rle;

use super::source::{Source, after, head, is_point};
use super::{loaded::Loaded, output::Output, style::Format};
use crate::geometry::Edges;
use crate::pattern::Pattern;
use crate::{Error, Result};

/// Reads `text` in one of the pattern formats.
pub(super) fn read(text: &str, format: Format) -> Result<Loaded> {
    match format {
        Format::Rle => rle::read(text),
        Format::Cells => plaintext::read(text),
        Format::Macrocell => macrocell::read(text),
        Format::Life105 | Format::Life106 => lif::read(text, format),
        _ => Err(Error::Invalid(format!("{format} is not a pattern format"))),
    }
}

/// The format of `text`, if it has the marks of a pattern file. `None` means a grid, a bare picture
/// or nothing known.
pub(super) fn guess_format(text: &str) -> Result<Option<Format>> {
    let mut lines = Source(text).filled_lines();
    let first = text.trim_start();
    if first.starts_with("#MCell") {
        let why = "this is an MCell file, which is not read: open it in Golly and save it as RLE";
        return Err(Error::Invalid(why.into()));
    }
    let version = after(first, "#Life").map(str::trim_start).unwrap_or_default();
    let is_rle_note =
        |line: &str| ["#N ", "#O ", "#C ", "#CXRLE"].iter().any(|m| line.starts_with(m));
    let could_be_plaintext = |line: &str| line.starts_with('!') || plaintext::is_row(head(line));
    let (mut has_block, mut has_include) = (false, false);
    let content = lines.find(|line| {
        has_block |= line.strip_prefix("#P").is_some_and(|at| at.is_empty() || is_point(at));
        has_include |= lif::is_include(line);
        !line.starts_with('#') || line.contains('.') && plaintext::is_row(line)
    });
    Ok(Some(match content {
        _ if after(first, "[M2]").is_some() => Format::Macrocell,
        _ if version.starts_with("1.05") => Format::Life105,
        _ if version.starts_with("1.06") => Format::Life106,
        _ if rle::has_header(text) => Format::Rle,
        _ if has_include => Format::Life105,
        Some(line) if has_block && plaintext::is_row(line) => Format::Life105,
        Some(line) if could_be_plaintext(line) && plaintext::has_comment(text) => Format::Cells,
        Some(line) if rle::is_bare_body(text, line) => Format::Rle,
        None if is_rle_note(first) => Format::Rle,
        _ => return Ok(None),
    }))
}

/// Fails if no generation of `pattern` can be written in this pattern format.
pub(super) fn check(pattern: &Pattern, format: Format) -> Result<()> {
    if let Some(bounds) = pattern.bounds()
        && matches!(bounds.edges, Edges::Klein { .. })
        && bounds.to_string().parse().ok() != Some(bounds)
    {
        let why = "a pattern file cannot hold a Klein bottle that is shifted along an odd side";
        return Err(Error::Invalid(why.into()));
    }
    if format == Format::Cells && pattern.size().is_some() {
        plaintext::check_length(pattern)?;
    }
    pattern.check_pattern_file_can_hold()
}

/// Writes `pattern` in one of the pattern formats.
pub(super) fn write(pattern: &Pattern, format: Format, out: &mut Output) -> Result<()> {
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
