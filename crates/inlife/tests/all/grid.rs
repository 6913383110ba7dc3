//! Stepping the caller's own cells.

use crate::soups::{Cells, after, cells, rules, soup};
use inlife::{Array, Backend, Board, Cell, Edges, Encoding, Error, Options, Rule};
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

fn picture(rows: &str) -> Vec<Vec<i32>> {
    rows.split('/').map(|row| row.bytes().map(|digit| i32::from(digit - b'0')).collect()).collect()
}

#[test]
fn small_boards_that_other_programs_get_wrong() {
    for (before, rule, edges, wanted) in [
        ("010/001/111/000", "B3/S23", Edges::Dead, "000/101/011/010"),
        ("11/10", "B3/S23", Edges::Dead, "11/11"),
        ("000/111/000", "B3/S23", Edges::Dead, "010/010/010"),
        ("0001/1001/0001", "B3/S23", Edges::Dead, "0000/0011/0000"),
        ("1000/1001/1000", "B3/S23", Edges::Dead, "0000/1100/0000"),
        ("010/000/000/111", "B3/S23", Edges::Dead, "000/000/010/010"),
        ("111/000/000/010", "B3/S23", Edges::Dead, "010/010/000/000"),
        ("0110/0000/0000/0010", "B3/S23", Edges::Dead, "0000/0000/0000/0000"),
        ("111/111/111", "B3/S23", Edges::Dead, "101/000/101"),
        ("111/111/111", "B3/S238", Edges::Dead, "101/010/101"),
        ("0000/0110/0000", "B2/S", Edges::Dead, "0110/0000/0110"),
        ("1", "B/S8", Edges::Torus, "1"),
    ] {
        let (rule, options) = (rule.parse().unwrap(), Options::default());
        let (start, wanted) = (picture(before), picture(wanted));
        let (width, height, mut nested) = (start[0].len(), start.len(), start.clone());
        inlife::step_with(&mut nested, 1, rule, edges, &options).unwrap();
        assert_eq!(nested, wanted, "{before} under {rule}");
        // One board is streamed, a few share a panel, and many make a ribbon.
        for copies in [1, 9, 140_000] {
            let mut flat = start.concat().repeat(copies);
            let mut batch = Array::batch(&mut flat, width, height).unwrap();
            inlife::step_with(&mut batch, 1, rule, edges, &options).unwrap();
            assert!(flat == wanted.concat().repeat(copies), "{copies} of {before} under {rule}");
        }
        let packed = |rows: &[Vec<i32>]| Board::from_fn(width, height, |x, y| rows[y][x] == 1);
        let mut board = packed(&start).unwrap();
        board.set_rule(rule);
        board.set_edges(edges).unwrap();
        board.advance(1).unwrap();
        assert_eq!(board, packed(&wanted).unwrap(), "{before} under {rule}");
    }
}

/// Steps nested rows of `T`, and flat rows with and without padding, on every instruction set.
fn check<T: Cell + From<bool> + PartialEq + Debug>(
    size: (usize, usize),
    generations: u64,
    rule: Rule,
    threads: usize,
) {
    let (width, height) = size;
    let start = cells(&soup(width, height, width as u64));
    let typed = |cells: &Cells| {
        cells
            .iter()
            .map(|row| row.iter().map(|&cell| T::from(cell)).collect())
            .collect::<Vec<Vec<T>>>()
    };
    let padded = |rows: &[Vec<T>], padding| rows.join(&vec![T::from(true); padding][..]);
    for edges in [Edges::Dead, Edges::Torus] {
        let wanted = typed(&after(&start, generations, rule, edges));
        for backend in Backend::available() {
            let options = Options { backend, threads: Some(threads), ..Options::default() };
            let context =
                format!("{width}x{height} {edges:?} {} on {backend}", std::any::type_name::<T>());
            let mut nested = typed(&start);
            inlife::step_with(&mut nested, generations, rule, edges, &options).unwrap();
            assert!(nested == wanted, "{context}");
            for padding in [0, 3] {
                let mut flat = padded(&typed(&start), padding);
                let mut array = Array::rows(&mut flat, width, width + padding).unwrap();
                inlife::step_with(&mut array, generations, rule, edges, &options).unwrap();
                assert!(flat == padded(&wanted, padding), "{context}");
            }
        }
    }
}

#[test]
fn every_type_either_side_of_each_vector_and_word_matches_the_reference() {
    for width in [
        1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 61, 62, 63, 64, 65, 80, 126, 127, 128, 129, 513,
    ] {
        for (height, generations) in [(1, 1), (2, 1), (35, 1), (65, 1), (5, 11)] {
            let (size, rule) = ((width, height), rules()[(width + height) % 3]);
            check::<bool>(size, generations, rule, 1);
            check::<u8>(size, generations, rule, 1);
            check::<i16>(size, generations, rule, 1);
            check::<i32>(size, generations, rule, 1);
            check::<usize>(size, generations, rule, 1);
            check::<u128>(size, generations, rule, 1);
        }
    }
}

#[test]
fn boards_either_side_of_a_band_and_a_section_match_the_reference() {
    for (index, size) in [
        (3, 700),
        (1024, 67),
        (1025, 17),
        (4097, 9),
        (2175, 31),
        (16383, 11),
        (16384, 3),
        (16385, 5),
        (32769, 4),
    ]
    .into_iter()
    .enumerate()
    {
        check::<bool>(size, 1, rules()[index % 3], 1);
        check::<i32>(size, 1, rules()[2], 1);
    }
}

#[test]
fn bytes_either_side_of_eight_rows_and_a_vector_match_the_reference() {
    for (index, width) in [15, 16, 17, 31, 32, 33, 63, 64, 65, 509, 512].into_iter().enumerate() {
        for height in [1, 7, 8, 9, 16, 17] {
            check::<u8>((width, height), 1, rules()[(index + height) % 3], 1);
        }
    }
}

#[test]
fn a_bool_may_be_any_byte_and_start_anywhere_in_a_vector() {
    let (width, height, rule) = (1024, 10, rules()[2]);
    let start = cells(&soup(width, height, 1));
    let wanted =
        Vec::from_iter(after(&start, 1, rule, Edges::Torus).concat().into_iter().map(u8::from));
    let bytes = start
        .concat()
        .into_iter()
        .zip((1..=255).cycle())
        .map(|(alive, byte)| u8::from(alive) * byte);
    for (backend, offset) in
        Backend::available().into_iter().flat_map(|it| (0..64).map(move |at| (it, at)))
    {
        let mut memory = Vec::from_iter(std::iter::repeat_n(0, offset).chain(bytes.clone()));
        let mut array =
            Array::strided(&mut memory[offset..], Encoding::BOOL, &[height, width], &[1024, 1])
                .unwrap();
        inlife::step_with(
            &mut array,
            1,
            rule,
            Edges::Torus,
            &Options { backend, ..Options::default() },
        )
        .unwrap();
        assert!(memory[offset..] == wanted, "from byte {offset} on {backend}");
    }
}

#[test]
fn a_bad_value_is_found_wherever_it_lies_in_a_large_array() {
    let mut cells = vec![1_u8; 600 * 1000];
    for at in (0..cells.len()).step_by(4999) {
        cells[at] = 2;
        let error = inlife::step(&mut Array::rows(&mut cells, 1000, 1000).unwrap()).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("row {}, column {}: expected 0 or 1", at / 1000, at % 1000)
        );
        cells[at] = 1;
    }
}

#[test]
fn threads_do_not_change_the_result() {
    check::<u64>((401, 501), 1, rules()[2], 3);
    check::<u8>((1301, 1213), 1, rules()[2], 3);
    // Two threads need 8 MiB of cells to pack and unpack, and 65,536 words to step.
    check::<u128>((9, 66_001), 2, Rule::LIFE, 2);
    check::<u64>((37, 5501), 1, rules()[2], 3);
    check::<u128>((16390, 13), 1, rules()[2], 3);
}

#[test]
fn arrays_of_arrays_and_empty_boards_work() {
    let mut blinker = [[false; 3], [true; 3], [false; 3]];
    inlife::step(&mut blinker).unwrap();
    assert_eq!(blinker, [[false, true, false]; 3]);
    inlife::step(&mut Vec::<Vec<u8>>::new()).unwrap();
    inlife::step(&mut [[0u8; 0]; 4]).unwrap();
    inlife::step(&mut Array::rows::<u8>(&mut [], 0, 0).unwrap()).unwrap();
    inlife::step(&mut Array::batch::<u8>(&mut [], 4, 4).unwrap()).unwrap();
}

#[test]
fn a_bad_value_is_named_and_changes_nothing() {
    for (width, row, column, value) in
        [(3, 2, 1, 2), (200, 0, 0, -1), (200, 4, 199, 256), (17000, 3, 16500, 3)]
    {
        let mut board = vec![vec![1i32; width]; 5];
        board[row][column] = value;
        let before = board.clone();
        let error = inlife::step(&mut board).unwrap_err();
        assert_eq!(error.to_string(), format!("row {row}, column {column}: expected 0 or 1"));
        assert_eq!(board, before);
    }
}

#[test]
fn ragged_rows_are_named_and_change_nothing() {
    let mut board = picture("111/111/11");
    assert!(matches!(
        inlife::step(&mut board),
        Err(Error::Ragged { row: 2, length: 2, expected: 3 })
    ));
    assert_eq!(board, picture("111/111/11"));
    assert!(matches!(
        Array::rows(&mut [0u8; 8], 3, 3),
        Err(Error::Ragged { row: 2, length: 2, .. })
    ));
    assert!(Array::rows(&mut [0u8; 8], 3, 2).is_err());
}

#[test]
fn a_stopped_run_changes_nothing() {
    let stop =
        |share: f64| if share > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let options = Options { progress: Some(&stop), ..Options::default() };
    let start = cells(&soup(30, 30 * 100, 3)).concat();
    let mut flat = start.clone();
    let one = inlife::step_with(
        &mut Array::rows(&mut flat, 30, 30).unwrap(),
        60_000,
        Rule::LIFE,
        Edges::Torus,
        &options,
    );
    let many = inlife::step_with(
        &mut Array::batch(&mut flat, 30, 30).unwrap(),
        60_000,
        Rule::LIFE,
        Edges::Torus,
        &Options { threads: Some(1), ..options },
    );
    assert!(matches!((one, many), (Err(Error::Interrupted), Err(Error::Interrupted))));
    assert!(flat == start);
}

#[test]
fn a_batch_can_be_stopped_whichever_thread_has_the_endless_board() {
    // The caller begins with the longest run. That board is empty, and is soon seen to repeat.
    let start = [cells(&soup(100, 100, 3)).concat(), vec![false; 100 * 100]].concat();
    let reports = AtomicUsize::new(0);
    let stop = |_| {
        // Gives the helper time to take the other board.
        thread::sleep(Duration::from_millis(20));
        match reports.fetch_add(1, Ordering::Relaxed) {
            ..10 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    let options = Options { threads: Some(2), progress: Some(&stop), ..Options::default() };
    let mut flat = start.clone();
    let mut batch = Array::batch(&mut flat, 100, 100).unwrap();
    let outcome =
        batch.step_each(&[1 << 50, 1 << 51], "B2/S".parse().unwrap(), Edges::Torus, &options);
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert!(flat == start);
}

#[test]
fn each_board_of_a_batch_runs_for_its_own_count() {
    for (index, (width, height, count)) in [
        (1, 1, 9),
        (1, 70, 3),
        (63, 2, 5),
        (21, 4, 50),
        (32, 5, 30),
        (33, 3, 17),
        (25, 25, 200),
        (64, 7, 17),
        (65, 50, 8),
        (130, 3, 7),
        (200, 70, 11),
        (300, 210, 3),
        (1100, 250, 2),
    ]
    .into_iter()
    .enumerate()
    {
        for (edges, most) in [(Edges::Dead, 2), (Edges::Torus, 6), (Edges::CrossSurface, 2)] {
            let rule = rules()[index % 3];
            let boards: Vec<Cells> =
                (0..count).map(|seed| cells(&soup(width, height, seed))).collect();
            let generations: Vec<u64> = (0..count).map(|board| (board * 7 + 1) % most).collect();
            let wanted: Vec<Cells> = boards
                .iter()
                .zip(&generations)
                .map(|(board, &run)| after(board, run, rule, edges))
                .collect();
            for backend in Backend::available() {
                let mut flat = boards.concat().concat();
                let options = Options { backend, ..Options::default() };
                Array::batch(&mut flat, width, height)
                    .unwrap()
                    .step_each(&generations, rule, edges, &options)
                    .unwrap();
                assert!(
                    flat == wanted.concat().concat(),
                    "{count} of {width}x{height} {edges:?} on {backend}"
                );
            }
        }
    }
}

#[test]
fn a_long_batch_on_threads_matches_its_boards_run_alone() {
    let generations: Vec<u64> =
        (0..3000).map(|board| if board == 5 { 1 << 50 } else { board % 40 }).collect();
    let mut flat = cells(&soup(20, 20 * 3000, 8)).concat();
    let mut wanted = flat.clone();
    let options = Options { threads: Some(3), ..Options::default() };
    for (board, &run) in wanted.chunks_mut(400).zip(&generations) {
        inlife::step_with(
            &mut Array::rows(board, 20, 20).unwrap(),
            run,
            Rule::LIFE,
            Edges::Torus,
            &options,
        )
        .unwrap();
    }
    Array::batch(&mut flat, 20, 20)
        .unwrap()
        .step_each(&generations, Rule::LIFE, Edges::Torus, &options)
        .unwrap();
    assert!(flat == wanted);
}

#[test]
fn a_batch_with_little_memory_steps_once_and_is_unchanged_if_it_is_refused() {
    let options = Options { threads: Some(2), max_memory: Some(1000), ..Options::default() };
    let start = cells(&soup(32, 32, 1));
    let wanted = after(&start, 1, Rule::LIFE, Edges::Dead).concat().repeat(4000);
    let mut flat = start.concat().repeat(4000);
    let mut batch = Array::batch(&mut flat, 32, 32).unwrap();
    batch.step_each(&[1; 4000], Rule::LIFE, Edges::Dead, &options).unwrap();
    let refused = inlife::step_with(&mut batch, 2, Rule::LIFE, Edges::Dead, &options);
    assert!(matches!(refused, Err(Error::OutOfMemory { .. })));
    assert!(flat == wanted);
}

#[test]
fn a_bad_value_in_a_batch_names_its_board_and_changes_nothing() {
    let mut bytes = vec![1u8; 2 * 3 * 20];
    bytes[60 + 2 * 20 + 7] = 2;
    let before = bytes.clone();
    let encoding = Encoding::from_numpy("|u1").unwrap();
    let error = inlife::step(
        &mut Array::strided(&mut bytes, encoding, &[2, 3, 4, 5], &[60, 20, 1, 4]).unwrap(),
    );
    assert_eq!(error.unwrap_err().to_string(), "board [1, 2], row 3, column 1: expected 0 or 1");
    assert_eq!(bytes, before);
}

#[test]
fn many_small_boards_end_to_end_match_the_reference() {
    let sizes = [
        (1, 1),
        (1, 9),
        (7, 1),
        (2, 2),
        (25, 25),
        (32, 32),
        (63, 3),
        (64, 64),
        (65, 70),
        (128, 128),
    ];
    for (index, (width, height)) in sizes.into_iter().enumerate() {
        let rule = rules()[2 - index % 3];
        // Seven boards over and over, so that each falls at many places in a word.
        let boards: Vec<Cells> = (0..7).map(|seed| cells(&soup(width, height, seed))).collect();
        let repeated =
            |boards: &[Cells]| boards.concat().concat().repeat(40_000 / (width * height) + 1);
        for edges in [Edges::Dead, Edges::Torus] {
            let wanted = Vec::from_iter(boards.iter().map(|it| after(it, 1, rule, edges)));
            for backend in Backend::available() {
                let (mut flat, options) =
                    (repeated(&boards), Options { backend, ..Options::default() });
                let mut batch = Array::batch(&mut flat, width, height).unwrap();
                inlife::step_with(&mut batch, 1, rule, edges, &options).unwrap();
                assert!(flat == repeated(&wanted), "{width}x{height} {edges:?} on {backend}");
            }
        }
    }
}
