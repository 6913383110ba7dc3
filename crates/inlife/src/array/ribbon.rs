//! One generation on small boards that lie end to end, without ever taking their rows apart.
//!
//! Packed just as they lie, the boards are one long ribbon of bits. Each neighbour of a cell is a
//! fixed number of bits away: one for west and east, and a row's width for north and south. At a
//! board's edge it is instead a fixed number of bits the other way, or dead; a mask says where.

use super::Encoding;
use crate::board::Shape;
use crate::kernel::{Circuit, Cpu, Kernel, MOST_LANES, Row, Vector, Wires, with_cpu, with_kernel};
use crate::run::RIBBON_CELLS;
use fearless_simd::SimdBase;

const WORDS: usize = RIBBON_CELLS / 64;

/// Where the boards' edges fall in a length of ribbon.
pub struct Ribbon {
    shape: Shape,
    /// The cells in the first and the last column, and in the first and the last row.
    edges: [[u64; WORDS]; 4],
}

impl Ribbon {
    /// For boards of at most [`RIBBON_CELLS`] cells.
    pub fn new(shape: Shape) -> Self {
        let Shape { width, height, .. } = shape;
        let mut edges = [[0; WORDS]; 4];
        let mut mark = |edge: usize, cell: usize| edges[edge][cell / 64] |= 1 << (cell % 64);
        for board in (0..=RIBBON_CELLS - width * height).step_by(width * height) {
            for row in (0..height).map(|y| board + y * width) {
                mark(0, row);
                mark(1, row + width - 1);
            }
            for cell in board..board + width {
                mark(2, cell);
                mark(3, cell + (height - 1) * width);
            }
        }
        Self { shape, edges }
    }

    /// Steps the boards that fill `bytes`.
    pub fn advance(&self, kernel: &Kernel, encoding: &Encoding, bytes: &mut [u8]) {
        let each = self.shape.width * self.shape.height;
        // A shifted vector reaches up to a board beyond either end, for bits that are then masked.
        let padding = each / 64 + MOST_LANES + 2;
        let mut buffer = vec![0; 4 * (WORDS + 2 * padding)];
        let mut lines = buffer.chunks_exact_mut(WORDS + 2 * padding);
        let [cells, next, west, east] = [(); 4].map(|()| lines.next().expect("there are four"));
        for part in bytes.chunks_mut(RIBBON_CELLS / each * each * encoding.size()) {
            let words = (part.len() / encoding.size()).div_ceil(64);
            let packed = &mut cells[padding..];
            with_cpu!(kernel.backend, |cpu| encoding.pack_on(cpu.simd(), part, packed));
            self.step(kernel, padding, words, cells, [west, east], next);
            with_cpu!(kernel.backend, |cpu| encoding.unpack_on(cpu.simd(), &next[padding..], part));
        }
    }

    /// Fills `next` from `cells`, whose first `words` after `padding` are in use.
    fn step(
        &self,
        kernel: &Kernel,
        padding: usize,
        words: usize,
        cells: &[u64],
        [west, east]: [&mut [u64]; 2],
        next: &mut [u64],
    ) {
        let (width, height) = (self.shape.width as isize, self.shape.height as isize);
        with_kernel!(kernel, |cpu, circuit| {
            let wrap = Vector::splat(cpu, u64::from(self.shape.wraps_x).wrapping_neg());
            let sides = [(-1, width), (1, width), (-width, height), (width, height)];
            let [to_west, to_east, to_north, to_south] = [0, 1, 2, 3].map(|edge| {
                let (near, count) = sides[edge];
                Neighbour { edge: &self.edges[edge], near, far: near * (1 - count), padding, wrap }
            });
            let lanes = wrap.lanes.as_slice().len();
            for at in (0..words).step_by(lanes) {
                to_west.of(cells, at).store(&mut west[padding + at..]);
                to_east.of(cells, at).store(&mut east[padding + at..]);
            }
            let lines = [&*west, cells, &*east];
            for at in (0..words).step_by(lanes) {
                let (above, below) = (to_north.row(lines, at), to_south.row(lines, at));
                let here = padding + at;
                let middle = Row::new(
                    Vector::from_slice(cpu, &west[here..]),
                    Vector::from_slice(cpu, &cells[here..]),
                    Vector::from_slice(cpu, &east[here..]),
                );
                circuit.next([above, middle, below, below])[0].store(&mut next[here..]);
            }
        })
    }
}

/// The neighbour on one side: `near` bits away or, for a cell on that edge, `far` bits away.
struct Neighbour<'a, C: Cpu> {
    edge: &'a [u64; WORDS],
    near: isize,
    far: isize,
    padding: usize,
    /// All ones on a torus, and zeros if the edges are dead.
    wrap: Vector<C>,
}

impl<C: Cpu> Neighbour<'_, C> {
    /// The row of that neighbour, given each cell's west neighbour, itself and its east neighbour.
    #[inline(always)]
    fn row(&self, [west, cells, east]: [&[u64]; 3], at: usize) -> Row<Vector<C>> {
        Row::new(self.of(west, at), self.of(cells, at), self.of(east, at))
    }

    /// That neighbour of each cell of the vector at word `at`.
    #[inline(always)]
    fn of(&self, line: &[u64], at: usize) -> Vector<C> {
        let (near, far) = (self.shifted(line, at, self.near), self.shifted(line, at, self.far));
        Vector::from_slice(self.wrap.cpu, &self.edge[at..]).select(far & self.wrap, near)
    }

    #[inline(always)]
    fn shifted(&self, line: &[u64], at: usize, bits: isize) -> Vector<C> {
        let cpu = self.wrap.cpu;
        let words = &line[(self.padding + at).wrapping_add_signed(bits >> 6)..][..C::LANES + 1];
        let (low, high) = (Vector::from_slice(cpu, words), Vector::from_slice(cpu, &words[1..]));
        let bits = Vector::splat(cpu, bits as u64 % 64);
        low.shift_down(bits) | (high << 1).shift_up(bits ^ bits.constant(63))
    }
}
