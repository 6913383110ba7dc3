//! Conway's Game of Life, advanced exactly, in place, and fast.
//!
//! ```
//! let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
//! inlife::step(&mut board)?; // in place, in O(1) extra space
//! assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
//!
//! let mut acorn = inlife::builtin::pattern("acorn")?;
//! acorn.advance(1_000_000_000)?; // on the infinite plane
//! assert_eq!(acorn.population(), 633_u32.into());
//! # Ok::<(), inlife::Error>(())
//! ```
//!
//! | you have | use |
//! |---|---|
//! | cells of your own, as rows | [`step`], or [`step_with`] for other rules, edges and run lengths |
//! | cells in a flat slice, or a batch of boards | the same, on an [`Array`] |
//! | a large bounded board | [`Board`], at one bit a cell |
//! | no edges | [`Plane`] |
//! | a file | [`format::load`], which gives a [`Pattern`]: either of those, with its notes |
//! | parts to build with, or cells to edit | [`Pattern`], which also shifts, turns, crops, combines and searches |
//! | a frame buffer | [`Pattern::draw_into`], on a [`Canvas`] of your own pixels |
//! | a Life function of your own to test | [`test()`] |
//!
//! x grows to the right and y downward. [`Rule`] and [`Edges`] say what happens; [`Options`] says
//! only how it is computed. Nothing here prints, exits or touches signals.
//!
//! | cargo feature | default | gives |
//! |---|---|---|
//! | `formats` | on | the modules `format` and `builtin` |
//! | `pictures` | on | those, with PNG, GIF and `Pattern::thumbnail` |
//! | `search` | on | `Pattern::census`, and soup searches with `Haul` |
//! | `threads` | on | large jobs on all cores |
//! | `huge-pages` | on | large buffers on huge pages |
//! | `gpu` | off | [`Device::Gpu`] |
//! | `system-memory` | off | `safe_memory`; it needs Rust 1.95 |
//!
//! With none of them every engine is still there, and runs on `wasm32-unknown-unknown` too. Build
//! with `-C target-feature=+simd128` there. The feature `emulated-avx512` is only for tests.

// Some code in the lower layers is there for the formats or the search alone.
#![cfg_attr(not(all(feature = "pictures", feature = "search")), allow(dead_code, unused_imports))]

mod analysis;
mod array;
mod board;
#[cfg(feature = "formats")]
pub mod builtin;
mod error;
#[cfg(feature = "formats")]
pub mod format;
mod geometry;
mod kernel;
mod pattern;
mod plane;
pub mod reference;
mod rule;
mod run;
#[cfg(feature = "search")]
mod search;
pub mod tester;
mod words;

pub use analysis::{Cause, Classification, Kind, Mistake, Sides, Verdict, WrongCell, check};
pub use array::{Array, Cell, Encoding, Grid, GridRow, step, step_with};
pub use board::Board;
pub use board::gpu::gpu_adapter;
pub use error::{Error, Result};
pub use geometry::rect::Rect;
pub use geometry::set_operation::SetOperation;
pub use geometry::symmetry::Symmetry;
pub use geometry::topology::{Axis, Bounds, Edges, Extent};
pub use kernel::Backend;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{Canvas, Notes, Pattern, Scale, Window};
pub use plane::Plane;
pub use rule::{BoundedRule, Rule};
pub use run::budget::with_memory_limit;
pub use run::options::{Device, Engine, Options};
#[cfg(feature = "system-memory")]
pub use run::system::safe_memory;
#[cfg(feature = "search")]
pub use search::{Census, Haul, SoupSymmetry, Tally, soup};
pub use tester::test;
#[doc(hidden)]
pub use words::printable;

/// The Rust in the README and the manual runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/in-place.md")]
#[doc = include_str!("../../../docs/pictures.md")]
#[doc = include_str!("../../../docs/testing.md")]
struct Manual;
