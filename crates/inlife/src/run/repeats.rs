//! Finding that a run has begun to repeat, so that the rest of it can be skipped.

use super::buffer::Buffer;
use foldhash::HashMap;
use num_bigint::BigUint;
use std::hash::BuildHasher;

/// The largest board, in bytes, that is copied to find a repeat.
pub const LARGEST_COMPARED: usize = 16 << 20;

/// Brent's cycle finder: it keeps one earlier state, and renews it ever more rarely. If there is no
/// memory for that, it finds nothing.
#[derive(Default)]
pub struct RepeatFinder {
    earlier: Option<Buffer<u64>>,
    /// When that was saved, in generations since the start of the run.
    saved_at: u64,
}

impl RepeatFinder {
    /// Looks at the cells, `now` generations into the run. Gives a number of generations after
    /// which they are known to return.
    pub fn period(&mut self, words: &[u64], now: u64) -> Option<u64> {
        if self.earlier.as_deref() == Some(words) && now > self.saved_at {
            return Some(now - self.saved_at);
        }
        if Self::is_due(now.into(), self.saved_at.into()) && size_of_val(words) <= LARGEST_COMPARED
        {
            match &mut self.earlier {
                Some(earlier) if earlier.len() == words.len() => earlier.copy_from_slice(words),
                earlier => {
                    // Freed first, so that there are never two copies.
                    *earlier = None;
                    *earlier = Buffer::copy_of(words).ok();
                }
            }
            self.saved_at = now;
        }
        None
    }

    /// Whether a state that was saved at that time should be renewed `now`.
    pub fn is_due(now: u128, saved_at: u128) -> bool {
        now >= saved_at + saved_at / 2
    }

    /// As [`RepeatFinder::period`], but gives the generations of as many whole periods as fit in `left`.
    pub fn skip(&mut self, words: &[u64], now: u64, left: &BigUint) -> BigUint {
        self.period(words, now).map_or(BigUint::ZERO, |period| left - left % period)
    }

    /// When the state that it compares with was saved.
    pub fn saved_at(&self) -> u64 {
        self.saved_at
    }
}

/// A board is compared with an earlier one this often, which costs about 1%.
const COMPARE_EVERY: u64 = 512;

/// Hashes are first noted when a run is this long, and only if it will be this many times as long.
const FIRST_NOTING: u64 = 1 << 15;
const NOTING_REPAID: u64 = 16;

/// A [`RepeatFinder`] for a board that is looked at only now and then.
///
/// Alone, that finds a period only at a common multiple with the gap between looks. So in a long run
/// this also notes the hash of every generation of one gap: a later look must land on one of those.
#[derive(Default)]
pub struct PeriodFinder {
    repeats: RepeatFinder,
    /// When each hash was seen, and when the noting of them ends.
    hashes: HashMap<u64, u64>,
    noting_until: u64,
    /// Cells whose hash was among those, their likely period, and when it will have passed.
    suspect: Option<(Buffer<u64>, u64, u64)>,
}

impl PeriodFinder {
    /// The generations from `now` to the next look.
    pub fn wait(&self, now: u64) -> u64 {
        let usual = if now < self.noting_until { 1 } else { COMPARE_EVERY - now % COMPARE_EVERY };
        self.suspect.as_ref().map_or(usual, |(.., due)| usual.min(due - now))
    }

    /// Looks at the cells, if it is time to. Gives a number of generations after which they return.
    pub fn period(&mut self, words: &[u64], now: u64, left: &BigUint) -> Option<u64> {
        if let Some((cells, period, _)) = self.suspect.take_if(|(.., due)| *due == now)
            && *cells == *words
        {
            return Some(period);
        } else if now <= self.noting_until {
            self.hashes.insert(self.hashes.hasher().hash_one(words), now);
        }
        if !now.is_multiple_of(COMPARE_EVERY)
            || *left < COMPARE_EVERY.into()
            || size_of_val(words) > LARGEST_COMPARED
        {
            return None;
        }
        if self.suspect.is_none() && !self.hashes.is_empty() {
            let seen =
                self.hashes.get(&self.hashes.hasher().hash_one(words)).filter(|&&then| then < now);
            self.suspect = seen
                .and_then(|then| Some((Buffer::copy_of(words).ok()?, now - then, 2 * now - then)));
        }
        if now >= FIRST_NOTING.max(4 * self.noting_until) && left / NOTING_REPAID > now.into() {
            self.hashes.clear();
            self.noting_until = now + COMPARE_EVERY;
        }
        self.repeats.period(words, now)
    }
}

/// A state of a board, and a number of generations after which it is known to return.
pub struct Cycle {
    cells: Buffer<u64>,
    period: u64,
}

impl Cycle {
    /// The cycle of these cells, if there is memory for it and its period is slow to find: if that is long, or
    /// the board is large.
    pub fn worth_keeping(words: &[u64], period: u64) -> Option<Self> {
        (period > 8 * COMPARE_EVERY || words.len() >= 1 << 11)
            .then(|| Buffer::copy_of(words).ok().map(|cells| Self { cells, period }))?
    }

    /// Its period, if these are its cells.
    pub fn period_of(&self, words: &[u64]) -> Option<u64> {
        (*self.cells == *words).then_some(self.period)
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes()
    }
}
