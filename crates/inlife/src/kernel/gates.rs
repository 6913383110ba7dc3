//! The parts that circuits are built from.
//!
//! A gate has three inputs and is named by its truth table: the output for `(a, b, c)` is bit
//! `4a + 2b + c`. AVX-512 does any such gate in one instruction.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// `a ^ b ^ c`: the low bit of the sum.
pub const PARITY: i32 = 0x96;
/// At least two are set: the high bit of the sum.
pub const MAJORITY: i32 = 0xE8;
/// `(a & b) ^ c`.
pub const AND_XOR: i32 = 0x6A;
/// `if a { b } else { c }`.
pub const SELECT: i32 = 0xCA;

/// The gates that some hardware does in one instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gates {
    /// And, or, exclusive or, and and-not.
    TwoInput,
    /// Those, or-not and [`SELECT`].
    #[cfg_attr(not(target_arch = "aarch64"), allow(dead_code))]
    TwoInputAndSelect,
    /// Any gate of three inputs.
    ThreeInput,
}

/// Many wires side by side, one for each cell.
pub trait Wires:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The gates that cost one instruction.
    const GATES: Gates;

    /// Wires like these that carry `bits`, over and over.
    fn constant(self, bits: u64) -> Self;

    /// For each cell, the byte of `table` at a 6-bit address. Both are lowest bit first.
    fn look_up(table: &[u8; 64], address: [Self; 6]) -> [Self; 8];

    /// The gate with this truth table.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        from_two_input_gates::<TABLE, Self>(a, b, c)
    }

    /// `yes` where these wires are set, and `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self::gate::<SELECT>(self, yes, no)
    }
}

/// The named gates, for hardware whose gates have two inputs.
#[inline(always)]
pub fn from_two_input_gates<const TABLE: i32, W: Wires>(a: W, b: W, c: W) -> W {
    match TABLE {
        PARITY => a ^ c ^ b,
        MAJORITY => (a & c) | ((a ^ c) & b),
        SELECT => c ^ (a & (b ^ c)),
        AND_XOR => (a & b) ^ c,
        _ => unreachable!("this gate is only for hardware with three inputs"),
    }
}
