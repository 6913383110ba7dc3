//! What a pattern file says besides its cells.
//!
//! Whatever a format has no line of its own for goes in a labelled comment, such as
//! `!Rule: B36/S23`. The first with each label counts, and any later one is only a comment.

use crate::format::excerpts::{Excerpts, check_comment_count};
use crate::format::loaded::Loaded;
use crate::format::output::Output;
use crate::format::source::{Source, after, is_point, is_whole, split_before};
use crate::format::style::Format;
use crate::geometry::{Point, centred};
use crate::pattern::{Notes, Pattern};
use crate::plane::Plane;
use crate::rule::BoundedRule;
use crate::{Error, Result};
use num_bigint::BigUint;
use std::io::Write;

/// What a comment can stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Label {
    Name,
    Author,
    Rule,
    Generation,
    Position,
}

impl Label {
    /// The value, if `comment` has this label and what follows is of its kind, not prose.
    fn value(self, comment: &str) -> Option<&str> {
        let value = after(comment.trim_start(), self.text())?.trim();
        let fits = match self {
            Self::Name | Self::Author => true,
            Self::Rule => !value.contains(' ') || value.parse::<BoundedRule>().is_ok(),
            Self::Generation => is_whole(value),
            Self::Position => is_point(value),
        };
        (fits && !value.is_empty()).then_some(value)
    }

    fn text(self) -> &'static str {
        ["Name:", "Author:", "Rule:", "Generation:", "Position:"][self as usize]
    }
}

/// A rule whose further states mark cells, and whose odd states are the live ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    History,
    Super,
}

/// What has been read so far.
#[derive(Default)]
pub(super) struct Heading {
    name: Option<String>,
    author: Option<String>,
    excerpts: Excerpts,
    pub rule: Option<BoundedRule>,
    pub marks: Option<Marks>,
    pub generation: Option<BigUint>,
    /// Where the top left corner of the cells lies.
    pub position: Option<Point>,
    /// The width and the height that the file gives for the cells.
    pub size: [Option<u64>; 2],
}

impl Heading {
    /// Takes the text after a comment's marker, which may have one of `labels`.
    pub fn add_comment(&mut self, source: Source, text: &str, labels: &[Label]) -> Result<()> {
        let labelled = labels.iter().find_map(|&label| Some((label, label.value(text)?)));
        match labelled {
            Some((label, value)) if self.set(source, label, value)? => Ok(()),
            _ => self.excerpts.add_comment(text.strip_prefix(' ').unwrap_or(text), on_one_line),
        }
    }

    /// Takes the text after `#N` or `#O`. A second name or author is a comment.
    pub fn add_note(&mut self, source: Source, label: Label, text: &str) -> Result<()> {
        if text.trim().is_empty() || self.set(source, label, text.trim())? {
            return Ok(());
        }
        self.add_comment(source, text, &[])
    }

    /// Returns whether this was the first value for `label`, and so was taken.
    fn set(&mut self, source: Source, label: Label, value: &str) -> Result<bool> {
        let Self { name, author, excerpts, generation, position, .. } = self;
        let mut note = || excerpts.reserve(value.len()).map(|()| on_one_line(value));
        match label {
            Label::Name if name.is_none() => *name = Some(note()?),
            Label::Author if author.is_none() => *author = Some(note()?),
            Label::Generation if generation.is_none() => {
                *generation = Some(source.generation(value)?)
            }
            Label::Position if position.is_none() => *position = Some(source.point(value)?),
            Label::Rule if self.rule.is_none() => self.set_rule(source, value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes a rule string, which may be of the likes of `LifeHistory` or `B36/S23Super:T8,8`.
    pub fn set_rule(&mut self, source: Source, text: &str) -> Result<()> {
        let text = text.trim();
        let (name, suffix) = split_before(text, |c| c == ':');
        let marked = |ending: &str, marks| {
            let (base, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            after(end, ending)?;
            Some((format!("{base}{suffix}").parse().ok()?, marks))
        };
        let marked = marked("History", Marks::History).or(marked("Super", Marks::Super));
        let plain = || text.parse().map_err(|error: Error| source.error(text, error));
        self.rule = Some(marked.map_or_else(plain, |(rule, _)| Ok(rule))?);
        self.marks = marked.map(|(_, marks)| marks);
        Ok(())
    }

    /// Whether a cell in `state` is alive, or why it cannot be read as either.
    pub fn is_alive(&self, state: u32) -> Result<bool, String> {
        match (self.marks, state) {
            (Some(_), 6) => Err("state 6 is a wall, which no two-state rule has".into()),
            (_, 0..=1) | (Some(Marks::History), ..6) | (Some(Marks::Super), ..26) => {
                Ok(state % 2 == 1)
            }
            _ => Err(format!("found a cell in state {state}, which the rule does not have")),
        }
    }

    /// Calls `read`, and forgets the comments that it added if it gives `None`.
    pub fn tentatively<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let comments = self.excerpts.comments.len();
        read(self).or_else(|| {
            self.excerpts.comments.truncate(comments);
            None
        })
    }

    /// Where the top left corner of the cells goes.
    pub fn corner(&self) -> Point {
        let size = self.size[0].zip(self.size[1]);
        self.position.clone().unwrap_or_else(|| usual_corner(self.rule.unwrap_or_default(), size))
    }

    /// Gives `cells` the rule, the bounds and the rest.
    pub fn finish(self, cells: Plane, format: Format) -> Result<Loaded> {
        let pattern = Pattern::placed(cells, self.rule.and_then(|rule| rule.bounds))?;
        Ok(self.describe(pattern, format))
    }

    /// Gives `pattern`, which has its bounds, the rule and the rest.
    pub fn describe(self, mut pattern: Pattern, format: Format) -> Loaded {
        pattern.set_rule(self.rule.unwrap_or_default().rule);
        pattern.set_generation(self.generation.unwrap_or_default());
        let comments = self.excerpts.comments;
        *pattern.notes_mut() = Notes { name: self.name, author: self.author, comments };
        pattern.unplaced = matches!(format, Format::Rle | Format::Cells) && self.position.is_none();
        let lost = self.marks.map(|_| "the marks of its History or Super rule");
        Loaded { lost, ..Loaded::new(pattern, format) }
    }
}

/// Where Golly puts cells that have no position. On a bounded grid they are centred if their size
/// is known to fit, and otherwise go in its corner.
pub(super) fn usual_corner(rule: BoundedRule, size: Option<(u64, u64)>) -> Point {
    let Some(bounds) = rule.bounds else { return Default::default() };
    let grid = [bounds.width, bounds.height].map(|side| side.map(|side| side as u64));
    let fits = |length, side: Option<u64>| length > 0 && side.is_none_or(|side| length <= side);
    let (width, height) = size
        .filter(|&(width, height)| fits(width, grid[0]) && fits(height, grid[1]))
        .unwrap_or((grid[0].unwrap_or(0), grid[1].unwrap_or(0)));
    [centred(width), centred(height)]
}

/// A label, its value, and whether a reader assumes that value if it is left out.
type Field = (Label, String, bool);

/// Writes each field after `mark`, and then the comments. A field that a reader assumes is left
/// out, unless a comment would be taken for it.
pub fn write_comments(out: &mut Output, mark: &str, notes: &Notes, fields: &[Field]) -> Result<()> {
    for (label, value) in [(Label::Name, &notes.name), (Label::Author, &notes.author)] {
        if let Some(value) = value {
            writeln!(out, "{mark}{} {}", label.text(), on_one_line(value))?;
        }
    }
    for (label, value, assumed) in fields {
        if !assumed || comment_lines(notes).any(|comment| label.value(&comment).is_some()) {
            writeln!(out, "{mark}{} {value}", label.text())?;
        }
    }
    write_plain_comments(out, mark, notes)
}

pub(super) fn write_plain_comments(out: &mut Output, mark: &str, notes: &Notes) -> Result<()> {
    check_comment_count(comment_lines(notes).count())?;
    for comment in comment_lines(notes) {
        // A reader drops one blank after the mark.
        let blank = if comment.starts_with(' ') && !mark.ends_with(' ') { " " } else { "" };
        writeln!(out, "{}", format!("{mark}{blank}{comment}").trim_end())?;
    }
    Ok(())
}

fn comment_lines(notes: &Notes) -> impl Iterator<Item = String> {
    notes.comments.iter().flat_map(|comment| comment.split('\n')).map(on_one_line)
}

/// `text` with a blank for each character that could end a line or steer a terminal.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
