//! Every engine for a board or an array gives the reference's cells, even where it would not be chosen.

use super::*;
use crate::run::route::{ArrayRoute, Route};
use crate::{Array, Backend, Edges, Encoding, Grid, Options, reference};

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

/// A board and what the reference makes of it, as bytes in reading order.
fn before_and_after(size: (usize, usize), seed: u64, job: &Job, generations: u64) -> [Vec<u8>; 2] {
    let soup = Board::random(size.0, size.1, 0.4, seed, None).unwrap();
    let row = |y| Vec::from_iter((0..size.0).map(|x| soup.get(x, y)));
    let start = Vec::from_iter((0..size.1).map(row));
    let next = |rows: Vec<_>, _| reference::next(&rows, job.rule, job.edges);
    let end = (0..generations).fold(start.clone(), next);
    [start, end].map(|rows| rows.concat().into_iter().map(u8::from).collect())
}

fn run_grid(grid: &mut impl Grid, generations: u64, job: Job) {
    grid.run(generations, job).unwrap();
}

/// Calls `test` with a job that forces the route, under each circuit and on each instruction set.
fn force(route: ArrayRoute, edges: Edges, test: impl Fn(Job)) {
    let lopsided = Rule::from_fn(|square| square * square % 511 % 2 == 1);
    for rule in [Rule::LIFE, "B0357/S1358".parse().unwrap(), lopsided] {
        for backend in Backend::available() {
            let context = Context::from(&Options { backend, ..Options::default() });
            test(Job { rule, edges, context: &Context { array_route: Some(route), ..context } });
        }
    }
}

#[test]
fn every_route_for_nested_rows_agrees_with_the_reference() {
    for route in [ArrayRoute::Tiny, ArrayRoute::Stream, ArrayRoute::Packed] {
        for size in [(1, 1), (32, 1), (1, 32), (5, 6)] {
            force(route, Edges::Dead, |job| {
                let [start, wanted] = before_and_after(size, 1, &job, 1);
                let mut rows = Vec::from_iter(start.chunks(size.0).map(<[u8]>::to_vec));
                run_grid(&mut rows, 1, job);
                assert_eq!(rows.concat(), wanted, "{route:?} {size:?} {}", job.rule);
            });
        }
    }
}

#[test]
fn every_route_for_flat_memory_agrees_with_the_reference() {
    use ArrayRoute::*;
    // Rows are at least a vector long, as two of the engines need.
    let (size @ (width, height), bytes) = ((67, 11), Encoding::from_numpy("|u1").unwrap());
    let cases = [
        (&[EightRows, Stream, Packed][..], 1, false, 1),
        (&[EightRows, Stream, Ribbon, Chunks, Packed], 5, false, 1),
        (&[Channels, Stream, Chunks, Packed], 17, true, 1),
        (&[Chunks, Packed], 5, false, 12),
        (&[Chunks, Packed], 17, true, 12),
    ];
    for (routes, boards, channel_last, generations) in cases {
        let [board, cell] = if channel_last { [1, boards] } else { [width * height, 1] };
        let strides = [board, width * cell, cell].map(|stride| stride as isize);
        let check = |job: Job| {
            let mut memory = [(); 2].map(|()| vec![0; boards * width * height]);
            for index in 0..boards {
                let [old, new] = before_and_after(size, index as u64, &job, generations);
                for (at, place) in (index * board..).step_by(cell).take(old.len()).enumerate() {
                    (memory[0][place], memory[1][place]) = (old[at], new[at]);
                }
            }
            let array = Array::strided(&mut memory[0], bytes, &[boards, height, width], &strides);
            run_grid(&mut array.unwrap(), generations, job);
            let route = job.context.array_route;
            assert!(memory[0] == memory[1], "{route:?}, {boards} boards, {:?}", job.edges);
        };
        for &route in routes {
            force(route, Edges::Dead, check);
            force(route, Edges::Torus, check);
        }
    }
}
