//! Which engine runs a board, an array or a batch, and on how many threads. The thresholds of
//! those choices are all here.
//!
//! Work is counted in *word-generations*: one generation on 64 cells, which takes about a
//! nanosecond. The thresholds come from `scripts/bench squares shapes grids` on Zen 3 and Zen 5.

use crate::geometry::Edges;
use crate::run::Device;

/// The work that repays handing a share to a thread that has just done a like job, and to one that
/// must first be woken.
pub(super) const WORK_A_THREAD: u64 = 1 << 15;
pub(super) const WORK_A_SLEEPING_THREAD: u64 = 1 << 18;

/// The work that repays a thread's own panel, and the words that repay the halo of its tile.
pub(super) const WORK_A_PANEL: u64 = 1 << 22;
pub(super) const WORDS_A_TILE: u64 = 1 << 13;

/// The bytes of a caller's cells that are packed in the time of one word-generation.
const BYTES_A_UNIT: usize = 16;

/// The work of one visit to a tile of the plane.
pub const VISIT_WORK: u64 = 80;

/// Copying a board into panels and out again pays from this many generations on; but only from
/// the second number for a board whose single steps copy nothing.
const PANEL_GENERATIONS: u64 = 10;
const PANEL_GENERATIONS_WITHOUT_COPIES: u64 = 32;

/// The most cells that are faster one at a time than in vectors.
pub const TINY_CELLS: usize = 32;

/// The cells in a length of ribbon, which then stays in the L1 cache with its masks. The masks are
/// worth making for two boards to a length, and for a batch of four lengths.
pub const RIBBON_CELLS: usize = 1 << 15;
const LARGEST_IN_RIBBON: usize = RIBBON_CELLS / 2;
const FEWEST_RIBBON_CELLS: usize = 4 * RIBBON_CELLS;

/// The packed words in a chunk of boards, and the most memory that stepping one can need.
pub const CHUNK_WORDS: usize = 4096;
pub const CHUNK_BYTES: usize = 2 << 20;

/// The most work in a job that is too short to need stopping: a few hundredths of a second.
const SHORT_JOB: u64 = 1 << 27;

/// Fewer interleaved boards than this leave too much of each word empty to be packed together.
pub const FEWEST_INTERLEAVED: usize = 16;

/// Boards of more words than the first fill the lanes well enough alone. Those of fewer than the
/// second do not, and are better off sharing a panel even when most of its lanes stay empty.
pub const LARGEST_SHARING: usize = 1024;
const SMALLEST_ALONE: usize = 256;

/// Runs of more generations, or of more work, do not share a panel, so that each can skip ahead when
/// it repeats, and can be stopped soon.
const LONGEST_SHARED: u64 = 1 << 16;
const MOST_SHARED_WORK: u64 = 1 << 22;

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
    pub generations: u64,
    /// Whether its edges are dead or a plain torus.
    pub is_untwisted: bool,
    pub fits_one_panel: bool,
    pub steps_without_copies: bool,
    /// The threads that would pay if it ran in panels.
    pub threads: usize,
}

impl Route {
    pub fn for_board(board: &BoardFacts, forced: Option<Self>) -> Self {
        let fewest = match board.steps_without_copies {
            true => PANEL_GENERATIONS_WITHOUT_COPIES,
            false => PANEL_GENERATIONS,
        };
        match (forced, board.threads) {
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

/// An engine for a caller's cells. The first five do one generation, with dead or torus edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayRoute {
    /// A cell at a time, on a few nested rows with dead edges.
    Tiny,
    /// Eight rows of integers to a byte, board by board.
    EightRows,
    /// The same, on all the boards of a channel-last batch at once.
    Channels,
    /// Packed a few rows at a time, board by board.
    Stream,
    /// Small boards that lie end to end, as one long row of bits.
    Ribbon,
    /// Packed, advanced and unpacked a few boards at a time. It cannot be stopped.
    Chunks,
    /// Advanced as a packed copy, which is unpacked at the very end.
    Packed,
}

/// What the choice of an array's engine depends on.
pub struct ArrayFacts {
    pub width: usize,
    pub height: usize,
    /// The most that any board is to advance.
    pub generations: u64,
    pub edges: Edges,
    pub is_nested: bool,
    /// The bytes in a cell, if eight rows can be folded into one.
    pub fold_bytes: Option<usize>,
    /// `None` for one board.
    pub batch: Option<BatchFacts>,
}

/// What it also depends on if there are several boards.
pub struct BatchFacts {
    pub boards: usize,
    pub share_one_count: bool,
    pub suit_channels: bool,
    /// Whether each board ends before the next begins; and whether there are also no gaps at all.
    pub lie_in_order: bool,
    pub lie_end_to_end: bool,
    pub are_interleaved: bool,
    /// The bytes that are left of the memory limit.
    pub room: usize,
}

impl ArrayRoute {
    #[inline(always)]
    pub fn for_array(
        array: &ArrayFacts,
        forced: Option<Self>,
        device: Device,
        lanes: usize,
    ) -> Self {
        let ArrayFacts { width, height, generations, edges, .. } = *array;
        let (cells, words) = (width * height, width.div_ceil(64) * height);
        let streams = generations <= 1 && edges.are_untwisted();
        let is_tiny = array.is_nested && (1..=TINY_CELLS).contains(&cells);
        // Packing is faster if cells are wide, or on AVX-512, which gathers bits in one instruction.
        let folds = array.fold_bytes == Some(1) && lanes < 8;
        let board_by_board = if folds { Self::EightRows } else { Self::Stream };
        let batch = match (forced, &array.batch) {
            (Some(forced), _) => return forced,
            _ if device == Device::Gpu => return Self::Packed,
            (_, Some(batch)) => batch,
            _ if is_tiny && generations == 1 && edges == Edges::Dead => return Self::Tiny,
            _ => return if streams { board_by_board } else { Self::Packed },
        };
        let all_step_once = streams && generations == 1 && batch.share_one_count;
        let fill_ribbon = cells <= LARGEST_IN_RIBBON && cells * batch.boards >= FEWEST_RIBBON_CELLS;
        // Chunks are written back one by one, so none of them may fail for want of memory.
        let fit_chunks = words <= CHUNK_WORDS && batch.room >= CHUNK_BYTES;
        let share_chunks = fit_chunks && (words <= LARGEST_SHARING || batch.are_interleaved);
        let is_short = generations.saturating_mul((words * batch.boards) as u64) <= SHORT_JOB;
        let is_brief = generations <= 1 || is_short && edges.are_untwisted() && batch.lie_in_order;
        if all_step_once && batch.suit_channels {
            Self::Channels
        } else if streams && !share_chunks {
            board_by_board
        } else if all_step_once && batch.lie_end_to_end && fill_ribbon {
            Self::Ribbon
        } else if is_brief && fit_chunks {
            Self::Chunks
        } else {
            Self::Packed
        }
    }
}

/// How many boards of a packed batch share panels, a board to a lane; the rest each take a [`Route`].
/// Each has so many `words`, and `count_within` counts those that run for at most some generations.
pub fn boards_in_lanes(words: usize, lanes: usize, count_within: impl Fn(u64) -> usize) -> usize {
    let short = count_within(generations_in_lanes(words));
    match words {
        _ if words > LARGEST_SHARING => 0,
        SMALLEST_ALONE.. if short % lanes <= lanes / 2 => short - short % lanes,
        _ => short,
    }
}

/// The longest run for which boards of so many `words` share panels.
pub fn generations_in_lanes(words: usize) -> u64 {
    LONGEST_SHARED.min(MOST_SHARED_WORK / words as u64)
}

/// The work of packing, unpacking or stepping this many bytes of a caller's cells.
#[inline]
pub fn byte_work(bytes: usize) -> u64 {
    (bytes / BYTES_A_UNIT) as u64
}
