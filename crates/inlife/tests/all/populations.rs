//! The population in each generation, of a pattern and of a batch.

use crate::soups::{self, soup};
use crate::texts::read;
use inlife::{Edges, Options};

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
