//! Pattern algebra on bounded grids, against plain sets of cells.

use crate::cell_sets::{
    Cell, Cells, OPERATIONS, SYMMETRIES, cells, components, groups, inside, moved, neighbours,
    pattern,
};
use crate::soups::soup;
use crate::texts::{read, soup_rle};
use inlife::{Edges, Options, Pattern, Rect};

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
fn a_strip_takes_cells_at_any_distance_and_gains_no_empty_ones() {
    let mut strip = Pattern::from_cells([(0, 0)]).unwrap();
    strip.set_bounded_rule("B3/S23:T0,8".parse().unwrap(), None).unwrap();
    strip.set(99, 0, true).unwrap();
    assert_eq!(strip.to_grid(None).unwrap().width(), 100);
    strip.advance(1).unwrap();
    strip.set(0, 0, true).unwrap();
    strip.set(1_i64 << 60, 3, true).unwrap();
    assert!(strip.set(5, 4, true).is_err());
    assert_eq!(Vec::from_iter(strip.cells().unwrap()), [(0, 0), (1 << 60, 3)]);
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
