//! The engines that step a bounded board on the CPU. They see only its words and its shape.
//!
//! | for | modules |
//! |---|---|
//! | one generation | [`single`], over [`slab`], [`stream`], [`band`], [`short_rows`] and [`halo`] |
//! | many, on a copy in the cache | [`panel`], over [`layout`], [`segment`], [`lane_copy`], [`sweep`] and [`columns`] |
//! | many, on a larger board | [`tiling`] |
//! | counting the cells in a panel | [`counter`] |

mod band;
mod columns;
pub mod counter;
pub mod halo;
mod lane_copy;
pub mod layout;
pub mod panel;
mod segment;
pub mod short_rows;
pub mod single;
pub mod slab;
pub mod stream;
mod sweep;
pub mod tiling;
