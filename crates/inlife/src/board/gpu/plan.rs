//! How boards are shared out among buffers, and the sizes that the shaders work in.
//!
//! A piece is what one buffer holds: some whole boards, or a slab of the rows of one. A slab is run
//! as a board of its own, with [`MARGIN`] rows of each neighbour added. Those go wrong during a
//! launch, and are copied afresh before the next.

use crate::board::Shape;
use crate::kernel::AnyCircuit;
use crate::{Error, Result};
use std::ops::Range;

/// The cells thrown away at each side of a tile, and so the most generations in its launch.
pub const MARGIN: usize = 16;

/// The rows that a lane holds, and the words of each that it keeps.
const BLOCK_ROWS: usize = 8;
const STRIP_COLUMNS: usize = 7;

/// The lanes in a workgroup of tiles.
const LANES: usize = 128;

/// The most boards in a piece, which keeps a launch within 65,535 workgroups.
const MOST_BOARDS: usize = 1 << 21;

/// How the lanes of a tile pass rows to each other.
#[derive(Clone, Copy, Debug)]
pub enum Exchange {
    /// Within subgroups, which have at least this many lanes.
    Shuffles { lanes: usize },
    /// Through the workgroup's memory.
    Memory,
}

impl Exchange {
    /// The number of blocks that a workgroup advances.
    pub fn span(self) -> usize {
        let team = match self {
            Self::Shuffles { lanes } => lanes,
            Self::Memory => LANES,
        };
        LANES / team * (team - 2 * MARGIN / BLOCK_ROWS)
    }
}

/// The number of 32-bit words that hold a row.
pub fn columns(shape: Shape) -> usize {
    shape.width.div_ceil(32)
}

/// Whether a board is small enough for one invocation. If not, it goes on a sheet.
pub fn fits_registers(shape: Shape, circuit: &AnyCircuit) -> bool {
    // Most cards give it up to 256 registers, and each word has its own copy of the gates.
    let most_words = match circuit {
        AnyCircuit::Life(_) => 128,
        AnyCircuit::LifeLike(_) => 64,
        AnyCircuit::Table(_) => 32,
    };
    columns(shape) * shape.height <= most_words
}

/// The bytes that a row takes on a sheet.
fn row_bytes(shape: Shape) -> usize {
    (columns(shape) + 2) * 4
}

/// The rows that a board of this height takes on a sheet.
fn pitch(height: usize) -> usize {
    (height + 2 * MARGIN).next_multiple_of(BLOCK_ROWS)
}

pub struct Piece {
    pub boards: Range<usize>,
    /// Where its cells lie among the caller's words.
    pub words: Range<usize>,
    /// The rows of each board in it, with those of its neighbours; and which are its own.
    pub height: usize,
    pub own_rows: Range<usize>,
    /// The piece that has the rows below.
    pub next: Option<usize>,
}

impl Piece {
    pub fn sheet_bytes(&self, shape: Shape) -> usize {
        self.boards.len() * pitch(self.height) * row_bytes(shape)
    }

    /// The number of blocks on its sheet.
    pub fn blocks(&self, shape: Shape) -> usize {
        columns(shape).div_ceil(STRIP_COLUMNS) * self.boards.len() * pitch(self.height) / BLOCK_ROWS
    }

    /// The number of words in the margins on its sheet.
    pub fn margin_words(&self, shape: Shape) -> usize {
        self.boards.len() * (3 * self.height + 2 * MARGIN * (columns(shape) + 2))
    }
}

/// Cuts `count` boards into pieces of at most `most_bytes`.
pub fn cut(shape: Shape, count: usize, on_sheets: bool, most_bytes: usize) -> Result<Vec<Piece>> {
    let (height, stride) = (shape.height, shape.stride());
    let each = if on_sheets { pitch(height) * row_bytes(shape) } else { height * stride * 8 };
    if each <= most_bytes {
        let together = (most_bytes / each).min(MOST_BOARDS);
        let piece = |first: usize| {
            let boards = first..count.min(first + together);
            let words = boards.start * height * stride..boards.end * height * stride;
            Piece { boards, words, height, own_rows: 0..height, next: None }
        };
        return Ok((0..count).step_by(together).map(piece).collect());
    }

    // A slab has its neighbours' rows and a sheet's margins, above and below.
    let room = (most_bytes / row_bytes(shape) / BLOCK_ROWS * BLOCK_ROWS).saturating_sub(4 * MARGIN);
    if room < 2 * MARGIN {
        let widest = (most_bytes / (6 * MARGIN) / 4 - 2) * 32;
        return Err(Error::TooBig(format!(
            "this GPU takes boards up to {widest} cells wide, not {}",
            shape.width
        )));
    }
    // Equal slabs have over half of that room, so each can supply a neighbour's margin.
    let slabs = height.div_ceil(room);
    let piece = |index: usize| {
        let (board, slab) = (index / slabs, index % slabs);
        let [top, bottom] = [slab, slab + 1].map(|slab| board * height + slab * height / slabs);
        let above = if shape.wraps_y || slab > 0 { MARGIN } else { 0 };
        let next =
            (shape.wraps_y || slab + 1 < slabs).then_some(board * slabs + (slab + 1) % slabs);
        Piece {
            boards: board..board + 1,
            words: top * stride..bottom * stride,
            height: above + bottom - top + next.map_or(0, |_| MARGIN),
            own_rows: above..above + bottom - top,
            next,
        }
    };
    Ok((0..count * slabs).map(piece).collect())
}
