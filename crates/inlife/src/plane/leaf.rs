//! A square of 32×32 cells: the unit that both engines store.

use crate::geometry::bits::shifted;
use bytemuck::{Pod, Zeroable};

/// The side of a leaf is 2 to this power.
pub const LEAF_LEVEL: u32 = 5;

/// A square of 32×32 cells from top to bottom, with the leftmost of each row in bit 0.
pub type Rows = [u32; 32];

/// The same square, in the order in which [`super::block`] wants it: word `[pair][lane]` has row
/// `8 × lane + 2 × pair` in its low half, and the next row in its high half.
#[derive(Clone, Copy, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf(pub [[u64; 4]; 4]);

/// Derived, it would be a call of `memcmp`.
impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        pairs.fold(0, |any, (a, b)| any | a ^ b) == 0
    }
}

impl Leaf {
    pub const EMPTY: Self = Self([[0; 4]; 4]);

    pub fn from_rows(rows: &Rows) -> Self {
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

    pub fn rows(&self) -> Rows {
        let mut rows = [0; 32];
        for (pair, two) in rows.chunks_exact_mut(2).enumerate() {
            let word = self.two_rows(pair);
            two.copy_from_slice(&[word as u32, (word >> 32) as u32]);
        }
        rows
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
pub fn overlay(target: &mut Rows, source: &Rows, x: i64, y: i64) {
    for (to, from) in target[y.max(0) as usize..].iter_mut().zip(&source[(-y).max(0) as usize..]) {
        *to |= shifted((*from).into(), x) as u32;
    }
}

/// The columns that hold a live cell, and the rows that do, as bits.
pub fn shadows(rows: &Rows) -> [u32; 2] {
    let columns = rows.iter().fold(0, |any, row| any | row);
    [columns, rows.iter().rev().fold(0, |any, &row| any << 1 | u32::from(row != 0))]
}
