//! The rule as a boolean circuit, run on 512 cells at once.
//!
//! One bit holds one cell, so one gate on three vectors works on 512 cells side by side.
//!
//! - [`circuit`] says which gates make a generation. It knows nothing of CPUs.
//! - [`gates`] is what a circuit is built from.
//! - [`vector`] is 512 cells, and [`cpu`] has the few instructions that differ between CPUs.
//!
//! Engines only arrange cells and call the circuit. An engine enters [`with_kernel!`] once for a
//! good stretch of work, and all that it calls in there must be `#[inline(always)]`, closures
//! included, or it is compiled without the CPU's vector instructions.

pub(crate) mod circuit;
pub(crate) mod cpu;
pub(crate) mod gates;
mod transpose;
pub(crate) mod vector;

pub(crate) use circuit::{Circuit, Row};
pub use cpu::Backend;
pub(crate) use cpu::{Cpu, prefetch, with_cpu};
pub(crate) use gates::Wires;
pub(crate) use transpose::transpose;
pub(crate) use vector::{LANES, Vector, Words};

use crate::Rule;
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
