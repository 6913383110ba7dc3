//! The instruction sets, and the few operations that some of them do better than portable code.

use super::{LANES, Vector, gates};
use fearless_simd::{Level, Simd};
use std::fmt;

/// An instruction set that this CPU has. The default is the fastest.
///
/// ```
/// for backend in inlife::Backend::available() {
///     println!("{backend}"); // avx512, avx2, sse2, neon or portable
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backend(pub(crate) Level);

impl Backend {
    /// Every instruction set that can run here, fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self).collect()
    }
}

impl Default for Backend {
    #[inline]
    fn default() -> Self {
        Self(Level::new())
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fn name<C: Cpu>(_: C) -> &'static str {
            C::NAME
        }
        f.pad(with_cpu!(self, |cpu| name(cpu)))
    }
}

/// Runs `$body`, which is compiled once for each instruction set.
macro_rules! with_cpu {
    ($backend:expr, |$cpu:ident| $body:expr) => {{
        match $backend.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($cpu) => $crate::kernel::with_cpu!(@enter $cpu, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($cpu) => $crate::kernel::with_cpu!(@enter $cpu, $body),
            level => {
                let $cpu = $crate::kernel::cpu::baseline(level);
                $crate::kernel::with_cpu!(@enter $cpu, $body)
            }
        }
    }};
    (@enter $cpu:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($cpu, #[inline(always)] || $body)
    };
}
pub(crate) use with_cpu;

/// Asks for the `count` values from `start` on, without waiting. They need not exist.
#[inline(always)]
pub fn prefetch<T>(start: *const T, count: usize) {
    let cpu = baseline(Level::baseline());
    for offset in (0..count * size_of::<T>()).step_by(64) {
        cpu.prefetch(start.wrapping_byte_add(offset));
    }
}

/// Proof that an instruction set is present, with the operations that differ between them.
pub trait Cpu: Simd {
    const NAME: &str;
    /// Whether 32 vectors fit in registers.
    const ROOMY: bool = false;
    /// Whether `gate` is one instruction.
    const THREE_INPUTS: bool = false;

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Vector<Self>, b: Vector<Self>, c: Vector<Self>) -> Vector<Self> {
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

    /// Lane `i` of the result is `words[lanes[i]]`.
    #[inline(always)]
    fn permute(self, words: &[u64; LANES], lanes: &[u64; LANES]) -> Vector<Self> {
        let mut chosen = [0; LANES];
        for (word, &lane) in chosen.iter_mut().zip(lanes) {
            *word = words[lane as usize % LANES];
        }
        Vector::new(self, &chosen)
    }

    /// Asks for the cache line that holds `value`, without waiting for it.
    #[inline(always)]
    fn prefetch<T>(self, _value: *const T) {}
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    use super::{Cpu, LANES, Level, Vector};
    use fearless_simd::{Avx2, Avx512, SimdInto, Sse2, kernel};
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    type Wide = Vector<Avx512>;

    /// Calls one AVX-512 intrinsic on some vectors.
    macro_rules! intrinsic {
        ($([$constant:ident])? $name:ident$(::<$immediate:tt>)?($first:ident $(, $rest:ident)*)) => {{
            kernel!(
                #[inline(always)]
                fn call$(<const $constant: i32>)?(cpu: Avx512, $first: Wide $(, $rest: Wide)*) -> Wide {
                    Vector($name$(::<$immediate>)?($first.0.into() $(, $rest.0.into())*).simd_into(cpu))
                }
            );
            call$(::<$constant>)?($first.0.simd, $first $(, $rest)*)
        }};
    }

    kernel!(
        #[inline(always)]
        fn prefetch(_cpu: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    impl Cpu for Avx512 {
        const NAME: &str = "avx512";
        const ROOMY: bool = true;
        const THREE_INPUTS: bool = true;

        #[inline(always)]
        fn gate<const TABLE: i32>(a: Wide, b: Wide, c: Wide) -> Wide {
            intrinsic!([TABLE] _mm512_ternarylogic_epi64::<TABLE>(a, b, c))
        }

        #[inline(always)]
        fn funnel_left(lanes: Wide, below: Wide) -> Wide {
            intrinsic!(_mm512_shldi_epi64::<1>(lanes, below))
        }

        #[inline(always)]
        fn funnel_right(lanes: Wide, above: Wide) -> Wide {
            intrinsic!(_mm512_shrdi_epi64::<1>(lanes, above))
        }

        #[inline(always)]
        fn permute(self, words: &[u64; LANES], lanes: &[u64; LANES]) -> Wide {
            let (words, lanes) = (Vector::new(self, words), Vector::new(self, lanes));
            intrinsic!(_mm512_permutexvar_epi64(lanes, words))
        }

        #[inline(always)]
        fn prefetch<T>(self, value: *const T) {
            prefetch(baseline(Level::Avx512(self)), value.cast());
        }
    }

    impl Cpu for Avx2 {
        const NAME: &str = "avx2";

        #[inline(always)]
        fn prefetch<T>(self, value: *const T) {
            prefetch(baseline(Level::Avx2(self)), value.cast());
        }
    }

    impl Cpu for Sse2 {
        const NAME: &str = "sse2";

        #[inline(always)]
        fn prefetch<T>(self, value: *const T) {
            prefetch(self, value.cast());
        }
    }

    #[inline(always)]
    pub fn baseline(level: Level) -> Sse2 {
        level.as_sse2().expect("every x86 target that Rust supports well has SSE2")
    }
}
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) use x86::baseline;

#[cfg(target_arch = "aarch64")]
impl Cpu for fearless_simd::Neon {
    const NAME: &str = "neon";
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub(crate) fn baseline(level: Level) -> impl Cpu {
    level.as_neon().expect("every 64-bit Arm has NEON")
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
impl Cpu for fearless_simd::Fallback {
    const NAME: &str = "portable";
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
pub(crate) fn baseline(_: Level) -> impl Cpu {
    fearless_simd::Fallback::new()
}
