//! Pattern algebra, against plain sets of cells.

use crate::soups::{self, soup};
use crate::texts::{field_of_blocks, read, soup_rle};
use inlife::{BigInt, Edges, Engine, Error, Options, Pattern, Rect, SetOperation, Symmetry};
use std::collections::BTreeSet;

type Cell = (BigInt, BigInt);
type Cells = BTreeSet<Cell>;
type Combine = fn(&Cells, &Cells) -> Cells;
type Map = fn(BigInt, BigInt) -> Cell;

const SYMMETRIES: [(Symmetry, Map); 8] = [
    (Symmetry::IDENTITY, |x, y| (x, y)),
    (Symmetry::ROTATE_90, |x, y| (-y, x)),
    (Symmetry::ROTATE_180, |x, y| (-x, -y)),
    (Symmetry::ROTATE_270, |x, y| (y, -x)),
    (Symmetry::FLIP_X, |x, y| (-x, y)),
    (Symmetry::FLIP_Y, |x, y| (x, -y)),
    (Symmetry::TRANSPOSE, |x, y| (y, x)),
    (Symmetry::ANTI_TRANSPOSE, |x, y| (-y, -x)),
];

const OPERATIONS: [(SetOperation, Combine); 4] = [
    (SetOperation::Union, |a, b| a | b),
    (SetOperation::Intersection, |a, b| a & b),
    (SetOperation::Difference, |a, b| a - b),
    (SetOperation::SymmetricDifference, |a, b| a ^ b),
];

fn cells(pattern: &Pattern) -> Cells {
    let listed = Vec::from_iter(pattern.big_cells().unwrap());
    assert!(listed.is_sorted_by(|a, b| (&a.1, &a.0) < (&b.1, &b.0)), "not in reading order");
    assert_eq!(pattern.population(), listed.len().into());
    Cells::from_iter(listed)
}

fn scattered(width: usize, height: usize, density: f64, seed: u64) -> Cells {
    let board = inlife::Board::random(width, height, density, seed, None).unwrap();
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    places.filter(|&(x, y)| board.get(x, y)).map(|(x, y)| (x.into(), y.into())).collect()
}

fn moved(cells: &Cells, (dx, dy): &Cell) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().cloned()).unwrap()
}

fn inside(cells: &Cells, rect: &Rect) -> Cells {
    let holds = |(x, y): &&Cell| rect.contains(&Rect::new(x.clone(), y.clone(), 1_u8, 1_u8));
    cells.iter().filter(holds).cloned().collect()
}

fn neighbours((x, y): &Cell) -> impl Iterator<Item = Cell> {
    (0..9).filter(|&at| at != 4).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

/// Places either side of a leaf's edge, of a machine word's, and far beyond.
fn places() -> Vec<Cell> {
    let big = |bits: u32, more: i32| (BigInt::from(1) << bits) + more;
    let near =
        [(0, 0), (-1, 31), (32, -33), (-64, -50), (1000, 7)].map(|(x, y)| (x.into(), y.into()));
    let far = [(big(63, -40), -big(63, 20)), (-big(64, 9), 5.into()), (big(200, 0), -big(130, 17))];
    near.into_iter().chain(far).collect()
}

/// The same cells held in three ways: built where they lie, shifted there, and on tiles.
fn holders(cells: &Cells, place: &Cell) -> [Pattern; 3] {
    let shifted = pattern(cells).shifted(place.0.clone(), place.1.clone()).unwrap();
    let mut tiled = shifted.clone();
    tiled.set_rule("B/S012345678".parse().unwrap());
    tiled.advance_with(5_u8, &Options { engine: Engine::Tiles, ..Options::default() }).unwrap();
    tiled.set_rule(inlife::Rule::LIFE);
    [pattern(&moved(cells, place)), shifted, tiled]
}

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

fn offsets_of(object: &Cells, within: &Cells) -> Cells {
    let (x, y) = object.first().unwrap();
    let halo = &Cells::from_iter(object.iter().flat_map(neighbours)) - object;
    let at = |(x, y): &Cell, (dx, dy): &Cell| within.contains(&(x + dx, y + dy));
    let fits = |by: &Cell| object.iter().all(|it| at(it, by)) && !halo.iter().any(|it| at(it, by));
    within.iter().map(|cell| (&cell.0 - x, &cell.1 - y)).filter(fits).collect()
}

#[test]
fn find_gives_each_place_where_an_object_stands_free() {
    let mut found_in_all = 0;
    for (seed, (width, height)) in (0..).zip([(1, 1), (2, 2), (30, 30), (31, 3), (4, 31), (70, 40)])
    {
        let mut object = scattered(width, height, 0.4, seed);
        object.extend([(0.into(), 0.into()), ((width - 1).into(), (height - 1).into())]);
        // Of the four copies, one lacks its last cell, and one has a neighbour beside that cell.
        let mut field = scattered(150, 100, 0.1, seed);
        for x in [200, 301, 402, 503] {
            field.extend(moved(&object, &(x.into(), (x / 7).into())));
        }
        field.remove(&((300 + width).into(), (42 + height).into()));
        field.insert(((402 + width).into(), (57 + height).into()));
        let object = moved(&object, &((-40).into(), 9.into()));
        let near = offsets_of(&object, &field);
        found_in_all += near.len();
        for place in places() {
            for held in holders(&field, &place) {
                let found = held.find(&pattern(&object), &Options::default()).unwrap();
                assert_eq!(cells(&found), moved(&near, &place), "{width}x{height} at {place:?}");
            }
        }
    }
    assert!(found_in_all > 100);
    assert!(Pattern::default().find(&Pattern::default(), &Options::default()).is_err());
}

fn groups(mut cells: Cells, touching: impl Fn(&Cell) -> Vec<Cell>) -> Vec<Cells> {
    let mut groups = Vec::new();
    while let Some(first) = cells.iter().min_by_key(|(x, y)| (y, x)).cloned() {
        let (mut group, mut pending) = (Cells::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            if cells.remove(&cell) {
                pending.extend(touching(&cell));
                group.insert(cell);
            }
        }
        groups.push(group);
    }
    groups
}

fn components(pattern: &Pattern) -> Vec<Cells> {
    pattern.components(&Options::default()).unwrap().iter().map(cells).collect()
}

#[test]
fn components_are_the_groups_that_touch() {
    let touching = |cell: &Cell| neighbours(cell).collect();
    for (seed, density) in [(1, 0.0), (2, 0.2), (3, 0.42), (4, 1.0)] {
        let start = moved(&scattered(80, 50, density, seed), &((-33).into(), (-20).into()));
        assert_eq!(components(&pattern(&start)), groups(start, touching));
    }
    // One group lies across the middle of the bounding box.
    let blob = scattered(12, 12, 0.5, 5);
    let mut apart = Cells::from_iter(places().iter().flat_map(|place| moved(&blob, place)));
    apart.extend(moved(&blob, &(-(BigInt::from(1) << 200_u32), 0.into())));
    assert_eq!(components(&pattern(&apart)), groups(apart, touching));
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
fn a_board_turns_within_its_frame_and_runs_as_its_image() {
    let suffixes = [
        "P70,45", "T64,33", "T30+7,21", "T30,21-4", "K30*,21", "K30,21*", "C30,21", "T0,21",
        "P30,0",
    ];
    for suffix in suffixes {
        let start = read(&soup_rle(&format!("B3/S23:{suffix}"), (-15, -10), 30, 21, 8));
        for (symmetry, _) in SYMMETRIES {
            let image = start.transformed(symmetry).unwrap();
            let later = start.after(30).unwrap().transformed(symmetry).unwrap();
            assert_eq!(image.after(30).unwrap(), later, "{suffix} {symmetry:?}");
        }
    }
    for width in [1, 63, 64, 65, 130] {
        let grid = Pattern::from(soup(width, 67, 9));
        for (symmetry, map) in SYMMETRIES {
            let frame = grid.board_rect().unwrap().transformed(symmetry);
            let image = Cells::from_iter(cells(&grid).into_iter().map(|(x, y)| map(x, y)));
            let turned = grid.transformed(symmetry).unwrap();
            assert_eq!(
                cells(&turned),
                moved(&image, &(-&frame.x, -&frame.y)),
                "{width} {symmetry:?}"
            );
            assert_eq!(turned.board_rect(), Some(Rect::new(0, 0, frame.width, frame.height)));
        }
    }
}

#[test]
fn boards_combine_and_crop_as_sets_do() {
    let (grid, other) = (Pattern::from(soup(200, 90, 10)), Pattern::from(soup(200, 90, 11)));
    let (own, theirs) = (cells(&grid), cells(&other));
    for (operation, wanted) in OPERATIONS {
        assert_eq!(cells(&grid.combined(operation, &other).unwrap()), wanted(&own, &theirs));
    }
    for rect in [
        Rect::new(70, 3, 125_u8, 87_u8),
        Rect::new(-5, -5, 9_u8, 9_u8),
        Rect::new(300, 0, 5_u8, 5_u8),
    ] {
        let part = grid.cropped(&rect).unwrap();
        assert_eq!((cells(&part), part.bounds()), (inside(&own, &rect), grid.bounds()));
        assert!(part.is_subset(&grid).unwrap() && !grid.is_subset(&part).unwrap());
        let mut edited = grid.clone();
        edited.paste(&rect, &pattern(&inside(&theirs, &rect))).unwrap();
        assert_eq!(cells(&edited), &(&own - &cells(&part)) | &inside(&theirs, &rect));
        edited.fill(&rect, false).unwrap();
        assert_eq!(edited, grid.difference(&part).unwrap());
    }
    let corner = grid.cropped(&Rect::new(0, 0, 99_u8, 50_u8)).unwrap();
    assert_eq!(
        cells(&corner.shifted(101, 40).unwrap()),
        moved(&cells(&corner), &(101.into(), 40.into()))
    );
}

#[test]
fn a_grid_and_its_pattern_file_are_laid_on_each_other() {
    let grid = Pattern::from(soup(21, 10, 14));
    let file = read(&crate::texts::write(&grid, inlife::format::Format::Rle));
    assert_ne!(file.board_rect(), grid.board_rect());
    assert!(
        file == grid
            && grid.is_subset(&file).unwrap()
            && file.difference(&grid).unwrap().is_empty()
    );
    assert_eq!(
        cells(&grid.union(&file.components(&Options::default()).unwrap()[0]).unwrap()),
        cells(&grid)
    );
}

#[test]
fn no_edit_puts_a_live_cell_outside_a_board() {
    let mut grid = Pattern::from(soup(20, 10, 12));
    let before = grid.clone();
    let outcomes = [
        grid.set(20, 0, true),
        grid.set_cells([(1, 1), (0, -1)], true),
        grid.fill(&Rect::new(15, 0, 6_u8, 1_u8), true),
        grid.shifted(0, 1).map(drop),
    ];
    for outcome in outcomes {
        assert!(outcome.unwrap_err().to_string().contains("x from 0 to 19 and y from 0 to 9"));
    }
    grid.set(-1, 99, false).unwrap();
    assert!(grid == before && !grid.get(-1, 0));

    let mut strip = read("x = 0, y = 0, rule = B3/S23:T0,8\n!");
    strip.set_cells([(-1000, -4), (5000, 3)], true).unwrap();
    assert!(strip.set(0, 4, true).is_err());
    assert_eq!(
        Vec::from_iter(strip.shifted(1_i64 << 40, 0).unwrap().cells().unwrap())[1],
        ((1 << 40) + 5000, 3)
    );
}

#[test]
fn cells_touch_across_joined_edges() {
    let klein = Edges::Klein { mirrored: inlife::Axis::X, shifted: true };
    for edges in [Edges::Dead, Edges::Torus, klein, Edges::CrossSurface, Edges::Sphere] {
        let mut board = inlife::Board::random(30, 30, 0.2, 13, None).unwrap();
        board.set_edges(edges).unwrap();
        let grid = Pattern::from(board);
        let touching = |cell: &Cell| {
            let on_board =
                |(x, y): Cell| edges.cell_at(x.try_into().unwrap(), y.try_into().unwrap(), 30, 30);
            Vec::from_iter(neighbours(cell).filter_map(on_board).map(|(x, y)| (x.into(), y.into())))
        };
        let all = cells(&grid);
        assert_eq!(components(&grid), groups(all.clone(), touching), "{edges:?}");
        let is_alone = |cell: &&Cell| touching(cell).iter().all(|other| !all.contains(other));
        let found =
            grid.find(&Pattern::from_cells([(0, 0)]).unwrap(), &Options::default()).unwrap();
        assert_eq!(cells(&found), all.iter().filter(is_alone).cloned().collect(), "{edges:?}");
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

#[test]
fn populations_are_those_of_the_reference() {
    let sizes = [
        (1, 1),
        (5, 9),
        (21, 8),
        (32, 17),
        (64, 7),
        (65, 16),
        (150, 9),
        (200, 25),
        (330, 8),
        (700, 100),
    ];
    for (index, (width, height)) in sizes.into_iter().enumerate() {
        let (rule, boards) = (soups::rules()[index % 3], if width > 64 { 5 } else { 37 });
        for edges in [Edges::Dead, Edges::Torus, Edges::CrossSurface] {
            let starts =
                Vec::from_iter((0..boards).map(|seed| soups::cells(&soup(width, height, seed))));
            let series = |start: &soups::Cells| {
                let states = std::iter::successors(Some(start.clone()), |it| {
                    Some(soups::after(it, 1, rule, edges))
                });
                Vec::from_iter(
                    states.take(4).map(|it| it.concat().iter().filter(|&&on| on).count() as u64),
                )
            };
            let (wanted, mut flat) =
                (Vec::from_iter(starts.iter().flat_map(series)), starts.concat().concat());
            for backend in inlife::Backend::available() {
                let (mut counts, options) =
                    (vec![9; wanted.len()], Options { backend, ..Options::default() });
                let mut batch = inlife::Array::batch(&mut flat, width, height).unwrap();
                batch.populations(3, rule, edges, &mut counts, &options).unwrap();
                assert_eq!(counts, wanted, "{width}x{height} {edges:?} {backend}");
            }
            assert_eq!(flat, starts.concat().concat());
        }
    }
    let counts = read("b2o$2o$bo!").populations(1103, &Options::default()).unwrap();
    assert_eq!(
        [&counts[0], &counts[821], &counts[1103]].map(|it| it.to_string()),
        ["5", "319", "116"]
    );
}
