//! Reading and writing files of every format.
//!
//! The content of a file decides how it is read, unless [`ReadOptions`] names a format. Only a
//! drawing's name counts: one that ends in `.cells` is plaintext. PBM and NPY stream straight into
//! a board; everything else is read whole.
//!
//! ```
//! use inlife::format::{self, Format};
//!
//! let mut loaded = format::read("0,0,0\n1,1,1\n0,0,0\n".as_bytes(), None)?;
//! let (mut json, options) = (Vec::new(), Default::default());
//! loaded.pattern.advance_with(1u8, &options)?;
//! format::write(&loaded.pattern, &Format::Json.into(), &mut json, &options)?;
//! assert_eq!(json, b"[[0,1,0],[0,1,0],[0,1,0]]\n");
//! # Ok::<(), inlife::Error>(())
//! ```

mod comments;
#[cfg(feature = "pictures")]
mod gif;
mod gzip;
#[cfg(feature = "pictures")]
mod lzw;
#[cfg(not(feature = "pictures"))]
mod no_pictures;
mod npy;
mod output;
mod pattern;
mod pbm;
mod picture;
#[cfg(feature = "pictures")]
mod png;
mod reading;
mod rows;
mod source;
mod style;
mod text;
mod writing;

pub use output::check_target;
pub use picture::{Picture, Scale};
pub use reading::{ReadOptions, load, load_with, read, read_with};
pub use style::{Format, Style};
pub use writing::{check_writable, save, to_bytes, write};

use crate::{Error, Pattern};
use reading::Request;
use style::Layout;
#[cfg(not(feature = "pictures"))]
use {no_pictures as gif, no_pictures as png};

/// Bytes read or written at a time: few calls to the system, and still in the second-level cache.
const BUFFER_BYTES: usize = 256 << 10;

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

/// An error at byte `at` of `text`. It counts the lines above, so make one only to return it.
fn error_at(text: &str, at: usize, message: impl ToString) -> Error {
    let before = &text[..text.floor_char_boundary(at)];
    let bytes = before.as_bytes();
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    let line_start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1);
    Error::Syntax {
        line: (memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64 + 1,
        column: before[line_start..].chars().count() as u64 + 1,
        message: message.to_string(),
    }
}
