//! How boards are shared out among buffers, and the sizes that the shaders work in.
//!
//! A piece is what one buffer holds: some whole boards, or a slab of the rows of one. A slab is run
//! as a board of its own, with [`HALO`] rows of each neighbour added. Those go wrong during a
//! launch, and are copied afresh before the next.

use crate::board::Shape;
use crate::kernel::AnyCircuit;
use crate::{Error, Result};
use std::ops::Range;

/// The cells discarded at each side of a tile, and so the most generations in its launch.
pub const HALO: usize = 16;

/// The rows that an invocation of `wgsl/tile.wgsl` holds, and the words of each that it keeps.
const BLOCK_ROWS: usize = 4;
const STRIP_COLUMNS: usize = 7;

/// The workgroup sizes of the shaders for tiles, for whole boards and for copying.
pub const TILE_BLOCKS: usize = 128;
pub const WORKGROUP_BOARDS: usize = 64;
pub const WORKGROUP_WORDS: usize = 128;

/// WebGPU's default limit on the workgroups in a launch.
const MAX_WORKGROUPS: usize = 65535;

/// The most boards in a piece.
const MAX_BOARDS: usize = MAX_WORKGROUPS * WORKGROUP_BOARDS;

/// The workgroups for a launch of `wgsl/padded.wgsl` that writes this many words.
pub fn copy_workgroups(words: usize) -> usize {
    words.div_ceil(WORKGROUP_WORDS).min(MAX_WORKGROUPS)
}

/// The number of 32-bit words that hold a row.
pub fn columns(shape: Shape) -> usize {
    shape.width.div_ceil(32)
}

/// Whether a board is small enough for one invocation. If not, it is padded and cut into tiles.
pub fn fits_registers(shape: Shape, circuit: &AnyCircuit) -> bool {
    // Most cards give it up to 256 registers, and each word has its own copy of the gates.
    let max_words = match circuit {
        AnyCircuit::Life(_) => 128,
        AnyCircuit::LifeLike(_) => 64,
        AnyCircuit::Table(_) => 32,
    };
    columns(shape) * shape.height <= max_words
}

/// The bytes that a row takes in a padded buffer.
fn row_bytes(shape: Shape) -> usize {
    (columns(shape) + 2) * 4
}

/// The rows that a board of this height takes in a padded buffer.
fn pitch(height: usize) -> usize {
    (height + 2 * HALO).next_multiple_of(BLOCK_ROWS)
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
    pub fn padded_bytes(&self, shape: Shape) -> usize {
        self.boards.len() * pitch(self.height) * row_bytes(shape)
    }

    /// The number of tiles that cover its padded buffer, which take a workgroup each.
    pub fn tiles(&self, shape: Shape) -> usize {
        let strip_blocks = self.boards.len() * pitch(self.height) / BLOCK_ROWS;
        let blocks = columns(shape).div_ceil(STRIP_COLUMNS) * strip_blocks;
        blocks.div_ceil(TILE_BLOCKS - 2 * HALO / BLOCK_ROWS)
    }

    pub fn whole_board_workgroups(&self) -> usize {
        self.boards.len().div_ceil(WORKGROUP_BOARDS)
    }

    /// The number of words in the halos in its padded buffer.
    pub fn halo_words(&self, shape: Shape) -> usize {
        self.boards.len() * (3 * self.height + 2 * HALO * (columns(shape) + 2))
    }
}

/// Cuts `count` boards into pieces of at most `max_bytes`.
pub fn cut(shape: Shape, count: usize, padded: bool, max_bytes: usize) -> Result<Vec<Piece>> {
    let (height, stride) = (shape.height, shape.stride());
    let each = if padded { pitch(height) * row_bytes(shape) } else { height * stride * 8 };
    if each <= max_bytes {
        let together = (max_bytes / each).min(MAX_BOARDS);
        let piece = |first: usize| {
            let boards = first..count.min(first + together);
            let words = boards.start * height * stride..boards.end * height * stride;
            Piece { boards, words, height, own_rows: 0..height, next: None }
        };
        return Ok((0..count).step_by(together).map(piece).collect());
    }

    // A slab has its neighbours' rows and the buffer's own halo, above and below.
    let room = (max_bytes / row_bytes(shape) / BLOCK_ROWS * BLOCK_ROWS).saturating_sub(4 * HALO);
    if room < 2 * HALO {
        let widest = (max_bytes / (6 * HALO) / 4 - 2) * 32;
        return Err(Error::TooBig(format!(
            "this GPU takes boards up to {widest} cells wide, not {}",
            shape.width
        )));
    }
    // Equal slabs have over half of that room, so each can supply a neighbour's halo.
    let slabs = height.div_ceil(room);
    let piece = |index: usize| {
        let (board, slab) = (index / slabs, index % slabs);
        let [top, bottom] = [slab, slab + 1].map(|slab| board * height + slab * height / slabs);
        let above = if shape.wraps_y || slab > 0 { HALO } else { 0 };
        let next =
            (shape.wraps_y || slab + 1 < slabs).then_some(board * slabs + (slab + 1) % slabs);
        Piece {
            boards: board..board + 1,
            words: top * stride..bottom * stride,
            height: above + bottom - top + next.map_or(0, |_| HALO),
            own_rows: above..above + bottom - top,
            next,
        }
    };
    Ok((0..count * slabs).map(piece).collect())
}
