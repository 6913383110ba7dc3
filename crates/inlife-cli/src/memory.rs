//! How much memory a run may take.

use crate::numbers;

#[derive(clap::Args)]
pub struct Memory {
    /// The most memory to use, such as 512M or 4G [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = numbers::bytes)]
    max_memory: Option<usize>,
}

impl Memory {
    pub fn limit(&self) -> Option<usize> {
        self.max_memory.or_else(inlife::safe_memory)
    }
}
