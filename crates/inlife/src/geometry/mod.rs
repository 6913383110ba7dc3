//! Space, with no rule and no engine: topologies, rectangles, symmetries, and rows of bits.
//!
//! x grows to the right and y downward.

pub mod bits;
pub mod rect;
pub mod symmetry;
pub mod topology;
