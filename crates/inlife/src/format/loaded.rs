//! The result of reading a file.

use super::style::Style;
use crate::pattern::Pattern;

/// What a file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The cells, and what the file said about them.
    pub pattern: Pattern,
    /// How the file was written. Saving in this style keeps its dtype, separator and header.
    pub style: Style,
    /// What saving over the file would throw away all the same, such as "its UTF-16 encoding".
    pub lost: Option<&'static str>,
    /// What the user should be told, such as that a second pattern in the file was not read.
    pub warnings: Vec<String>,
}

impl Loaded {
    pub(crate) fn new(pattern: impl Into<Pattern>, style: impl Into<Style>) -> Self {
        Self { pattern: pattern.into(), style: style.into(), lost: None, warnings: Vec::new() }
    }
}
