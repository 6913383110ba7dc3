//! NEON's select, as assembly. The compiler takes the intrinsic apart into and, or and not, rewrites
//! those with their neighbours, and ends with 16 instructions for Life's 12 gates.
#![expect(unsafe_code)]

use super::Vector;
use fearless_simd::{Neon, SimdInto};
use std::arch::aarch64::uint64x2_t;
use std::arch::asm;

/// `yes` where `choice` is set, and `no` elsewhere.
#[inline(always)]
pub fn select(choice: Vector<Neon>, yes: Vector<Neon>, no: Vector<Neon>) -> Vector<Neon> {
    let mut bits = uint64x2_t::from(choice.lanes);
    // SAFETY: The vectors prove that the CPU has NEON, and the instruction touches only registers.
    unsafe {
        asm!(
            "bsl {bits:v}.16b, {yes:v}.16b, {no:v}.16b",
            bits = inout(vreg) bits,
            yes = in(vreg) uint64x2_t::from(yes.lanes),
            no = in(vreg) uint64x2_t::from(no.lanes),
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    choice.with(bits.simd_into(choice.cpu))
}
