//! The solution checker, on the output of programs that have the classic mistakes.

use crate::soups::{cells, soup};
use crate::texts::read;
use inlife::{Cause, Edges, Mistake, Options, Pattern, Verdict, check};

type Grid = Vec<Vec<i32>>;

fn verdict(before: &str, after: &str, generations: u8) -> Verdict {
    check(&read(before), &read(after), generations, &Options::default()).unwrap()
}

pub const SLIPS: [(&str, Mistake); 8] = [
    ("overwrite", Mistake::Overwritten),
    ("no mask", Mistake::Unmasked),
    ("modulo", Mistake::Wrapped),
    ("index -1", Mistake::Wrapped),
    ("itself", Mistake::CountedItself),
    ("reset", Mistake::CountReset),
    ("no diagonals", Mistake::FourNeighbours),
    ("no north-east", Mistake::Neighbours { missed: 64, repeated: 0 }),
];

/// The usual solution with two bits a cell, but for `slip`.
pub fn solve(board: &mut Grid, slip: &str) {
    let (rows, columns) = (board.len() as i32, board[0].len() as i32);
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let mut count = 0;
        for mut i in row - 1..=row + 1 {
            let own_row = i == row;
            if slip == "reset" {
                count = 0;
            }
            for mut j in column - 1..=column + 1 {
                if own_row && j == column && slip != "itself"
                    || slip == "no diagonals" && !own_row && j != column
                    || slip == "no north-east" && (i, j) == (row - 1, column + 1)
                {
                    continue;
                }
                if slip == "modulo" || slip == "index -1" && i < rows && j < columns {
                    (i, j) = (i.rem_euclid(rows), j.rem_euclid(columns));
                }
                if (0..rows).contains(&i) && (0..columns).contains(&j) {
                    count += board[i as usize][j as usize] & if slip == "no mask" { 3 } else { 1 };
                }
            }
        }
        let cell = &mut board[row as usize][column as usize];
        let lives = count == 3 || count == 2 && *cell == 1;
        *cell =
            if slip == "overwrite" { 3 * i32::from(lives) } else { *cell | i32::from(lives) << 1 };
    }
    board.iter_mut().flatten().for_each(|cell| *cell >>= 1);
}

#[test]
fn each_classic_mistake_is_named() {
    let row = |row: Vec<bool>| Vec::from_iter(row.into_iter().map(i32::from));
    let before: Grid = cells(&soup(70, 12, 1)).into_iter().map(row).collect();
    let wrong = SLIPS.map(|(slip, mistake)| (slip, Some(mistake)));
    for (slip, mistake) in wrong.into_iter().chain([("none", None)]) {
        let mut after = before.clone();
        for generations in 1..=2 {
            solve(&mut after, slip);
            let verdict = verdict(&format!("{before:?}"), &format!("{after:?}"), generations);
            assert_eq!(verdict.is_right(), mistake.is_none(), "{slip}");
            assert_eq!(verdict.mistakes(), Vec::from_iter(mistake), "{slip}");
        }
    }
}

#[test]
fn a_small_board_is_not_blamed_on_another_mistake() {
    let row = |row: Vec<bool>| Vec::from_iter(row.into_iter().map(i32::from));
    for (slip, mistake) in SLIPS {
        for seed in 0..120 {
            let (width, height) = (2 + seed as usize % 4, 1 + seed as usize % 5);
            let before: Grid = cells(&soup(width, height, seed)).into_iter().map(row).collect();
            let mut after = before.clone();
            solve(&mut after, slip);
            let verdict = verdict(&format!("{before:?}"), &format!("{after:?}"), 1);
            let is_true = |&it| it == mistake || it == Mistake::Unchanged && before == after;
            assert!(verdict.mistakes().iter().all(is_true), "{slip}: {verdict}");
        }
    }
    let verdict = verdict("11\n10", "11\n10", 1);
    assert!(verdict.mistakes().is_empty() && verdict.to_string().contains("does not tell"));
}

#[test]
fn a_large_board_shows_a_wrong_rule() {
    let before = Pattern::from(soup(40, 30, 1));
    let mut after = before.clone();
    after.set_rule("B36/S23".parse().unwrap());
    after.advance(1).unwrap();
    let wrong_rule = Mistake::WrongRule { birth: 1 << 3 | 1 << 6, survival: 1 << 2 | 1 << 3 };
    assert_eq!(long_verdict(&before, &after, 1).mistakes(), [wrong_rule]);
}

#[test]
fn a_report_shows_each_wrong_cell_with_its_reason() {
    let wanted = "\
AFTER is wrong in 4 cells.

from       expected   found
...        .O.        ...
OOO        .O.        OOO
...        .O.        ...

row 0, column 1 should be alive: a dead cell with 3 live neighbours is born (reproduction)
row 1, column 0 should be dead: a live cell with 1 live neighbour dies (under-population)
row 1, column 2 should be dead: a live cell with 1 live neighbour dies (under-population)
row 2, column 1 should be alive: a dead cell with 3 live neighbours is born (reproduction)

This mistake gives exactly AFTER:
- the board left unchanged: the result may have gone to a copy, or been undone
";
    assert_eq!(verdict("000\n111\n000", "000\n111\n000", 1).to_string(), wanted);
}

#[test]
fn neighbours_are_counted_across_edges() {
    let reasons = |before, after| {
        Vec::from_iter(verdict(before, after, 1).wrong_cells().iter().map(|it| it.reason.unwrap()))
    };
    let full = reasons("111\n111\n111", "001\n010\n101");
    assert_eq!(full, [(3, Cause::Survival), (8, Cause::OverPopulation)]);
    let torus = reasons("x = 4, y = 4, rule = B3/S23:T4,4\n3o!", "0100\n0100\n0000\n0001");
    assert_eq!(torus, [(3, Cause::Reproduction), (2, Cause::NoBirth)]);
}

#[test]
fn a_board_of_another_size_is_wrong() {
    let verdict = verdict("000\n000", "00\n00\n00", 1);
    assert!(!verdict.is_right() && verdict.to_string().contains("3 rows of 2 cells"));
}

#[test]
fn on_the_plane_a_position_counts_if_it_is_given() {
    assert!(verdict("3o!", "#CXRLE Pos=1,-1\no$o$o!", 1).is_right());
    let moved = verdict("3o!", "#CXRLE Pos=0,0\no$o$o!", 1);
    assert!(!moved.is_right() && moved.to_string().contains("moved by (-1, 1)"));
    for after in ["o$o$o!", "[[0,1],[0,1],[0,1]]"] {
        let verdict = verdict("3o!", after, 1);
        assert!(verdict.is_right() && verdict.to_string().contains("only its shape"));
    }
    assert_eq!(verdict("3o!", "3o!", 1).mistakes(), [Mistake::Unchanged]);
    assert!(!verdict("3o!", "o9999999$9999999bo!", 1).is_right());
    assert!(verdict("o!", "x = 0, y = 0\n!", 1).is_right());
}

fn long_verdict(before: &Pattern, after: &Pattern, generations: u64) -> Verdict {
    check(before, after, generations, &Options::default()).unwrap()
}

fn glider_on(suffix: &str) -> Pattern {
    read(&format!("x = 3, y = 3, rule = B3/S23:{suffix}\nbo$2bo$3o!"))
}

#[test]
fn a_board_with_no_cells_gets_a_verdict_after_any_run() {
    for empty in ["[]", "[[]]", "[[],[],[]]"].map(read) {
        assert!(long_verdict(&empty, &empty, 10_u64.pow(18)).is_right());
        assert!(!long_verdict(&empty, &read("o!"), 10_u64.pow(18)).is_right());
    }
}

#[test]
fn a_long_run_gets_a_verdict_though_a_torus_would_not_soon_repeat() {
    let glider = glider_on("P201,203");
    assert_eq!(long_verdict(&glider, &glider, 10_u64.pow(9)).mistakes(), [Mistake::Unchanged]);
    let glider = glider_on("P2001,2003");
    let verdict = long_verdict(&glider, &glider, 10_u64.pow(18));
    assert!(!verdict.is_right() && verdict.to_string().contains("only in shorter runs"));
}

#[test]
fn wrapped_edges_are_named_after_a_long_run_if_the_torus_repeats() {
    // The glider's period is 4 × 21 × 23. The soup first takes a while to settle.
    let soup = |edges| {
        let mut board = soup(21, 23, 5);
        board.set_edges(edges).unwrap();
        board.set_generation(77_u8.into());
        Pattern::from(board)
    };
    for (before, mut wrapped) in
        [(glider_on("P21,23"), glider_on("T21,23")), (soup(Edges::Dead), soup(Edges::Torus))]
    {
        let generations = 10_u64.pow(18) + 1;
        wrapped.advance(generations).unwrap();
        assert_eq!(long_verdict(&before, &wrapped, generations).mistakes(), [Mistake::Wrapped]);
    }
}

#[test]
fn one_generation_is_checked_with_one_more_copy_of_the_board() {
    let [before, mut after] = [(); 2].map(|()| Pattern::from(soup(2048, 2048, 1)));
    after.advance(1).unwrap();
    let board_bytes = 2048 * 2048 / 8;
    let options = Options { max_memory: Some(board_bytes * 7 / 2), ..Options::default() };
    assert!(check(&before, &after, 1_u8, &options).unwrap().is_right());
}
