//! The engine for one generation: rows stream through two small buffers on the stack, wherever
//! they are kept and in whatever form.
//!
//! Rows are read a little ahead of where they are written, so no row is overwritten before its
//! neighbours have used it. In the buffer they lie end to end as *lines*: a row's cells, then the
//! cell beyond its east end, and in the very last bit the cell beyond the west end of the next row.
//! Every cell's neighbours are then a fixed number of bits away, and one loop with no special case
//! steps them all.

use crate::kernel::{Circuit, Cpu, Kernel, LANES, Row, Vector, with_kernel};
use std::ops::Range;

/// The widest rows that can be streamed; wider boards go in strips.
pub const WIDEST: usize = 16384;

/// The words that the loop may touch beyond the lines.
const SLACK: usize = LANES + 2;

/// Somewhere that rows come from and go back to.
pub trait Rows {
    /// Packs row `y` into `words`, which are just enough for it, and returns the cells beyond its
    /// west and east ends. Rows -1 and `height` are those beyond the top and the bottom.
    fn read<C: Cpu>(&mut self, cpu: C, y: isize, words: &mut [u64]) -> (bool, bool);

    /// Stores the next generation of row `y`. Bits past its end mean nothing.
    fn write<C: Cpu>(&mut self, cpu: C, y: usize, words: &[u64]);
}

const fn line_words(width: usize) -> usize {
    (width + 2).div_ceil(64)
}

/// Advances `width` by `height` cells by one generation. Neither may be 0.
pub fn step(kernel: &Kernel, rows: &mut impl Rows, width: usize, height: usize) {
    /// Clearing a buffer costs more than stepping a tiny board, so there are three sizes.
    #[inline(never)]
    fn on_stack<const WORDS: usize>(work: impl FnOnce(&mut [u64])) {
        work(&mut [0; WORDS]);
    }
    let work = |buffer: &mut [u64]| {
        let (old, new) = buffer.split_at_mut(buffer.len() / 2);
        crate::kernel::with_cpu!(kernel.backend, |cpu| stream(
            cpu, kernel, rows, width, height, old, new
        ));
    };
    let work = &mut { work } as &mut dyn FnMut(&mut [u64]);
    match line_words(width) {
        1 if height <= 36 => on_stack::<96>(work),
        ..=34 => on_stack::<640>(work),
        _ => on_stack::<{ 2 * (4 * line_words(WIDEST) + SLACK) }>(work),
    }
}

#[inline(always)]
fn stream<C: Cpu>(
    cpu: C,
    kernel: &Kernel,
    rows: &mut impl Rows,
    width: usize,
    height: usize,
    old: &mut [u64],
    new: &mut [u64],
) {
    let (stride, row_words) = (line_words(width), width.div_ceil(64));
    let room = if stride == 1 { old.len() - SLACK } else { (old.len() - SLACK) / stride };
    // Word 0 of `old` holds only the cell west of the first line.
    let mut band: Range<usize> = 0..0;
    while band.end < height {
        let kept = if band.is_empty() { 0 } else { 2 };
        if kept > 0 {
            old.copy_within(band.len() * stride..=(band.len() + 2) * stride, 0);
        }
        band = band.end..height.min(band.end + room - 2);
        for line in kept..band.len() + 2 {
            let words = &mut old[line * stride..=(line + 1) * stride];
            words[stride] = 0;
            let y = (band.start + line) as isize - 1;
            let (west, east) = rows.read(cpu, y, &mut words[1..=row_words]);
            if west | east {
                words[0] |= u64::from(west) << 63;
                words[1 + width / 64] |= u64::from(east) << (width % 64);
            }
        }
        step_lines(kernel, old, &mut new[..(band.len() * stride).next_multiple_of(LANES)], stride);
        for (line, y) in band.clone().enumerate() {
            rows.write(cpu, y, &new[line * stride..][..row_words]);
        }
    }
}

/// Fills `new` with the next generation of the lines of `old`, from its second line on.
#[inline(never)]
fn step_lines(kernel: &Kernel, old: &[u64], new: &mut [u64], stride: usize) {
    #[inline(always)]
    fn row<C: Cpu>(cpu: C, words: &[u64]) -> Row<Vector<C>> {
        let words = &words[..LANES + 2];
        let cells = Vector::from_slice(cpu, &words[1..]);
        let (west, east) = (Vector::from_slice(cpu, words), Vector::from_slice(cpu, &words[2..]));
        Row::new(cells.west_neighbours(west), cells, cells.east_neighbours(east))
    }
    with_kernel!(kernel, |cpu, circuit| {
        for (index, next) in new.as_chunks_mut().0.iter_mut().enumerate() {
            let old = &old[index * LANES..];
            let below = row(cpu, &old[2 * stride..]);
            *next =
                circuit.next([row(cpu, old), row(cpu, &old[stride..]), below, below])[0].words();
        }
    })
}
