//! The real shaders, on whatever adapter there is: Mesa's lavapipe will do.

use crate::soups::soup;
use inlife::{Device, Options};

fn on_gpu() -> Options<'static> {
    Options { device: Device::Gpu, ..Options::default() }
}

#[test]
#[cfg(not(feature = "gpu"))]
fn without_the_feature_the_gpu_is_an_error_that_names_it() {
    let mut board = soup(9, 9, 1);
    let errors = [
        inlife::gpu_adapter().unwrap_err(),
        board.advance_with(1_u8, &on_gpu()).unwrap_err(),
        inlife::step_with(&mut [[1, 1]], 1, board.rule(), board.edges(), &on_gpu()).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.to_string().contains("--features gpu")));
    assert_eq!(board, soup(9, 9, 1));
}

#[cfg(feature = "gpu")]
mod with_the_feature {
    use super::*;
    use crate::soups::{after, assert_same, cells, rules};
    use inlife::{Array, BigUint, Edges, Error, Rule};
    use std::ops::ControlFlow;

    const BOTH_EDGES: [Edges; 2] = [Edges::Dead, Edges::Torus];

    fn check(sizes: &[(usize, usize)], generations: u64, rule: Rule) {
        for (&(width, height), edges) in
            sizes.iter().flat_map(|size| BOTH_EDGES.map(|it| (size, it)))
        {
            let mut board = soup(width, height, 7);
            board.set_rule(rule);
            board.set_edges(edges).unwrap();
            let wanted = after(&cells(&board), generations, rule, edges);
            board.advance_with(generations, &on_gpu()).unwrap();
            assert_same(&cells(&board), &wanted, &format!("{width}x{height}, {edges:?}, {rule}"));
            assert_eq!(
                board.population(),
                wanted.iter().flatten().filter(|&&it| it).count() as u64
            );
            assert_eq!(*board.generation(), generations.into());
        }
    }

    #[test]
    fn boards_that_fit_in_registers_match_the_reference() {
        check(&[(1, 1), (2, 3), (31, 9), (32, 96), (33, 7), (64, 8), (65, 5)], 11, Rule::LIFE);
    }

    #[test]
    fn boards_that_several_invocations_share_match_the_reference() {
        check(&[(64, 64), (5, 98), (70, 100), (128, 128), (350, 2), (350, 8)], 21, Rule::LIFE);
    }

    #[test]
    fn boards_either_side_of_a_word_a_strip_and_a_tile_match_the_reference() {
        let widths = [1, 15, 17, 32, 33, 64, 207, 224, 225, 239, 240, 241, 449, 465];
        check(&widths.map(|width| (width, 129 + width % 8 * 2)), 45, Rule::LIFE);
        check(&[1, 2, 7, 8, 15, 16, 17].map(|height| (4100, height)), 45, Rule::LIFE);
    }

    #[test]
    fn a_life_like_rule_with_b0_matches_the_reference() {
        check(&[(35, 5), (40, 36), (700, 41)], 45, rules()[1]);
    }

    #[test]
    fn a_rule_with_no_symmetry_matches_the_reference() {
        check(&[(35, 5), (40, 36), (700, 41)], 45, rules()[2]);
    }

    #[test]
    fn a_rule_that_ignores_the_cells_needs_no_gates() {
        check(&[(35, 5), (70, 51)], 3, Rule::from_fn(|_| true));
    }

    #[test]
    fn a_batch_takes_one_count_or_one_for_each_board() {
        for (width, height, boards) in [(32, 32, 70), (64, 64, 35), (65, 63, 5), (230, 21, 5)] {
            let flat = |cells: Vec<Vec<bool>>| cells.into_iter().flatten().map(u8::from);
            let start = |board| cells(&soup(width, height, board));
            let all_after = |count: &dyn Fn(u64) -> u64, edges| {
                Vec::from_iter(
                    (0..boards)
                        .flat_map(|it| flat(after(&start(it), count(it), Rule::LIFE, edges))),
                )
            };
            for edges in BOTH_EDGES {
                let own = |board| board * 11 % 40;
                let mut found = all_after(&|_| 0, edges);
                let mut batch = Array::batch(&mut found, width, height).unwrap();
                batch
                    .step_each(&Vec::from_iter((0..boards).map(own)), Rule::LIFE, edges, &on_gpu())
                    .unwrap();
                inlife::step_with(&mut batch, 3, Rule::LIFE, edges, &on_gpu()).unwrap();
                assert!(found == all_after(&|board| own(board) + 3, edges), "{width}x{height}");
            }
        }
    }

    #[test]
    fn boards_that_settle_can_be_sent_any_distance() {
        let far = BigUint::from(10_u8).pow(30) + 1_u8;
        let [mut found, mut wanted] = [(); 2].map(|()| soup(70, 51, 3));
        found.advance_with(far.clone(), &on_gpu()).unwrap();
        wanted.advance_with(far.clone(), &Options::default()).unwrap();
        assert_eq!((&found, found.generation()), (&wanted, &far));

        let [found, wanted] = [on_gpu(), Options::default()].map(|options| {
            let mut cells = cells(&soup(8, 80, 5)).concat();
            let counts = Vec::from_iter((0..10).map(|board| 100_u64.pow(board) + 1));
            let mut batch = Array::batch(&mut cells, 8, 8).unwrap();
            batch.step_each(&counts, Rule::LIFE, Edges::Torus, &options).unwrap();
            cells
        });
        assert_eq!(found, wanted);
    }

    #[test]
    fn a_stopped_run_leaves_a_whole_generation() {
        let stop =
            |share| if share > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let mut board = soup(100, 100, 1);
        let outcome = board.advance_with(1000_u32, &Options { progress: Some(&stop), ..on_gpu() });
        assert!(matches!(outcome, Err(Error::Interrupted)));
        let done = u64::try_from(board.generation()).unwrap();
        assert!((1..1000).contains(&done));
        let wanted = after(&cells(&soup(100, 100, 1)), done, Rule::LIFE, Edges::Dead);
        assert_same(&cells(&board), &wanted, "stopped");
    }

    #[test]
    fn twisted_edges_and_too_little_memory_are_refused() {
        let mut board = soup(64, 64, 1);
        let tight = Options { max_memory: Some(1000), ..on_gpu() };
        assert!(matches!(board.advance_with(1_u8, &tight), Err(Error::OutOfMemory { .. })));
        board.set_edges(Edges::Sphere).unwrap();
        let error = board.advance_with(1_u8, &on_gpu()).unwrap_err();
        assert!(error.to_string().contains("dead or torus edges"));
        assert_eq!((&board, board.generation()), (&soup(64, 64, 1), &BigUint::ZERO));
    }
}
