//! One generation, on the caller's cells or on a board, takes nothing from the heap.

use allocation_counter::measure;
use inlife::{Array, Edges, Options};

#[test]
fn one_generation_allocates_nothing_at_any_size() {
    let options = Options { threads: Some(1), ..Options::default() };
    let table = crate::soups::random_rule(2);
    for (width, height) in [(3, 4), (1100, 1100), (50_000, 30), (1, 50_000)] {
        let (mut nested, mut flat) = (vec![vec![1i32; width]; height], vec![true; width * height]);
        let heap = measure(|| {
            inlife::step(&mut nested).unwrap();
            let mut array = Array::rows(&mut flat, width, width).unwrap();
            inlife::step_with(&mut array, 1, table, Edges::Torus, &options).unwrap();
        });
        assert_eq!(heap.count_total, 0, "{width}x{height}");
        let heap =
            measure(|| inlife::step_with(&mut nested, 2, table, Edges::Dead, &options).unwrap());
        assert!(heap.count_total > 0, "the counter sees the packed copy");
    }
}

#[test]
fn a_board_that_is_stepped_a_generation_a_call_allocates_only_in_the_first() {
    let options = Options { threads: Some(1), ..Options::default() };
    for side in [32, 200, 1100] {
        for edges in [Edges::Dead, Edges::Torus, Edges::Sphere] {
            let mut board = crate::soups::soup(side, side, 1);
            board.set_edges(edges).unwrap();
            let mut step = || board.advance_with(1_u8, &options).unwrap();
            assert!(measure(&mut step).count_total > 0, "the counter sees the first call");
            assert_eq!(measure(|| (0..3).for_each(|_| step())).count_total, 0, "{side} {edges:?}");
        }
    }
}
