//! The order of cells in a [`Panel`](super::panel::Panel), in which no neighbour needs a shift.
//!
//! A *segment* is `n` words of a row, where `n` is a power of two. Its cells are interleaved among
//! them, so that bit `j` of word `i` is cell `j × n + i`. With four words:
//!
//! ```text
//!         halo   word 0   word 1   word 2   word 3   halo
//! bit 0     -1        0        1        2        3      4
//! bit 1      3        4        5        6        7      8
//! bit 2      7        8        9       10       11     12
//! ```
//!
//! A cell's west and east neighbours are then the same bit of the words on either side. Only the
//! halo is shifted, once for the whole segment.

use crate::kernel::{Cpu, Stored, Vector};

/// The most words in a segment.
const LONGEST: usize = 64;

#[derive(Clone, Copy)]
pub struct Segment {
    /// The number of words of the row that lie before it.
    first_word: usize,
    /// Where it begins in a row of the panel: the same, plus the halos between.
    pub column: usize,
    pub length: usize,
}

impl Segment {
    /// The fewest segments that make up a row of `words`.
    pub fn cut(words: usize) -> impl Iterator<Item = Self> {
        let (mut first_word, mut column) = (0, 0);
        std::iter::from_fn(move || {
            let length = LONGEST.min(1 << (words - first_word).checked_ilog2()?);
            let segment = Self { first_word, column, length };
            (first_word, column) = (first_word + length, column + length + 2);
            Some(segment)
        })
    }

    pub fn last_column(&self) -> usize {
        self.column + self.length - 1
    }

    /// The column and the bit of the row's cell `x`, if it lies in this segment.
    pub fn place_of(&self, x: usize) -> Option<(usize, u32)> {
        let x = x.checked_sub(64 * self.first_word).filter(|&x| x < 64 * self.length)?;
        Some((self.column + x % self.length, (x / self.length) as u32))
    }

    /// The column in which each of its words must lie before [`interleave`].
    pub fn columns(self) -> impl Iterator<Item = usize> {
        // The six swaps rotate the bits of a word's index, so it starts rotated the other way.
        let bits = self.length.ilog2();
        let by = 6_u32.checked_rem(bits).unwrap_or(0);
        (0..self.length)
            .map(move |word| self.column + (word << by | word >> (bits - by)) % self.length)
    }
}

/// Interleaves the cells of a segment, lane by lane; or, with `UNDO`, puts them back in order.
///
/// The bits of a cell's address, word and bit together, must rotate. Each of six stages swaps one
/// bit of the address within a word for one bit of the word's index.
#[inline(always)]
pub fn interleave<C: Cpu, const UNDO: bool>(cpu: C, segment: &mut [Stored<C>]) {
    match segment.len() {
        2 => stages::<C, UNDO>(cpu, &mut segment[..2]),
        4 => stages::<C, UNDO>(cpu, &mut segment[..4]),
        8 => stages::<C, UNDO>(cpu, &mut segment[..8]),
        16 => stages::<C, UNDO>(cpu, &mut segment[..16]),
        32 => stages::<C, UNDO>(cpu, &mut segment[..32]),
        64 => stages::<C, UNDO>(cpu, &mut segment[..64]),
        _ => {}
    }
}

#[cfg_attr(optimised, inline(always))]
fn stages<C: Cpu, const UNDO: bool>(cpu: C, segment: &mut [Stored<C>]) {
    let bit = |stage: u32| if UNDO { stage } else { 5 - stage };
    swap_address_bits(cpu, segment, bit(0));
    swap_address_bits(cpu, segment, bit(1));
    swap_address_bits(cpu, segment, bit(2));
    swap_address_bits(cpu, segment, bit(3));
    swap_address_bits(cpu, segment, bit(4));
    swap_address_bits(cpu, segment, bit(5));
}

#[cfg_attr(optimised, inline(always))]
fn swap_address_bits<C: Cpu>(cpu: C, segment: &mut [Stored<C>], bit: u32) {
    let distance = 1 << (bit % segment.len().ilog2());
    for pair in 0..segment.len() / 2 {
        let first = pair + pair / distance * distance;
        let (a, b) =
            (Vector::load(cpu, &segment[first]), Vector::load(cpu, &segment[first + distance]));
        let (a, b) = a.swap_halves(b, 1 << bit);
        (segment[first], segment[first + distance]) = (a.stored(), b.stored());
    }
}
