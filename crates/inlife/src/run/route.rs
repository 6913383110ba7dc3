//! Which engine runs a bounded board, and on how many threads. Every threshold is here.
//!
//! Work is counted in *word-generations*: one generation on 64 cells, which takes about a
//! nanosecond. The thresholds come from `scripts/bench squares shapes grids` on Zen 3 and Zen 5.

use super::context::Context;

/// The work that repays handing a share to a thread that has just done a like job, and to one that
/// must first be woken.
const WORK_A_THREAD: u64 = 1 << 15;
const WORK_A_SLEEPING_THREAD: u64 = 1 << 18;

/// The work that repays a thread's own panel, and the words that repay the halo of its tile.
const WORK_A_PANEL: u64 = 1 << 22;
const WORDS_A_TILE: u64 = 1 << 13;

/// The bytes of a caller's cells that are packed in the time of one word-generation.
const BYTES_A_UNIT: usize = 16;

/// The work of one visit to a tile of the plane.
pub const VISIT_WORK: u64 = 80;

/// Copying a board into panels and out again pays from this many generations on; but only from
/// the second number for a board whose single steps copy nothing.
const PANEL_GENERATIONS: u64 = 10;
const PANEL_GENERATIONS_WITHOUT_COPIES: u64 = 32;

/// An engine for one board on the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// A generation at a time, with any edges and hardly any memory.
    Stream,
    /// Many generations on a copy that fits in the cache.
    Panel,
    /// The same on each of several tiles, with this many threads.
    Tiling(usize),
}

/// What the choice of a board's engine depends on.
pub struct BoardFacts {
    pub words: usize,
    pub generations: u64,
    /// Whether its edges are dead or a plain torus.
    pub is_untwisted: bool,
    pub fits_one_panel: bool,
    pub steps_without_copies: bool,
}

impl Route {
    pub fn for_board(board: &BoardFacts, context: &Context) -> Self {
        let fewest = match board.steps_without_copies {
            true => PANEL_GENERATIONS_WITHOUT_COPIES,
            false => PANEL_GENERATIONS,
        };
        match (context.route, context.threads_for_panels(board.words, board.generations)) {
            _ if !board.is_untwisted => Self::Stream,
            (Some(forced), _) => forced,
            _ if board.generations < fewest => Self::Stream,
            (_, 1) if board.fits_one_panel => Self::Panel,
            (_, threads) => Self::Tiling(threads),
        }
    }

    /// The next best, if there is no memory for this one.
    pub fn leaner(self) -> Self {
        match self {
            Self::Tiling(threads @ 2..) => Self::Tiling(threads / 2),
            _ => Self::Stream,
        }
    }
}

/// The work of packing, unpacking or stepping this many bytes of a caller's cells.
#[inline]
pub fn byte_work(bytes: usize) -> u64 {
    (bytes / BYTES_A_UNIT) as u64
}

impl Context<'_> {
    /// The threads for work of a kind that comes in quick succession, and that can be cut into at
    /// most so many `pieces`.
    #[inline]
    pub fn threads_for_work(&self, work: u64, pieces: usize) -> usize {
        self.threads_for((work / WORK_A_THREAD).min(pieces as u64) as usize)
    }

    /// The same, for work before which the threads will have gone to sleep.
    #[inline]
    pub fn threads_to_wake(&self, work: u64, pieces: usize) -> usize {
        self.threads_for((work / WORK_A_SLEEPING_THREAD).min(pieces as u64) as usize)
    }

    /// The threads for many generations on one board.
    pub fn threads_for_panels(&self, words: usize, generations: u64) -> usize {
        let work = (words as u64).saturating_mul(generations);
        self.threads_for((work / WORK_A_PANEL).min(words as u64 / WORDS_A_TILE) as usize)
    }
}
