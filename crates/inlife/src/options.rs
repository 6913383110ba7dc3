//! How a run is carried out. Nothing here changes a result.

use crate::{Backend, Edges, Error, Result, Rule};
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
    /// The most bytes that cells and caches may take; by default there is no cap.
    pub max_memory: Option<usize>,
    /// The engine for the infinite plane.
    pub engine: Engine,
    /// Where bounded boards run.
    pub device: Device,
    /// Called often, on the caller's thread, with the share of the run that is done, from 0 to 1.
    /// `Break` ends the run at a whole generation, with [`Error::Interrupted`].
    pub progress: Option<&'a (dyn Fn(f64) -> ControlFlow<()> + Sync)>,
}

impl Options<'_> {
    /// Reports progress, and gives the caller's answer: for a part of a run to pass its own on.
    pub(crate) fn show(&self, share_done: f64) -> ControlFlow<()> {
        self.progress.map_or(ControlFlow::Continue(()), |progress| progress(share_done))
    }

    /// Reports progress, and fails if the caller wants to stop.
    #[inline]
    pub(crate) fn report(&self, share_done: f64) -> Result<()> {
        if self.show(share_done).is_break() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// All that a run needs to know but the cells and the number of generations.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub rule: Rule,
    pub edges: Edges,
    pub options: &'a Options<'a>,
}

/// An algorithm for the infinite plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Whichever is faster, judged again and again during the run.
    #[default]
    Auto,
    /// Steps the tiles that are changing: best for chaos.
    Tiles,
    /// Remembers the future of every square that it meets: best for order.
    HashLife,
}

/// The processor that runs bounded boards and batches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The CPU's vector units.
    #[default]
    Cpu,
    /// A GPU, for boards with dead or torus edges. It needs the cargo feature `gpu`.
    /// [`gpu_adapter`](crate::gpu_adapter) says which one.
    Gpu,
}
