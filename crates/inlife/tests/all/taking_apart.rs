//! Finding objects and components on the plane, against plain sets of cells.

use crate::cell_sets::{
    Cell, Cells, cells, components, groups, holders, moved, neighbours, pattern, places, scattered,
};
use inlife::{BigInt, Options, Pattern};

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
