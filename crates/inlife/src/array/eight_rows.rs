//! One generation on integers, eight rows to a byte.
//!
//! Gathering a row's bytes into bits takes shuffles. But a byte that is 0 or 1 only needs a shift to
//! become one bit of another byte, so eight rows are folded into one *line* of bytes:
//!
//! ```text
//! row 0   1 0 0 1      bit 0
//! row 1   0 1 0 1  →   bit 1    of the line's bytes: 0b01, 0b10, 0b00, 0b11
//! ```
//!
//! A cell's north and south neighbours are then the next bits of its byte. Its west and east
//! neighbours are the same bit, a fixed number of bytes away: the *pitch*. That is 1 for a board of
//! `u8`. In a channel-last batch it spans the channels, and the other bytes of a wide cell stay 0.

use super::raw::{RawBytes, Runs};
use crate::kernel::{Circuit, Cpu, Kernel, Row, Vector, outlined, prefetch, with_kernel};
use fearless_simd::prelude::*;

/// Where the cells of some rows lie. Each row is `runs` runs of adjacent bytes.
#[derive(Clone, Copy)]
pub struct ByteRows {
    /// The offset of the first byte, and the bytes from one row to the next.
    pub first: usize,
    pub down: usize,
    pub height: usize,
    pub runs: usize,
    /// At least a vector.
    pub run_bytes: usize,
    /// The bytes from one run to the next.
    pub across: usize,
    pub pitch: usize,
    pub cell_bytes: usize,
    /// Eight bytes of live cells.
    pub ones: u64,
    pub wraps: bool,
}

/// The lines that a group of eight rows passes through. Each has room for a pitch of halo at either end.
struct Lines<'a> {
    /// The eight rows, and the eight before them.
    cells: &'a mut [u8],
    earlier: &'a mut [u8],
    /// What the circuit needs of each cell's column of three.
    summary: [&'a mut [u8]; 2],
    /// Where the first cell is in each.
    start: usize,
    /// Where the second vector of a run begins. It may overlap the first, so that the rest are aligned.
    second_vector: usize,
}

impl ByteRows {
    /// The length of a line.
    pub fn line_bytes(&self) -> usize {
        self.runs * self.run_bytes
    }

    /// Copies the runs of row `y` end to end.
    pub fn copy_row(&self, span: &mut RawBytes, y: usize, line: &mut [u8]) {
        let runs =
            span.runs(self.first + y * self.down, self.across as isize, self.runs, self.run_bytes);
        for run in 0..self.runs {
            line[run * self.run_bytes..][..self.run_bytes]
                .copy_from_slice(runs.get(run, 0..self.run_bytes));
        }
    }

    /// The bytes that [`ByteRows::step`] needs.
    pub fn scratch_bytes(&self) -> usize {
        4 * self.padded_line_bytes()
    }

    fn padded_line_bytes(&self) -> usize {
        (self.line_bytes() + 2 * self.pitch).next_multiple_of(64) + 64
    }

    /// Advances the rows. `below` is a copy of the row below them, and `copy_above` must make one of
    /// the row above.
    pub fn step(
        &self,
        kernel: &Kernel,
        span: &mut RawBytes,
        copy_above: impl FnOnce(&mut RawBytes, &mut [u8]),
        below: &[u8],
        scratch: &mut [u8],
    ) {
        let (length, pitch) = (self.line_bytes(), self.pitch);
        let vector_bytes = 8 * kernel.backend.lanes();
        // Long rows that all start alike are worth one more vector to align.
        let aligns = self.down.is_multiple_of(vector_bytes) && self.run_bytes >= 16 * vector_bytes;
        let offset = if aligns { span.address(self.first).addr() % vector_bytes } else { 0 };
        let offset = offset - offset % self.cell_bytes;
        let start = pitch + offset.wrapping_sub(pitch) % 64;
        let scratch = &mut scratch[..self.scratch_bytes()];
        scratch.fill(0);
        let (both, summary) = scratch.split_at_mut(2 * self.padded_line_bytes());
        let (cells, earlier) = both.split_at_mut(self.padded_line_bytes());
        let (first, second) = summary.split_at_mut(self.padded_line_bytes());
        // The row above lies where the last of eight earlier rows would.
        copy_above(span, &mut cells[start..][..length]);
        cells[start..][..length].iter_mut().for_each(|cell| *cell = u8::from(*cell != 0) << 7);
        let (summary, second_vector) = ([first, second], vector_bytes - offset);
        let lines = Lines { cells, earlier, summary, start, second_vector };
        self.step_lines(kernel, span, lines, below);
    }

    fn step_lines(&self, kernel: &Kernel, span: &mut RawBytes, lines: Lines, below: &[u8]) {
        with_kernel!(kernel, |cpu, circuit| GroupStepper { cpu, circuit: *circuit, rows: *self }
            .step(span, lines, below))
    }
}

/// Some rows at work, on one instruction set and one circuit.
struct GroupStepper<C, K> {
    cpu: C,
    circuit: K,
    rows: ByteRows,
}

impl<C: Cpu, K: Circuit> GroupStepper<C, K> {
    const VECTOR_BYTES: usize = 8 * C::LANES;

    #[inline(always)]
    fn step(self, span: &mut RawBytes, lines: Lines, below: &[u8]) {
        let (cpu, height) = (self.cpu, self.rows.height);
        // All but the last group have eight rows and one below, which the compiler should know.
        let last_top = (height - 1) / 8 * 8;
        let mut lines = outlined!(cpu, {
            let (stepper, mut lines) = (Self { ..self }, Lines { ..lines });
            for top in (0..last_top).step_by(8) {
                stepper.step_group(span, &mut lines, top, 9, below);
            }
            lines
        });
        self.step_group(span, &mut lines, last_top, height - last_top, below);
    }

    /// Steps eight rows from `top` on. If the board has only `count` from there, `below` follows.
    #[inline(always)]
    fn step_group(
        &self,
        span: &mut RawBytes,
        lines: &mut Lines,
        top: usize,
        count: usize,
        below: &[u8],
    ) {
        let ByteRows { first, down, runs, run_bytes, across, pitch, wraps, .. } = self.rows;
        let (start, length) = (first + top * down, runs * run_bytes);
        // Folding and unfolding each ask for half of the next group, so that memory is never idle.
        let upcoming = [9, 13].map(|y| span.address(start + y * down));
        std::mem::swap(&mut lines.cells, &mut lines.earlier);
        for run in 0..runs {
            let rows = span.runs(start + run * across, down as isize, count, run_bytes);
            let below = &below[run * run_bytes..][..run_bytes];
            let at = lines.start + run * run_bytes;
            self.fold(&rows, count, below, lines, at, upcoming[0].wrapping_add(run * across));
        }
        if wraps {
            let [first, second] = &mut lines.summary;
            let all = [first, second, &mut lines.cells];
            for line in all.into_iter().take(if K::ADDS { 2 } else { 3 }) {
                let line = &mut line[lines.start - pitch..];
                copy_halo(line, length, 0, pitch);
                copy_halo(line, pitch, pitch + length, pitch);
            }
        }
        for run in 0..runs {
            let mut rows = span.runs(start + run * across, down as isize, count, run_bytes);
            let at = lines.start + run * run_bytes;
            self.unfold(&mut rows, count.min(8), lines, at, upcoming[1].wrapping_add(run * across));
        }
    }

    /// Folds one run of some rows into the lines, from byte `at` on.
    #[inline(always)]
    fn fold(
        &self,
        rows: &Runs,
        count: usize,
        below: &[u8],
        lines: &mut Lines,
        at: usize,
        upcoming: *const u8,
    ) {
        let (length, vectors) = (self.rows.run_bytes, self.vectors(lines));
        let (cells, earlier) = (&mut lines.cells[at..][..length], &lines.earlier[at..][..length]);
        let [first, second] = &mut lines.summary;
        let (first, second) = (&mut first[at..][..length], &mut second[at..][..length]);
        let lowest = Vector::splat(self.cpu, 0x0101_0101_0101_0101);
        for x in vectors {
            self.prefetch_four_rows(upcoming, x);
            let bytes = x..x + Self::VECTOR_BYTES;
            let row =
                |y| if y < count { rows.get(y, bytes.clone()) } else { &below[bytes.clone()] };
            let mut eight = self.load_bits(row(0));
            for y in 1..8 {
                eight = eight | self.load_bits(row(y)) << y as u32;
            }
            let north = eight << 1 & !lowest | self.load(&earlier[bytes.clone()]) >> 7 & lowest;
            let south = (eight & !lowest) >> 1 | self.load_bits(row(8)) << 7;
            let summary = K::summary(Row::new(north, eight, south));
            Self::store(eight, &mut cells[bytes.clone()]);
            Self::store(summary[0], &mut first[bytes.clone()]);
            Self::store(summary[1], &mut second[bytes]);
        }
    }

    /// Overwrites one run of `count` rows with their next generation.
    #[inline(always)]
    fn unfold(&self, rows: &mut Runs, count: usize, lines: &Lines, at: usize, upcoming: *const u8) {
        let ByteRows { run_bytes: length, pitch, .. } = self.rows;
        let (west, east) =
            (parts_of(lines, at - pitch, length), parts_of(lines, at + pitch, length));
        let middle = parts_of(lines, at, length);
        let ones = Vector::splat(self.cpu, self.rows.ones);
        for x in self.vectors(lines) {
            self.prefetch_four_rows(upcoming, x);
            let next =
                self.next([self.column(west, x), self.column(middle, x), self.column(east, x)]);
            for y in 0..count {
                Self::store(next >> y as u32 & ones, rows.get_mut(y, x..x + Self::VECTOR_BYTES));
            }
        }
    }

    /// Three cells one above another, as if they were a row.
    #[inline(always)]
    fn column(&self, [cells, first, second]: [&[u8]; 3], x: usize) -> Row<Vector<C>> {
        let bytes = x..x + Self::VECTOR_BYTES;
        let cells = self.load(&cells[bytes.clone()]);
        K::row(cells, [self.load(&first[bytes.clone()]), self.load(&second[bytes])])
    }

    #[inline(always)]
    fn next(&self, [a, b, c]: [Row<Vector<C>>; 3]) -> Vector<C> {
        // Columns add up to the same as rows do. Any other circuit needs the square turned back.
        let [above, middle, below] = match K::ADDS {
            true => [a, b, c],
            false => [
                Row::new(a.west, b.west, c.west),
                Row::new(a.cells, b.cells, c.cells),
                Row::new(a.east, b.east, c.east),
            ],
        };
        self.circuit.next([above, middle, below, below])[0]
    }

    /// Where each vector of a run begins. The last may overlap the one before it.
    #[inline(always)]
    fn vectors(&self, lines: &Lines) -> impl Iterator<Item = usize> + use<C, K> {
        let (length, vector) = (self.rows.run_bytes, Self::VECTOR_BYTES);
        let last = length.checked_sub(vector).expect("a run is at least a vector");
        let ends = (lines.second_vector..length + vector).step_by(vector);
        ends.map(move |end| end.saturating_sub(Self::VECTOR_BYTES).min(last))
    }

    /// Prefetches four vectors for each one at `x`. If the rows have no gaps, a run covers four of them.
    #[inline(always)]
    fn prefetch_four_rows(&self, first_row: *const u8, x: usize) {
        prefetch(first_row.wrapping_add(4 * x), 4 * Self::VECTOR_BYTES);
    }

    #[inline(always)]
    fn load(&self, bytes: &[u8]) -> Vector<C> {
        let bytes = SimdBase::from_slice(self.cpu.simd(), &bytes[..Self::VECTOR_BYTES]);
        Vector { cpu: self.cpu, lanes: C::Words::from_bytes(bytes) }
    }

    /// The same, with 1 for any byte but 0, since NumPy lets a `bool` be any byte.
    #[inline(always)]
    fn load_bits(&self, bytes: &[u8]) -> Vector<C> {
        let ones = Vector::splat(self.cpu, self.rows.ones);
        let bytes = self.load(bytes).lanes.to_bytes();
        ones.with(C::Words::from_bytes(bytes.min(ones.lanes.to_bytes())))
    }

    #[inline(always)]
    fn store(vector: Vector<C>, bytes: &mut [u8]) {
        vector.lanes.to_bytes().store_slice(&mut bytes[..Self::VECTOR_BYTES]);
    }
}

#[inline(always)]
fn parts_of<'a>(lines: &'a Lines, at: usize, length: usize) -> [&'a [u8]; 3] {
    let [first, second] = &lines.summary;
    [&lines.cells[at..][..length], &first[at..][..length], &second[at..][..length]]
}

#[inline(always)]
fn copy_halo(line: &mut [u8], from: usize, to: usize, pitch: usize) {
    match pitch {
        1 => line[to] = line[from],
        _ => line.copy_within(from..from + pitch, to),
    }
}
