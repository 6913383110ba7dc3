//! When a pattern on the plane settles, how it grows, and the objects that it leaves.

use crate::soups;
use crate::texts::{read, soup_rle};
use inlife::{
    Backend, Board, Census, Classification, Edges, Extent, Kind, Options, Pattern, Rect, Symmetry,
    builtin,
};
use std::collections::BTreeMap;

fn named(name: &str) -> Pattern {
    builtin::pattern(name).unwrap()
}

fn at(name: &str, x: i64, y: i64) -> Pattern {
    named(name).shifted(x, y).unwrap()
}

fn all(parts: &[Pattern]) -> Pattern {
    parts.iter().fold(Pattern::default(), |all, part| all.union(part).unwrap())
}

fn classify(pattern: &Pattern, limit: u64) -> Classification {
    pattern.classify(limit, &Options::default()).unwrap()
}

fn fate(pattern: &Pattern, limit: u64) -> (Kind, Option<u64>) {
    let found = classify(pattern, limit);
    (found.kind, found.settles_at.map(|it| it.try_into().unwrap()))
}

fn census(pattern: &Pattern) -> Census {
    pattern.census(Census::DEFAULT_LIMIT, &Options::default()).unwrap()
}

fn counts(objects: &[(&str, u64)]) -> BTreeMap<String, u64> {
    objects.iter().map(|&(code, count)| (code.into(), count)).collect()
}

#[test]
fn methuselahs_settle_when_they_are_known_to() {
    let known = [
        ("b2o$2o$bo!", 1103),
        ("bo$3bo$2o2b3o!", 5206),
        ("ob2o$3o$bo!", 148),
        ("o3b3o$3o2bo$bo!", 17_331),
    ];
    for (cells, lifespan) in known {
        assert_eq!(fate(&read(cells), Classification::DEFAULT_LIMIT), (Kind::Ash, Some(lifespan)));
    }
    let r = named("r-pentomino");
    assert_eq!([fate(&r, 1103), fate(&r, 1102)], [(Kind::Ash, Some(1103)), (Kind::Unknown, None)]);
    assert_eq!(fate(&r.after(2000).unwrap(), 10), (Kind::Ash, Some(2000)));
    let left = [
        ("xs4_33", 8),
        ("xq4_153", 6),
        ("xs6_696", 4),
        ("xp2_7", 4),
        ("xs5_253", 1),
        ("xs7_2596", 1),
        ("xs6_356", 1),
    ];
    for backend in Backend::available() {
        let found = r.census(10_000, &Options { backend, ..Options::default() }).unwrap();
        assert_eq!(
            (found.settles_at, found.objects),
            (Some(1103_u32.into()), counts(&left)),
            "{backend}"
        );
    }
}

#[test]
fn nothing_has_settled_while_a_ship_can_still_hit_something() {
    let aimed = all(&[named("glider"), at("block", 10_000, 10_000)]);
    assert_eq!(fate(&aimed, Classification::DEFAULT_LIMIT), (Kind::Unknown, None));
    let (kind, settles_at) = fate(&aimed, 100_000);
    assert!(kind != Kind::Unknown && settles_at.unwrap() > 39_980, "{kind} {settles_at:?}");

    // Both fly up: the copperhead at c/10, and the other at c/2.
    let lwss = named("lwss").transformed(Symmetry::ROTATE_90).unwrap();
    let chase = all(&[named("copperhead"), lwss.shifted(5, 20_000).unwrap()]);
    assert_eq!(fate(&chase, Classification::DEFAULT_LIMIT), (Kind::Unknown, None));
    assert!(census(&chase).settles_at.unwrap() > 49_900_u32.into());
    assert_eq!(
        fate(&all(&[named("copperhead"), lwss.shifted(5, -50).unwrap()]), 10),
        (Kind::Ash, Some(0))
    );
}

#[test]
fn each_lane_past_an_object_settles_as_running_it_shows() {
    let mut misses = 0;
    for (object, distance) in [("block", 1_000_000), ("pentadecathlon", 300)] {
        for lane in -14..14 {
            let parts = [named("glider"), at(object, distance + lane, distance)];
            // They must be apart in every generation of the passage, and not only after it.
            let mut now = [all(&parts), parts[0].clone(), parts[1].clone()]
                .map(|it| it.after(4 * distance as u64 - 80).unwrap());
            let is_miss = (0..200).all(|_| {
                now.iter_mut().for_each(|it| it.advance(1).unwrap());
                now[0] == all(&now[1..])
            });
            assert_eq!(
                fate(&all(&parts), 100) == (Kind::Ash, Some(0)),
                is_miss,
                "{object}, lane {lane}"
            );
            misses += usize::from(is_miss);
        }
    }
    assert!((10..46).contains(&misses));
}

#[test]
fn guns_and_puffers_have_their_periods() {
    let growth = |pattern: &Pattern| {
        let found = classify(pattern, Classification::DEFAULT_LIMIT);
        (found.kind, found.period, found.displacement.map(|(dx, dy)| (dx.abs(), dy.abs())))
    };
    assert_eq!(growth(&named("gosper-gun")), (Kind::Gun, Some(30), None));
    assert_eq!(growth(&named("simkin-gun")), (Kind::Gun, Some(120), None));
    assert_eq!(growth(&named("infinite-growth")), (Kind::Puffer, Some(288), Some((24, 24))));
    let glider_maker = inlife::soup("benchseed", 194_768, Default::default()).unwrap();
    assert_eq!(growth(&glider_maker), (Kind::Puffer, Some(384), Some((32, 32))));
    assert_eq!(census(&glider_maker).objects["yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"], 1);
    let two_engines = census(&named("infinite-growth"));
    assert_eq!(
        (
            two_engines.settles_at,
            two_engines.objects["yl144_1_16_afb5f3db909e60548f086e22ee3353ac"]
        ),
        (None, 2)
    );

    // An eater far down the stream makes it an oscillator, after 40,000 generations.
    let eaten = all(&[named("gosper-gun"), at("eater", 10_044, 10_030)]);
    assert_eq!([fate(&eaten, 1000).0, fate(&eaten, 100_000).0], [Kind::Unknown, Kind::Oscillator]);
}

#[test]
fn pseudo_objects_are_parted_and_true_ones_are_not() {
    let cases: [(&str, &[(&str, u64)]); 7] = [
        ("2ob2o$2ob2o!", &[("xs4_33", 2)]),
        ("bo$3o!", &[("xp2_7", 4)]),
        ("o2bo$4o2$4o$o2bo!", &[("xs12_raar", 1)]),
        ("2o$o$3bo$2b2o!", &[("xp2_318c", 1)]),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", &[("xs4_33", 4)]),
        ("2o$2o2$2o$2o2$4o$o2bo!", &[("xs4_33", 1), ("xs10_32qr", 1)]),
        ("bo4bo$2bo4bo$3o2b3o!", &[("xq4_153", 2)]),
    ];
    for (cells, wanted) in cases {
        for symmetry in Symmetry::all() {
            assert_eq!(
                census(&read(cells).transformed(symmetry).unwrap()).objects,
                counts(wanted),
                "{cells}"
            );
        }
    }
    for name in ["pulsar", "queen-bee-shuttle", "galaxy", "hwss", "copperhead"] {
        let code = classify(&named(name), 100).apgcode.unwrap();
        for phase in 0..5 {
            assert_eq!(
                census(&named(name).after(phase).unwrap()).objects,
                counts(&[(&code, 1)]),
                "{name}"
            );
        }
    }
    assert_eq!(census(&named("diehard")).objects, counts(&[]));
}

#[test]
fn a_ship_keeps_the_sparks_that_trail_behind_it() {
    let code = "xq40_0gcuvucgz4pvvvvvp4zhovvvvvohz112pvp211zwrvvvrz03ff7ff3zzy0gzws5n5s";
    let mut rocket = named(code);
    rocket.set_rule("B3678/S34678".parse().unwrap());
    for phase in (0..40).step_by(7) {
        assert_eq!(census(&rocket.after(phase).unwrap()).objects, counts(&[(code, 1)]));
    }
}

#[test]
fn a_very_large_object_is_named_by_its_kind_alone() {
    let barge = Pattern::from_cells((0..250).flat_map(|at| [(at, at + 1), (at + 1, at)])).unwrap();
    assert_eq!(census(&barge).objects, counts(&[("ov_s500", 1)]));
}

/// Takes each counted object out of the ash, and runs it alone on the reference. Together they must be
/// all of it, and stay so.
#[test]
fn the_objects_of_a_census_make_up_the_ash() {
    const GENERATIONS: u64 = 6;
    for (seed, rule) in (0..12).zip(["B3/S23", "B36/S125", "B3/S2-i34q"].into_iter().cycle()) {
        let soup = read(&soup_rle(rule, (0, 0), 24, 24, seed));
        let found = census(&soup);
        let ash = soup.after(u64::try_from(found.settles_at.unwrap()).unwrap() + 100).unwrap();
        let (mut rest, mut later) = (ash.clone(), Pattern::default());
        later.set_rule(soup.rule());
        let mut objects =
            Vec::from_iter(found.objects.iter().map(|(code, &count)| (named(code), count)));
        objects.sort_by_key(|(object, _)| std::cmp::Reverse(object.population()));
        for (mut object, count) in objects {
            object.set_rule(soup.rule());
            let (period, mut taken) = (classify(&object, 1000).period.unwrap(), 0);
            let mut phases = Vec::from_iter((0..period).map(|phase| object.after(phase).unwrap()));
            phases.sort_by_key(|phase| std::cmp::Reverse(phase.population()));
            for form in phases
                .iter()
                .flat_map(|it| Symmetry::all().map(|symmetry| it.transformed(symmetry).unwrap()))
            {
                for (dx, dy) in rest.find(&form, &Options::default()).unwrap().cells().unwrap() {
                    let piece = form.shifted(dx, dy).unwrap();
                    (rest, taken) = (rest.difference(&piece).unwrap(), taken + 1);
                    let frame = piece.bounding_box().unwrap().grown(GENERATIONS as u32);
                    let cells = soups::after(
                        &soups::cells(&piece.to_board(&frame).unwrap()),
                        GENERATIONS,
                        soup.rule(),
                        Edges::Dead,
                    );
                    let board =
                        Board::from_fn(cells[0].len(), cells.len(), |x, y| cells[y][x]).unwrap();
                    later
                        .set_cells_of(
                            &inlife::Plane::from_board(&board, frame.x, frame.y).unwrap().into(),
                            true,
                        )
                        .unwrap();
                }
            }
            assert_eq!(taken, count, "{rule}, seed {seed}");
        }
        assert!(rest.is_empty() && later == ash.after(GENERATIONS).unwrap(), "{rule}, seed {seed}");
    }
}

#[test]
fn a_board_has_a_census_across_its_edges() {
    let objects = all(&[
        at("beehive", -2, 5),
        at("blinker", 20, -1),
        at("block", -1, -1),
        at("pulsar", 35, 20),
    ]);
    let wanted = census(&objects).objects;
    let klein = Edges::Klein { mirrored: inlife::Axis::Y, shifted: false };
    for edges in [Edges::Torus, klein, Edges::ShiftedTorus { along: inlife::Axis::X, by: 7 }] {
        let mut board = Board::new(40, 45).unwrap();
        board.set_edges(edges).unwrap();
        for (x, y) in objects.cells().unwrap() {
            let (x, y) = edges.cell_at(x, y, 40, 45).unwrap();
            board.set(x, y, true);
        }
        assert_eq!(census(&board.into()).objects, wanted, "{edges:?}");
    }
    let mut circling = all(&[named("glider"), at("block", 16, 0)]);
    circling.reshape(Some(Extent::Bounded(Edges::Torus)), Some((32, 32)), None).unwrap();
    assert_eq!(census(&circling).objects, counts(&[("xq4_153", 1), ("xs4_33", 1)]));

    // These cells are still only because nothing can be born beyond the edge.
    let mut walled = Pattern::from(Board::new(20, 20).unwrap());
    walled.set_cells([(3, 0), (4, 0), (5, 0), (6, 0), (3, 1), (6, 1)], true).unwrap();
    walled.fill(&Rect::new(18, 18, 2_u8, 2_u8), true).unwrap();
    assert_eq!(census(&walled).objects, counts(&[("PATHOLOGICAL", 1), ("xs4_33", 1)]));
}

#[test]
fn an_object_is_counted_once_wherever_an_edge_cuts_it() {
    for (name, code) in [("boat", "xs5_253"), ("beehive", "xs6_696")] {
        for symmetry in inlife::Symmetry::all() {
            let object = named(name).transformed(symmetry).unwrap();
            for shift in -4..4 {
                let mut board = Board::new(140, 20).unwrap();
                board.set_edges(Edges::Torus).unwrap();
                for (x, y) in object.cells().unwrap() {
                    board.set((x + shift).rem_euclid(140) as usize, (y + 10) as usize, true);
                }
                assert_eq!(census(&board.into()).objects, counts(&[(code, 1)]), "{name} {shift}");
            }
        }
    }
}

#[test]
fn a_grid_that_is_too_large_for_a_board_has_a_census() {
    let far = 1_000_000_000;
    let mut pattern = all(&[named("pulsar"), at("blinker", far - 3, 0)]);
    pattern.set_bounded_rule("B3/S23:T0,100".parse().unwrap(), None).unwrap();
    let wanted = census(&all(&[named("pulsar"), at("blinker", 50, 0)])).objects;
    assert_eq!(census(&pattern).objects, wanted);

    // The blinker lies across the edge.
    let mut torus = Pattern::default();
    torus.set_bounded_rule(format!("B3/S23:T{0},{0}", 2 * far).parse().unwrap(), None).unwrap();
    torus.set_cells_of(&named("pulsar"), true).unwrap();
    torus.set_cells([(far - 2, 0), (far - 1, 0), (-far, 0)], true).unwrap();
    assert_eq!(census(&torus).objects, wanted);
}

#[test]
fn a_census_that_cannot_be_taken_says_why() {
    let refusal = |pattern: Pattern, limit| {
        pattern.census(limit, &Options::default()).unwrap_err().to_string()
    };
    assert!(refusal(named("acorn"), 1000).contains("within 1000 generations"));
    assert!(refusal(read("x = 2, y = 2, rule = B2/S\n2o$bo!"), 1 << 60).contains("explodes"));
    assert!(refusal(read("x = 1, y = 1, rule = B03/S23\no!"), 10).contains("empty space"));
}

#[test]
fn a_batch_can_be_classified_on_the_plane() {
    let mut cells = [0_u8, 1, 1, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1];
    let mut batch = inlife::Array::batch(&mut cells, 3, 3).unwrap();
    let found = batch
        .classify_each(2000, inlife::Rule::LIFE, Extent::Infinite, &Options::default())
        .unwrap();
    assert_eq!([found[0].kind, found[1].kind], [Kind::Ash, Kind::Spaceship]);
}
