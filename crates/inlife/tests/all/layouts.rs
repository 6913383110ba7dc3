//! Arrays whose axes lie in memory in any order, direction and spacing.

use crate::soups::{after, cells, rules, soup};
use inlife::{Array, Axis, Backend, Edges, Encoding, Options};

/// NumPy's name for a type, and its bytes for 0, for another 0, and for 1.
type Dtype = (&'static str, [&'static [u8]; 3]);

const DTYPES: [Dtype; 4] = [
    ("|u1", [&[0], &[0], &[1]]),
    ("<i2", [&[0, 0], &[0, 0], &[1, 0]]),
    (">f4", [&[0; 4], &[0x80, 0, 0, 0], &1f32.to_be_bytes()]),
    ("<u8", [&[0; 8], &[0; 8], &1u64.to_le_bytes()]),
];

/// Steps a batch with two axes, whose strides are given in cells, by a count for each board; or, if
/// `most` is `None`, all by one generation.
fn check(
    shape: [usize; 4],
    strides: [isize; 4],
    (name, values): Dtype,
    edges: Edges,
    most: Option<u64>,
) {
    let ([outer, inner, height, width], rule) = (shape, rules()[2]);
    let encoding = Encoding::from_numpy(name).unwrap();
    let strides = strides.map(|stride| stride * encoding.size() as isize);
    let (origin, length) = Array::span(encoding, &shape, &strides).unwrap();
    let counts = Vec::from_iter(
        (0..(outer * inner) as u64).map(|board| most.map_or(1, |most| most - board % 3 % 2)),
    );
    // What lies between the cells is no cell, and must neither be checked nor changed.
    let (mut start, mut wanted) = (vec![0xEE; length], vec![0xEE; length]);
    for (board, &count) in counts.iter().enumerate() {
        let old = cells(&soup(width, height, board as u64));
        let new = after(&old, count, rule, edges);
        for (y, x) in (0..width * height).map(|cell| (cell / width, cell % width)) {
            let index = [board / inner, board % inner, y, x];
            let offset = (0..4).map(|axis| index[axis] as isize * strides[axis]).sum();
            let place = origin.wrapping_add_signed(offset);
            let zero = if count > 0 { x % 2 } else { 0 };
            for (bytes, alive, zero) in [(&mut start, old[y][x], zero), (&mut wanted, new[y][x], 0)]
            {
                let value = values[if alive { 2 } else { zero }];
                bytes[place..][..value.len()].copy_from_slice(value);
            }
        }
    }
    for backend in Backend::available() {
        let mut bytes = start.clone();
        let mut array = Array::strided(&mut bytes, encoding, &shape, &strides).unwrap();
        let options = Options { backend, threads: Some(3), ..Options::default() };
        match most {
            Some(_) => array.step_each(&counts, rule, edges, &options).unwrap(),
            None => inlife::step_with(&mut array, 1, rule, edges, &options).unwrap(),
        }
        assert!(bytes == wanted, "{name} {shape:?} {strides:?} {edges:?} on {backend}");
    }
}

fn check_every_way(shape: [usize; 4], strides: [isize; 4]) {
    let klein = Edges::Klein { mirrored: Axis::X, shifted: true };
    for dtype in DTYPES {
        for (edges, most) in [(Edges::Dead, 1), (Edges::Torus, 4), (klein, 2)] {
            check(shape, strides, dtype, edges, Some(most));
        }
        check(shape, strides, dtype, Edges::Dead, None);
        check(shape, strides, dtype, Edges::Torus, None);
    }
}

#[test]
fn no_layout_mirrors_a_rule_or_gives_a_board_the_count_of_another() {
    for strides in [
        [1050, 350, 70, 1],
        [1050, 350, 1, 5],
        [350, -700, -70, 1],
        [-1050, 350, 1, -5],
        [1, 2, 6, 30],
        [2100, 700, 140, -2],
        [70, 700, 140, 1],
    ] {
        check_every_way([1, 1, 5, 70], strides);
        check_every_way([2, 3, 5, 70], strides);
    }
}

#[test]
fn scattered_rows_either_side_of_a_group_and_a_stretch_match_the_reference() {
    for width in [7, 8, 9, 127, 128, 129, 1023, 1024, 1025] {
        check_every_way([1, 1, 3, width], [0, 0, 3 * width as isize, 3]);
    }
}

#[test]
fn interleaved_boards_either_side_of_a_word_match_the_reference() {
    for (boards, width) in [(15, 9), (16, 63), (63, 64), (64, 65), (65, 3), (129, 1)] {
        let (shape, boards) = ([1, boards, 3, width], boards as isize);
        check_every_way(shape, [0, 1, boards, 3 * boards]);
        check_every_way(shape, [0, -1, (boards + 1) * width as isize, boards + 1]);
    }
    // In Fortran order, and in several chunks.
    check([10, 13, 70, 70], [1, 10, 130, 9100], DTYPES[0], Edges::Torus, Some(2));
}

#[test]
fn channels_of_any_number_match_the_reference_in_whole_rows_in_groups_and_on_threads() {
    for (boards, height, width) in
        [(2, 9, 8), (3, 17, 50), (700, 10, 30), (40, 2, 500), (3, 601, 600)]
    {
        let (shape, across) = ([1, boards, height, width], boards as isize);
        for (dtype, edges) in [(DTYPES[0], Edges::Torus), (DTYPES[1], Edges::Dead)] {
            check(shape, [0, 1, across * width as isize, across], dtype, edges, None);
        }
    }
}

#[test]
fn a_bad_value_is_found_wherever_it_lies_in_a_short_or_scattered_row() {
    for (width, across) in [(15, 1), (16, 1), (17, 1), (49, 1), (63, 1), (70, 2)] {
        for column in 0..width {
            let mut bytes = [1; 400];
            bytes[200 + column * across] = 2;
            let (encoding, strides) =
                (Encoding::from_numpy("|u1").unwrap(), [200, across as isize]);
            let mut array = Array::strided(&mut bytes, encoding, &[2, width], &strides).unwrap();
            let error = inlife::step(&mut array).unwrap_err();
            assert_eq!(error.to_string(), format!("row 1, column {column}: expected 0 or 1"));
        }
    }
}

#[test]
fn overlapping_cells_are_refused() {
    for strides in [[0, 1], [2, 1], [1, 1]] {
        assert!(Array::strided(&mut [0; 9], Encoding::BOOL, &[3, 3], &strides).is_err());
    }
}
