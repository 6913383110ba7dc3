//! The comment lines of a file that is being read, within the memory limit.

use crate::run::budget::Reservation;
use crate::{Error, Result};

/// The most comment lines of a file.
pub(super) const MOST_COMMENTS: usize = 1 << 20;

/// What a line takes beyond its text: its place in a growing list, and its own allocation.
const LINE_BYTES: usize = 96;

#[derive(Default)]
pub(super) struct Comments {
    lines: Vec<String>,
    reservation: Reservation,
}

impl Comments {
    pub fn push(&mut self, line: String) -> Result<()> {
        check_count(self.lines.len() + 1)?;
        self.reservation.grow_to(self.reservation.bytes() + line.len() + LINE_BYTES)?;
        self.lines.push(line);
        Ok(())
    }

    pub fn into_lines(self) -> Vec<String> {
        self.lines
    }
}

pub(super) fn check_count(lines: usize) -> Result<()> {
    let refusal =
        || Error::TooBig(format!("a file holds no more than {MOST_COMMENTS} comment lines"));
    if lines > MOST_COMMENTS { Err(refusal()) } else { Ok(()) }
}
