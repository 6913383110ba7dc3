//! Deciding whether [`eight_rows`](super::eight_rows) can step some cells, and sharing them out.

use super::Job;
use super::buffer::{BUFFER_LINES, with_buffer};
use super::eight_rows::ByteRows;
use super::raw::Span;
use super::view::{Memory, View};
use crate::kernel::Kernel;
use crate::run::route::byte_work;
use crate::{Edges, threads};
use bytemuck::cast_slice_mut;

/// The longest line with its halo. The buffer holds five with their padding, the last for a copy of
/// the row below.
const LONGEST_LINE: usize = (BUFFER_LINES / 5 - 1) * 64;

/// Steps the board `view` and the `boards - 1` whose cells follow each of its own; or, if their type
/// or layout does not suit, returns false. The cells have been checked, and the edges do not twist.
pub fn step(view: &mut View, boards: usize, job: &Job) -> bool {
    let (encoding, width, height) = (view.encoding, view.width, view.height);
    let Memory::Strided(span, strides) = &mut view.memory else { return false };
    let (Some(ones), Ok(down), Ok(across)) =
        (encoding.integer_ones(), usize::try_from(strides.down), usize::try_from(strides.across))
    else {
        return false;
    };
    let (size, vector_bytes) = (encoding.size(), 8 * job.context.backend.lanes());
    // Packing one board row by row is faster if its cells are wide, or on AVX-512, which gathers
    // bits in one instruction.
    if boards == 1 && (size > 1 || vector_bytes == 64) || height > 1 && down < across {
        return false;
    }
    let (first, pitch, wraps) = (strides.origin, boards * size, job.edges == Edges::Torus);
    let rows = ByteRows {
        first,
        down,
        height,
        runs: 1,
        run_bytes: width * pitch,
        across,
        pitch,
        cell_bytes: size,
        ones,
        wraps,
    };
    if across == pitch && rows.run_bytes >= vector_bytes && (width + 2) * pitch <= LONGEST_LINE {
        step_bands(rows, span, job);
        return true;
    }
    // Otherwise some of the boards at a time, whose cells in one column make a run.
    let groups = boards.div_ceil((LONGEST_LINE / (width + 2) / size).max(1));
    if boards / groups * size < vector_bytes {
        return false;
    }
    for group in 0..groups {
        let (start, end) = (group * boards / groups * size, (group + 1) * boards / groups * size);
        let (first, pitch) = (first + start, end - start);
        step_bands(ByteRows { first, runs: width, run_bytes: pitch, pitch, ..rows }, span, job);
    }
    true
}

/// Steps the rows, in a band for each thread that they are worth.
fn step_bands(rows: ByteRows, span: &mut Span, job: &Job) {
    let (kernel, length, height) =
        (&Kernel::new(&job.rule, job.context.backend), rows.line_bytes(), rows.height);
    let threads = job.context.threads_for_work(byte_work(length * height), height / 8);
    // Row `y`, where those beyond the board are at `usize::MAX` and `height`.
    let copy_row = |span: &mut Span, y: usize, line: &mut [u8]| match y < height || rows.wraps {
        true => rows.copy_row(span, if y == height { 0 } else { y.min(height - 1) }, line),
        false => line.fill(0),
    };
    if threads == 1 {
        return with_buffer(|buffer| {
            let (scratch, below) = cast_slice_mut(buffer).split_at_mut(rows.scratch_bytes());
            copy_row(span, height, &mut below[..length]);
            rows.step(kernel, span, |span, line| copy_row(span, usize::MAX, line), below, scratch);
        });
    }
    let band_rows = height.div_ceil(threads).next_multiple_of(8);
    let tops = (0..height).step_by(band_rows);
    let mut neighbours = vec![0; 2 * length * tops.len()];
    for (top, lines) in tops.clone().zip(neighbours.chunks_mut(2 * length)) {
        copy_row(span, top.wrapping_sub(1), &mut lines[..length]);
        copy_row(span, height.min(top + band_rows), &mut lines[length..]);
    }
    let mut rest = span.reborrow();
    rest.split_off_front(rows.first);
    let bands =
        tops.map(|top| (band_rows.min(height - top), rest.split_off_front(band_rows * rows.down)));
    threads::for_each(
        threads,
        bands.zip(neighbours.chunks(2 * length)),
        |((height, mut span), lines)| {
            let (band, (above, below)) =
                (ByteRows { first: 0, height, ..rows }, lines.split_at(length));
            with_buffer(|buffer| {
                band.step(
                    kernel,
                    &mut span,
                    |_, line| line.copy_from_slice(above),
                    below,
                    cast_slice_mut(buffer),
                );
            });
        },
    );
}
