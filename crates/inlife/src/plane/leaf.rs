//! A square of 32×32 cells: the unit that both engines store.

use crate::Result;
use crate::geometry::{Symmetry, shifted};
use crate::kernel::transpose;
use bytemuck::{Pod, Zeroable};

/// The side of a leaf is 2 to this power.
pub const LEAF_LEVEL: u32 = 5;

/// A square of 32×32 cells from top to bottom, with the leftmost of each row in bit 0.
pub type LeafRows = [u32; 32];

/// A column and a row in some grid: of cells, of squares, or of halves of a tile.
pub type Place = [i64; 2];

/// A visitor of such squares, which gets the x and y of each one's corner.
pub type OnPatch<'a> = &'a mut dyn FnMut(i64, i64, &LeafRows) -> Result<()>;

/// The same cells as [`LeafRows`], in the order in which a [block](super::block) loads them:
/// word `[pair][lane]` has row
/// `8 × lane + 2 × pair` in its low half, and the next row in its high half.
#[derive(Clone, Copy, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf(pub [[u64; 4]; 4]);

/// A derived comparison would call `memcmp`, which is slower.
impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        pairs.fold(0, |any, (a, b)| any | a ^ b) == 0
    }
}

impl Leaf {
    pub const EMPTY: Self = Self([[0; 4]; 4]);

    #[inline]
    pub fn from_rows(rows: &LeafRows) -> Self {
        let word = |y: usize| u64::from(rows[y]) | u64::from(rows[y + 1]) << 32;
        Self(std::array::from_fn(|pair| std::array::from_fn(|lane| word(8 * lane + 2 * pair))))
    }

    /// Row `2 × pair` in the low half, and the next row in the high half.
    #[inline(always)]
    pub fn two_rows(&self, pair: usize) -> u64 {
        self.0[pair % 4][pair / 4]
    }

    #[inline(always)]
    pub fn two_rows_mut(&mut self, pair: usize) -> &mut u64 {
        &mut self.0[pair % 4][pair / 4]
    }

    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        (self.two_rows(y / 2) >> (y % 2 * 32)) as u32
    }

    /// Row `y`, followed by that of the leaf to the `east`.
    #[inline]
    pub fn row_with(&self, east: &Self, y: usize) -> u64 {
        u64::from(self.row(y)) | u64::from(east.row(y)) << 32
    }

    /// The cells from column `left` on, followed by the first of the leaf to the `east`.
    #[inline]
    pub fn slid_west(&self, east: &Self, left: u32) -> Self {
        let (mut rows, east): (LeafRows, LeafRows) = (bytemuck::cast(*self), bytemuck::cast(*east));
        rows.iter_mut()
            .zip(east)
            .for_each(|(row, east)| *row = *row >> left | east << 1 << (31 - left));
        bytemuck::cast(rows)
    }

    /// Its image within its own square.
    #[inline]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut rows = self.rows();
        // Before a transposition, the rows are the axis that x is mirrored along.
        let [mirrors_x, mirrors_y] = symmetry.mirrors();
        if symmetry.transposes() {
            if mirrors_x {
                rows.reverse();
            }
            let mut words = rows.map(u64::from);
            transpose(&mut words);
            rows = words.map(|word| word as u32);
        } else if mirrors_x {
            rows = rows.map(u32::reverse_bits);
        }
        if mirrors_y {
            rows.reverse();
        }
        Self::from_rows(&rows)
    }

    #[inline]
    pub fn rows(&self) -> LeafRows {
        let halves = |word: u64| [word as u32, (word >> 32) as u32];
        bytemuck::cast::<[_; 16], _>(std::array::from_fn(|pair| halves(self.two_rows(pair))))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, word| any | word) == 0
    }

    pub fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|word| word.count_ones()).sum()
    }
}

/// Brings to life the cells of `target` that lie under live cells of `source`, whose corner is at
/// `(x, y)` in it. The two squares must overlap.
pub fn overlay(target: &mut LeafRows, source: &LeafRows, x: i64, y: i64) {
    for (to, from) in target[y.max(0) as usize..].iter_mut().zip(&source[(-y).max(0) as usize..]) {
        *to |= shifted((*from).into(), x) as u32;
    }
}

/// The first and the last corner of the bounding box of up to 64 rows, if a cell is alive.
#[inline]
pub fn live_corners<T: Copy + Into<u64>>(rows: &[T]) -> Option<[Place; 2]> {
    let columns = rows.iter().fold(0, |any, &row| any | row.into());
    let used = [columns, rows.iter().rfold(0, |any, &row| any << 1 | u64::from(row.into() != 0))];
    let corner = |bit: fn(u64) -> u32| used.map(|bits| bit(bits).into());
    (columns != 0).then(|| [corner(u64::trailing_zeros), corner(u64::ilog2)])
}
