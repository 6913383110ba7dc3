//! In place, on the caller's own cells.
//!
//! One generation streams through a fixed buffer ([`in_place`]). For more, the cells are packed into a
//! [`Board`](crate::Board), which is much faster, and unpacked at the end. Either way every cell is checked
//! before any is changed.
//!
//! | to | see |
//! |---|---|
//! | describe the cells | [`cell`], [`encoding`], [`nested`], [`flat`], [`raw`], [`turning`] |
//! | make bits of them | [`view`], [`rows`], [`packing`], [`scattered`], [`interleaved`] |
//! | follow an [`ArrayRoute`](crate::run::route::ArrayRoute) | [`advance`], [`batch`], [`chunk`] |
//! | step them | [`in_place`], [`integers`], [`eight_rows`], [`tiny`], [`ribbon`] |

mod advance;
mod batch;
mod buffer;
mod cell;
mod chunk;
mod eight_rows;
mod encoding;
mod flat;
mod in_place;
mod integers;
mod interleaved;
mod nested;
mod packing;
mod populations;
mod raw;
mod ribbon;
mod rows;
mod scattered;
mod tiny;
mod turning;
mod view;

pub use cell::Cell;
pub use encoding::Encoding;
pub use flat::Array;
pub use nested::GridRow;

use crate::Result;
use crate::board::Job;
use crate::geometry::Edges;
use crate::rule::Rule;
use crate::run::Options;

/// Cells that can be stepped where they are: a `Vec`, slice or array of [rows](GridRow), or an
/// [`Array`] over flat memory.
pub trait Grid: sealed::Grid {}

mod sealed {
    pub trait Grid {
        fn run(&mut self, generations: u64, job: super::Job) -> crate::Result<()>;
    }
}

/// Overwrites a grid of 0s and 1s with its next generation under Life's rule, with dead cells
/// beyond the edge. It runs on this thread, in O(1) extra space, and allocates nothing.
///
/// ```
/// let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
/// inlife::step(&mut board)?;
/// assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), inlife::Error>(())
/// ```
///
/// # Errors
/// Rows of unequal length, or a value other than 0 and 1. The grid is then unchanged.
pub fn step(grid: &mut (impl Grid + ?Sized)) -> Result<()> {
    step_with(grid, 1, Rule::LIFE, Edges::Dead, &Options { threads: Some(1), ..Options::default() })
}

/// Advances a grid in place by any number of generations, under any rule, on all cores when that
/// pays. One generation with dead or torus edges takes O(1) extra space; anything else takes a copy
/// at one bit a cell.
///
/// ```
/// use inlife::{Edges, Options, Rule};
///
/// let mut blinker = [[0, 0, 0, 0], [1, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]];
/// inlife::step_with(&mut blinker, 101, Rule::LIFE, Edges::Torus, &Options::default())?;
/// assert_eq!(blinker, [[1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]);
/// # Ok::<(), inlife::Error>(())
/// ```
///
/// # Errors
/// As for [`step`]; and a run can be interrupted, or find no memory for its copy. After any error
/// the grid is unchanged.
pub fn step_with(
    grid: &mut (impl Grid + ?Sized),
    generations: u64,
    rule: Rule,
    edges: Edges,
    options: &Options,
) -> Result<()> {
    options.run(0, |context| grid.run(generations, Job { rule, edges, context }))
}
