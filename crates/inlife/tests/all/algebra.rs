//! Pattern algebra on the plane, against plain sets of cells.

use crate::cell_sets::{
    Cells, OPERATIONS, SYMMETRIES, cells, holders, inside, moved, pattern, places, scattered,
};
use crate::soups;
use crate::texts::{field_of_blocks, read};
use inlife::{BigInt, Engine, Error, Options, Pattern, Rect, Symmetry};

#[test]
fn cells_come_back_from_anywhere() {
    let start = scattered(70, 45, 0.3, 1);
    for place in places() {
        let wanted = moved(&start, &place);
        for held in holders(&start, &place) {
            assert_eq!(cells(&held), wanted, "at {place:?}");
            assert!(wanted.iter().all(|(x, y)| held.get(x.clone(), y.clone())));
            let fits =
                wanted.iter().all(|(x, y)| i64::try_from(x).is_ok() && i64::try_from(y).is_ok());
            match held.cells() {
                Ok(small) => {
                    assert_eq!(Cells::from_iter(small.map(|(x, y)| (x.into(), y.into()))), wanted)
                }
                Err(error) => assert!(!fits && matches!(error, Error::TooBig(_))),
            }
        }
    }
    let everywhere = Cells::from_iter(places());
    assert_eq!(cells(&pattern(&everywhere)), everywhere);
}

#[test]
fn each_symmetry_maps_each_cell() {
    let start = scattered(70, 45, 0.3, 2);
    assert_eq!(
        Symmetry::all().filter(|it| SYMMETRIES.iter().any(|known| known.0 == *it)).count(),
        8
    );
    for place in places() {
        for held in holders(&start, &place) {
            for (symmetry, map) in SYMMETRIES {
                let wanted =
                    Cells::from_iter(moved(&start, &place).into_iter().map(|(x, y)| map(x, y)));
                let image = held.transformed(symmetry).unwrap();
                assert_eq!(cells(&image), wanted, "{symmetry:?} at {place:?}");
                assert_eq!(image, pattern(&wanted));
                assert_eq!(
                    image.bounding_box(),
                    held.bounding_box().map(|it| it.transformed(symmetry))
                );
            }
        }
    }
}

#[test]
fn set_operations_and_comparisons_agree_with_sets() {
    let (first, second) = (scattered(80, 40, 0.4, 3), scattered(45, 70, 0.4, 4));
    for (index, place) in places().into_iter().enumerate() {
        let own = moved(&first, &place);
        let overlapping =
            [(0, 0), (32, 0), (-13, 7)].map(|(dx, dy)| (&place.0 + dx, &place.1 + dy));
        for other_place in overlapping.iter().chain(&places()[index / 2..][..1]) {
            let (other, others) = (moved(&second, other_place), holders(&second, other_place));
            for (way, (operation, wanted)) in (index..).zip(OPERATIONS) {
                for mut held in holders(&first, &place) {
                    held.combine(operation, &others[way % 3]).unwrap();
                    let wanted = wanted(&own, &other);
                    assert_eq!(
                        cells(&held),
                        wanted,
                        "{operation:?} at {place:?} and {other_place:?}"
                    );
                    assert_eq!(held.is_subset(&others[0]).unwrap(), wanted.is_subset(&other));
                    assert_eq!(others[1].is_subset(&held).unwrap(), other.is_subset(&wanted));
                    assert_eq!(held == pattern(&own), wanted == own);
                }
            }
        }
    }
}

#[test]
fn a_copy_and_its_original_change_apart() {
    let original = pattern(&scattered(50, 50, 0.4, 5));
    let (before, mut copy, mut shifted) =
        (cells(&original), original.clone(), original.shifted(3, 4).unwrap());
    copy.set(-5, -5, true).unwrap();
    shifted
        .advance_with(40_u8, &Options { engine: Engine::HashLife, ..Options::default() })
        .unwrap();
    assert_eq!(cells(&original), before);
    assert_eq!(shifted, original.after(40).unwrap().shifted(3, 4).unwrap());
    assert!(original != copy && original.is_subset(&copy).unwrap());
    assert_eq!((original.generation(), shifted.generation()), (&0_u8.into(), &40_u8.into()));
}

#[test]
fn cropping_filling_and_pasting_follow_the_rectangle() {
    let (start, patch) = (scattered(100, 70, 0.4, 6), scattered(200, 200, 0.4, 7));
    let spans = [
        (0, 0, 100, 70),
        (31, 32, 2, 33),
        (-9, 5, 42, 1),
        (7, -3, 1, 99),
        (5, 5, 0, 9),
        (150, 0, 9, 9),
    ];
    for place in places() {
        let own = moved(&start, &place);
        for (x, y, width, height) in spans {
            let rect = Rect::new(&place.0 + x, &place.1 + y, width as u32, height as u32);
            let solid = moved(&scattered(width, height, 1.0, 0), &(rect.x.clone(), rect.y.clone()));
            let part = inside(&moved(&patch, &place), &rect);
            for mut held in holders(&start, &place) {
                assert_eq!(cells(&held.cropped(&rect).unwrap()), inside(&own, &rect), "{rect}");
                held.paste(&rect, &pattern(&part)).unwrap();
                assert_eq!(cells(&held), &(&own - &solid) | &part, "{rect}");
                held.fill(&rect, true).unwrap();
                assert_eq!(cells(&held), &own | &solid, "{rect}");
                held.fill(&rect, false).unwrap();
                assert_eq!(cells(&held), &own - &solid, "{rect}");
            }
        }
    }
    let mut kept = pattern(&start);
    assert!(kept.paste(&Rect::new(0, 0, 9_u8, 9_u8), &pattern(&patch)).is_err());
    assert_eq!(cells(&kept), start);
}

#[test]
fn an_astronomical_pattern_is_never_expanded() {
    let field = read(&field_of_blocks(60));
    let (all, side) = (field.population(), BigInt::from(1) << 58_u32);
    let moved = field.shifted(3, -4).unwrap();
    assert_eq!(field.union(&moved).unwrap().population(), &all * 2_u8);
    assert!(field.intersection(&moved).unwrap().is_empty() && field != moved);
    let turned = (0..4).fold(moved.clone(), |it, _| it.transformed(Symmetry::ROTATE_90).unwrap());
    assert_eq!(turned, moved);
    let part = Rect::new(-&side + 5, 13, side.magnitude().clone(), side.magnitude().clone());
    assert_eq!(field.cropped(&part).unwrap().population(), &all / 16_u8);
    let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap();
    assert_eq!(field.find(&block, &Options::default()).unwrap().population(), &all / 4_u8);
    let apart = |dx| block.union(&block.shifted(dx, 40).unwrap()).unwrap();
    let found =
        [48, 49].map(|dx| field.find(&apart(dx), &Options::default()).unwrap().population());
    assert!(found[0] > &all / 5_u8 && found[1] == 0_u8.into());
    let limited = Options { max_memory: Some(1 << 30), ..Options::default() };
    assert!(matches!(field.components(&limited), Err(Error::OutOfMemory { .. })));
    assert!(matches!(field.cells().map(drop), Err(Error::TooBig(_))));
}

#[test]
fn cells_that_are_set_between_steps_run_as_the_reference_says() {
    for backend in inlife::Backend::available() {
        for engine in [Engine::Tiles, Engine::HashLife] {
            let options = Options { backend, engine, ..Options::default() };
            let mut board = inlife::Board::new(260, 260).unwrap();
            let mut plane = Pattern::default();
            // Lone cells die and blocks sleep, so most edits are next to tiles that are asleep.
            for round in 0..24_usize {
                let (x, y) = (90 + round * 37 % 80, 90 + round * 23 % 80);
                let shape = [&[(0, 0)][..], &[(0, 0), (1, 0), (0, 1)], &[(0, 0), (1, 0), (2, 0)]]
                    [round % 3];
                let edited = Vec::from_iter(shape.iter().map(|(dx, dy)| (x + dx, y + dy)));
                edited.iter().for_each(|&(x, y)| board.set(x, y, true));
                plane.set_cells(edited, true).unwrap();
                if let Some((x, y)) = plane.cells().unwrap().next().filter(|_| round % 5 == 4) {
                    board.set(x as usize, y as usize, false);
                    plane.set(x, y, false).unwrap();
                }
                let generations = [16_u8, 16, 32, 1, 1, 1, 8][round % 7];
                board.advance(generations.into()).unwrap();
                plane.advance_with(generations, &options).unwrap();
                assert_eq!(
                    cells(&plane),
                    cells(&board.clone().into()),
                    "{backend} {engine:?}, round {round}"
                );
            }
        }
    }
}

#[test]
fn mixing_rules_or_edges_says_how_to_convert() {
    let glider = read("bo$2bo$3o!");
    let refusal = |other: &str| glider.union(&read(other)).unwrap_err().to_string();
    assert!(refusal("x = 1, y = 1, rule = B36/S23\no!").contains("set the rule"));
    assert!(refusal("x = 1, y = 1, rule = B3/S23:T9,9\no!").contains("reshape"));
    let strobing = read("x = 1, y = 1, rule = B03/S23\no!");
    assert!(
        strobing
            .union(&strobing.after(1).unwrap())
            .unwrap_err()
            .to_string()
            .contains("advance one")
    );

    let mut even = strobing.after(1).unwrap().cropped(&Rect::default()).unwrap();
    assert_ne!(even, strobing.cropped(&Rect::default()).unwrap());
    even.advance(1).unwrap();
    assert_eq!(even, strobing.cropped(&Rect::default()).unwrap());

    let mut lopsided = glider.clone();
    lopsided.set_rule(soups::random_rule(3));
    assert_eq!(lopsided.transformed(Symmetry::ROTATE_90).unwrap().rule(), lopsided.rule());
}
