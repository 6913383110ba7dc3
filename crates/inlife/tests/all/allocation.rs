//! One generation on the caller's cells takes nothing from the heap.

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
