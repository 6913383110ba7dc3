//! A run on the device, from the caller's words and back to them.
//!
//! It goes in batches of generations. Between two batches, a copy of the boards is read back to see
//! which have begun to repeat. A batch goes in rounds of submissions; between two rounds the caller
//! hears of progress and may stop.

use super::device::OpenDevice;
use super::pace::Round;
use super::resident::Resident;
use crate::board::{Job, Shape};
use crate::run::{Buffer, Context, RepeatFinder, Reservation, at_most, repeats::LARGEST_COMPARED};
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::{NumAssignOps, ToPrimitive};
use std::time::Instant;

/// The generations in a batch: enough for reading back to cost little beside them.
const BATCH_GENERATIONS: u64 = 1 << 14;

/// A number of generations: `u64` or `BigUint`.
pub trait Count: ToPrimitive + Ord + Clone + Into<BigUint> + NumAssignOps<u64> {}
impl Count for u64 {}
impl Count for BigUint {}

pub fn adapter_name() -> Result<String> {
    Ok(OpenDevice::shared()?.name.clone())
}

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
    advance_on(&*OpenDevice::shared()?, shape, words, left, job)
}

pub fn advance_on<N: Count>(
    device: &OpenDevice,
    shape: Shape,
    words: &mut [u64],
    left: &mut [N],
    job: &Job,
) -> Result<()> {
    let _staging = Reservation::new(size_of_val(words))
        .map_err(|error| error.for_purpose("copying the cells to the GPU and back"))?;
    let mut boards = Resident::new(device, shape, words, job)?;
    let longest = |left: &[N]| left.iter().max().cloned().map_or(BigUint::ZERO, N::into);
    let (words_each, mut round, mut now) = (words.len() / left.len(), Round::FIRST, 0);
    // Each finder also has a block on the heap, with the allocator's overhead.
    let finder_bytes = left.len().saturating_mul(2 * size_of::<RepeatFinder>());
    let (mut finders, mut reservation) = (Vec::new(), Reservation::default());
    let outcome = job.context.drive(longest(left), |before, context| {
        run_batch(&mut boards, &mut round, left, &context.first(BATCH_GENERATIONS, before))?;
        now += BATCH_GENERATIONS;
        if longest(left) >= BATCH_GENERATIONS.into()
            && 8 * words_each <= LARGEST_COMPARED
            && reservation.grow_to(finder_bytes).is_ok()
            && let Ok(mut copy) = Buffer::zeroed(words.len())
        {
            boards.download(&mut copy)?;
            finders.resize_with(left.len(), RepeatFinder::default);
            for ((board, finder), left) in copy.chunks(words_each).zip(&mut finders).zip(&mut *left)
            {
                finder.period(board, now).into_iter().for_each(|period| *left %= period);
            }
        }
        Ok(before - longest(left))
    });
    if let Ok(()) | Err(Error::Interrupted) = outcome {
        boards.download(words)?;
    }
    outcome
}

/// Runs a batch of generations, unless it is stopped, and takes what it ran from each count.
/// `round` is the size of the next round.
fn run_batch(
    boards: &mut Resident,
    round: &mut Round,
    left: &mut [impl Count],
    context: &Context,
) -> Result<()> {
    let counts = Vec::from_iter(left.iter().map(|left| at_most(left, BATCH_GENERATIONS) as u32));
    boards.set_counts(&counts);
    let (length, mut done) = (*counts.iter().max().expect("there is a board"), 0);
    let outcome = context.drive(length, |_, _| {
        let (generations, began) = (round.generations.min(length - done), Instant::now());
        boards.advance(done..done + generations, round.slices as usize)?;
        let each_piece = began.elapsed() / boards.pieces() as u32;
        *round = Round { generations, ..*round }.next(each_piece, boards.launch_generations());
        done += generations;
        Ok(generations)
    });
    left.iter_mut().zip(counts).for_each(|(left, count)| *left -= count.min(done).into());
    outcome
}
