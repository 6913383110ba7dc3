//! A line above a grid that gives its size.

use crate::short_files::{assert_read, assert_refused, cells, next, read};

#[test]
fn a_size_line_follows_a_change_of_size_in_its_own_order() {
    for (rows, expected) in
        [("1 3/***", "3 5/..*../..*../..*.."), ("3, 1/111", "5, 3/00100/00100/00100")]
    {
        let mut loaded = read(rows);
        loaded.pattern.reshape(None, Some((5, 3)), None).unwrap();
        assert_eq!(next(loaded).unwrap(), expected);
    }
}

#[test]
fn a_size_line_of_zeros_and_ones_is_a_size_only_if_it_fits() {
    for (row, first) in [("0000000001", "0000000001"), ("#........#", "1000000001")] {
        let board = cells(&read(&format!("10/10{}", format!("/{row}").repeat(10))).pattern);
        assert_eq!(board, [first; 10].join("/"));
    }
    for (rows, expected) in
        [("10/10/01", "10/10/01"), ("1/1/0", "1/1/0"), ("1 1/0", "0"), ("1 1/0 1", "11/01")]
    {
        assert_eq!(cells(&read(rows).pattern), expected);
    }
}

#[test]
fn rows_of_spaces_count_and_a_size_line_restores_trimmed_ones() {
    assert_read(&[
        ("     /  */  */  */     ", "00000/00100/00100/00100/00000"),
        ("3 5// ***/", "00000/01110/00000"),
        ("3 5// ***", "00000/01110/00000"),
        ("3 3// */ */ *", "010/010/010"),
        (" ,,,/ */ *", "01/01"),
    ]);
    assert_refused(&[("2 2/ ***", 1, "which is 4x1")]);
    assert_eq!(next(read("3 5// ***/")).unwrap(), "3 5/  *  /  *  /  *  ");
    assert_eq!(next(read("   / * /   /# the end")).unwrap(), "   /   /   /# the end");
}
