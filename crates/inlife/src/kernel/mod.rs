//! The rule as a boolean circuit, run on a vector register of cells at once.
//!
//! One bit holds one cell, so one gate on AVX2's vectors works on 256 cells side by side.
//!
//! - [`circuit`] says which gates make a generation. It knows nothing of CPUs.
//! - [`gates`] is what a circuit is built from.
//! - [`vector`] is a register of cells, and [`cpu`] has its width and the few instructions that
//!   differ between CPUs.
//! - [`backend`] chooses the instruction set at run time.
//!
//! Engines only arrange cells and call the circuit. An engine enters [`with_kernel!`] once for a
//! good stretch of work, and all that it calls in there must be `#[inline(always)]`, closures
//! included, or it is compiled without the CPU's vector instructions.

pub(crate) mod backend;
pub(crate) mod circuit;
pub(crate) mod cpu;
pub(crate) mod gates;
#[cfg(target_arch = "aarch64")]
mod neon;
mod transpose;
pub(crate) mod vector;

pub use backend::Backend;
pub(crate) use backend::{outlined, with_cpu};
pub(crate) use circuit::{Circuit, Row};
pub(crate) use cpu::{Cpu, prefetch};
pub(crate) use gates::Wires;
pub(crate) use transpose::transpose;
pub(crate) use vector::{CacheLine, MOST_LANES, Stored, Vector};

use crate::rule::Rule;
use circuit::{Life, LifeLike, Table};

/// A rule, ready to run on an instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub backend: Backend,
    pub circuit: AnyCircuit,
}

/// The smallest circuit that computes some rule.
#[derive(Clone, Copy)]
pub(crate) enum AnyCircuit {
    Life(Life),
    LifeLike(LifeLike),
    Table(Table),
}

impl Kernel {
    #[inline]
    pub fn new(rule: &Rule, backend: Backend) -> Self {
        let circuit = if *rule == Rule::LIFE {
            AnyCircuit::Life(Life)
        } else if let Some(counts) = rule.counts() {
            AnyCircuit::LifeLike(LifeLike::new(counts))
        } else {
            AnyCircuit::Table(Table::new(rule))
        };
        Self { backend, circuit }
    }
}

/// Runs `$body`, which is compiled once for each instruction set and circuit.
macro_rules! with_kernel {
    ($kernel:expr, |$cpu:ident, $circuit:ident| $body:expr) => {{
        use $crate::kernel::{AnyCircuit, with_cpu};
        let kernel: &$crate::kernel::Kernel = $kernel;
        match &kernel.circuit {
            AnyCircuit::Life($circuit) => with_cpu!(kernel.backend, |$cpu| $body),
            AnyCircuit::LifeLike($circuit) => with_cpu!(kernel.backend, |$cpu| $body),
            AnyCircuit::Table($circuit) => with_cpu!(kernel.backend, |$cpu| $body),
        }
    }};
}
pub(crate) use with_kernel;
