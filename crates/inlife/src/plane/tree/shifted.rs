//! A tree as it would be after a shift, which is read without building it.
//!
//! A square of the shifted tree is a *window* onto a quad of the original's squares of the same
//! level. The window's place in the quad depends only on the level, so equal quads give equal
//! squares, and work on them can be remembered.

use super::{EMPTY, Quad, Tree, level_to_reach, low_bits};
use crate::geometry::Point;
use crate::plane::leaf::{Leaf, LeafRows};

pub struct Shifted<'a> {
    pub source: &'a Tree,
    /// Where a window starts in its quad. At each level, only the bits below that level count.
    start: Point,
    /// The same, modulo 2^64.
    low_start: [u64; 2],
    /// Along each axis, the highest level at which a window is exactly the near half of its quad.
    aligned_up_to: [u64; 2],
    /// The lowest level at which a root's quarters hold every window that is not empty.
    pub level: u32,
}

impl<'a> Shifted<'a> {
    pub fn new(source: &'a Tree, offset: &Point) -> Self {
        let start = offset.each_ref().map(|by| -by);
        let aligned_up_to = start.each_ref().map(|at| at.trailing_zeros().unwrap_or(u64::MAX));
        let level = match aligned_up_to {
            [u64::MAX, u64::MAX] => source.level,
            _ => source.level.max(level_to_reach(&start) as u32) + 1,
        };
        Self { source, low_start: start.each_ref().map(low_bits), start, aligned_up_to, level }
    }

    /// The tree unmoved, but with each square's neighbours to the east and the south in its quad.
    pub fn with_neighbours(source: &'a Tree) -> Self {
        let unmoved = Self::new(source, &Point::default());
        Self { aligned_up_to: [0; 2], level: source.level + 1, ..unmoved }
    }

    /// The quads of the windows that are a root's quarters, at [`Self::level`] or higher.
    pub fn root(&self, level: u32) -> [Quad; 4] {
        let first = self.start.each_ref().map(|at| usize::from(!at.bit(level.into())));
        self.windows(self.source.root_at(level + 1), first, level)
    }

    /// The quads of the four quarters of a window of this level.
    #[inline]
    pub fn quarters(&self, quad: Quad, level: u32) -> [Quad; 4] {
        let first = [0, 1].map(|axis| match level - 1 {
            bit @ ..64 => (self.low_start[axis] >> bit & 1) as usize,
            bit => self.start[axis].bit(bit.into()).into(),
        });
        self.windows(quad, first, level - 1)
    }

    /// Four quads that overlap by half, from column `left` and row `top` of the 4×4 squares of this
    /// level in `quad`. A square that a window does not see is left out.
    #[inline]
    fn windows(&self, quad: Quad, [left, top]: [usize; 2], level: u32) -> [Quad; 4] {
        let quads = quad.map(|id| self.source.quarters(id));
        let [last_x, last_y] = self.aligned_up_to.map(|it| usize::from(it < level.into()));
        let square = |x: usize, y: usize| quads[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
        std::array::from_fn(|window| {
            std::array::from_fn(|at| match at % 2 <= last_x && at / 2 <= last_y {
                true => square(left + window % 2 + at % 2, top + window / 2 + at / 2),
                false => EMPTY,
            })
        })
    }

    /// The cells in the window onto a quad of leaves.
    #[inline]
    pub fn leaf(&self, quad: Quad) -> Leaf {
        let [left, top] = self.low_start.map(|at| at as usize % 32);
        let [nw, ne, sw, se] = quad.map(|id| self.source.leaf(id));
        let north = nw.slid_west(ne, left as u32);
        if top == 0 {
            return north;
        }
        let halves = [north.rows(), sw.slid_west(se, left as u32).rows()];
        let rows: &LeafRows = halves.as_flattened()[top..].first_chunk().expect("top is under 32");
        Leaf::from_rows(rows)
    }
}
