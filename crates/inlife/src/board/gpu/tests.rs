//! What callers cannot bring about: each exchange, tiny buffers, and a card that fails.

use super::card::Card;
use super::plan::Exchange;
use super::run::advance_on;
use super::shader;
use crate::board::Shape;
use crate::kernel::Kernel;
use crate::options::Job;
use crate::{Backend, Board, Edges, Error, Options, Result, Rule, reference};
use std::ops::ControlFlow;

fn soup(width: usize, height: usize, seed: usize) -> Board {
    Board::random(width, height, 0.4, seed as u64, None).unwrap()
}

fn run(card: &Card, board: &mut Board, generations: u64, options: &Options) -> Result<()> {
    let shape = Shape::of(board.width(), board.height(), board.edges()).unwrap();
    let job = Job { rule: board.rule(), edges: board.edges(), options };
    advance_on(card, shape, board.words_mut(), &mut [generations], &job)
}

/// Runs a soup for each count, as one batch, beside the reference.
fn check(card: &Card, (width, height): (usize, usize), counts: &[u64]) {
    for edges in [Edges::Dead, Edges::Torus] {
        let (mut words, mut wanted) = (Vec::new(), Vec::new());
        for (seed, &count) in counts.iter().enumerate() {
            let board = soup(width, height, seed);
            let start =
                (0..height).map(|y| (0..width).map(|x| board.get(x, y)).collect()).collect();
            let end =
                (0..count).fold(start, |grid: Vec<_>, _| reference::next(&grid, Rule::LIFE, edges));
            words.extend_from_slice(board.words());
            wanted.extend_from_slice(
                Board::from_fn(width, height, |x, y| end[y][x]).unwrap().words(),
            );
        }
        let shape = Shape::of(width, height, edges).unwrap();
        let job = Job { rule: Rule::LIFE, edges, options: &Options::default() };
        advance_on(card, shape, &mut words, &mut counts.to_vec(), &job).unwrap();
        assert!(words == wanted, "{width}x{height}, {edges:?}, {:?}", card.exchange);
    }
}

#[test]
fn shuffles_and_workgroup_memory_both_match_the_reference() {
    let mut card = Card::open().unwrap();
    // Subgroups may be smaller or larger than the size that the work was shared out for.
    let shuffles = [8, 32].map(|lanes| Exchange::Shuffles { lanes });
    assert!(card.device.features().contains(wgpu::Features::SUBGROUP));
    for exchange in shuffles.into_iter().chain([Exchange::Memory]) {
        card.exchange = exchange;
        check(&card, (230, 70), &[45]);
        check(&card, (9, 1100), &[45, 20]);
    }
}

#[test]
fn cells_cross_the_seams_of_a_split_board() {
    let mut card = Card::open().unwrap();
    // Room for slabs of 32 rows of three words, the least that there can be.
    card.most_bytes = 96 * 5 * 4;
    for height in [64, 65, 96, 97, 200] {
        check(&card, (70, height), &[45]);
    }
    check(&card, (96, 70), &[30, 0, 45]);
}

#[test]
fn a_batch_is_shared_out_among_buffers() {
    let mut card = Card::open().unwrap();
    card.most_bytes = 4000;
    let counts = Vec::from_iter((0..40).map(|board| board * 7 % 30));
    check(&card, (32, 32), &counts);
    check(&card, (70, 50), &counts[..8]);
}

#[test]
fn a_board_too_wide_for_a_buffer_is_refused() {
    let mut card = Card::open().unwrap();
    card.most_bytes = 96 * 5 * 4;
    let error = run(&card, &mut soup(97, 100, 0), 1, &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "this GPU takes boards up to 96 cells wide, not 97");
}

#[test]
fn a_card_that_fails_during_a_run_leaves_the_board_as_it_was() {
    let lose = |card: &Card| card.device.destroy();
    let exhaust = |card: &Card| drop(card.buffer(1 << 50));
    for fail in [lose, exhaust] {
        let card = Card::open().unwrap();
        let progress = |share| {
            if share > 0.0 {
                fail(&card);
            }
            ControlFlow::Continue(())
        };
        let mut board = soup(100, 100, 0);
        let outcome = run(
            &card,
            &mut board,
            100,
            &Options { progress: Some(&progress), ..Options::default() },
        );
        assert!(matches!(outcome, Err(Error::Gpu(_))), "{outcome:?}");
        assert_eq!(board, soup(100, 100, 0));
    }
}

#[test]
fn life_takes_eight_gates_and_two_rotations_a_word() {
    let circuit = Kernel::new(&Rule::LIFE, Backend::default()).circuit;
    let source = shader::whole_boards(&circuit, Shape::of(32, 32, Edges::Torus).unwrap());
    // Each word is also read once.
    assert_eq!(source.matches("let w").count(), 32 * (8 + 2 + 1));
}
