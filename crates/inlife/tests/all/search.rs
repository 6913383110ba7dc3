//! Soups, and searches of them, against the census of each soup on the plane.

use inlife::{Backend, Census, Error, Haul, Options, Rule, SoupSymmetry, Symmetry, Tally, soup};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

fn search(symmetry: &str, rule: &str, soups: Range<u64>, options: &Options) -> Haul {
    let mut haul = Haul::new("test", symmetry.parse().unwrap(), rule.parse().unwrap()).unwrap();
    haul.search(soups, options).unwrap();
    haul
}

#[test]
fn a_soup_is_the_hash_of_its_seed() {
    // The SHA-256 of "abc0" begins with these four bytes.
    let cells = soup("abc", 0, SoupSymmetry::C1).unwrap();
    let row = |y| (0..16).fold(0, |row, x| row | u16::from(cells.get(8 + x, y)) << x);
    assert_eq!([row(8), row(9)], [0x56ab, 0xfbd7]);
}

#[test]
fn each_soup_has_the_symmetry_that_it_is_named_for() {
    for &(name, symmetry) in SoupSymmetry::NAMES {
        let cells = soup("test", 7, symmetry).unwrap();
        let shape = inlife::Pattern::from(cells.to_board(&cells.bounding_box().unwrap()).unwrap());
        let order = Symmetry::all().filter(|&it| shape.transformed(it).unwrap() == shape).count();
        let wanted = match name.as_bytes() {
            [b'C' | b'D', order, ..] => usize::from(order - b'0'),
            _ => 1 + usize::from(name == "1x256"),
        };
        assert_eq!((order, symmetry.to_string()), (wanted, name.into()));
    }
}

#[test]
fn a_search_is_the_sum_of_the_censuses_of_its_soups() {
    let cases = [
        ("C1", "B3/S23", 120),
        ("D2_+1", "B3/S23", 40),
        ("D8_1", "B3/S23", 60),
        ("1x256", "B3/S23", 4),
        ("C1", "B3678/S34678", 100),
        ("C2_4", "B3/S2-i34q", 10),
    ];
    for (symmetry, rule, soups) in cases {
        let mut wanted = BTreeMap::<String, Tally>::new();
        for number in 0..soups {
            let mut cells = soup("test", number, symmetry.parse().unwrap()).unwrap();
            cells.set_rule(rule.parse().unwrap());
            for (code, count) in
                cells.census(Census::DEFAULT_LIMIT, &Options::default()).unwrap().objects
            {
                let tally = wanted.entry(code).or_default();
                tally.count += count;
                tally.samples.extend((tally.samples.len() < 10).then_some(number));
            }
        }
        for (backend, threads) in Backend::available().into_iter().zip([1, 3].into_iter().cycle()) {
            let haul = search(
                symmetry,
                rule,
                0..soups,
                &Options { backend, threads: Some(threads), ..Options::default() },
            );
            assert_eq!(
                (haul.soups(), &haul.objects),
                (soups, &wanted),
                "{symmetry} {rule} {backend}"
            );
        }
    }
}

/// In each of these, a glider leaves the ash and is later caught or hit, as running on the plane shows.
#[test]
fn a_glider_that_has_not_really_escaped_comes_back() {
    for (number, population) in [(67_367, 518_u32), (92_168, 882), (93_332, 626), (98_894, 246)] {
        let mut haul = Haul::new("benchseed", SoupSymmetry::C1, Rule::LIFE).unwrap();
        // The soups before it teach the search what a glider is.
        haul.search(number - 20..number + 1, &Options { threads: Some(1), ..Options::default() })
            .unwrap();
        let cells = |(code, tally): (&String, &Tally)| {
            inlife::builtin::pattern(code).unwrap().population() * tally.count
        };
        let mut before = Haul::new("benchseed", SoupSymmetry::C1, Rule::LIFE).unwrap();
        before.search(number - 20..number, &Options::default()).unwrap();
        let total = |haul: &Haul| haul.objects.iter().map(cells).sum::<inlife::BigUint>();
        assert_eq!(total(&haul) - total(&before), population.into());
        assert_eq!(
            soup("benchseed", number, SoupSymmetry::C1)
                .unwrap()
                .after(100_000)
                .unwrap()
                .population(),
            population.into()
        );
    }
}

#[test]
fn soups_that_grow_are_named_and_passed() {
    let one = Options { threads: Some(1), ..Options::default() };
    assert_eq!(search("C1", "B36/S23", 1..4, &one).objects["zz_LINEAR"].samples, [2]);
    // This rule is at its sparsest when the generation is a power of two.
    let copies = search("C1", "B13/S024V", 0..1, &one);
    assert!(copies.objects.keys().all(|code| code.starts_with("zz_")), "{copies}");
    let explosions = search("C1", "B2/S", 0..1, &one);
    for backend in Backend::available() {
        assert_eq!(
            search("C1", "B2/S", 0..1, &Options { backend, ..one }),
            explosions,
            "{backend}"
        );
    }
    assert!(
        explosions.objects.keys().all(|code| ["zz_EXPLOSIVE", "zz_QUADRATIC"].contains(&&**code)),
        "{explosions}"
    );
    assert_eq!(explosions.objects.values().map(|it| it.count).sum::<u64>(), 1);
}

#[test]
fn a_stopped_search_has_an_unbroken_range_that_can_be_continued() {
    let stop = |done| if done > 0.2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut haul = Haul::new("test", SoupSymmetry::C1, Rule::LIFE).unwrap();
    let outcome = haul.search(
        100..1100,
        &Options { threads: Some(4), progress: Some(&stop), ..Options::default() },
    );
    assert!(matches!(outcome, Err(Error::Interrupted)) && haul.soups() < 1000);
    assert_eq!(haul, search("C1", "B3/S23", 100..100 + haul.soups(), &Options::default()));
    haul.search(100 + haul.soups()..1100, &Options::default()).unwrap();
    assert_eq!(haul, search("C1", "B3/S23", 100..1100, &Options::default()));
}

#[test]
fn hauls_add_unless_a_soup_would_count_twice() {
    let part = |soups| search("C1", "B3/S23", soups, &Options::default());
    let mut sum = part(60..90);
    for soups in [0..30, 30..60] {
        sum.add(&part(soups)).unwrap();
    }
    assert!(sum.add(&part(89..95)).unwrap_err().to_string().contains("soup 89"));
    assert!(sum.add(&search("D8_1", "B3/S23", 90..95, &Options::default())).is_err());
    assert_eq!(sum, part(0..90));
    assert!(Haul::new("two\nlines", SoupSymmetry::C1, Rule::LIFE).is_err());
}
