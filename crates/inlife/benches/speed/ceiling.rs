//! The speed of a core that did nothing but Life's gates, in billions of cells a second.

use crate::timing::fastest;
use fearless_simd::{Level, prelude::*};
use inlife::Backend;
use std::hint::black_box;

const ROUNDS: usize = 100_000;

/// The gates in a round. Each waits for one that is several before it, so the core is never idle.
const GATES: usize = 12;

pub fn ceiling(backend: Backend) -> f64 {
    // The gates that a vector of cells takes, and how many cells go through a gate in a second.
    let (gates, speed) = match backend.to_string().as_str() {
        #[cfg(target_arch = "x86_64")]
        "avx512" => (8.0, three_input_gates(Level::new().as_avx512().unwrap())),
        #[cfg(target_arch = "x86_64")]
        "avx2" => (17.0, two_input_gates(Level::new().as_avx2().unwrap())),
        #[cfg(target_arch = "x86_64")]
        "sse2" => (17.0, two_input_gates(Level::new().as_sse2().unwrap())),
        name => {
            let speed = fearless_simd::dispatch!(Level::baseline(), simd => two_input_gates(simd));
            (if name == "neon" { 12.0 } else { 17.0 }, speed)
        }
    };
    speed / gates / 1e9
}

fn cells_a_second(vector_bits: usize, run: impl Fn()) -> f64 {
    (ROUNDS * GATES * vector_bits) as f64 / fastest(|| (), |()| run()).0
}

fn two_input_gates<S: Simd>(simd: S) -> f64 {
    cells_a_second(64 * S::u64s::LEN, || {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut wires = black_box([S::u64s::splat(simd, 1); GATES]);
                for _ in 0..black_box(ROUNDS) {
                    for at in 0..GATES {
                        // A mixture, so that the compiler finds no gate that it can leave out.
                        let (own, other) = (wires[at], wires[(at + 5) % GATES]);
                        wires[at] = [own ^ other, own & other, own | other][at % 3];
                    }
                }
                black_box(wires);
            },
        )
    })
}

#[cfg(target_arch = "x86_64")]
fn three_input_gates(cpu: fearless_simd::Avx512) -> f64 {
    use std::arch::x86_64::{_mm512_set1_epi64, _mm512_ternarylogic_epi64};
    fearless_simd::kernel!(
        fn gates(_cpu: Avx512) {
            let [a, b, mut wires @ ..] = black_box([_mm512_set1_epi64(1); GATES + 2]);
            for _ in 0..black_box(ROUNDS) {
                for wire in &mut wires {
                    *wire = _mm512_ternarylogic_epi64::<0xB6>(*wire, a, b);
                }
            }
            black_box(wires);
        }
    );
    cells_a_second(512, || gates(cpu))
}
