//! The context of a run, and the loop that drives every engine.

use super::budget::Scope;
use super::options::{Device, Engine, Options};
use super::route::{ArrayFacts, ArrayRoute, Route};
use crate::kernel::Backend;
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::ops::{ControlFlow, Range};
use std::time::Instant;

/// What some part of a run may use, and how it reports.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub backend: Backend,
    pub engine: Engine,
    pub device: Device,
    pub threads: Option<usize>,
    pub progress: Option<&'a (dyn Fn(f64) -> ControlFlow<()> + Sync)>,
    /// The shares of the whole run that are done when this part starts, and when it ends.
    pub span: (f64, f64),
    /// Tests set it to run a board on an engine that would not be chosen.
    pub route: Option<Route>,
    /// The same for an array, which must suit the engine.
    pub array_route: Option<ArrayRoute>,
    /// Without a clock, the time of some work is the engine's own estimate of it.
    pub has_clock: bool,
}

impl<'a> From<&Options<'a>> for Context<'a> {
    #[inline]
    fn from(&Options { threads, backend, engine, device, progress, .. }: &Options<'a>) -> Self {
        // In a browser, `Instant::now` panics.
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Self {
            backend,
            engine,
            device,
            threads,
            progress,
            span: (0.0, 1.0),
            route: None,
            array_route: None,
            has_clock,
        }
    }
}

impl Options<'_> {
    /// Calls `work` in their context and within their memory limit, on cells that take `held` bytes.
    #[inline(always)]
    pub(crate) fn run<T>(&self, held: usize, work: impl FnOnce(&Context) -> T) -> T {
        let _scope = Scope::enter(self.max_memory, held);
        work(&self.into())
    }
}

impl Context<'_> {
    /// The context for a part of this one's work, given as shares from 0 to 1.
    pub fn part(&self, shares: Range<f64>) -> Self {
        let at = |share| self.span.0 + share * (self.span.1 - self.span.0);
        Self { span: (at(shares.start), at(shares.end)), ..*self }
    }

    /// The context for the first `count` of the `left` generations that this one spans.
    pub fn first(&self, count: u64, left: &BigUint) -> Self {
        self.part(0.0..(count as f64 / roughly(left)).min(1.0))
    }

    /// The context for one of many short jobs that run side by side, and cannot be stopped.
    pub fn on_one_thread(&self) -> Self {
        Self { threads: Some(1), progress: None, ..*self }
    }

    /// Reports that the run has reached this part, and fails if the caller wants to stop.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        match self.progress.map(|progress| progress(self.span.0)) {
            Some(ControlFlow::Break(())) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    /// Calls `step` until it has done `total` generations, or other units of work, and polls before
    /// each call. `step` is given the number that are left. It does a few milliseconds' worth if it
    /// can, and returns how many that was. Its context spans the work that is left.
    pub fn drive<N: Into<BigUint>>(
        &self,
        total: impl Into<BigUint>,
        mut step: impl FnMut(&BigUint, &Context) -> Result<N>,
    ) -> Result<()> {
        let mut left = total.into();
        let total = roughly(&left);
        while !left.is_zero() {
            let context = self.part(1.0 - roughly(&left) / total..1.0);
            context.poll()?;
            left -= step(&left, &context)?.into();
        }
        Ok(())
    }

    /// The engine for a caller's cells.
    #[inline(always)]
    pub fn route_for(&self, array: &ArrayFacts) -> ArrayRoute {
        ArrayRoute::for_array(array, self.array_route, self.device, self.backend.lanes())
    }

    /// Starts to time some work. The result gives the seconds since then, or without a clock the
    /// estimate that is passed to it.
    pub fn stopwatch(&self) -> impl Fn(f64) -> f64 + use<> {
        let start = self.has_clock.then(Instant::now);
        move |estimate| start.map_or(estimate, |start| start.elapsed().as_secs_f64())
    }
}

/// `count`, or `most` if that is less.
#[inline]
pub fn at_most(count: &impl ToPrimitive, most: u64) -> u64 {
    count.to_u64().map_or(most, |count| count.min(most))
}

/// A count as a float, which is finite however large it is.
pub fn roughly(count: &BigUint) -> f64 {
    count.to_f64().map_or(f64::MAX, |count| count.min(f64::MAX))
}
