//! Bounded boards and batches on a GPU.
//!
//! A single board is a batch of one. From the caller down:
//!
//! - `run` reports progress and skips ahead once a board repeats; `pace` sizes its submissions.
//! - `resident` is the boards while they are on the device, in the pieces that `plan` cuts them into.
//! - `queue` submits launches and copies, and checks that the device did them all.
//! - `shader` writes the WGSL for a rule, with gates that `netlist` takes from the kernel.
//! - `device` opens the adapter, compiles pipelines and records failures.

#[cfg(feature = "gpu")]
mod device;
#[cfg(feature = "gpu")]
mod netlist;
#[cfg(feature = "gpu")]
mod pace;
#[cfg(feature = "gpu")]
mod plan;
#[cfg(feature = "gpu")]
mod queue;
#[cfg(feature = "gpu")]
mod resident;
#[cfg_attr(not(feature = "gpu"), path = "absent.rs")]
mod run;
#[cfg(feature = "gpu")]
mod shader;
#[cfg(all(test, feature = "gpu"))]
#[path = "../../../tests/unit/gpu.rs"]
mod tests;

use crate::Result;
pub(crate) use run::advance;

/// The name of the adapter that [`Device::Gpu`](crate::Device::Gpu) runs on. The first call opens it.
///
/// ```
/// match inlife::gpu_adapter() {
///     Ok(name) => println!("running on {name}"),
///     Err(why) => println!("{why}"),
/// }
/// ```
///
/// # Errors
/// The cargo feature `gpu` is off, there is no adapter, or this process was forked from one that
/// had opened it.
pub fn gpu_adapter() -> Result<String> {
    run::adapter_name()
}
