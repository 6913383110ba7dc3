//! Bounded boards and batches on a graphics card.
//!
//! A single board is a batch of one. From the caller down:
//!
//! - `run` paces the launches, reports progress, and skips ahead once a board repeats.
//! - `resident` is the boards while they are on the card, in the pieces that `plan` cuts them into.
//! - `shader` writes the program for a rule, with gates that `netlist` takes from the kernel.
//! - `card` is the adapter, and all that speaks to wgpu.

#[cfg(feature = "gpu")]
mod card;
#[cfg(feature = "gpu")]
mod netlist;
#[cfg(feature = "gpu")]
mod plan;
#[cfg(feature = "gpu")]
mod resident;
#[cfg(feature = "gpu")]
mod run;
#[cfg(feature = "gpu")]
mod shader;
#[cfg(all(test, feature = "gpu"))]
mod tests;

use crate::Result;
#[cfg(not(feature = "gpu"))]
pub(crate) use absent::advance;
#[cfg(feature = "gpu")]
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
    #[cfg(feature = "gpu")]
    return Ok(card::Card::shared()?.name.clone());
    #[cfg(not(feature = "gpu"))]
    Err(absent::error())
}

#[cfg(not(feature = "gpu"))]
mod absent {
    use crate::{Error, Result, options::Job};

    pub fn error() -> Error {
        Error::Gpu("this build of inlife has no GPU support: build it with `--features gpu`".into())
    }

    pub fn advance<N>(_: (usize, usize), _: &mut [u64], _: &mut [N], _: &Job) -> Result<()> {
        Err(error())
    }
}
