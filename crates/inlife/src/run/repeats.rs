//! Finding that a run has begun to repeat, so that the rest of it can be skipped.

use super::buffer::Buffer;
use num_bigint::BigUint;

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
        if now >= self.saved_at + self.saved_at / 2 && size_of_val(words) <= LARGEST_COMPARED {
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

    /// The same, but gives the generations of as many whole periods as fit in `left`.
    pub fn skip(&mut self, words: &[u64], now: u64, left: &BigUint) -> BigUint {
        self.period(words, now).map_or(BigUint::ZERO, |period| left - left % period)
    }

    /// When the state that it compares with was saved.
    pub fn saved_at(&self) -> u64 {
        self.saved_at
    }
}
