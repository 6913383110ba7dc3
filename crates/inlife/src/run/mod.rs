//! What every run needs, whatever its engine.
//!
//! A public call turns its [`Options`](options::Options) into a [`Context`](context::Context), and
//! everything below it takes that.
//!
//! | module | owns |
//! |---|---|
//! | [`context`] | progress, stopping, the clock, and the loop that drives every engine |
//! | [`budget`], [`buffer`], `system` | the memory limit, and the arrays that count against it |
//! | [`threads`] | the thread pool |
//! | [`atomic`], [`concurrent`] | tables that many threads fill at once |
//! | [`repeats`] | finding that a run has begun to repeat |
//! | [`route`] | the choice of engine and of threads for bounded boards |

pub mod atomic;
pub mod budget;
pub mod buffer;
pub mod concurrent;
pub mod context;
pub mod options;
pub mod repeats;
pub mod route;
#[cfg(feature = "system-memory")]
pub mod system;
pub mod threads;

pub use budget::{Reservation, Scope, with_memory_limit};
pub use buffer::{Buffer, HUGE_PAGE};
pub use context::{Context, at_most, roughly};
pub use options::{Device, Engine, Options};
pub use repeats::{Cycle, PeriodFinder, RepeatFinder};
pub use route::{
    ArrayFacts, ArrayRoute, BatchFacts, BoardFacts, CHUNK_BYTES, CHUNK_WORDS, FEWEST_INTERLEAVED,
    LARGEST_SHARING, RIBBON_CELLS, Route, TINY_CELLS, VISIT_WORK, boards_in_lanes, byte_work,
    generations_in_lanes,
};
