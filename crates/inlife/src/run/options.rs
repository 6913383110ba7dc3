//! How a run is carried out. Nothing here changes a result.

use crate::kernel::Backend;
use crate::words::names;
use std::fmt;
use std::ops::ControlFlow;

/// The resources that a run may use, and a way to watch it.
///
/// ```
/// let one_thread = inlife::Options { threads: Some(1), ..Default::default() };
/// ```
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The most threads to use; by default one a core. Small jobs use fewer.
    pub threads: Option<usize>,
    /// The instruction set; by default the one that `INLIFE_CPU` names, or the fastest.
    pub backend: Backend,
    /// The most bytes that the cells, their copies and caches may take together; by default there
    /// is no limit. A caller's own [`Grid`](crate::Grid) does not count.
    pub max_memory: Option<usize>,
    /// The engine for the infinite plane.
    pub engine: Engine,
    /// Where bounded boards run.
    pub device: Device,
    /// Called often, on the caller's thread, with the share of the run that is done, from 0 to 1.
    /// `Break` ends the run at a whole generation, with [`Error::Interrupted`](crate::Error::Interrupted).
    pub progress: Option<&'a (dyn Fn(f64) -> ControlFlow<()> + Sync)>,
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Options")
            .field("threads", &self.threads)
            .field("backend", &self.backend)
            .field("max_memory", &self.max_memory)
            .field("engine", &self.engine)
            .field("device", &self.device)
            .finish_non_exhaustive()
    }
}

/// An algorithm for the infinite plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Whichever is faster, measured again and again during the run.
    #[default]
    Auto,
    /// Steps the tiles that are changing: best for chaotic patterns.
    Tiles,
    /// Memoises the future of every square that it meets: best for regular patterns.
    HashLife,
}

names!(Engine { "auto": Self::Auto, "tiles": Self::Tiles, "hashlife": Self::HashLife });

/// The processor that runs bounded boards and batches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Device {
    /// The CPU's vector units.
    #[default]
    Cpu,
    /// A GPU, for boards with dead or torus edges. It needs the cargo feature `gpu`.
    /// [`gpu_adapter`](crate::gpu_adapter) says which one.
    Gpu,
}

names!(Device { "cpu": Self::Cpu, "gpu": Self::Gpu });
