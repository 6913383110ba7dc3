//! Sharing a range of soups among threads, so that what is finished is always one unbroken range.

use super::haul::{Haul, Tally};
use super::worker::Worker;
use crate::Result;
use crate::run::threads::lock;
use crate::run::{Context, Options};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The fewest and the most soups that a thread takes at a time. Between those, it takes this share of
/// what it has done or of what is left, so that neither Ctrl-C nor the end wastes much.
const CHUNK_SOUPS: [u64; 2] = [4, 512];
const CHUNK_SHARE: u64 = 16;

/// What a thread needs for the largest soup.
const WORKER_BYTES: usize = 48 << 20;

/// The chunks that threads have handed in.
struct Progress<'a> {
    haul: &'a mut Haul,
    /// The first soup that is not in the haul.
    next: u64,
    /// Chunks that wait for an earlier one, by their first soups, each with its end.
    waiting: BTreeMap<u64, (u64, BTreeMap<String, Tally>)>,
}

impl Progress<'_> {
    fn hand_in(&mut self, soups: Range<u64>, found: BTreeMap<String, Tally>) {
        self.waiting.insert(soups.start, (soups.end, found));
        while let Some((end, found)) = self.waiting.remove(&self.next) {
            self.haul.add_range(std::mem::replace(&mut self.next, end)..end);
            self.haul.add_objects(&found);
        }
    }
}

impl Haul {
    /// Runs the soups with these numbers on all cores, and adds what they leave. The result does not
    /// depend on the threads or the CPU.
    ///
    /// If it fails or is stopped, the haul has an unbroken range of them from the first on, and no
    /// others. Each soup has a bound on its work, and one that passes it is named by how it grows.
    pub fn search(&mut self, soups: Range<u64>, options: &Options) -> Result<()> {
        self.check_is_new(&soups)?;
        let total = soups.end.saturating_sub(soups.start);
        let settings = Self::new(&self.root, self.symmetry, self.rule)?;
        options.run(0, |context| {
            let threads =
                context.threads_for(usize::try_from(total / CHUNK_SOUPS[0]).unwrap_or(usize::MAX));
            let left = Mutex::new(soups.clone());
            let take_chunk = || {
                let mut left = lock(&left);
                let start = left.start;
                let all = left.end.checked_sub(left.start).filter(|&all| all > 0)?;
                let share = all.min(start - soups.start) / CHUNK_SHARE / threads as u64;
                left.start += share.clamp(CHUNK_SOUPS[0], CHUNK_SOUPS[1]).min(all);
                Some(start..left.start)
            };
            let progress =
                Mutex::new(Progress { haul: self, next: soups.start, waiting: BTreeMap::new() });
            let done = AtomicU64::new(0);
            let report =
                |_| match context.part(done.load(Relaxed) as f64 / total as f64..1.0).poll() {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                };
            let context = Context { progress: Some(&report), ..context.on_one_thread() };
            context.try_for_each_job(threads, WORKER_BYTES, 0..threads, |_, context| {
                let mut worker = Worker::new(&settings, context)?;
                while let Some(chunk) = take_chunk() {
                    let found = worker.search(chunk.clone(), context)?;
                    done.fetch_add(chunk.end - chunk.start, Relaxed);
                    lock(&progress).hand_in(chunk, found);
                }
                Ok(())
            })
        })
    }
}
