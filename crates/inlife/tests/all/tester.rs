//! The tester: its boards, its shrinking and its report. The command's tests and Python's try it on
//! many more wrong solutions.

use crate::check::{SLIPS, solve};
use inlife::tester::{Attempt, Outcome, Rows, Solution, test_solution};
use inlife::{Mistake, test};
use std::collections::HashSet;
use std::time::Duration;

#[test]
fn the_boards_hold_the_edge_cases_and_every_neighbourhood() {
    let (mut sizes, mut squares) = (HashSet::new(), HashSet::new());
    let report = test(|board| {
        sizes.insert((board[0].len(), board.len()));
        for rows in board.windows(3) {
            for x in 2..rows[0].len() {
                squares.insert([0, 1, 2].map(|y| rows[y][x - 2..=x].to_vec()));
            }
        }
        solve(board, "none");
    });
    assert!(report.unwrap().passed());
    assert!(
        [(1, 1), (25, 1), (1, 25), (7, 5), (5, 7), (25, 25)].iter().all(|it| sizes.contains(it))
    );
    assert_eq!(squares.len(), 512);
}

#[test]
fn a_mistake_is_named_with_the_very_smallest_board() {
    let fails = |board: &Vec<Vec<i32>>, slip| {
        let [mut right, mut wrong] = [board.clone(), board.clone()];
        solve(&mut right, "none");
        solve(&mut wrong, slip);
        right != wrong
    };
    for (slip, mistake) in SLIPS {
        let report = test(|board| solve(board, slip)).unwrap();
        assert_eq!(report.mistakes(), [mistake], "{slip}");
        let smallest = report.board().unwrap().concat().len();
        for (width, height) in
            (1..smallest).flat_map(|x| (1..=(smallest - 1) / x).map(move |y| (x, y)))
        {
            for bits in 0..1 << (width * height) {
                let row = |y| Vec::from_iter((0..width).map(|x| bits >> (y * width + x) & 1));
                assert!(!fails(&(0..height).map(row).collect(), slip), "{slip}: {report}");
            }
        }
    }
}

#[test]
fn a_mistake_that_is_made_only_on_some_boards_is_not_named() {
    let report = test(|board| {
        let slip = if board.len() > 16 { "itself" } else { "none" };
        solve(board, slip);
    });
    let report = report.unwrap();
    assert_eq!(report.mistakes(), []);
    let cells = report.board().unwrap().concat();
    assert_eq!((cells.len(), cells.iter().sum()), (17, 2_u8), "{report}");
}

#[test]
fn a_panic_is_a_crash() {
    let report = test(|board| board[0][99] = 1).unwrap();
    assert!(matches!(report.outcome(), Some(Outcome::Crashed(why)) if why.contains("99")));
    assert_eq!(report.mistakes(), [Mistake::OutOfBounds]);
}

#[test]
fn a_hang_is_waited_for_at_most_three_times() {
    struct Hanging(usize);
    impl Solution for Hanging {
        fn run(&mut self, board: &Rows) -> inlife::Result<Attempt> {
            if board.len() > 10 {
                self.0 += 1;
                return Ok(Outcome::TimedOut(Duration::from_secs(1)).into());
            }
            let mut next = board.clone();
            inlife::step(&mut next)?;
            Ok(Outcome::of_output(format!("{next:?}").as_bytes(), board).into())
        }
    }
    let mut solution = Hanging(0);
    let report = test_solution(&mut solution).unwrap();
    assert!(solution.0 <= 3 && report.board().unwrap().len() > 10 && report.mistakes().is_empty());
}

#[test]
fn printed_markers_are_read_as_numbers_and_not_as_a_drawing() {
    let board = vec![vec![0; 2]; 2];
    for text in ["[[0,2],[2,0]]", "0 2\n2 0\n", "02\r\n20", "[0, 2]\n[2, 0]", "[[0 2]\n [2 0]]"] {
        let wanted = Outcome::Cells(vec![vec![0, 2], vec![2, 0]]);
        assert_eq!(Outcome::of_output(text.as_bytes(), &board), wanted, "{text}");
    }
}

#[test]
fn the_report_says_when_other_mistakes_give_the_same_results() {
    let report = test(|board| solve(board, "itself")).unwrap().to_string();
    assert!(report.contains("same results:\n- a wrong rule, B3/S12"), "{report}");
    let report = test(|board| solve(board, "overwrite")).unwrap().to_string();
    assert!(!report.contains("same results"), "{report}");

    // With only the last row to go by, a neighbour below could be counted in place of this one.
    let report = test(|board| {
        solve(board, "no north-east");
        let last = board[board.len() - 1].clone();
        board.fill(last);
    });
    let report = report.unwrap();
    assert_eq!(report.mistakes(), [Mistake::SharedRows]);
    assert!(report.to_string().contains("one more mistake"), "{report}");
}

#[test]
fn a_printed_board_is_read_in_the_shape_that_is_expected() {
    let board = vec![vec![0; 2]; 2];
    for text in ["# #\n. #\n", "\nOO\n.O\n\n", "1,1\n0,1", "X X\n0 X", "1.0 1.0\n0.0 1.0"] {
        let wanted = Outcome::Cells(vec![vec![1, 1], vec![0, 1]]);
        assert_eq!(Outcome::of_output(text.as_bytes(), &board), wanted, "{text}");
    }
}
