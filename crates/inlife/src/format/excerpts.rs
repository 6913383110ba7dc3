//! Comments and other text that a reader copies out of a file, within the memory limit.

use crate::run::Reservation;
use crate::{Error, Result};

/// The most comment lines of a file.
const MOST_COMMENTS: usize = 1 << 20;

/// What a comment takes beyond its text: its place in a growing list, and its own allocation.
pub const COMMENT_BYTES: usize = 96;

#[derive(Default)]
pub struct Excerpts {
    pub comments: Vec<String>,
    reservation: Reservation,
}

impl Excerpts {
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.reservation.grow_to(self.reservation.bytes() + bytes)
    }

    pub fn copy(&mut self, text: &str) -> Result<String> {
        self.reserve(text.len()).map(|()| text.into())
    }

    /// Adds what `convert` makes of `line`, which must be no longer.
    pub fn add_comment(&mut self, line: &str, convert: fn(&str) -> String) -> Result<()> {
        check_comment_count(self.comments.len() + 1)?;
        self.reserve(line.len() + COMMENT_BYTES).map(|()| self.comments.push(convert(line)))
    }
}

pub fn check_comment_count(lines: usize) -> Result<()> {
    let why = || format!("a file holds no more than {MOST_COMMENTS} comment lines");
    if lines > MOST_COMMENTS { Err(Error::TooBig(why())) } else { Ok(()) }
}
