//! How boards are shared out among buffers, and the sizes that the shaders work in.
//!
//! A piece is what one buffer holds: some whole boards, or a slab of the rows of one. A slab is run
//! as a board of its own, with [`HALO`] rows of each neighbour added. A launch leaves those rows
//! wrong, so they are copied again before the next.

use crate::board::Shape;
use crate::kernel::AnyCircuit;
use crate::{Error, Result};
use std::ops::Range;

/// The cells discarded at each side of a tile, and so the most generations in its launch.
pub const HALO: usize = 16;

/// The rows that an invocation of `wgsl/tile.wgsl` holds, and the words of each that it keeps.
const BLOCK_ROWS: usize = 4;
const STRIPE_COLUMNS: usize = 7;

/// The workgroup sizes of the shaders for tiles, for whole boards and for copying.
pub const TILE_BLOCKS: usize = 128;
pub const WORKGROUP_BANDS: usize = 64;
pub const WORKGROUP_WORDS: usize = 128;

/// WebGPU's default limit on the workgroups in a launch.
const MAX_WORKGROUPS: usize = 65535;

/// The registers that an invocation may use: a little under the 128 of Apple's and most Intel GPUs.
const MAX_REGISTERS: usize = 120;

/// The numbers of invocations that may share a board. Each divides [`WORKGROUP_BANDS`].
const BAND_COUNTS: [usize; 4] = [1, 2, 4, 8];

/// Which shader advances the boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// `wgsl/whole.wgsl`: each board stays in the registers of this many invocations.
    Whole { bands: usize },
    /// `wgsl/tile.wgsl`: the boards are padded with halos and cut into tiles.
    Tiles,
}

impl Method {
    pub fn choose(shape: Shape, circuit: &AnyCircuit) -> Self {
        // Beside the cells, registers hold sums for each column and the circuit's own wires. These
        // figures are fitted to what Mesa's compiler for AMD allocates; see `docs/gpu.md`. Each word
        // also has its own copy of the gates, so `max_words` bounds the size of the code.
        let (max_words, registers_per_column, other_registers) = match circuit {
            AnyCircuit::Life(_) => (96, 8, 16),
            AnyCircuit::LifeLike(_) => (64, 13, 16),
            AnyCircuit::Table(_) => (32, 10, 66),
        };
        let fits = |bands: &usize| {
            let words = columns(shape) * shape.height / bands;
            let registers = words + columns(shape) * registers_per_column + other_registers;
            shape.height.is_multiple_of(*bands) && words <= max_words && registers <= MAX_REGISTERS
        };
        BAND_COUNTS.into_iter().find(fits).map_or(Self::Tiles, |bands| Self::Whole { bands })
    }
}

/// The workgroups for a launch of `wgsl/padded.wgsl` that writes this many words.
pub fn copy_workgroups(words: usize) -> usize {
    words.div_ceil(WORKGROUP_WORDS).min(MAX_WORKGROUPS)
}

/// The number of 32-bit words that hold a row.
pub fn columns(shape: Shape) -> usize {
    shape.width.div_ceil(32)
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

    /// The workgroups in a launch that advances it.
    pub fn workgroups(&self, shape: Shape, method: Method) -> usize {
        match method {
            Method::Whole { bands } => (self.boards.len() * bands).div_ceil(WORKGROUP_BANDS),
            Method::Tiles => {
                let stripe_blocks = self.boards.len() * pitch(self.height) / BLOCK_ROWS;
                let blocks = columns(shape).div_ceil(STRIPE_COLUMNS) * stripe_blocks;
                blocks.div_ceil(TILE_BLOCKS - 2 * HALO / BLOCK_ROWS)
            }
        }
    }

    /// The number of words in the halos in its padded buffer.
    pub fn halo_words(&self, shape: Shape) -> usize {
        self.boards.len() * (3 * self.height + 2 * HALO * (columns(shape) + 2))
    }
}

/// Cuts `count` boards into pieces of at most `max_bytes`.
pub fn cut(shape: Shape, count: usize, method: Method, max_bytes: usize) -> Result<Vec<Piece>> {
    let (height, stride) = (shape.height, shape.stride());
    let (each, max_boards) = match method {
        Method::Whole { bands } => (height * stride * 8, MAX_WORKGROUPS * WORKGROUP_BANDS / bands),
        // A tile covers over 5 kB, so even the largest buffer has few enough of them.
        Method::Tiles => (pitch(height) * row_bytes(shape), usize::MAX),
    };
    if each <= max_bytes {
        let together = (max_bytes / each).min(max_boards);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::gpu::device::MAX_BUFFER_BYTES;
    use crate::geometry::Edges;
    use crate::kernel::{Backend, Kernel};
    use crate::rule::Rule;

    fn life(width: usize, height: usize) -> (Shape, Method) {
        let shape = Shape::of(width, height, Edges::Torus);
        (shape, Method::choose(shape, &Kernel::new(&Rule::LIFE, Backend::default()).circuit))
    }

    #[test]
    fn a_board_takes_the_fewest_equal_bands_that_fit_in_registers() {
        for (side, bands) in [(32, 1), (64, 2), (96, 4), (128, 8)] {
            assert_eq!(life(side, side).1, Method::Whole { bands });
        }
        for (width, height) in [(64, 63), (256, 256), (512, 4)] {
            assert_eq!(life(width, height).1, Method::Tiles);
        }
    }

    #[test]
    fn no_piece_needs_more_workgroups_than_a_launch_can_have() {
        for (width, height) in [(1, 1), (352, 2), (352, 8), (1, 97), (1, 1 << 25), (500, 1)] {
            let (shape, method) = life(width, height);
            let boards = (1 << 26) / height;
            for piece in cut(shape, boards, method, MAX_BUFFER_BYTES as usize).unwrap() {
                assert!(piece.workgroups(shape, method) <= MAX_WORKGROUPS, "{width}x{height}");
            }
        }
    }
}
