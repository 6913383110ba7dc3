//! How much memory a run may take.

use crate::numbers;
use inlife::Options;

#[derive(Clone, Copy, clap::Args)]
pub struct Memory {
    /// The most memory to use, such as 512M or 4G [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = numbers::bytes)]
    max_memory: Option<usize>,
}

impl Memory {
    /// Calls `work` within the limit, which counts all that it holds at once.
    pub fn run<T>(self, work: impl FnOnce(&Options) -> T) -> T {
        let max_memory = self.max_memory.or_else(inlife::safe_memory);
        inlife::with_memory_limit(max_memory, || {
            work(&Options { max_memory, ..Options::default() })
        })
    }
}
