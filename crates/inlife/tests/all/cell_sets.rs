//! Plain sets of cells, which pattern algebra is compared with.

use inlife::{BigInt, Engine, Options, Pattern, Rect, SetOperation, Symmetry};
use std::collections::BTreeSet;

pub type Cell = (BigInt, BigInt);
pub type Cells = BTreeSet<Cell>;
pub type Combine = fn(&Cells, &Cells) -> Cells;
pub type Map = fn(BigInt, BigInt) -> Cell;

pub const SYMMETRIES: [(Symmetry, Map); 8] = [
    (Symmetry::IDENTITY, |x, y| (x, y)),
    (Symmetry::ROTATE_90, |x, y| (-y, x)),
    (Symmetry::ROTATE_180, |x, y| (-x, -y)),
    (Symmetry::ROTATE_270, |x, y| (y, -x)),
    (Symmetry::FLIP_X, |x, y| (-x, y)),
    (Symmetry::FLIP_Y, |x, y| (x, -y)),
    (Symmetry::TRANSPOSE, |x, y| (y, x)),
    (Symmetry::ANTI_TRANSPOSE, |x, y| (-y, -x)),
];

pub const OPERATIONS: [(SetOperation, Combine); 4] = [
    (SetOperation::Union, |a, b| a | b),
    (SetOperation::Intersection, |a, b| a & b),
    (SetOperation::Difference, |a, b| a - b),
    (SetOperation::SymmetricDifference, |a, b| a ^ b),
];

pub fn cells(pattern: &Pattern) -> Cells {
    let listed = Vec::from_iter(pattern.big_cells().unwrap());
    assert!(listed.is_sorted_by(|a, b| (&a.1, &a.0) < (&b.1, &b.0)), "not in reading order");
    assert_eq!(pattern.population(), listed.len().into());
    Cells::from_iter(listed)
}

pub fn scattered(width: usize, height: usize, density: f64, seed: u64) -> Cells {
    let board = inlife::Board::random(width, height, density, seed, None).unwrap();
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    places.filter(|&(x, y)| board.get(x, y)).map(|(x, y)| (x.into(), y.into())).collect()
}

pub fn moved(cells: &Cells, (dx, dy): &Cell) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

pub fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().cloned()).unwrap()
}

pub fn inside(cells: &Cells, rect: &Rect) -> Cells {
    let holds = |(x, y): &&Cell| rect.contains(&Rect::new(x.clone(), y.clone(), 1_u8, 1_u8));
    cells.iter().filter(holds).cloned().collect()
}

pub fn neighbours((x, y): &Cell) -> impl Iterator<Item = Cell> {
    (0..9).filter(|&at| at != 4).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

/// Places either side of a leaf's edge, of a machine word's, and far beyond.
pub fn places() -> Vec<Cell> {
    let big = |bits: u32, more: i32| (BigInt::from(1) << bits) + more;
    let near =
        [(0, 0), (-1, 31), (32, -33), (-64, -50), (1000, 7)].map(|(x, y)| (x.into(), y.into()));
    let far = [(big(63, -40), -big(63, 20)), (-big(64, 9), 5.into()), (big(200, 0), -big(130, 17))];
    near.into_iter().chain(far).collect()
}

/// The same cells held in three ways: built where they lie, shifted there, and on tiles.
pub fn holders(cells: &Cells, place: &Cell) -> [Pattern; 3] {
    let shifted = pattern(cells).shifted(place.0.clone(), place.1.clone()).unwrap();
    let mut tiled = shifted.clone();
    tiled.set_rule("B/S012345678".parse().unwrap());
    tiled.advance_with(5_u8, &Options { engine: Engine::Tiles, ..Options::default() }).unwrap();
    tiled.set_rule(inlife::Rule::LIFE);
    [pattern(&moved(cells, place)), shifted, tiled]
}

pub fn groups(mut cells: Cells, touching: impl Fn(&Cell) -> Vec<Cell>) -> Vec<Cells> {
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

pub fn components(pattern: &Pattern) -> Vec<Cells> {
    pattern.components(&Options::default()).unwrap().iter().map(cells).collect()
}
