//! Grids whose rows are separate things: `Vec<Vec<T>>`, `[[T; W]; H]` and the like.

use super::cell::sealed::{Cell as _, Inside};
use super::view::{Memory, Nested, View};
use super::{Cell, Grid, Job, sealed, tiny};
use crate::{Device, Edges, Error, Result};

/// One row of a [`Grid`]: a `Vec`, an array, or a boxed or borrowed slice of [cells](Cell).
pub trait GridRow: private::GridRow {}

mod private {
    pub trait GridRow: Send {
        type Cell: super::Cell;

        fn cells(&mut self) -> &mut [Self::Cell];
    }
}

macro_rules! rows {
    ($($row:ty $(where $length:ident)?),*) => {$(
        impl<T: Cell $(, const $length: usize)?> GridRow for $row {}

        impl<T: Cell $(, const $length: usize)?> private::GridRow for $row {
            type Cell = T;

            fn cells(&mut self) -> &mut [T] {
                &mut self[..]
            }
        }
    )*};
}

rows!(Vec<T>, Box<[T]>, &mut [T], [T; N] where N);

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

fn run<R: GridRow>(mut rows: &mut [R], generations: u64, job: &Job) -> Result<()> {
    let (width, height) = (rows.first_mut().map_or(0, |row| row.cells().len()), rows.len());
    let mut lengths = rows.iter_mut().map(|row| row.cells().len()).enumerate();
    if let Some((row, length)) = lengths.find(|&(_, length)| length != width) {
        return Err(Error::Ragged { row, length, expected: width });
    }
    let ordinary =
        generations == 1 && job.edges == Edges::Dead && job.options.device == Device::Cpu;
    if ordinary
        && (1..=tiny::MOST_CELLS).contains(&(width * height))
        && tiny::step(&mut rows, &R::Cell::ENCODING, height, &job.rule)
    {
        return Ok(());
    }
    let memory = Memory::Nested(&mut rows);
    View { encoding: &R::Cell::ENCODING, width, height, memory }.advance(generations, job)
}

impl<R: GridRow> Nested for &mut [R] {
    fn row(&mut self, y: usize) -> &mut [u8] {
        R::Cell::bytes(self[y].cells(), Inside)
    }

    fn bands(&mut self, rows: usize) -> Vec<Box<dyn Nested + '_>> {
        self.chunks_mut(rows).map(|band| Box::new(band) as Box<dyn Nested>).collect()
    }
}
