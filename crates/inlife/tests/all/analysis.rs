//! Classification, apgcodes and the built-in patterns.

use crate::soups::{after, cells, soup};
use crate::texts::{field_of_blocks, live, read, run};
use inlife::{Classification, Edges, Error, Kind, Options, Pattern, Rule, builtin};
use std::ops::ControlFlow;

fn classify(pattern: &Pattern, limit: u64) -> Classification {
    pattern.classify(limit, &Options::default()).unwrap()
}

fn named(name: &str) -> Pattern {
    builtin::pattern(name).unwrap()
}

#[test]
fn built_in_objects_have_their_published_codes() {
    for (name, code) in [
        ("block", "xs4_33"),
        ("beehive", "xs6_696"),
        ("loaf", "xs7_2596"),
        ("boat", "xs5_253"),
        ("tub", "xs4_252"),
        ("ship", "xs6_356"),
        ("barge", "xs6_25a4"),
        ("long-boat", "xs7_25ac"),
        ("pond", "xs8_6996"),
        ("mango", "xs8_69ic"),
        ("eater", "xs7_178c"),
        ("blinker", "xp2_7"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("galaxy", "xp8_"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("queen-bee-shuttle", "xp30_"),
        ("glider", "xq4_153"),
        ("lwss", "xq4_6frc"),
        ("mwss", "xq4_27dee6"),
        ("hwss", "xq4_27deee6"),
        ("copperhead", "xq10_"),
    ] {
        let found = classify(&named(name), 100);
        let ours = found.apgcode.unwrap();
        assert!(ours == code || code.ends_with('_') && ours.starts_with(code), "{name}: {ours}");
        assert_eq!(found.settles_at, Some(0_u8.into()), "{name}");
        assert_eq!(classify(&named(&ours), 100).apgcode, Some(ours));
    }
}

#[test]
fn the_other_built_ins_do_what_they_are_known_for() {
    let population = |name, generations| run(named(name), generations).population();
    assert_eq!(population("r-pentomino", 1103), 116_u8.into());
    assert_eq!(population("acorn", 5206), 633_u16.into());
    assert_eq!(population("lidka", 30_000), 1623_u16.into());
    assert_eq!(population("infinite-growth", 1 << 20), 233_292_u32.into());
    for (gun, period) in [("gosper-gun", 30), ("simkin-gun", 120)] {
        assert_eq!(population(gun, 10 * period), population(gun, 9 * period) + 5_u8);
    }
    assert!(builtin::list().all(|(name, _)| named(name).notes().name.as_deref() == Some(name)));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let refusal = |name| builtin::pattern(name).err().unwrap().to_string();
    assert_eq!(live(&named("Gosper glider_gun")), live(&named("gosper-gun")));
    for (name, meant) in [("glidr", "glider?"), ("pulsra", "pulsar?"), ("gosper", "gosper-gun?")] {
        assert!(refusal(name).ends_with(meant), "{}", refusal(name));
    }
    assert!(!refusal("spreadsheet").contains("did you mean"));
    for (code, cause) in [("xs5_33", "4 cells"), ("xp2_7y", "cut short"), ("yl144_1", "shape")] {
        assert!(refusal(code).contains(cause), "{}", refusal(code));
    }
}

#[test]
fn long_gaps_survive_an_apgcode() {
    for gap in [2, 3, 4, 39, 40, 41, 43, 78, 82] {
        let blocks = read(&format!("2o{gap}b2o$2o{gap}b2o!"));
        let code = classify(&blocks, 1).apgcode.unwrap();
        let mut found = live(&named(&code));
        if found.iter().any(|&(_, y)| y > 1) {
            found = found.iter().map(|&(x, y)| (y, x)).collect();
            found.sort_by_key(|&(x, y)| (y, x));
        }
        assert_eq!(found, live(&blocks), "{code}");
    }
    assert_eq!(live(&named("xp2_1yzy01")), [(0, 0), (44, 0)]);
}

#[test]
fn a_row_of_ten_becomes_a_pentadecathlon() {
    let found = classify(&read("#CXRLE Gen=100\n10o!"), 100);
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(15)));
    assert_eq!(found.apgcode.as_deref(), Some("xp15_4r4z4r4"));
    assert_eq!(found.settles_at, Some(102_u8.into()));
}

#[test]
fn the_limit_is_exact() {
    let diehard = classify(&named("diehard"), 130);
    assert_eq!((diehard.kind, diehard.settles_at), (Kind::Dies, Some(130_u8.into())));
    assert_eq!(classify(&named("diehard"), 129).kind, Kind::Unknown);
    assert_eq!(classify(&named("pentadecathlon"), 15).period, Some(15));
    assert_eq!(classify(&named("pentadecathlon"), 14).kind, Kind::Unknown);
}

#[test]
fn a_glider_travels_unless_a_torus_brings_it_back() {
    let on = |suffix: &str| {
        let found =
            classify(&read(&format!("x = 3, y = 3, rule = Life{suffix}\nbo$2bo$3o!")), 9999);
        (found.kind, found.period.unwrap(), found.displacement, found.apgcode)
    };
    assert_eq!(on(""), (Kind::Spaceship, 4, Some((1, 1)), Some("xq4_153".into())));
    assert_eq!(on(":T8,8"), (Kind::Oscillator, 32, None, None));
    assert_eq!(on(":T37,41"), (Kind::Oscillator, 4 * 37 * 41, None, None));
    assert_eq!(on(":T0,8"), (Kind::Spaceship, 32, Some((8, 0)), None));
    assert_eq!(on(":P9,9"), (Kind::Still, 1, None, Some("xs4_33".into())));
}

#[test]
fn boards_settle_when_the_reference_says() {
    let rules = [Rule::LIFE, "B36/S125".parse().unwrap(), "B013/S2".parse().unwrap()];
    for seed in 0..90 {
        let (rule, edges) = (rules[seed % 3], [Edges::Dead, Edges::Torus][seed % 2]);
        let mut board = soup(9, 7, seed as u64);
        board.set_rule(rule);
        board.set_edges(edges).unwrap();
        let mut history = vec![cells(&board)];
        let repeat = (1..1200).find_map(|now| {
            history.push(after(&history[now - 1], 1, rule, edges));
            let first = history.iter().position(|cells| *cells == history[now]).unwrap();
            (first < now).then_some((first, now - first))
        });
        let found = board.classify(600, &Options::default()).unwrap();
        let wanted = repeat.filter(|&(first, period)| first.max(period) <= 600);
        let ours = found.settles_at.map(|at| (at, found.period.unwrap_or(1)));
        assert_eq!(
            ours,
            wanted.map(|(first, period)| (first.into(), period as u64)),
            "seed {seed}"
        );
        if let Some((first, period)) = wanted {
            let empty = !history[first].concat().contains(&true);
            assert_eq!(found.kind == Kind::Dies, empty && period == 1, "seed {seed}");
        }
    }
}

#[test]
fn a_code_is_not_turned_in_ways_that_the_rule_is_not() {
    // Under this rule only pairs that lie side by side survive.
    let rule = Rule::from_fn(|square| square == 0b000_110_000 || square == 0b000_011_000);
    let pair = read(&format!("x = 2, y = 1, rule = {rule}\n2o!"));
    assert_eq!(classify(&pair, 9).apgcode.as_deref(), Some("xs2_11"));
}

#[test]
fn a_hexagonal_object_has_one_code_in_all_twelve_orientations() {
    // The codes are those that lifelib gives.
    for code in ["xp2_3", "xp4_29", "xp3_356", "xp12_387", "xp48_76h", "xp2_1iz1", "xp2_48w3"] {
        let mut cells = live(&named(code));
        for turn in 0..12 {
            // A turn of 60°, and after six of them a reflection.
            let next = |(x, y)| if turn == 6 { (y, x) } else { (x - y, x) };
            cells = cells.into_iter().map(next).collect();
            let lines = String::from_iter(cells.iter().map(|(x, y)| format!("{x} {y}\n")));
            let mut object = read(&format!("#Life 1.06\n{lines}"));
            object.set_rule("B2/S34H".parse().unwrap());
            assert_eq!(classify(&object, 100).apgcode.as_deref(), Some(code), "turn {turn}");
        }
    }
}

#[test]
fn a_search_can_be_stopped() {
    let options = Options { progress: Some(&|_| ControlFlow::Break(())), ..Options::default() };
    assert!(matches!(named("lidka").classify(1 << 60, &options), Err(Error::Interrupted)));
}

#[test]
fn a_pattern_that_spreads_for_ever_gets_an_answer_under_any_limit() {
    let seeds = read("x = 3, y = 3, rule = Seeds\n2o$obo$b2o$o!");
    for (pattern, kind) in [
        (named("gosper-gun"), Kind::Gun),
        (named("r-pentomino"), Kind::Ash),
        (seeds, Kind::Unknown),
    ] {
        assert_eq!(classify(&pattern, 1 << 60).kind, kind);
    }
}

#[test]
fn cells_may_lie_any_distance_apart() {
    let (blinker, far) = (named("blinker"), inlife::BigInt::from(10).pow(30));
    let mut pair = blinker.union(&blinker.shifted(far, 0).unwrap()).unwrap();
    for rule in ["B3/S23", "B3/S23:T0,20"] {
        pair.set_bounded_rule(rule.parse().unwrap(), None).unwrap();
        let found = classify(&pair, 100);
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(2)), "{rule}");
    }
}

#[test]
fn a_pattern_that_settles_late_is_found() {
    let gliders = read("bo$2bo$3o9997$10000b3o$10000bo$10001bo!");
    let found = classify(&gliders, 1 << 20);
    assert!(found.kind != Kind::Unknown && found.settles_at > Some(19_000_u32.into()), "{found:?}");
}

#[test]
fn a_macrocell_file_is_classified_and_checked_without_being_expanded() {
    let field = read(&field_of_blocks(40));
    assert_eq!(classify(&field, 10).kind, Kind::Still);
    assert!(inlife::check(&field, &field, 100_u8, &Options::default()).unwrap().is_right());
}

#[test]
fn large_planes_with_the_same_box_and_population_can_still_differ() {
    let [first, second] = ["bo", "2bo"].map(|cell| read(&format!("20000o${cell}!")));
    assert!(!inlife::check(&first, &second, 0_u8, &Options::default()).unwrap().is_right());
}
