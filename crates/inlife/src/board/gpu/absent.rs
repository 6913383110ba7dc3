//! What takes the place of `run` when the cargo feature `gpu` is off.

use crate::board::Job;
use crate::{Error, Result};

pub fn adapter_name() -> Result<String> {
    Err(Error::Gpu(
        "this build of inlife has no GPU support: build it with `--features gpu`".into(),
    ))
}

pub fn advance<N>(_: (usize, usize), _: &mut [u64], _: &mut [N], _: &Job) -> Result<()> {
    adapter_name().map(drop)
}
