//! Large bounded grids with few live cells, against the same cells on a board.

use crate::soups::{self, soup};
use crate::texts::{PATTERN_FORMATS, read, write};
use inlife::{
    Axis, Backend, BigUint, Board, BoundedRule, Bounds, Edges, Extent, Kind, Options, Pattern,
    Rect, Rule, Symmetry, builtin,
};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

const EDGES: [Edges; 10] = [
    Edges::Dead,
    Edges::Torus,
    Edges::ShiftedTorus { along: Axis::X, by: 7 },
    Edges::ShiftedTorus { along: Axis::Y, by: -400 },
    Edges::Klein { mirrored: Axis::X, shifted: false },
    Edges::Klein { mirrored: Axis::X, shifted: true },
    Edges::Klein { mirrored: Axis::Y, shifted: false },
    Edges::Klein { mirrored: Axis::Y, shifted: true },
    Edges::CrossSurface,
    Edges::Sphere,
];

/// A board with a small soup in the middle of each side and, if wanted, in each corner.
fn board_with_soups(edges: Edges, rule: Rule, in_corners: bool) -> Board {
    let (width, height) = if edges == Edges::Sphere { (770, 770) } else { (802, 740) };
    let mut board = Board::new(width, height).unwrap();
    board.set_edges(edges).unwrap();
    board.set_rule(rule);
    for (seed, at) in (0..).zip((0..9).filter(|at| at % 2 == 1 || in_corners && *at != 4)) {
        let (left, top, patch) =
            (at % 3 * (width - 20) / 2, at / 3 * (height - 20) / 2, soup(20, 20, seed));
        (0..400).for_each(|cell| {
            board.set(left + cell % 20, top + cell / 20, patch.get(cell % 20, cell / 20))
        });
    }
    board
}

fn on(name: &str, rule: &str) -> Pattern {
    let mut pattern = builtin::pattern(name).unwrap();
    pattern.set_bounded_rule(rule.parse().unwrap(), Some(32 << 20)).unwrap();
    pattern
}

fn small() -> Options<'static> {
    Options { max_memory: Some(32 << 20), ..Options::default() }
}

fn cells(pattern: &Pattern) -> Vec<(i64, i64)> {
    pattern.cells().unwrap().collect()
}

#[test]
fn every_topology_runs_as_its_board_does() {
    let backends = Vec::from_iter(Backend::available());
    for (index, edges) in EDGES.into_iter().enumerate() {
        // A hexagonal rule is slow, and lacks the symmetry of most edges, so only a few get it.
        let cases = [("B3/S23", false), ("B3/S23", true), ("B2/S34H", false)];
        for (rule, in_corners) in cases.into_iter().take(if index % 8 == 1 { 3 } else { 2 }) {
            let mut board = board_with_soups(edges, rule.parse().unwrap(), in_corners);
            // The board runs on the fastest back end, which has tests of its own.
            let (mut pattern, backend) =
                (Pattern::from(board.clone()), backends[index % backends.len()]);
            for generations in [130, 1, 3, if in_corners { 200 } else { 400 }] {
                board.advance(generations).unwrap();
                pattern
                    .advance_with(generations, &Options { backend, ..Options::default() })
                    .unwrap();
                assert!(
                    pattern.as_board() == Some(&board),
                    "{edges:?} {rule} {in_corners} at {}",
                    board.generation()
                );
                assert_eq!(pattern.generation(), board.generation());
            }
        }
    }
}

/// Such grids are sparse from the start, and so are held on the plane under any rule.
#[test]
fn an_edge_of_a_huge_grid_acts_as_that_of_a_small_one() {
    let lopsided =
        Rule::from_fn(|square| Rule::LIFE.next_state(square) ^ (square == 0b100_010_011));
    for rule in
        [Rule::LIFE, lopsided, "B03/S23".parse().unwrap(), "B0123478/S01234678".parse().unwrap()]
    {
        for edges in
            EDGES.into_iter().filter(|edges| !matches!(edges, Edges::ShiftedTorus { by: -400, .. }))
        {
            // The same soup lies in the top left corner of each, and reaches the other corners only across the edges.
            let [near, far] = [200_i64, 2_000_000_000].map(|side| {
                let mut pattern = Pattern::default();
                let bounds =
                    Some(Bounds { edges, width: Some(side as usize), height: Some(side as usize) });
                pattern.set_bounded_rule(BoundedRule { rule, bounds }, Some(32 << 20)).unwrap();
                let start = Pattern::from(soup(12, 12, 3));
                pattern
                    .set_cells(
                        start.cells().unwrap().map(|(x, y)| (x - side / 2, y - side / 2)),
                        true,
                    )
                    .unwrap();
                pattern.advance_with(37_u8, &small()).unwrap();
                let from_edge = |at: i64| if at < 0 { at + side / 2 } else { at - side / 2 };
                Vec::from_iter(pattern.cells().unwrap().map(|(x, y)| (from_edge(x), from_edge(y))))
            });
            assert_eq!(near, far, "{rule} {edges:?}");
        }
    }
}

#[test]
fn a_run_changes_form_as_the_pattern_grows_and_thins() {
    // Under the first rule a seed fills the board. Under the second nearly all of a soup dies.
    let mut seed = Board::new(512, 512).unwrap();
    (0..64).for_each(|cell| {
        seed.set(250 + cell % 8, 250 + cell / 8, soup(8, 8, 1).get(cell % 8, cell / 8))
    });
    for (mut board, rule) in [(seed, "B2/S"), (soup(512, 512, 2), "B3/S2")] {
        board.set_rule(rule.parse().unwrap());
        board.set_edges(Edges::Torus).unwrap();
        let pattern = Pattern::from(board.clone()).after(5001).unwrap();
        board.advance(5001).unwrap();
        assert!(pattern.as_board() == Some(&board), "{rule}");
    }
}

#[test]
fn the_form_shows_in_no_answer() {
    // The first is a board, and the second has been run for long enough to become sparse.
    let mut board = on("glider", "B3/S23:T400,400");
    board
        .set_cells_of(&builtin::pattern("pulsar").unwrap().shifted(-199, 37).unwrap(), true)
        .unwrap();
    let sparse = board.after(4800).unwrap().shifted(1, 0).unwrap().shifted(-1, 0).unwrap();
    assert_eq!(board, sparse);
    let window =
        inlife::Window { x: (-200).into(), y: (-200).into(), zoom: 4, width: 25, height: 25 };
    assert_eq!(
        board.shifted(3, 5).unwrap().draw(&window),
        sparse.shifted(3, 5).unwrap().draw(&window)
    );
    assert_eq!(
        [&board, &sparse].map(|it| it.classify(5000, &small()).unwrap().period),
        [Some(4800); 2]
    );

    let tight = Options { max_memory: Some(100 << 10), ..Options::default() };
    let gun = on("gosper-gun", "B3/S23:T512,512");
    let mut in_place = gun.clone();
    in_place.advance_with(3000_u32, &tight).unwrap();
    assert_eq!((&in_place, in_place.generation()), (&gun.after(3000).unwrap(), &3000_u32.into()));
    let empty =
        on("diehard", "B3/S23:T512,512").after_with(BigUint::from(1_u8) << 2000, &small()).unwrap();
    assert!(empty.is_empty() && empty.generation().bits() == 2001);
}

#[test]
fn strips_and_cylinders_run_as_long_boards_do() {
    for (strip, board) in
        [("T0,64", "T8192,64"), ("T61,0", "T61,8192"), ("P0,70", "P8192,70"), ("P50,0", "P50,8192")]
    {
        for name in ["r-pentomino", "gosper-gun"] {
            let [endless, finite] = [strip, board].map(|it| on(name, &format!("B3/S23:{it}")));
            let mut board = finite.as_board().unwrap().clone();
            board.advance(7000).unwrap();
            let [wanted, found] = [Pattern::from(board), endless.after(7000).unwrap()]
                .map(|it| it.to_board(&it.bounding_box().unwrap_or_default()).unwrap());
            assert!(found == wanted, "{name} on {strip}");
        }
    }
}

#[test]
fn a_run_that_is_stopped_within_a_stage_keeps_no_halo() {
    let start = on("gosper-gun", "B3/S23:T0,5000").shifted(0, 2400).unwrap();
    let mut stopped = start.try_clone().unwrap();
    for polls_before_stop in [3, 8, 13, 21, 40] {
        let polls = AtomicU32::new(0);
        let progress = |_| match polls.fetch_add(1, Ordering::Relaxed) < polls_before_stop {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let options = Options { progress: Some(&progress), ..small() };
        assert!(stopped.advance_with(1_000_000_u32, &options).is_err());
        let expected = start.after_with(stopped.generation().clone(), &small()).unwrap();
        assert!(cells(&stopped) == cells(&expected), "{polls_before_stop}");
    }
    assert!(*stopped.generation() > 400_u32.into());
}

#[test]
fn a_glider_goes_round_a_huge_torus_any_number_of_times() {
    let start = on("glider", "B3/S23:T2000000000,2000000000");
    let laps = BigUint::from(8_000_000_000_u64) << 100;
    let later = start.after_with(&laps + 4_u8, &small()).unwrap();
    assert_eq!(
        (later.generation(), cells(&later)),
        (&(laps + 4_u8), cells(&start.shifted(1, 1).unwrap()))
    );
    assert!(later.as_plane().is_none() && later.bounds() == start.bounds());

    let walled = on("glider", "B3/S23:P1000000,1000000").after_with(u64::MAX, &small()).unwrap();
    assert_eq!(
        cells(&walled),
        [(499_998, 499_998), (499_999, 499_998), (499_998, 499_999), (499_999, 499_999)]
    );
    let found = walled.classify(100, &small()).unwrap();
    assert_eq!((found.kind, found.apgcode.as_deref()), (Kind::Still, Some("xs4_33")));
    assert_eq!(start.classify(100, &small()).unwrap().kind, Kind::Unknown);
}

#[test]
fn a_huge_grid_is_classified_without_listing_its_cells() {
    let mut solid = on("block", "B/S012345678:T2000000000,2000000000");
    solid.fill(&Rect::new(0, 0, 1_u32 << 24, 1_u32 << 24), true).unwrap();
    assert_eq!(solid.classify(10, &small()).unwrap().kind, Kind::Still);
}

#[test]
fn a_huge_grid_is_saved_and_edited_like_any_other() {
    let mut gun = on("gosper-gun", "B3/S23:K1000000*,800001").after(100).unwrap();
    gun.set(-500_000, 400_000, true).unwrap();
    assert!(
        gun.set(500_000, 0, true).unwrap_err().to_string().contains("x from -500000 to 499999")
    );
    assert!(gun.shifted(-1, 0).is_err());
    for format in PATTERN_FORMATS.into_iter().filter(|&it| it != inlife::format::Format::Cells) {
        assert_eq!(read(&write(&gun, format)), gun, "{format}");
    }
    let turned = gun.transformed(Symmetry::ROTATE_90).unwrap();
    assert!(
        turned.get(-400_000, -500_000)
            && turned.bounded_rule().to_string() == "B3/S23:K800001,1000000*"
    );
    assert_eq!(turned.transformed(Symmetry::ROTATE_270).unwrap(), gun);

    // This cell touches the first across the mirrored edge.
    let count = gun.components(&small()).unwrap().len();
    gun.set(499_999, -400_000, true).unwrap();
    assert_eq!(gun.components(&small()).unwrap().len(), count);
    gun.fill(&Rect::new(-100, -100, 200_u8, 200_u8), false).unwrap();
    gun.reshape(Some(Extent::Infinite), None, None).unwrap();
    assert_eq!(cells(&gun), [(499_999, -400_000), (-500_000, 400_000)]);
}

#[test]
fn a_long_period_is_found_once_whatever_it_is_a_multiple_of() {
    const PERIOD: u64 = 4 * 127 * 129;
    let mut glider = on("glider", "B3/S23:T127,129");
    let (start, polls) = (glider.clone(), std::sync::atomic::AtomicU64::new(0));
    let count = |_| {
        polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    };
    for (laps, most_polls) in [(1 << 40, 2000), (1 << 30, 10)] {
        glider
            .advance_with(laps * PERIOD, &Options { progress: Some(&count), ..Options::default() })
            .unwrap();
        assert_eq!(glider, start);
        assert!(polls.swap(0, std::sync::atomic::Ordering::Relaxed) < most_polls);
    }
    // An edit makes that period wrong.
    glider.set_cells([(20, 20), (21, 20), (20, 21), (21, 21)], true).unwrap();
    assert_eq!(glider.after(PERIOD).unwrap(), glider.after(1).unwrap().after(PERIOD - 1).unwrap());
    let wanted = glider.after(PERIOD).unwrap();
    glider.advance(PERIOD).unwrap();
    assert_eq!(glider, wanted);
}

#[test]
fn a_batch_that_settles_is_cut_short_without_a_change() {
    let boards = Vec::from_iter((0..40).map(|seed| soup(25, 19, seed)));
    let counts = Vec::from_iter((0..40).map(|index| [5759, 5760, 7001, 65_536, 70_003][index % 5]));
    let mut flat = Vec::from_iter(boards.iter().flat_map(|board| soups::cells(board).concat()));
    let mut batch = inlife::Array::batch(&mut flat, 25, 19).unwrap();
    batch.step_each(&counts, Rule::LIFE, Edges::Torus, &Options::default()).unwrap();
    for ((mut board, count), found) in boards.into_iter().zip(counts).zip(flat.chunks(25 * 19)) {
        board.set_edges(Edges::Torus).unwrap();
        board.advance(count).unwrap();
        assert_eq!(soups::cells(&board).concat(), found, "{count}");
    }
}
