//! The infinite plane, on every engine, against the reference and against known answers.

use inlife::{Backend, BigInt, BigUint, Board, Device, Edges, Engine, Error, Options};
use inlife::{Plane, Rect, Rule};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const ENGINES: [Engine; 3] = [Engine::Tiles, Engine::HashLife, Engine::Auto];
const GLIDER: &str = ".o./..o/ooo";
const ACORN: &str = ".o/...o/oo..ooo";
/// One row that grows for ever.
const LINE: &str = "oooooooo.ooooo...ooo......ooooooo.ooooo";

fn picture(rows: &str) -> Plane {
    let mut plane = Plane::default();
    for (y, row) in rows.split('/').enumerate() {
        row.match_indices('o').for_each(|(x, _)| plane.set(x, y, true).unwrap());
    }
    plane
}

fn soup(width: usize, height: usize, seed: u64) -> Plane {
    let board = Board::random(width, height, 0.5, seed, None).unwrap();
    Plane::from_board(&board, (-40).into(), (-17).into()).unwrap()
}

fn rect(x: impl Into<BigInt>, y: impl Into<BigInt>, width: usize, height: usize) -> Rect {
    Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

fn on(engine: Engine) -> Options<'static> {
    Options { engine, ..Options::default() }
}

fn after(plane: &Plane, generations: u64, options: &Options) -> Plane {
    let mut later = plane.try_clone().unwrap();
    later.advance_with(generations, options).unwrap();
    later
}

/// All that there is to know of a plane.
fn contents(plane: &Plane) -> (BigUint, BigUint, Option<Rect>, Board) {
    let bounds = plane.bounding_box();
    let board = plane.to_board(&bounds.clone().unwrap_or_default(), None).unwrap();
    (plane.generation().clone(), plane.population(), bounds, board)
}

/// What the reference makes of a window that the pattern stays inside. It takes B0 literally.
fn by_reference(plane: &Plane, window: &Rect, generations: u64) -> Board {
    let (rule, first) = (plane.rule(), u64::try_from(plane.generation()).unwrap());
    let background = |at: u64| rule.next_state(0) && (at % 2 == 1 || rule.next_state(511));
    let mut board = plane.to_board(window, None).unwrap();
    let row = |y| (0..board.width()).map(|x| board.get(x, y) != background(first)).collect();
    let mut grid: Vec<Vec<bool>> = (0..board.height()).map(row).collect();
    for _ in 0..generations {
        grid = inlife::reference::next(&grid, rule, Edges::Torus);
    }
    for (y, row) in grid.iter().enumerate() {
        for (x, &alive) in row.iter().enumerate() {
            board.set(x, y, alive != background(first + generations));
        }
    }
    board
}

/// A table with no symmetry, with the given answers for an empty square and for a full one.
fn random_rule(seed: u64, ends: [bool; 2]) -> Rule {
    let bits = Board::random(512, 1, 0.4, seed, None).unwrap();
    Rule::from_fn(|square| if square % 511 == 0 { ends[square / 511] } else { bits.get(square, 0) })
}

#[test]
fn every_engine_agrees_with_the_reference_on_every_instruction_set_and_kind_of_rule() {
    let named = ["B3/S23", "B36/S23", "B2/S", "B1/S012345678", "B2-a/S12", "B013/S2", "B0123/S238"];
    let tables = [[false, false], [true, false], [true, true]].map(|ends| random_rule(7, ends));
    let rules = named.iter().map(|name| name.parse::<Rule>().unwrap()).chain(tables);
    for (seed, rule) in (0..).zip(rules) {
        let runs = [(0u8, 1), (1, 1), (1, 8), (0, 23), (1, 50)];
        for (index, (first, generations)) in runs.into_iter().cycle().take(15).enumerate() {
            // The smaller ones start in a single block, or are just too large for it.
            let mut start = match index / runs.len() {
                0 => soup(49 + seed, 33 - seed, seed as u64),
                1 => soup(3 + seed % 3, 5, seed as u64),
                _ => soup(23 + seed % 3, 25 - seed % 4, seed as u64),
            };
            if index / runs.len() == 1 {
                // This puts cells in every quarter of the tree.
                [(-41, -18), (-41, -16), (-39, -18)]
                    .iter()
                    .for_each(|&(x, y)| start.set(x, y, true).unwrap());
            }
            start.set_rule(rule);
            start.set_generation(first.into());
            let reach = generations as i64 + 2;
            let window =
                rect(-40 - reach, -17 - reach, 60 + 2 * reach as usize, 33 + 2 * reach as usize);
            let expected = by_reference(&start, &window, generations);
            for (backend, engine) in
                Backend::available().into_iter().flat_map(|b| ENGINES.map(|e| (b, e)))
            {
                let end = after(&start, generations, &Options { backend, ..on(engine) });
                let case = format!("{rule}, {generations} from {first}, {engine:?} on {backend}");
                assert_eq!(end.to_board(&window, None).unwrap(), expected, "{case}");
                assert_eq!(end.population(), expected.population().into(), "{case}");
            }
        }
    }
}

#[test]
fn engines_and_step_lengths_can_be_mixed_with_edits_in_between() {
    let (mut plane, window) = (soup(30, 30, 1), rect(-100, -80, 150, 150));
    for (turn, generations) in
        [1, 1, 1, 16, 16, 8, 3, 3, 32, 1, 7, 9, 17, 2].into_iter().enumerate()
    {
        if turn % 5 == 4 {
            plane.set(-30, turn, !plane.get(-30, turn)).unwrap();
        }
        let expected = by_reference(&plane, &window, generations);
        plane.advance_with(generations, &on(ENGINES[turn / 3 % 3])).unwrap();
        assert_eq!(plane.to_board(&window, None).unwrap(), expected, "turn {turn}");
        let (columns, rows) = expected.bounding_box().unwrap();
        let (x, y) = (&window.x + columns.start, &window.y + rows.start);
        assert_eq!(plane.bounding_box(), Some(rect(x, y, columns.len(), rows.len())));
    }
}

#[test]
fn the_instruction_set_and_so_the_size_of_tiles_can_change_between_runs() {
    let (mut plane, window) = (soup(70, 50, 2), rect(-130, -110, 250, 240));
    for (generations, backend) in
        [4, 12, 5, 8, 16, 3, 9].into_iter().zip(Backend::available().into_iter().cycle())
    {
        let expected = by_reference(&plane, &window, generations);
        plane.advance_with(generations, &Options { backend, ..on(Engine::Tiles) }).unwrap();
        assert_eq!(plane.to_board(&window, None).unwrap(), expected, "{generations} on {backend}");
    }
}

#[test]
fn engines_agree_on_soups_that_settle_and_are_hit_by_their_own_gliders() {
    for (side, generations) in [(20, 3001), (97, 2500), (200, 1203)] {
        let start = soup(side, side, side as u64);
        let wanted = contents(&after(&start, generations, &on(Engine::HashLife)));
        for (backend, engine) in
            Backend::available().into_iter().flat_map(|b| ENGINES.map(|e| (b, e)))
        {
            let found = contents(&after(&start, generations, &Options { backend, ..on(engine) }));
            assert!(found == wanted, "soup {side}, {engine:?} on {backend}");
        }
    }
}

/// Each of its later leaps is long enough for threads.
fn busy_start(rule: &str) -> (Plane, u64) {
    let mut start = soup(800, 600, 5);
    start.set_rule(rule.parse().unwrap());
    (start, 1003)
}

fn hashlife_on(threads: usize) -> Options<'static> {
    Options { threads: Some(threads), ..on(Engine::HashLife) }
}

#[test]
fn hashlife_gives_the_same_cells_on_any_number_of_threads() {
    for rule in ["B3/S23", "B013/S2"] {
        let (start, generations) = busy_start(rule);
        let generations = if rule == "B3/S23" { generations } else { 301 };
        let expected = after(&start, generations, &on(Engine::Tiles));
        for threads in [2, 3, 40] {
            let later = after(&start, generations, &hashlife_on(threads));
            assert!(contents(&later) == contents(&expected), "{rule} on {threads}");
        }
    }
}

#[test]
fn hashlife_on_threads_goes_on_after_being_stopped_and_within_a_memory_limit() {
    let (start, _) = busy_start("B3/S23");
    let expected = contents(&after(&start, 4096, &on(Engine::Tiles)));
    // After a leap as long as its last, the next has threads from its start.
    let mut plane = after(&start, 2048, &hashlife_on(4));
    let (polls, caller) = (AtomicUsize::new(0), std::thread::current().id());
    let stop_soon = |_| {
        assert_eq!(std::thread::current().id(), caller);
        match polls.fetch_add(1, Relaxed) {
            ..10 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    let stopped =
        plane.advance_with(2048_u32, &Options { progress: Some(&stop_soon), ..hashlife_on(4) });
    assert!(matches!(stopped, Err(Error::Interrupted)));
    // The same leap must not wait for the squares that the stopped threads had claimed.
    plane.advance_with(4096_u32 - plane.generation(), &hashlife_on(4)).unwrap();
    assert!(contents(&plane) == expected);
    let tight = Options { max_memory: Some(16 << 20), ..hashlife_on(4) };
    assert!(contents(&after(&start, 4096, &tight)) == expected);
}

#[test]
fn a_panic_in_the_progress_callback_ends_hashlifes_threads() {
    let (mut plane, generations) = busy_start("B3/S23");
    let polls = AtomicUsize::new(0);
    let progress = |_| {
        assert!(polls.fetch_add(1, Relaxed) < 600);
        ControlFlow::Continue(())
    };
    let options = Options { progress: Some(&progress), ..hashlife_on(4) };
    let run = std::panic::AssertUnwindSafe(|| plane.advance_with(4 * generations, &options));
    assert!(std::panic::catch_unwind(run).is_err());
    let reached = u64::try_from(plane.generation()).unwrap();
    plane.advance_with(200_u8, &hashlife_on(4)).unwrap();
    let expected = after(&busy_start("B3/S23").0, reached + 200, &on(Engine::Tiles));
    assert!(contents(&plane) == contents(&expected));
}

#[test]
fn threads_do_not_change_the_result() {
    let start = soup(1500, 1400, 3);
    let on_threads = |count| Options { threads: Some(count), ..on(Engine::Tiles) };
    assert!(
        contents(&after(&start, 43, &on_threads(3)))
            == contents(&after(&start, 43, &on_threads(1)))
    );
}

#[test]
fn the_acorn_leaves_633_cells() {
    for engine in ENGINES {
        assert_eq!(after(&picture(ACORN), 5206, &on(engine)).population(), 633u32.into());
    }
}

#[test]
fn a_glider_flies_on_past_any_machine_word() {
    for (engine, log2) in [(Engine::Auto, 66), (Engine::HashLife, 66), (Engine::Auto, 1000)] {
        let mut plane = picture(GLIDER);
        plane.advance_with(BigUint::from(1u8) << log2, &on(engine)).unwrap();
        plane.advance_with(40u8, &on(Engine::Tiles)).unwrap();
        let corner: BigInt = (BigInt::from(1) << (log2 - 2)) + 10;
        assert_eq!(plane.bounding_box(), Some(rect(corner.clone(), corner.clone(), 3, 3)));
        assert!(plane.get(&corner + 1, corner.clone()) && !plane.get(corner.clone(), corner));
        assert_eq!(contents(&plane).3, contents(&picture(GLIDER)).3);
    }
}

#[test]
fn what_passes_the_limits_is_refused_and_the_plane_is_kept() {
    let mut plane = picture(GLIDER);
    let edge: BigInt = (BigInt::from(1) << 1016) - 1;
    assert!(matches!(plane.set(&edge + 1, 0, true), Err(Error::TooBig(_))));
    let outcome = plane.advance_with(BigUint::from(1u8) << 1001, &Options::default());
    assert!(matches!(outcome, Err(Error::TooBig(_))));
    assert!(contents(&plane) == contents(&picture(GLIDER)));

    (0..3).for_each(|y| plane.set(edge.clone(), y, true).unwrap());
    assert!(matches!(plane.advance(1), Err(Error::TooBig(_))));
    assert_eq!((plane.population(), plane.generation()), (8u8.into(), &BigUint::ZERO));
}

#[test]
fn cells_far_apart_and_on_either_side_of_every_border_keep_their_places() {
    let far: BigInt = BigInt::from(1) << 200;
    let mut places = [-65, -64, -33, -32, -1, 0, 1, 2, 32, 33, 64, 65].map(BigInt::from).to_vec();
    places.extend([-far.clone(), far]);
    for (x, y) in places.iter().flat_map(|x| places.iter().map(move |y| (x, y))) {
        let board = Board::random(70, 35, 0.5, 5, None).unwrap();
        let mut plane = Plane::from_board(&board, x.clone(), y.clone()).unwrap();
        assert_eq!(plane.to_board(&rect(x.clone(), y.clone(), 70, 35), None).unwrap(), board);
        assert_eq!(plane.get(x + 69, y + 34), board.get(69, 34));
        plane.set(x - 1, y - 2, true).unwrap();
        assert_eq!(plane.bounding_box(), Some(rect(x - 1, y - 2, 71, 37)));
        assert_eq!(plane.population(), (board.population() + 1).into());
    }
}

#[test]
fn endless_growth_is_exact_under_a_tiny_memory_cap() {
    for engine in [Engine::HashLife, Engine::Auto] {
        let capped = Options { max_memory: Some(400_000), ..on(engine) };
        assert_eq!(after(&picture(LINE), 1 << 20, &capped).population(), 233_292u32.into());
    }
    let start = soup(64, 64, 2);
    for engine in ENGINES {
        let capped = after(&start, 1000, &Options { max_memory: Some(400_000), ..on(engine) });
        assert!(contents(&capped) == contents(&after(&start, 1000, &Options::default())));
    }
}

#[test]
fn a_pattern_that_outgrows_the_cap_is_left_at_a_whole_generation() {
    let mut start = soup(30, 30, 4);
    start.set_rule("B2/S".parse().unwrap());
    for engine in ENGINES {
        let mut plane = start.try_clone().unwrap();
        let outcome =
            plane.advance_with(100_000u32, &Options { max_memory: Some(200_000), ..on(engine) });
        assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{engine:?}");
        let reached = plane.generation().try_into().unwrap();
        assert!(reached > 0 && contents(&plane) == contents(&after(&start, reached, &on(engine))));
    }
}

#[test]
fn a_pattern_too_wide_for_tiles_is_refused_for_want_of_memory_not_for_its_width() {
    let mut plane = soup(64, 64, 1);
    plane.set(1_u128 << 100, 0, true).unwrap();
    let outcome = plane.advance_with(64u8, &Options { max_memory: Some(1000), ..on(Engine::Auto) });
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{outcome:?}");
}

#[test]
fn under_any_memory_limit_a_run_ends_at_a_whole_generation_and_can_go_on() {
    for rule in ["B3/S23", "B013/S2"] {
        let mut start = soup(90, 70, 8);
        start.set_rule(rule.parse().unwrap());
        let wanted = after(&start, 45, &Options::default());
        for (engine, step) in ENGINES.into_iter().flat_map(|it| (0..30).map(move |n| (it, n))) {
            let (mut plane, max_memory) = (start.clone(), Some(step * step * 200));
            let outcome = plane.advance_with(45u8, &Options { max_memory, ..on(engine) });
            assert!(matches!(outcome, Ok(()) | Err(Error::OutOfMemory { .. })), "{outcome:?}");
            plane.advance_with(45u8 - plane.generation(), &on(engine)).unwrap();
            assert!(contents(&plane) == contents(&wanted), "{rule}, {engine:?}, {max_memory:?}");
        }
    }
}

#[test]
fn an_interrupted_run_is_left_at_a_whole_generation() {
    let start = soup(300, 300, 6);
    for engine in ENGINES {
        let shares = Mutex::new(Vec::new());
        let progress = |share: f64| {
            shares.lock().unwrap().push(share);
            if share > 0.01 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut plane = start.try_clone().unwrap();
        let outcome =
            plane.advance_with(4000u32, &Options { progress: Some(&progress), ..on(engine) });
        assert!(matches!(outcome, Err(Error::Interrupted)), "{engine:?}");
        assert!(shares.lock().unwrap().is_sorted());
        let reached = plane.generation().try_into().unwrap();
        assert!((1..4000).contains(&reached));
        assert!(contents(&plane) == contents(&after(&start, reached, &on(Engine::Tiles))));
    }
}

#[test]
fn an_empty_or_dying_plane_reaches_any_generation() {
    for (engine, rows) in ENGINES.into_iter().flat_map(|engine| [(engine, ""), (engine, "oo")]) {
        let plane = after(&picture(rows), u64::MAX, &on(engine));
        assert_eq!((plane.generation(), plane.bounding_box()), (&u64::MAX.into(), None));
    }
}

#[test]
fn a_plane_is_not_run_on_the_cpu_when_the_gpu_is_asked_for() {
    let (mut plane, device) = (picture(GLIDER), Device::Gpu);
    let outcome = plane.advance_with(4u8, &Options { device, ..Options::default() });
    assert!(outcome.unwrap_err().to_string().contains("only bounded boards"));
    assert!(contents(&plane) == contents(&picture(GLIDER)));
}
