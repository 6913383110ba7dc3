//! 512 cells: eight lanes of 64. Bit 0 of a lane is its westernmost cell.
//!
//! The shape is the same on every CPU, so engines have one layout. A CPU with narrower registers
//! uses two or four of them for a vector.

use super::{Cpu, Wires};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x64, u64x8};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The number of 64-bit words in a vector.
pub const LANES: usize = 8;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Words(pub [u64; LANES]);

/// A vector in registers.
#[derive(Clone, Copy)]
pub struct Vector<C: Cpu>(pub u64x8<C>);

impl<C: Cpu> Vector<C> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(cpu: C, words: &[u64; LANES]) -> Self {
        Self(u64x8::load_array_ref(cpu, words))
    }

    /// The first eight of `words`.
    #[cfg_attr(optimised, inline(always))]
    pub fn from_slice(cpu: C, words: &[u64]) -> Self {
        Self(u64x8::from_slice(cpu, &words[..LANES]))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(cpu: C, word: u64) -> Self {
        Self(u64x8::splat(cpu, word))
    }

    /// All ones in one lane, if there is such a lane.
    #[inline(always)]
    pub fn lane(cpu: C, lane: usize) -> Self {
        let chosen = u64x8::load_array(cpu, [0, 1, 2, 3, 4, 5, 6, 7]).simd_eq(lane as u64);
        Self(chosen.select(u64x8::splat(cpu, u64::MAX), u64x8::splat(cpu, 0)))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn words(self) -> [u64; LANES] {
        self.0.into()
    }

    /// Each cell's west neighbour, given the words to the west of these.
    #[cfg_attr(optimised, inline(always))]
    pub fn west_neighbours(self, west: Self) -> Self {
        C::funnel_left(self, west)
    }

    /// Each cell's east neighbour, given the words to the east of these.
    #[cfg_attr(optimised, inline(always))]
    pub fn east_neighbours(self, east: Self) -> Self {
        C::funnel_right(self, east)
    }

    /// Trades the bits of `self` outside `mask` for those of `other` inside it.
    #[inline(always)]
    fn trade(self, other: Self, distance: u32, mask: u64) -> (Self, Self) {
        let mask = self.constant(mask);
        (mask.select(self, other << distance), mask.select(self >> distance, other))
    }

    /// Bit `j` of each byte of vector `i` changes places with bit `i` of that byte of vector `j`.
    #[inline(always)]
    fn transpose_bytes([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let mask = 0x5555_5555_5555_5555;
        let ((a, b), (c, d)) = (a.trade(b, 1, mask), c.trade(d, 1, mask));
        let ((e, f), (g, h)) = (e.trade(f, 1, mask), g.trade(h, 1, mask));
        let mask = 0x3333_3333_3333_3333;
        let ((a, c), (b, d)) = (a.trade(c, 2, mask), b.trade(d, 2, mask));
        let ((e, g), (f, h)) = (e.trade(g, 2, mask), f.trade(h, 2, mask));
        let mask = 0x0F0F_0F0F_0F0F_0F0F;
        let ((a, e), (b, f)) = (a.trade(e, 4, mask), b.trade(f, 4, mask));
        let ((c, g), (d, h)) = (c.trade(g, 4, mask), d.trade(h, 4, mask));
        [a, b, c, d, e, f, g, h]
    }
}

impl<C: Cpu> Wires for Vector<C> {
    const THREE_INPUTS: bool = C::THREE_INPUTS;

    #[inline(always)]
    fn constant(self, bits: u64) -> Self {
        Self::splat(self.0.simd, bits)
    }

    #[cfg_attr(optimised, inline(always))]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        C::gate::<TABLE>(a, b, c)
    }

    /// Turns each cell's address into a byte, so that a byte shuffle looks up 64 cells at once.
    #[cfg_attr(optimised, inline(always))]
    fn look_up(table: &[u8; 64], [a, b, c, d, e, f]: [Self; 6]) -> [Self; 8] {
        let (table, zero) = (u8x64::load_array_ref(a.0.simd, table), a.constant(0));
        let mut bytes = Self::transpose_bytes([a, b, c, d, e, f, zero, zero]);
        for vector in &mut bytes {
            vector.0 = table.swizzle_dyn(vector.0.to_bytes()).bitcast();
        }
        Self::transpose_bytes(bytes)
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident($($other:ident: $type:ty)?) => $($operand:expr)?;)*) => {$(
        impl<C: Cpu> $operator$(<$type>)? for Vector<C> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self $(, $other: $type)?) -> Self {
                Self($operator::$method(self.0 $(, $operand)?))
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd::bitand(other: Self) => other.0;
    BitOr::bitor(other: Self) => other.0;
    BitXor::bitxor(other: Self) => other.0;
    Not::not() => ;
    Shl::shl(bits: u32) => bits;
    Shr::shr(bits: u32) => bits;
}
