//! Every engine for a board gives the reference's cells, on boards that would not be given to it.

use super::*;
use crate::run::route::Route;
use crate::{Backend, Edges, Options, reference};

#[test]
fn every_route_agrees_with_the_reference() {
    for (width, height) in [(1, 1), (63, 5), (64, 130), (129, 450), (700, 33)] {
        for (edges, generations) in
            [(Edges::Dead, 2), (Edges::Torus, 3), (Edges::Dead, 67), (Edges::Torus, 66)]
        {
            let mut start = Board::random(width, height, 0.4, generations, None).unwrap();
            start.set_edges(edges).unwrap();
            let row = |y| Vec::from_iter((0..width).map(|x| start.get(x, y)));
            let rows = (0..generations).fold(Vec::from_iter((0..height).map(row)), |rows, _| {
                reference::next(&rows, Rule::LIFE, edges)
            });
            let expected = Board::from_fn(width, height, |x, y| rows[y][x]).unwrap();
            for route in [Route::Stream, Route::Panel, Route::Tiling(1), Route::Tiling(3)] {
                for backend in Backend::available() {
                    let mut board = start.clone();
                    let run = |context: &Context| {
                        board.run(generations.into(), &Context { route: Some(route), ..*context })
                    };
                    Options { backend, ..Options::default() }.run(0, run).unwrap();
                    assert_eq!(board, expected, "{route:?} on {backend}, {edges:?}");
                }
            }
        }
    }
}
