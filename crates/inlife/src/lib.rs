//! Conway's Game of Life, advanced exactly, in place, and fast.

mod analysis;
mod board;
pub mod builtin;
mod draw;
mod edges;
mod error;
pub mod format;
mod grid;
mod kernel;
mod memory;
mod options;
mod parallel;
mod pattern;
mod plane;
mod quote;
pub mod reference;
mod rule;
#[cfg(feature = "system-memory")]
mod system;

pub use analysis::{Cause, Classification, Kind, Mistake, Verdict, WrongCell, check};
pub use board::Board;
pub use draw::Window;
pub use edges::{Axis, Edges};
pub use error::{Error, Result};
pub use grid::{Array, Cell, Encoding, Grid, GridRow, step, step_with};
pub use kernel::Backend;
pub use num_bigint::{BigInt, BigUint};
pub use options::{Device, Engine, Options};
pub use pattern::{Extent, Notes, Pattern};
pub use plane::{Plane, Rect};
pub use rule::{BoundedRule, Bounds, Rule};
#[cfg(feature = "system-memory")]
pub use system::safe_memory;
