//! The population in each generation, of a pattern and of a batch.

use crate::soups::{self, soup};
use crate::texts::read;
use inlife::{Edges, Options};

#[test]
fn populations_are_those_of_the_reference() {
    let sizes = [
        (1, 1),
        (3, 3),
        (4, 70),
        (5, 9),
        (7, 19),
        (8, 8),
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
        let length = if width == 8 { 260 } else { 4 };
        for edges in [Edges::Dead, Edges::Torus, Edges::CrossSurface] {
            let starts =
                Vec::from_iter((0..boards).map(|seed| soups::cells(&soup(width, height, seed))));
            let series = |start: &soups::Cells| {
                let states = std::iter::successors(Some(start.clone()), |it| {
                    Some(soups::after(it, 1, rule, edges))
                });
                Vec::from_iter(
                    states
                        .take(length)
                        .map(|it| it.concat().iter().filter(|&&on| on).count() as u64),
                )
            };
            let (wanted, mut flat) =
                (Vec::from_iter(starts.iter().flat_map(series)), starts.concat().concat());
            for backend in inlife::Backend::available() {
                let (mut counts, options) =
                    (vec![9; wanted.len()], Options { backend, ..Options::default() });
                let mut batch = inlife::Array::batch(&mut flat, width, height).unwrap();
                batch.populations(length - 1, rule, edges, &mut counts, &options).unwrap();
                assert_eq!(counts, wanted, "{width}x{height} {edges:?} {backend}");
            }
            assert_eq!(flat, starts.concat().concat());
        }
    }
}

#[test]
fn counts_of_full_boards_do_not_run_into_each_other() {
    let rule = "B3/S012345678".parse().unwrap();
    for width in 1..=33 {
        // Each pair of heights lies either side of a power of two in cells.
        for height in [4, 6, 8, 10].map(|bits| (1_usize << bits).div_ceil(width)) {
            for height in [height - 1, height].into_iter().filter(|&height| height > 0) {
                let (cells, length) = (width * height, 2);
                let is_full = |board: usize| board % 5 != 3;
                let mut flat = Vec::from_iter((0..260 * cells).map(|at| is_full(at / cells)));
                let mut counts = vec![9; 260 * length];
                let mut batch = inlife::Array::batch(&mut flat, width, height).unwrap();
                batch
                    .populations(length - 1, rule, Edges::Dead, &mut counts, &Options::default())
                    .unwrap();
                let wanted =
                    (0..counts.len()).map(|at| if is_full(at / length) { cells as u64 } else { 0 });
                assert!(counts.iter().copied().eq(wanted), "{width}x{height}");
            }
        }
    }
}

#[test]
fn the_r_pentomino_has_its_known_populations() {
    let counts = read("b2o$2o$bo!").populations(1103, &Options::default()).unwrap();
    assert_eq!(
        [&counts[0], &counts[821], &counts[1103]].map(|it| it.to_string()),
        ["5", "319", "116"]
    );
}
