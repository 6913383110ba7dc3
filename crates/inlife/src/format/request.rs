//! What the caller says about a file that is to be read.

use super::style::Format;
use crate::words::quoted;
use crate::{Error, Result};

/// How to read a file, where its content does not say.
///
/// ```
/// use inlife::format::{self, ReadOptions};
///
/// let options = ReadOptions { alive: Some("O"), ..ReadOptions::default() };
/// let board = format::read_with("XXXXX\nXOOOX\nXXXXX\n".as_bytes(), &options)?.pattern;
/// assert_eq!(board.population(), 3u8.into());
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions<'a> {
    /// The format, which is then not guessed. Life 1.06 needs no first line, and `Txt` and `Csv`
    /// both mean a grid with a row on each line.
    pub format: Option<Format>,
    /// The symbols of a drawn board that are alive. For PBM and PNG, `black` or `white`.
    pub alive: Option<&'a str>,
    /// What needs more than this many bytes is refused.
    pub max_memory: Option<usize>,
}

/// The caller's options, and what the file's name says.
#[derive(Clone, Copy, Default)]
pub(super) struct Request<'a> {
    pub format: Option<Format>,
    pub alive: Option<&'a str>,
    pub is_named_cells: bool,
}

impl<'a> Request<'a> {
    /// The live symbols of a drawing, if they were named.
    pub fn symbols(&self) -> Option<&'a str> {
        self.alive.filter(|_| self.colour().is_err())
    }

    /// The colour of a picture's live cells.
    pub fn colour(&self) -> Result<&'static str> {
        let alive = self.alive.unwrap_or("black");
        let colour = ["black", "white"].into_iter().find(|it| it.eq_ignore_ascii_case(alive));
        colour.ok_or_else(|| {
            Error::Invalid(format!("live pixels are black or white, not {}", quoted(alive)))
        })
    }
}
