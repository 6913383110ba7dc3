//! What each instruction set supplies: the width of its vectors, and the few operations that it
//! does better than portable code.

use super::Vector;
use super::gates::{self, Gates};
use bytemuck::Pod;
use fearless_simd::prelude::*;

/// Proof that an instruction set is present, with what differs between them.
pub trait Cpu: Copy + Send + Sync {
    const NAME: &str;
    /// The gates that are one instruction.
    const GATES: Gates = Gates::TwoInput;
    /// Whether there are 32 vector registers, and not 16.
    const HAS_32_REGISTERS: bool = false;
    /// Whether one instruction looks up many bytes in a small table.
    const HAS_BYTE_SHUFFLE: bool = false;
    /// The number of 64-bit words in a vector.
    const LANES: usize = Self::Words::LEN;

    type Simd: Simd;
    /// A register of 64-bit words.
    type Words: SimdInt<Self::Simd, Element = u64, Array: Pod>;

    fn simd(self) -> Self::Simd;

    /// The gate with this truth table.
    #[inline(always)]
    fn gate<const TABLE: i32>([a, b, c]: [Vector<Self>; 3]) -> Vector<Self> {
        gates::from_two_input_gates::<TABLE, _>(a, b, c)
    }

    /// Shifts each lane up by one bit, taking in the top bit of `below`.
    #[inline(always)]
    fn funnel_left(lanes: Vector<Self>, below: Vector<Self>) -> Vector<Self> {
        lanes << 1 | below >> 63
    }

    /// Shifts each lane down by one bit, taking in the lowest bit of `above`.
    #[inline(always)]
    fn funnel_right(lanes: Vector<Self>, above: Vector<Self>) -> Vector<Self> {
        lanes >> 1 | above << 63
    }

    /// Lane `i` of the result is lane `sources[i]` of `lanes`.
    #[inline(always)]
    fn permute(lanes: Vector<Self>, sources: Vector<Self>) -> Vector<Self> {
        let mut chosen = lanes;
        for lane in 0..Self::LANES {
            chosen.lanes[lane] = lanes.lanes[sources.lanes[lane] as usize % Self::LANES];
        }
        chosen
    }
}

/// Asks for the `count` values from `start` on, without waiting. They need not exist.
#[inline(always)]
pub fn prefetch<T>(start: *const T, count: usize) {
    for line in 0..(count * size_of::<T>()).div_ceil(64) {
        native::prefetch_line(start.wrapping_byte_add(64 * line).cast());
    }
}

pub(crate) use native::baseline;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod native {
    use super::{Cpu, Gates, Vector};
    use fearless_simd::{Avx2, Avx512, Level, Sse2, kernel, prelude::*, u64x2, u64x4, u64x8};
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    /// Calls one intrinsic on some vectors of the instruction set `$set`.
    macro_rules! intrinsic {
        (
            $set:ident $([$constant:ident])?,
            $name:ident$(::<$immediate:tt>)?($first:ident $(, $rest:ident)*)
        ) => {{
            kernel!(
                #[inline(always)]
                fn call$(<const $constant: i32>)?(
                    cpu: $set, $first: Vector<$set> $(, $rest: Vector<$set>)*
                ) -> Vector<$set> {
                    let lanes = $name$(::<$immediate>)?($first.lanes.into() $(, $rest.lanes.into())*);
                    $first.with(lanes.simd_into(cpu))
                }
            );
            call$(::<$constant>)?($first.cpu, $first $(, $rest)*)
        }};
    }

    impl Cpu for Avx512 {
        const NAME: &str = "avx512";
        const GATES: Gates = Gates::ThreeInput;
        const HAS_32_REGISTERS: bool = true;
        const HAS_BYTE_SHUFFLE: bool = true;

        type Simd = Self;
        type Words = u64x8<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }

        #[inline(always)]
        fn gate<const TABLE: i32>([a, b, c]: [Vector<Self>; 3]) -> Vector<Self> {
            intrinsic!(Avx512[TABLE], _mm512_ternarylogic_epi64::<TABLE>(a, b, c))
        }

        #[inline(always)]
        fn funnel_left(lanes: Vector<Self>, below: Vector<Self>) -> Vector<Self> {
            intrinsic!(Avx512, _mm512_shldi_epi64::<1>(lanes, below))
        }

        #[inline(always)]
        fn funnel_right(lanes: Vector<Self>, above: Vector<Self>) -> Vector<Self> {
            intrinsic!(Avx512, _mm512_shrdi_epi64::<1>(lanes, above))
        }

        #[inline(always)]
        fn permute(lanes: Vector<Self>, sources: Vector<Self>) -> Vector<Self> {
            intrinsic!(Avx512, _mm512_permutexvar_epi64(sources, lanes))
        }
    }

    impl Cpu for Avx2 {
        const NAME: &str = "avx2";
        const HAS_BYTE_SHUFFLE: bool = true;

        type Simd = Self;
        type Words = u64x4<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }

        /// The instruction moves halves of words, so word `n` is asked for as `2n` and `2n + 1`.
        #[inline(always)]
        fn permute(lanes: Vector<Self>, sources: Vector<Self>) -> Vector<Self> {
            let halves = sources << 1 | sources << 33 | Vector::splat(lanes.cpu, 1 << 32);
            intrinsic!(Avx2, _mm256_permutevar8x32_epi32(lanes, halves))
        }
    }

    impl Cpu for Sse2 {
        const NAME: &str = "sse2";

        type Simd = Self;
        type Words = u64x2<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }
    }

    pub type Baseline = Sse2;

    #[inline(always)]
    pub fn baseline() -> Baseline {
        Level::baseline().as_sse2().expect("every x86 target that Rust supports well has SSE2")
    }

    #[inline(always)]
    pub fn prefetch_line(address: *const i8) {
        kernel!(
            #[inline(always)]
            fn prefetch(_cpu: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        prefetch(baseline(), address);
    }
}

#[cfg(target_arch = "aarch64")]
mod native {
    use super::{Cpu, Gates, Vector, gates};
    use crate::kernel::neon::select;
    use fearless_simd::{Level, Neon, u64x2};

    impl Cpu for Neon {
        const NAME: &str = "neon";
        const GATES: Gates = Gates::TwoInputAndSelect;
        const HAS_32_REGISTERS: bool = true;
        const HAS_BYTE_SHUFFLE: bool = true;

        type Simd = Self;
        type Words = u64x2<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }

        #[inline(always)]
        fn gate<const TABLE: i32>([a, b, c]: [Vector<Self>; 3]) -> Vector<Self> {
            match TABLE {
                gates::SELECT => select(a, b, c),
                gates::MAJORITY => select(a ^ c, b, a),
                _ => gates::from_two_input_gates::<TABLE, _>(a, b, c),
            }
        }
    }

    pub type Baseline = Neon;

    #[inline(always)]
    pub fn baseline() -> Baseline {
        Level::baseline().as_neon().expect("every 64-bit Arm has NEON")
    }

    /// Stable Rust has no intrinsic for it.
    pub fn prefetch_line(_: *const i8) {}
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod native {
    use super::Cpu;
    use fearless_simd::u64x2;

    // WebAssembly cannot ask what it runs on, so the build decides.
    #[cfg(not(target_feature = "simd128"))]
    pub type Baseline = fearless_simd::Fallback;
    #[cfg(target_feature = "simd128")]
    pub type Baseline = fearless_simd::WasmSimd128;

    impl Cpu for Baseline {
        const NAME: &str = if cfg!(target_feature = "simd128") { "simd128" } else { "portable" };
        const HAS_BYTE_SHUFFLE: bool = cfg!(target_feature = "simd128");

        type Simd = Self;
        type Words = u64x2<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }
    }

    #[inline(always)]
    pub fn baseline() -> Baseline {
        #[cfg(target_feature = "simd128")]
        return fearless_simd::Level::baseline().as_wasm_simd128().expect("the build has SIMD128");
        #[cfg(not(target_feature = "simd128"))]
        Baseline::new()
    }

    pub fn prefetch_line(_: *const i8) {}
}

/// The vector shape and the gates of AVX-512 in portable code, so that any CPU can test the
/// layouts and circuits that AVX-512 runs.
#[cfg(feature = "emulated-avx512")]
#[derive(Clone, Copy)]
pub struct EmulatedAvx512;

#[cfg(feature = "emulated-avx512")]
impl Cpu for EmulatedAvx512 {
    const NAME: &str = "emulated-avx512";
    const GATES: Gates = Gates::ThreeInput;
    const HAS_32_REGISTERS: bool = true;

    type Simd = native::Baseline;
    type Words = fearless_simd::u64x8<Self::Simd>;

    #[inline(always)]
    fn simd(self) -> Self::Simd {
        baseline()
    }

    /// Not inlined, since speed is beside the point and the engines take minutes to compile if it is.
    #[inline(never)]
    fn gate<const TABLE: i32>([a, b, c]: [Vector<Self>; 3]) -> Vector<Self> {
        let mut output = Vector::splat(a.cpu, 0);
        for case in 0..8 {
            if TABLE >> case & 1 == 1 {
                let input = |wires: Vector<Self>, bit| if case & bit == 0 { !wires } else { wires };
                output = output | (input(a, 4) & input(b, 2) & input(c, 1));
            }
        }
        output
    }
}
