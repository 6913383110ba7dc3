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

#[cfg(feature = "pictures")]
mod contact_sheet;
mod dialect;
mod excerpts;
mod framing;
#[cfg(feature = "pictures")]
mod gif;
mod gzip;
#[cfg(feature = "pictures")]
mod layout;
mod loaded;
#[cfg(feature = "pictures")]
mod lzw;
mod npy;
mod output;
mod pattern;
mod pbm;
mod picture;
#[cfg(feature = "pictures")]
mod png;
mod reading;
mod request;
mod rows;
mod source;
mod style;
mod target;
mod text;
mod writing;

pub use crate::pattern::Scale;
#[cfg(feature = "pictures")]
pub use contact_sheet::contact_sheet;
pub use framing::Framing;
pub use loaded::Loaded;
pub use picture::{GridLines, Picture};
pub use reading::{load, load_with, read, read_with};
pub use request::ReadOptions;
pub use style::{Format, Style};
pub use target::check_target;
pub(crate) use text::usual_state;
pub use writing::{check_writable, save, save_text, to_bytes, write};
