//! Space, with no rule and no engine: topologies, rectangles, symmetries, set operations, and rows of bits.
//!
//! x grows to the right and y downward.

pub mod bits;
pub mod rect;
pub mod set_operation;
pub mod symmetry;
pub mod topology;

pub use bits::{for_each_run, last_word_mask, paint_word, set_bits, shifted, word_at};
pub use rect::{Point, Rect, centred, offset};
pub use set_operation::SetOperation;
pub use symmetry::Symmetry;
pub use topology::{Axis, Bounds, Edges, Extent};
