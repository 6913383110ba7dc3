//! In place, on the caller's own cells.

mod encoding;

pub use encoding::Encoding;
