//! Deciding whether [`eight_rows`](super::eight_rows) can step some cells, and sharing them out.

use super::Job;
use super::buffer::{BUFFER_LINES, with_buffer};
use super::eight_rows::ByteRows;
use super::raw::RawBytes;
use super::view::{Memory, Strides, View};
use crate::board::engine::slab::{Slabs, cut};
use crate::geometry::Edges;
use crate::kernel::{Backend, Kernel};
use crate::run::{byte_work, threads};
use bytemuck::cast_slice_mut;

/// The longest line with its halo. The buffer holds five with their padding, the last for a copy of
/// the row below.
const LONGEST_LINE: usize = (BUFFER_LINES / 5 - 1) * 64;

/// Whether the board `view` can be stepped, with the `boards - 1` whose cells follow each of its own.
#[inline]
pub fn suit(view: &View, boards: usize, backend: Backend) -> bool {
    let Memory::Strided(_, Strides { down, across, .. }) = view.memory else { return false };
    let fills_vector = |boards: usize| boards * view.encoding.size() >= 8 * backend.lanes();
    let runs_forwards = across >= 0 && down >= if view.height > 1 { across } else { 0 };
    let has_runs = rows_are_runs(view, boards, backend)
        || fills_vector(boards) && fills_vector(boards / groups(view, boards));
    runs_forwards && has_runs && view.encoding.integer_ones().is_some()
}

/// Whether a row of all the boards is one run, which fills a vector and fits in a line.
#[inline]
fn rows_are_runs(view: &View, boards: usize, backend: Backend) -> bool {
    let pitch = boards * view.encoding.size();
    matches!(view.memory, Memory::Strided(_, strides) if strides.across == pitch as isize)
        && view.width * pitch >= 8 * backend.lanes()
        && (view.width + 2) * pitch <= LONGEST_LINE
}

/// Otherwise the boards go in this many groups, in which the cells of one column make a run.
fn groups(view: &View, boards: usize) -> usize {
    boards.div_ceil((LONGEST_LINE / (view.width + 2) / view.encoding.size()).max(1))
}

/// Steps boards that [`suit`]. The cells have been checked, and the edges do not twist.
pub fn step(view: &mut View, boards: usize, job: &Job) {
    let Memory::Strided(_, strides) = view.memory else { unreachable!("only flat memory suits") };
    let (rows, runs) = (whole_rows(view, boards, strides, job.edges == Edges::Torus), view.width);
    if rows_are_runs(view, boards, job.context.backend) {
        return step_slabs(rows, view, job);
    }
    let groups = groups(view, boards);
    for group in 0..groups {
        let [start, end] = [group, group + 1].map(|at| at * boards / groups * rows.cell_bytes);
        let (first, pitch) = (rows.first + start, end - start);
        step_slabs(ByteRows { first, runs, run_bytes: pitch, pitch, ..rows }, view, job);
    }
}

/// The rows of all the boards, as if each were one run.
fn whole_rows(view: &View, boards: usize, strides: Strides, wraps: bool) -> ByteRows {
    let (first, down, across) = (strides.origin, strides.down as usize, strides.across as usize);
    let (height, cell_bytes) = (view.height, view.encoding.size());
    let (pitch, run_bytes) = (boards * cell_bytes, view.width * boards * cell_bytes);
    let ones = view.encoding.integer_ones().expect("only integers suit");
    ByteRows { first, down, height, runs: 1, run_bytes, across, pitch, cell_bytes, ones, wraps }
}

/// Steps the rows, in a slab for each thread that they are worth.
fn step_slabs(rows: ByteRows, view: &mut View, job: &Job) {
    let Memory::Strided(span, _) = &mut view.memory else { unreachable!("only flat memory suits") };
    let ByteRows { first, down, height, wraps, .. } = rows;
    let (kernel, length) = (&Kernel::new(&job.rule, job.context.backend), rows.line_bytes());
    let threads = job.context.threads_for_work(byte_work(length * height), height / 8);
    if threads == 1 {
        // The buffer has no room for a copy of the row above, so that goes straight into its line.
        let wrap_to = |y, span: &mut RawBytes, line: &mut [u8]| match wraps {
            true => rows.copy_row(span, y, line),
            false => line.fill(0),
        };
        return with_buffer(|buffer| {
            let (scratch, below) = cast_slice_mut(buffer).split_at_mut(rows.scratch_bytes());
            wrap_to(0, span, &mut below[..length]);
            rows.step(kernel, span, |span, line| wrap_to(height - 1, span, line), below, scratch);
        });
    }
    let slab_rows = height.div_ceil(threads).next_multiple_of(8);
    let slabs = Slabs { height, slab_rows, wraps };
    let mut saved = vec![0; slabs.halo_rows() * length];
    let halos = slabs.save_halos(&mut saved, length, &mut |y, line| rows.copy_row(span, y, line));
    let work = cut(height, slab_rows).zip(span.pieces(first, slab_rows * down)).zip(halos);
    threads::for_each(threads, work, |((own, mut span), [above, below])| {
        let slab = ByteRows { first: 0, height: own.len(), ..rows };
        let copy_above = |_: &mut RawBytes, line: &mut [u8]| line.copy_from_slice(above);
        with_buffer(|lines| slab.step(kernel, &mut span, copy_above, below, cast_slice_mut(lines)));
    });
}
