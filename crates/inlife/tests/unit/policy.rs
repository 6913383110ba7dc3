//! The choice between tiles and HashLife, on made-up engines and a fake clock.

use super::*;

/// What a run cost, in seconds on each engine.
#[derive(Debug, Default)]
struct Bill {
    tiles: f64,
    hashlife: f64,
}

const LEAVES: f64 = 1000.0;
const PACE: f64 = 5e-6;

/// Runs `total` generations. `leap_seconds` gives the time of a leap from its first generation
/// and its length.
fn simulate(total: f64, is_soup: bool, leap_seconds: impl Fn(f64, f64) -> f64) -> Bill {
    let (mut policy, mut bill, mut longest_leap) = (Policy::default(), Bill::default(), 16.0);
    let different_leaves = if is_soup { LEAVES } else { LEAVES / 4.0 };
    let mut now = Situation { left: total, leaves: LEAVES, different_leaves, ..Default::default() };
    (now.cells, now.nodes) = (LEAVES * if is_soup { 500.0 } else { 20.0 }, 1.3 * different_leaves);
    while now.left > 0.0 {
        now.next_leap = now.left.min(longest_leap);
        match policy.choose(&now) {
            Choice::MoveToTiles => now.on_tiles = true,
            Choice::MoveToTree => (now.on_tiles, longest_leap) = (false, 16.0),
            Choice::LengthenLeaps { log2_length } => longest_leap = 2f64.powi(log2_length as i32),
            Choice::TimeTiles => policy.record_pace(&now, Some(PACE)),
            Choice::StepTiles { log2_length } => {
                assert!(now.on_tiles);
                let generations = now.left.min(2f64.powi(log2_length as i32));
                policy.record_steps(generations, generations * PACE);
                (bill.tiles, now.left) = (bill.tiles + generations * PACE, now.left - generations);
            }
            Choice::Leap { most_seconds } => {
                let needed = leap_seconds(total - now.left, now.next_leap);
                let generations = if needed <= most_seconds { now.next_leap } else { 0.0 };
                policy.record_leap(&now, generations, needed.min(most_seconds));
                (bill.hashlife, now.left) =
                    (bill.hashlife + needed.min(most_seconds), now.left - generations);
                longest_leap = longest_leap.max(2.0 * generations);
            }
        }
    }
    bill
}

#[test]
fn hashlife_costs_little_where_it_never_wins() {
    for total in [1e2, 1e3, 1e4, 1e5, 1e6, 1e8] {
        // Its turns double in length up to the allowance, so together they lose about twice that.
        // Later retries add an eighth.
        for (is_soup, most_share) in [(true, 0.25), (false, 0.5)] {
            let bill = simulate(total, is_soup, |_, length| 10.0 * PACE * length);
            assert!(
                bill.hashlife <= most_share * total * PACE + 2.0 * LEAVES * CONVERSION_SECONDS,
                "{total} {is_soup}: {bill:?}"
            );
        }
    }
}

#[test]
fn hashlife_keeps_a_run_that_it_wins() {
    let bill = simulate(1e15, false, |_, _| 1e-3);
    assert!(bill.tiles == 0.0 && bill.hashlife < 0.1, "{bill:?}");
}

#[test]
fn hashlife_takes_over_soon_after_a_soup_settles() {
    for settles_at in [1e4, 1e5, 1e6] {
        let leap = |at, length| if at < settles_at { 10.0 * PACE * length } else { 1e-3 };
        let bill = simulate(1e15, true, leap);
        assert!(bill.tiles + bill.hashlife < 6.0 * settles_at * PACE, "{settles_at}: {bill:?}");
    }
}
