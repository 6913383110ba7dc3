//! `Board` against the reference.

use crate::soups::{after, assert_same, cells, rules, soup};
use inlife::{Axis, Backend, BigUint, Board, Edges, Error, Options, Rule};
use std::ops::ControlFlow;

fn start(width: usize, height: usize, rule: Rule, edges: Edges) -> Board {
    let mut board = soup(width, height, (width * 31 + height) as u64);
    board.set_rule(rule);
    board.set_edges(edges).unwrap();
    board
}

/// A run that is long enough to go through a panel, and not a generation at a time.
fn long_run(width: usize) -> u64 {
    if width <= 512 { 33 } else { 11 }
}

/// Compares every instruction set with the reference after each of these runs.
fn check(width: usize, height: usize, rule: Rule, edges: Edges, runs: &[u64]) {
    let board = start(width, height, rule, edges);
    let mut boards: Vec<_> = Backend::available()
        .into_iter()
        .map(|backend| (backend, board.try_clone().unwrap()))
        .collect();
    let mut wanted = cells(&board);
    for &run in runs {
        wanted = after(&wanted, run, rule, edges);
        for (backend, board) in &mut boards {
            board.advance_with(run, &Options { backend: *backend, ..Options::default() }).unwrap();
            let context = format!("{width}x{height} {edges:?} {rule} +{run} on {backend}");
            assert_same(&cells(board), &wanted, &context);
            assert_eq!(
                board.population(),
                wanted.concat().iter().filter(|&&cell| cell).count() as u64
            );
        }
    }
}

#[test]
fn boards_either_side_of_each_word_and_piece_match_the_reference() {
    let widths = [
        1, 2, 3, 61, 62, 63, 64, 65, 127, 128, 129, 191, 192, 193, 255, 256, 257, 384, 511, 512,
        513, 577,
    ];
    for (index, width) in widths.into_iter().enumerate() {
        for height in [1, 2, 3, 4, 7, 8, 9, 16, 17, 64, 65] {
            for edges in [Edges::Dead, Edges::Torus] {
                check(width, height, rules()[(index + height) % 3], edges, &[1, long_run(width)]);
            }
        }
    }
}

#[test]
fn boards_either_side_of_each_length_of_segment_match_the_reference() {
    for (index, words) in
        [3, 5, 6, 7, 9, 12, 16, 17, 24, 32, 33, 64, 65, 96, 128, 130].into_iter().enumerate()
    {
        for (width, height) in [(64 * words - 1, 3), (64 * words, 2), (64 * words + 1, 1)] {
            for edges in [Edges::Dead, Edges::Torus] {
                check(width, height, rules()[(index + height) % 3], edges, &[1, long_run(width)]);
            }
        }
    }
}

#[test]
fn tall_boards_whose_rows_are_whole_in_each_lane_match_single_steps() {
    for (index, width) in [130, 320, 449, 1000, 2048, 4095, 4200].into_iter().enumerate() {
        for (edges, backend) in [Edges::Dead, Edges::Torus]
            .into_iter()
            .flat_map(|edges| Backend::available().into_iter().map(move |backend| (edges, backend)))
        {
            let [mut board, mut wanted] =
                [(); 2].map(|()| start(width, 700, rules()[index % 2], edges));
            (0..12).for_each(|_| wanted.advance(1).unwrap());
            board.advance_with(12_u8, &Options { backend, ..Options::default() }).unwrap();
            assert!(board == wanted, "{width} {edges:?} on {backend}");
        }
    }
}

#[test]
fn single_steps_on_threads_match_the_reference() {
    let klein = Edges::Klein { mirrored: Axis::Y, shifted: false };
    for (width, height, edges) in
        [(3, 100_001, Edges::Dead), (65, 50_003, klein), (6400, 1001, Edges::Torus)]
    {
        let wanted = after(&cells(&start(width, height, rules()[2], edges)), 1, rules()[2], edges);
        for (threads, backend) in [2, 3].into_iter().zip(Backend::available().into_iter().cycle()) {
            let mut board = start(width, height, rules()[2], edges);
            board
                .advance_with(
                    1_u8,
                    &Options { threads: Some(threads), backend, ..Options::default() },
                )
                .unwrap();
            assert_same(&cells(&board), &wanted, &format!("{width}x{height} on {threads} threads"));
        }
    }
}

#[test]
fn the_rule_the_edges_and_the_instruction_set_can_change_between_single_steps() {
    let (mut board, backends) = (soup(70, 9, 1), Backend::available());
    for turn in 0..24 {
        match turn % 4 {
            1 => board.set_rule(rules()[turn / 4 % 3]),
            3 => board
                .set_edges([Edges::Torus, Edges::CrossSurface, Edges::Dead][turn / 4 % 3])
                .unwrap(),
            _ => {}
        }
        let wanted = after(&cells(&board), 1, board.rule(), board.edges());
        board
            .advance_with(
                1_u8,
                &Options { backend: backends[turn % backends.len()], ..Options::default() },
            )
            .unwrap();
        assert_same(&cells(&board), &wanted, &format!("turn {turn}"));
    }
}

#[test]
fn boards_either_side_of_a_band_and_a_deep_pass_match_the_reference() {
    let sizes = [
        (5, 511),
        (64, 513),
        (33, 2555),
        (128, 3841),
        (130, 2560),
        (1030, 62),
        (1536, 65),
        (2049, 321),
    ];
    for (index, (width, height)) in sizes.into_iter().enumerate() {
        for edges in [Edges::Dead, Edges::Torus] {
            check(width, height, rules()[index % 3], edges, &[1, long_run(width)]);
        }
    }
}

#[test]
fn boards_either_side_of_a_tile_match_the_reference() {
    for (index, width) in [16383, 16384, 16385, 32770].into_iter().enumerate() {
        for edges in [Edges::Dead, Edges::Torus] {
            check(width, 5, rules()[index % 3], edges, &[1, 10]);
        }
    }
}

#[test]
fn a_panel_that_slides_to_the_start_of_its_buffer_is_moved_back() {
    for (width, height) in [(20, 20), (70, 9), (200, 30)] {
        check(width, height, rules()[2], Edges::Torus, &[150]);
    }
}

/// These are too large for the reference, so the engine for single generations stands in for it.
#[test]
fn large_boards_on_any_number_of_threads_match_single_steps() {
    let sizes =
        [(2048, 4100), (4500, 2200), (100, 170_000), (20_001, 130), (16448, 900), (17_000, 4000)];
    for (index, (width, height)) in sizes.into_iter().enumerate() {
        // The largest takes as long as all the others, so it gets only the harder edges, the faster rule
        // and the fastest instruction set.
        let is_largest = index + 1 == sizes.len();
        for edges in [Edges::Torus, Edges::Dead].into_iter().take(if is_largest { 1 } else { 2 }) {
            let rule = rules()[if is_largest { 0 } else { index % 2 }];
            let first = start(width, height, rule, edges);
            let mut wanted = first.clone();
            (0..67).for_each(|_| wanted.advance(1).unwrap());
            for (threads, backend) in
                [1, 2, 3].into_iter().zip(Backend::available().into_iter().cycle().skip(index))
            {
                let backend = if is_largest { Backend::default() } else { backend };
                let mut board = first.clone();
                board
                    .advance_with(
                        67u8,
                        &Options { threads: Some(threads), backend, ..Options::default() },
                    )
                    .unwrap();
                assert!(board == wanted, "{width}x{height} {edges:?} on {threads} threads");
            }
        }
    }
}

fn twisted_edges() -> Vec<Edges> {
    let mut all = vec![Edges::CrossSurface];
    for axis in [Axis::X, Axis::Y] {
        all.extend([-3, 1, 70].map(|by| Edges::ShiftedTorus { along: axis, by }));
        all.extend([false, true].map(|shifted| Edges::Klein { mirrored: axis, shifted }));
    }
    all
}

#[test]
fn a_last_slab_may_be_shorter_than_its_halo() {
    let last_rows = |board: &Board, count: usize| {
        let (mut rows, top) = (Board::new(2048, count).unwrap(), board.height() - count);
        (0..2048 * count)
            .for_each(|at| rows.set(at % 2048, at / 2048, board.get(at % 2048, top + at / 2048)));
        rows
    };
    let mut board = soup(2048, 134_401, 1);
    let mut bottom = last_rows(&board, 1500);
    // So many generations are enough work for all those threads.
    board.advance_with(384_u32, &Options { threads: Some(384), ..Options::default() }).unwrap();
    // The rows that it lacks can have affected only its first 384.
    bottom.advance(384).unwrap();
    assert!(last_rows(&board, 1100) == last_rows(&bottom, 1100));
}

#[test]
fn every_topology_matches_the_reference() {
    let all = twisted_edges();
    for (index, (width, height)) in
        [(1, 1), (2, 3), (8, 8), (64, 65), (128, 7), (129, 62), (256, 9), (300, 131), (16390, 2)]
            .into_iter()
            .enumerate()
    {
        all.iter().for_each(|&edges| check(width, height, rules()[2 - index % 3], edges, &[3]));
        check(height, height, rules()[2], Edges::Sphere, &[3]);
    }
}

#[test]
fn every_topology_matches_the_reference_on_the_smallest_boards() {
    for (width, height) in (0..49).map(|size| (size % 7 + 1, size / 7 + 1)) {
        twisted_edges().into_iter().for_each(|edges| check(width, height, rules()[2], edges, &[4]));
    }
}

#[test]
fn a_sphere_must_be_square() {
    let error = soup(3, 4, 0).set_edges(Edges::Sphere).unwrap_err();
    assert_eq!(error.to_string(), "a sphere must be square, not 3x4");
}

#[test]
fn empty_boards_count_their_generations() {
    for (width, height) in [(0, 0), (0, 5), (5, 0)] {
        let mut board = soup(width, height, 0);
        board.advance(7).unwrap();
        assert_eq!((board.generation(), board.bounding_box()), (&7u8.into(), None));
    }
}

#[test]
fn a_stopped_run_leaves_a_whole_generation() {
    let progress =
        |share: f64| if share > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    for (width, height) in [(100, 100), (17_000, 70)] {
        let mut board = soup(width, height, 1);
        let result = board
            .advance_with(100_000u32, &Options { progress: Some(&progress), ..Options::default() });
        assert!(matches!(result, Err(Error::Interrupted)));
        let reached = u64::try_from(board.generation()).unwrap();
        assert!((1..100_000).contains(&reached));
        let mut wanted = soup(width, height, 1);
        wanted.advance(reached).unwrap();
        assert_eq!(board, wanted);
    }
}

#[test]
fn a_board_that_repeats_can_be_sent_any_distance() {
    // A glider comes home to a 7x9 torus every 4 × 63 generations.
    let glider = |x, y| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].contains(&(x, y));
    let mut board = Board::from_fn(7, 9, glider).unwrap();
    board.set_edges(Edges::Torus).unwrap();
    let far = BigUint::from(10u8).pow(30) + 1u8;
    let wanted =
        after(&cells(&board), (&far % 252u8).try_into().unwrap(), Rule::LIFE, Edges::Torus);
    board.advance_with(far.clone(), &Options::default()).unwrap();
    assert_eq!((cells(&board), board.generation()), (wanted, &far));
}

#[test]
fn a_board_too_big_for_memory_is_refused() {
    assert!(matches!(Board::new(usize::MAX, usize::MAX), Err(Error::OutOfMemory { .. })));
    assert!(matches!(Board::new_within(8192, 1025, Some(1 << 20)), Err(Error::OutOfMemory { .. })));
}

#[test]
fn the_halo_of_a_tall_twisted_board_counts_against_the_memory_limit() {
    // The cells take 8 MiB, and the columns on their two sides 256 KiB.
    let options = Options { max_memory: Some(8300 << 10), threads: Some(1), ..Options::default() };
    let mut board = Board::new(1, 1 << 20).unwrap();
    board.advance_with(1_u8, &options).unwrap();
    board.set_edges(Edges::CrossSurface).unwrap();
    assert!(matches!(board.advance_with(1_u8, &options), Err(Error::OutOfMemory { .. })));
}

#[test]
fn the_standard_soup_has_its_published_population() {
    let mut board = Board::random(1024, 1024, 0.5, 42, None).unwrap();
    board.advance(1000).unwrap();
    assert_eq!(board.population(), 44_797);
}

#[test]
fn a_soup_has_the_density_asked_for() {
    for density in [0.0, 0.01, 0.37, 1.0] {
        let found = Board::random(1000, 1000, density, 5, None).unwrap().population() as f64 / 1e6;
        assert!((found - density).abs() < 0.002, "{found} for {density}");
    }
    assert!(Board::random(1, 1, f64::NAN, 0, None).is_err());
}

#[test]
fn the_bounding_box_spans_the_live_cells() {
    let board =
        Board::from_fn(192, 9, |x, y| [(70, 2), (191, 3), (63, 4), (100, 6)].contains(&(x, y)));
    assert_eq!(board.unwrap().bounding_box(), Some((63..192, 2..7)));
}
