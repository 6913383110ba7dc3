//! Reshaping, strips and cylinders, and what cells mean under B0.

use crate::soups::{after, cells, soup};
use crate::texts::{PATTERN_FORMATS, live, read, run, soup_rle, try_write, write};
use inlife::format::Format;
use inlife::{BigInt, Edges, Extent, Pattern, Rule};

const TORUS: Option<Extent> = Some(Extent::Bounded(Edges::Torus));

fn grid(rule: &str, edges: Edges) -> Pattern {
    let mut board = soup(70, 9, 1);
    board.set_rule(rule.parse().unwrap());
    board.set_edges(edges).unwrap();
    board.into()
}

#[test]
fn a_size_centres_a_pattern_as_golly_does() {
    let mut row = read("#CXRLE Pos=1000,1000\n3o!");
    row.reshape(None, Some((10, 3)), None).unwrap();
    assert_eq!(row.edges_name(), "dead");
    assert_eq!(write(&row, Format::Txt).lines().nth(1), Some("0 0 0 0 1 1 1 0 0 0"));
}

#[test]
fn a_grid_keeps_its_margins_if_they_fit() {
    let mut pattern = read("1000\n0000\n");
    pattern.reshape(TORUS, Some((6, 4)), None).unwrap();
    assert_eq!((live(&pattern), pattern.edges_name()), (vec![(1, 1)], "torus"));
    pattern.reshape(None, Some((3, 3)), None).unwrap();
    assert_eq!((live(&pattern), pattern.edges_name()), (vec![(1, 1)], "torus"));
}

#[test]
fn reshaping_keeps_cells_across_words() {
    let mut pattern = grid("Life", Edges::Dead);
    let before = live(&pattern);
    pattern.reshape(None, Some((333, 11)), None).unwrap();
    pattern.reshape(Some(Extent::Infinite), None, None).unwrap();
    assert_eq!(live(&pattern), Vec::from_iter(before.iter().map(|(x, y)| (x + 131, y + 1))));
}

#[test]
fn a_reshape_that_fails_changes_nothing() {
    let mut row = read("5o!");
    let before = write(&row, Format::Rle);
    assert!(row.reshape(None, Some((4, 4)), None).unwrap_err().to_string().contains("5x1"));
    assert!(row.reshape(TORUS, None, None).is_err());
    assert!(row.reshape(Some(Extent::Infinite), Some((9, 9)), None).is_err());
    assert!(row.reshape(Some(Extent::Bounded(Edges::Sphere)), Some((9, 8)), None).is_err());
    assert!(row.set_bounded_rule("B36/S23:T4,4".parse().unwrap(), None).is_err());
    assert_eq!(write(&row, Format::Rle), before);
}

#[test]
fn a_rule_with_a_suffix_bounds_a_pattern() {
    let mut glider = read("bo$2bo$3o!");
    glider.set_bounded_rule("B3/S23:T8,8".parse().unwrap(), None).unwrap();
    let start = live(&glider);
    assert_eq!(live(&run(glider, 32)), start);
}

#[test]
fn a_strip_runs_like_a_board_too_long_to_reach_the_ends_of() {
    for rule in ["B3/S23", "B2/S", "B013/S2", "B02/S238"] {
        for suffix in ["P0,9", "T0,9", "P9,0", "T9,0"] {
            let long = suffix.replace('0', "700");
            let [strip, board] = [suffix, &long].map(|suffix| {
                let pattern = read(&soup_rle(&format!("{rule}:{suffix}"), (-4, -4), 9, 9, 5));
                live(&run(run(pattern, 3), 300))
            });
            assert_eq!(strip, board, "{rule}:{suffix}");
        }
    }
}

#[test]
fn a_glider_goes_any_distance_along_a_cylinder() {
    let glider = read("#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:T0,8\nbo$2bo$3o!");
    let glider = run(glider, 4 * 10_u64.pow(18));
    let rect = glider.bounding_box().unwrap();
    assert_eq!([rect.x, rect.y], [BigInt::from(10_u64.pow(18)), BigInt::ZERO]);
    assert_eq!((glider.population(), glider.edges_name()), (5_u8.into(), "cylinder"));
}

#[test]
fn a_b0_grid_on_a_torus_means_the_same_in_a_pattern_file() {
    for rule in ["B013/S2", "B02/S238"] {
        for (format, first) in PATTERN_FORMATS.into_iter().zip(0..) {
            let grid = run(grid(rule, Edges::Torus), first);
            let start = cells(grid.as_board().unwrap());
            let later = run(read(&write(&grid, format)), 3);
            let wanted = after(&start, 3, rule.parse().unwrap(), Edges::Torus);
            assert_eq!(cells(&later.to_grid(None).unwrap()), wanted, "{rule} as {format}");
        }
    }
}

#[test]
fn b0_is_refused_where_a_conversion_would_change_its_meaning() {
    let refused = |pattern: &Pattern, format| try_write(pattern, format).unwrap_err().to_string();
    assert!(refused(&grid("B03/S23", Edges::Dead), Format::Rle).contains("stay dead"));
    assert!(refused(&read("x = 1, y = 1, rule = B03/S23:P5,5\no!"), Format::Json).contains(":P"));
    let plane = read("x = 1, y = 1, rule = B03/S23\no!");
    assert_eq!(write(&plane, Format::Json), "[[1]]\n");
    assert!(refused(&run(plane, 1), Format::Json).contains("endless"));
    assert!(grid("AntiLife", Edges::Dead).reshape(Some(Extent::Infinite), None, None).is_err());
}

#[test]
fn antilife_in_a_pattern_file_runs_like_life() {
    for suffix in ["", ":P12,12", ":T12,12", ":K12,12"] {
        let [anti, life] = ["AntiLife", &Rule::LIFE.to_string()]
            .map(|rule| run(read(&soup_rle(&format!("{rule}{suffix}"), (-6, -6), 12, 12, 2)), 9));
        assert_eq!(live(&anti), live(&life), "{suffix}");
    }
}

#[test]
fn a_strobing_board_with_dead_edges_skips_ahead_once_it_repeats() {
    let start = || read(&soup_rle("B013/S2:P6,6", (-3, -3), 6, 6, 3));
    let found = start().classify(10_000, &Default::default()).unwrap();
    let (settled, period) = (found.settles_at.unwrap(), found.period.unwrap_or(2));
    for far in [10_u64.pow(18), 10_u64.pow(18) + 1] {
        let near = far % period + period * u64::try_from(&settled).unwrap();
        let step_by_step = (0..near).fold(start(), |pattern, _| run(pattern, 1));
        let skipped = run(start(), far);
        assert_eq!((live(&skipped), skipped.generation()), (live(&step_by_step), &far.into()));
    }
}

#[test]
fn patterns_on_strips_are_equal_if_their_live_cells_are() {
    let strip =
        |x, cells| read(&format!("#CXRLE Pos={x},0\nx = 0, y = 0, rule = B3/S23:P0,9\n{cells}"));
    let blocks = strip(0, "2o70b2o$2o70b2o!");
    assert_eq!(blocks, run(blocks.clone(), 100));
    assert_ne!(blocks, strip(1, "2o70b2o$2o70b2o!"));
    assert_ne!(blocks, strip(0, "2o70b2o$2o71bo!"));
}
