//! Hensel's letters, which name each arrangement of live neighbours up to rotation and reflection.

use super::CENTRE;
use crate::geometry::Symmetry;

const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;

/// One arrangement of each class, for one to four neighbours, in alphabetical order. Those of five
/// to seven are the complements of three to one.
#[rustfmt::skip]
const ARRANGEMENTS: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NE | E | SE),
        ('j', N | E | SE), ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW),
        ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W),
        ('i', N | NE | SE | S), ('j', N | E | S | SW), ('k', N | E | SE | SW),
        ('n', NE | E | SE | SW), ('q', N | NE | E | SW), ('r', N | NE | E | S),
        ('t', N | SE | S | SW), ('w', NE | E | S | SW), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The letters for `count` live neighbours, each with one of its arrangements. There are none for
/// 0 and 8.
pub(super) fn classes(count: usize) -> impl Iterator<Item = (char, usize)> {
    let flip = if count > 4 { 511 ^ CENTRE } else { 0 };
    ARRANGEMENTS[count.min(8 - count)].iter().map(move |&(letter, square)| (letter, square ^ flip))
}

/// A square in all eight orientations.
pub(super) fn orientations(square: usize) -> impl Iterator<Item = usize> {
    Symmetry::all().map(move |symmetry| symmetry.apply_to_square(square))
}
