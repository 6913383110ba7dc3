//! A run on the device, from the caller's words and back to them.
//!
//! It goes in batches of generations. Between two batches, a copy of the boards is read back to see
//! which have begun to repeat. A batch goes in rounds of submissions; between two rounds the caller
//! hears of progress and may stop.

use super::device::Device;
use super::pace::Round;
use super::resident::Resident;
use crate::board::Shape;
use crate::board::advance::{LARGEST_WATCHED, RepeatWatch};
use crate::memory::Zeroed;
use crate::options::Job;
use crate::{Error, Result};
use num_traits::{ToPrimitive, Zero};
use std::ops::{Range, RemAssign, SubAssign};
use std::time::Instant;

/// The generations in a batch: enough for reading back to cost little beside them.
const BATCH_GENERATIONS: u32 = 1 << 14;

/// A number of generations: `u64` or `BigUint`.
pub trait Count: ToPrimitive + Zero + SubAssign<u64> + RemAssign<u64> {
    fn at_most(&self, most: u32) -> u32 {
        crate::count::at_most(self, most.into()) as u32
    }
}

impl<N: ToPrimitive + Zero + SubAssign<u64> + RemAssign<u64>> Count for N {}

/// Advances the boards that lie end to end in `words`, each by its count in `left`.
///
/// If the run is interrupted, `left` says how far each has still to go. After any other error
/// `words` is as it was.
pub fn advance(
    (width, height): (usize, usize),
    words: &mut [u64],
    left: &mut [impl Count],
    job: &Job,
) -> Result<()> {
    let shape = Shape::of(width, height, job.edges).ok_or_else(|| {
        Error::Invalid("the GPU runs only boards with dead or torus edges".into())
    })?;
    advance_on(&*Device::shared()?, shape, words, left, job)
}

pub fn advance_on(
    device: &Device,
    shape: Shape,
    words: &mut [u64],
    left: &mut [impl Count],
    job: &Job,
) -> Result<()> {
    let (bytes, limit) = (size_of_val(words), job.options.max_memory.unwrap_or(usize::MAX));
    if bytes > limit / 2 {
        return Err(Error::TooBig(format!(
            "copying the cells to the GPU and back needs {} MiB, and the memory limit is {} MiB",
            (2 * bytes).div_ceil(1 << 20),
            limit >> 20
        )));
    }
    // Watching takes two more copies.
    let watched = bytes / left.len() <= LARGEST_WATCHED && bytes <= limit / 4;
    let total = left.iter().map(|left| left.to_f64().unwrap_or(f64::INFINITY)).fold(0.0, f64::max);
    let boards = Resident::new(device, shape, words, job)?;
    let mut run = Run { boards, round: Round::FIRST, now: 0 };
    let mut watches = Vec::new();
    let outcome = loop {
        let outcome = run.run_batch(left, |now| job.options.report(now as f64 / total));
        if outcome.is_err() || left.iter().all(Zero::is_zero) {
            break outcome;
        }
        if watched && left.iter().any(|left| left.at_most(BATCH_GENERATIONS) == BATCH_GENERATIONS) {
            let mut copy = Zeroed::new(words.len())?;
            run.boards.download(&mut copy)?;
            watches.resize_with(left.len(), RepeatWatch::default);
            let boards = copy.chunks(words.len() / left.len());
            for ((board, watch), left) in boards.zip(&mut watches).zip(&mut *left) {
                if let Some(period) = watch.period(board, run.now) {
                    *left %= period;
                }
            }
        }
    };
    if let Ok(()) | Err(Error::Interrupted) = outcome {
        run.boards.download(words)?;
    }
    outcome
}

struct Run<'a> {
    boards: Resident<'a>,
    /// The size of the next round.
    round: Round,
    /// The generations since the start.
    now: u64,
}

impl Run<'_> {
    /// Runs a batch of generations, or as much as `report` allows, and takes that from each count.
    fn run_batch(
        &mut self,
        left: &mut [impl Count],
        report: impl Fn(u64) -> Result<()>,
    ) -> Result<()> {
        let counts: Vec<u32> = left.iter().map(|left| left.at_most(BATCH_GENERATIONS)).collect();
        self.boards.set_counts(&counts);
        let (length, mut done) = (counts.iter().copied().max().unwrap_or(0), 0);
        let mut outcome = Ok(());
        while done < length && outcome.is_ok() {
            let end = length.min(done + self.round.generations);
            outcome =
                report(self.now).and_then(|()| self.run_round(done..end)).map(|()| done = end);
        }
        left.iter_mut().zip(counts).for_each(|(left, count)| *left -= count.min(done).into());
        outcome
    }

    fn run_round(&mut self, generations: Range<u32>) -> Result<()> {
        let round = Round { generations: generations.end - generations.start, ..self.round };
        let began = Instant::now();
        self.boards.advance(generations, round.slices as usize)?;
        let each_piece = began.elapsed() / self.boards.pieces() as u32;
        self.round = round.next(each_piece, self.boards.launch_generations());
        self.now += u64::from(round.generations);
        Ok(())
    }
}
