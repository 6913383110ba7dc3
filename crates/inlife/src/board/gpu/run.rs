//! A run on the device, from the caller's words and back to them.
//!
//! It goes in batches of generations. Between two batches, a copy of the boards is read back to see
//! which have begun to repeat. A batch goes in rounds of submissions; between two rounds the caller
//! hears of progress and may stop.

use super::device::Device;
use super::pace::Round;
use super::resident::Resident;
use crate::board::Job;
use crate::board::Shape;
use crate::run::budget::Reservation;
use crate::run::buffer::Buffer;
use crate::run::context::at_most;
use crate::run::repeats::{LARGEST_COMPARED, RepeatFinder};
use crate::{BigUint, Context, Error, Result};
use num_traits::ToPrimitive;
use std::ops::{Range, RemAssign, SubAssign};
use std::time::Instant;

/// The generations in a batch: enough for reading back to cost little beside them.
const BATCH_GENERATIONS: u32 = 1 << 14;

/// A number of generations: `u64` or `BigUint`.
pub trait Count:
    ToPrimitive + Ord + Clone + Into<BigUint> + SubAssign<u64> + RemAssign<u64>
{
}

impl Count for u64 {}
impl Count for BigUint {}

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
    if !job.edges.are_untwisted() {
        return Err(Error::Invalid("the GPU runs only boards with dead or torus edges".into()));
    }
    let shape = Shape::of(width, height, job.edges);
    advance_on(&*Device::shared()?, shape, words, left, job)
}

pub fn advance_on<N: Count>(
    device: &Device,
    shape: Shape,
    words: &mut [u64],
    left: &mut [N],
    job: &Job,
) -> Result<()> {
    let _staging = Reservation::new(size_of_val(words))
        .map_err(|error| error.for_purpose("copying the cells to the GPU and back"))?;
    let boards = Resident::new(device, shape, words, job)?;
    let mut run = Submissions { boards, round: Round::FIRST, now: 0 };
    let longest = |left: &[N]| left.iter().max().cloned().map_or(BigUint::ZERO, N::into);
    let (words_each, mut finders) = (words.len() / left.len(), Vec::new());
    let outcome = job.context.drive(longest(left), |before, context| {
        run.run_batch(left, &context.first(BATCH_GENERATIONS.into(), before))?;
        if longest(left) >= BATCH_GENERATIONS.into()
            && 8 * words_each <= LARGEST_COMPARED
            && let Ok(mut copy) = Buffer::zeroed(words.len())
        {
            run.boards.download(&mut copy)?;
            finders.resize_with(left.len(), RepeatFinder::default);
            for ((board, finder), left) in copy.chunks(words_each).zip(&mut finders).zip(&mut *left)
            {
                finder.period(board, run.now).into_iter().for_each(|period| *left %= period);
            }
        }
        Ok(before - longest(left))
    });
    if let Ok(()) | Err(Error::Interrupted) = outcome {
        run.boards.download(words)?;
    }
    outcome
}

struct Submissions<'a> {
    boards: Resident<'a>,
    /// The size of the next round.
    round: Round,
    /// The generations since the start.
    now: u64,
}

impl Submissions<'_> {
    /// Runs a batch of generations, unless it is stopped, and takes what it ran from each count.
    fn run_batch(&mut self, left: &mut [impl Count], context: &Context) -> Result<()> {
        let counts = left.iter().map(|left| at_most(left, BATCH_GENERATIONS.into()) as u32);
        let counts = Vec::from_iter(counts);
        self.boards.set_counts(&counts);
        let (length, mut done) = (counts.iter().copied().max().unwrap_or(0), 0);
        let outcome = context.drive(length, |_, _| {
            let generations = self.round.generations.min(length - done);
            self.run_round(done..done + generations)?;
            done += generations;
            Ok(generations)
        });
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
