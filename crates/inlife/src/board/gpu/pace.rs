//! How many generations go in one submission.
//!
//! A system's watchdog kills a submission that keeps the GPU busy for too long, and a GPU that also
//! draws the desktop stutters well before that. Speeds differ a thousandfold between adapters, so a
//! run starts with one generation and sizes each submission from the time that the last one took.

use std::time::Duration;

/// How long a submission should take, with all its launches.
const TARGET: Duration = Duration::from_millis(25);

/// How many times more generations than the last a submission may have. A short one is timed badly.
const MAX_GROWTH: f64 = 8.0;

/// The generations for the next submission, if `generations` took `elapsed`. A launch has at most
/// `launch_generations`.
pub fn next_generations(generations: u32, elapsed: Duration, launch_generations: u32) -> u32 {
    let growth = TARGET.div_duration_f64(elapsed).min(MAX_GROWTH);
    let next = ((f64::from(generations) * growth) as u32).max(1);
    // A short launch moves as many cells to and from memory as a full one.
    if next > launch_generations { next - next % launch_generations } else { next }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations in the first submissions, on a device with this time for one generation.
    fn schedule(generation: Duration) -> Vec<u32> {
        let next = |&last: &u32| Some(next_generations(last, generation * last, 16));
        std::iter::successors(Some(1), next).take(6).collect()
    }

    #[test]
    fn submissions_grow_to_the_whole_launches_that_fit_in_25_ms() {
        // 833 generations take 25 ms, and 832 make 52 launches.
        assert_eq!(schedule(Duration::from_micros(30)), [1, 8, 64, 512, 832, 832]);
    }

    #[test]
    fn a_slow_device_gets_part_of_a_launch_but_at_least_one_generation() {
        assert_eq!(schedule(Duration::from_millis(2)), [1, 8, 12, 12, 12, 12]);
        assert_eq!(schedule(Duration::from_secs(1)), [1; 6]);
    }

    #[test]
    fn a_device_that_slows_down_gets_less_at_once() {
        assert_eq!(next_generations(1600, Duration::from_millis(100), 16), 400);
    }

    #[test]
    fn a_clock_that_did_not_tick_gives_only_the_usual_growth() {
        assert_eq!(next_generations(16, Duration::ZERO, 16), 128);
    }
}
