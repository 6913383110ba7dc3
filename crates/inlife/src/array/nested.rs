//! Grids whose rows are separate things: `Vec<Vec<T>>`, `[[T; W]; H]` and the like.

use super::cell::sealed::Cell as _;
use super::raw::{Nested, RawRow, RawRows};
use super::view::{Memory, View};
use super::{Cell, Grid, Job, sealed, tiny};
use crate::run::{ArrayFacts, ArrayRoute};
use crate::{Error, Result};

/// One row of a [`Grid`]: a `Vec`, an array, or a boxed or borrowed slice of [cells](Cell).
pub trait GridRow: RawRow {}

impl<T: Cell> GridRow for Vec<T> {}
impl<T: Cell> GridRow for Box<[T]> {}
impl<T: Cell> GridRow for &mut [T] {}
impl<T: Cell, const N: usize> GridRow for [T; N] {}

macro_rules! grids {
    ($($grid:ty $(where $length:ident)?),*) => {$(
        impl<R: GridRow $(, const $length: usize)?> Grid for $grid {}

        impl<R: GridRow $(, const $length: usize)?> sealed::Grid for $grid {
            fn run(&mut self, generations: u64, job: Job) -> Result<()> {
                run(&mut self[..], generations, &job)
            }
        }
    )*};
}

grids!([R], Vec<R>, Box<[R]>, &mut [R], [R; N] where N);

fn run<R: GridRow>(rows: &mut [R], generations: u64, job: &Job) -> Result<()> {
    let (height, mut rows) = (rows.len(), RawRows::new(rows));
    let mut lengths = (0..height).map(|y| (y, rows.row(y).len() / size_of::<R::Cell>()));
    let width = lengths.next().map_or(0, |(_, length)| length);
    if let Some((row, length)) = lengths.find(|&(_, length)| length != width) {
        return Err(Error::Ragged { row, length, expected: width });
    }
    let (encoding, edges, batch) = (&R::Cell::ENCODING, job.edges, None);
    let facts =
        ArrayFacts { width, height, generations, edges, fold_bytes: None, is_nested: true, batch };
    let route = job.context.route_for(&facts);
    // A tiny board with a bad value goes on to the check below, which says where that is.
    if route == ArrayRoute::Tiny && tiny::step(&mut rows, encoding, height, &job.rule) {
        return Ok(());
    }
    edges.check(width, height)?;
    if width == 0 {
        return Ok(());
    }
    let mut view = View { encoding, width, height, memory: Memory::Nested(&mut rows) };
    view.advance(route, generations, job)
}
