//! How much work goes in one submission.
//!
//! A system's watchdog kills a submission that keeps the GPU busy for too long, and a GPU that also
//! draws the desktop stutters well before that. Speeds differ widely between adapters, so a run
//! starts small and sizes each round of submissions from the time that the last one took.

use super::plan::HALO;
use std::time::Duration;

/// How long a submission should take, with all its launches.
const TARGET: Duration = Duration::from_millis(25);

/// How many times more work than the last a submission may have. A short one is timed badly.
const MAX_GROWTH: f64 = 8.0;

/// A launch moves its cells to and from memory however few generations it runs. So where this many
/// would take too long, launches cover fewer cells instead of fewer generations.
const MIN_GENERATIONS: u32 = HALO as u32;

/// The work between two waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub generations: u32,
    /// The submissions for each piece. If there are several, each launches a slice of its workgroups.
    pub slices: u32,
}

impl Round {
    /// The smallest: each submission does as much work as one generation of a piece.
    pub const FIRST: Self = Self { generations: MIN_GENERATIONS, slices: MIN_GENERATIONS };

    /// The round to follow this one, which took `elapsed` for each piece. A launch runs at most
    /// `launch_generations`.
    pub fn next(self, elapsed: Duration, launch_generations: u32) -> Self {
        let growth = TARGET.div_duration_f64(elapsed / self.slices).min(MAX_GROWTH);
        let fitting = (f64::from(self.generations) / f64::from(self.slices) * growth) as u32;
        if fitting < MIN_GENERATIONS {
            let slices = MIN_GENERATIONS.div_ceil(fitting.max(1));
            return Self { generations: MIN_GENERATIONS, slices };
        }
        let short_launch =
            if fitting > launch_generations { fitting % launch_generations } else { 0 };
        Self { generations: fitting - short_launch, slices: 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations and slices of the first rounds, on a device with this time for a generation.
    fn schedule(generation: Duration) -> Vec<(u32, u32)> {
        let next = |last: &Round| Some(last.next(generation * last.generations, 16));
        let rounds = std::iter::successors(Some(Round::FIRST), next);
        rounds.map(|round| (round.generations, round.slices)).take(6).collect()
    }

    #[test]
    fn submissions_grow_to_the_whole_launches_that_fit_in_25_ms() {
        // 833 generations take 25 ms, and 832 make 52 launches.
        let wanted = [(16, 16), (16, 2), (64, 1), (512, 1), (832, 1), (832, 1)];
        assert_eq!(schedule(Duration::from_micros(30)), wanted);
    }

    #[test]
    fn a_slow_device_gets_slices_of_a_piece_and_not_fewer_generations() {
        assert_eq!(schedule(Duration::from_millis(6))[1..], [(16, 4); 5]);
        assert_eq!(schedule(Duration::from_secs(1)), [(16, 16); 6]);
    }

    #[test]
    fn a_device_that_slows_down_gets_less_at_once() {
        let next = Round { generations: 1600, slices: 1 }.next(Duration::from_millis(100), 16);
        assert_eq!(next, Round { generations: 400, slices: 1 });
    }

    #[test]
    fn a_clock_that_did_not_tick_gives_only_the_usual_growth() {
        let next = Round { generations: 16, slices: 1 }.next(Duration::ZERO, 16);
        assert_eq!(next, Round { generations: 128, slices: 1 });
    }
}
