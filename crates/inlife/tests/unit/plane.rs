//! Runs, nodes and pictures, which only the crate can reach.

use super::*;
use crate::run::Context;
use crate::{Board, Engine, Error, Options, builtin, with_memory_limit};
use std::collections::BTreeSet;

/// A soup with long runs and gaps in it, on each of the two forms that a plane takes.
fn samples() -> [Plane; 2] {
    let mut board = Board::random(300, 90, 0.3, 1, None).unwrap();
    (5..290).for_each(|x| board.set(x, 89, true));
    [Engine::HashLife, Engine::Tiles].map(|engine| {
        let mut plane = Plane::from_board(&board, (-77).into(), (-13).into()).unwrap();
        plane.set(1000, -500, true).unwrap();
        plane.set_rule("B36/S0238".parse().unwrap());
        plane.advance_with(1u8, &Options { engine, ..Options::default() }).unwrap();
        plane
    })
}

fn cells(plane: &Plane) -> (Rect, Board) {
    let bounds = plane.bounding_box().unwrap();
    (bounds.clone(), plane.to_board(&bounds, None).unwrap())
}

#[test]
fn runs_are_whole_and_in_order_and_build_the_same_plane_backwards() {
    for plane in samples() {
        let mut runs = Vec::new();
        let visit = |x, y, length| {
            runs.push((y, x, length));
            Ok(())
        };
        plane.for_each_run(visit).unwrap();
        assert!(runs.is_sorted_by(|a, b| (a.0, a.1 + a.2) < (b.0, b.1)));
        let mut builder = PlaneBuilder::default();
        for &(y, x, length) in runs.iter().rev() {
            builder.add_run(x as i64 - 50, y as i64, length).unwrap();
        }
        let bounds = plane.bounding_box().unwrap();
        assert_eq!(cells(&builder.finish([bounds.x + 50, bounds.y]).unwrap()), cells(&plane));
    }
}

#[test]
fn a_word_may_start_at_any_column() {
    let word = 0xC000_0000_8000_0005_u64;
    for x in [-65, -33, -1, 0, 1, 31, 32, i64::MIN, i64::MAX - 63] {
        let mut builder = PlaneBuilder::default();
        builder.add_word(x, -3, word).unwrap();
        let (bounds, board) = cells(&builder.finish(Point::default()).unwrap());
        assert_eq!((bounds.x, bounds.y, board.row(0)[0]), (x.into(), (-3).into(), word));
    }
}

fn from_runs(runs: &[(i64, i64, u64)], max_memory: usize) -> Result<Plane> {
    with_memory_limit(Some(max_memory), || {
        let mut builder = PlaneBuilder::default();
        runs.iter().try_for_each(|&(x, y, length)| builder.add_run(x, y, length))?;
        builder.finish(Point::default())
    })
}

#[test]
fn long_runs_one_below_another_share_their_memory() {
    let plane = from_runs(&Vec::from_iter((0..32).map(|y| (0, y, 60_000))), 1 << 20).unwrap();
    assert_eq!(plane.population(), (32 * 60_000_u32).into());
}

#[test]
fn a_huge_run_is_refused_at_once() {
    assert!(PlaneBuilder::default().add_run(0, 0, u64::MAX).is_err());
    assert!(PlaneBuilder::default().add_run(i64::MAX, 0, 2).is_err());
    let runs = Vec::from_iter((0..1000).map(|band| (0, 32 * band, 1 << 26)));
    assert!(
        matches!(from_runs(&runs, 1 << 30), Err(Error::OutOfMemory { bytes, .. }) if bytes > 1 << 36)
    );
}

#[test]
fn nodes_build_the_same_plane_about_any_centre() {
    let far: BigInt = BigInt::from(1) << 70;
    for plane in samples() {
        for centre in [[-77, -13], [0, 1], [-77, 19], [-46, 500]]
            .map(|at| at.map(BigInt::from))
            .into_iter()
            .chain([[far.clone(), -&far - 3]])
        {
            let mut builder = NodeBuilder::new();
            plane.for_each_node(&centre, |node| builder.add(node)).unwrap();
            assert_eq!(cells(&builder.finish(centre).unwrap()), cells(&plane));
        }
    }
}

#[test]
fn a_square_of_2_to_the_74_blocks_is_never_expanded() {
    let mut builder = NodeBuilder::new();
    builder.add(Node::Cells { level: 3, bits: 0x06_0600 }).unwrap();
    for level in 4..=40 {
        builder.add(Node::Quarters { level, numbers: [level - 3; 4] }).unwrap();
    }
    let mut plane = builder.finish([0.into(), 1.into()]).unwrap();
    plane.advance(1001).unwrap();
    assert_eq!(plane.population(), BigUint::from(1u8) << 76);
    let bounds = plane.bounding_box().unwrap();
    assert_eq!((bounds.x, bounds.y), ((1 - (1i64 << 39)).into(), (2 - (1i64 << 39)).into()));
    let tiles = Options { engine: Engine::Tiles, ..Options::default() };
    assert!(matches!(plane.advance_with(1u8, &tiles), Err(Error::TooBig(_))));
}

#[test]
fn each_pixel_has_the_share_of_its_cells_that_are_alive() {
    for plane in samples() {
        for (zoom, corner) in [(0, -9), (1, -9), (3, -70), (4, 3), (5, -70), (7, -600), (12, -1)] {
            let (corner, size) = (BigInt::from(corner), (9 - zoom as usize / 2, 2));
            let corner = [corner.clone(), corner];
            let [x, y] = plane.pixel_corner(corner.clone(), zoom);
            for (at, share) in plane.density(corner, zoom, size).into_iter().enumerate() {
                let (x, y) = (&x + ((at % size.0) << zoom), &y + ((at / size.0) << zoom));
                let side = BigUint::from(1u32 << zoom);
                let pixel = plane.to_board(&Rect { x, y, width: side.clone(), height: side }, None);
                assert_eq!(share * 4f32.powi(zoom as i32), pixel.unwrap().population() as f32);
            }
        }
    }
}

#[test]
fn counts_of_past_generations_do_not_pile_up() {
    let mut plane = Plane::default();
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        plane.set(x + (1i64 << 60), y, true).unwrap();
    }
    let hashlife = Options { engine: Engine::HashLife, ..Options::default() };
    for _ in 0..1000 {
        plane.advance_with(16u8, &hashlife).unwrap();
        assert_eq!(plane.tree.counter().tally_of_root().cells, 5.0);
    }
    assert!(plane.tree.quads.count() > 20_000 && plane.tree.counter().bytes() < 300_000);
}

#[test]
fn far_zooms_show_tiles_as_they_do_a_tree() {
    let [tree, tiles] = samples();
    for zoom in [32, 59, 64, 200, 5000] {
        let corner = [(); 2].map(|()| BigInt::from(-2) << zoom);
        let lit = |plane: &Plane| {
            Vec::from_iter(plane.density(corner.clone(), zoom, (4, 4)).iter().map(|&it| it > 0.0))
        };
        assert!(lit(&tree).contains(&true));
        assert_eq!(lit(&tiles), lit(&tree), "{zoom}");
    }
}

#[test]
fn a_cache_that_gains_nothing_is_dropped() {
    let mut glider = builtin::pattern("glider").unwrap().as_plane().unwrap().clone();
    for _ in 0..10_000 {
        glider.advance(1_000_000).unwrap();
        assert!(glider.bytes() < 32 << 20);
    }
    assert_eq!(glider.bounding_box().unwrap().x, 2_500_000_000_u64.into());
}

/// Without a clock the engines' own estimates stand in for it, so the outcome is always the same.
#[test]
fn a_soup_runs_on_tiles_and_a_gun_on_hashlife() {
    let context = Context { has_clock: false, ..(&Options::default()).into() };
    let board = Board::random(512, 512, 0.5, 1, None).unwrap();
    let mut soup = Plane::from_board(&board, 0.into(), 0.into()).unwrap();
    let nodes = soup.tree.nodes();
    soup.run(1000_u32.into(), &context).unwrap();
    assert!(soup.tiles.is_some() && soup.tree.nodes() < 10 * nodes);
    let mut gun = builtin::pattern("gosper-gun").unwrap().as_plane().unwrap().clone();
    gun.run(3_000_000_000_u64.into(), &context).unwrap();
    assert!(gun.tiles.is_none());
    assert_eq!(gun.population(), 500_000_036_u32.into());
}

#[test]
fn planes_that_repeat_one_square_differ_if_any_copy_of_it_does() {
    let corners = Vec::from_iter((0..16).map(|at| [at % 4 * 256, at / 4 * 256]));
    let lattice = |order: &mut dyn Iterator<Item = &[i32; 2]>| {
        let mut plane = Plane::default();
        order.for_each(|&[x, y]| plane.set(x + 3, y + 5, true).unwrap());
        plane
    };
    let first = lattice(&mut corners.iter());
    for [x, y] in corners.iter().copied() {
        let mut second = lattice(&mut corners.iter().rev());
        assert_eq!(first, second);
        second.set(x + 4, y + 5, true).unwrap();
        assert_ne!(first, second);
        assert_ne!(second, first);
    }
}

/// Cells scattered over a few leaves on both sides of the origin.
fn scattered_cells(seed: u64) -> BTreeSet<Point> {
    let (side, corner) = ([9, 70, 200][seed as usize % 3], seed as i64 * 37 % 90 - 60);
    let board = Board::random(side, side, 40.0 / (side * side) as f64, seed, None).unwrap();
    let places = (0..side * side).map(|at| [at % side, at / side]);
    let live = places.filter(|&[x, y]| board.get(x, y));
    live.map(|cell| cell.map(|at| BigInt::from(at) + corner)).collect()
}

/// A plane of these cells, whose tree counts from `origin`.
fn plane_of(cells: &BTreeSet<Point>, origin: &Point) -> Plane {
    let mut plane = Plane::from_tree(Tree::new(), origin.clone()).unwrap();
    cells.iter().for_each(|[x, y]| plane.set(x.clone(), y.clone(), true).unwrap());
    plane
}

fn holds_exactly(plane: &Plane, cells: &BTreeSet<Point>) -> bool {
    plane.population() == cells.len().into()
        && cells.iter().all(|[x, y]| plane.get(x.clone(), y.clone()))
}

/// Pairs of small and huge numbers of either sign, on and beside the borders of squares.
fn offsets() -> impl Iterator<Item = (u64, Point)> {
    let mut values = [0, 1, -1, 31, 32, -32, -33, 64, -128, 1000].map(BigInt::from).to_vec();
    let far: BigInt = BigInt::from(1) << 100;
    values.extend([far.clone(), -&far, &far + 17, -far - 45]);
    let count = values.len();
    (0..count * count)
        .map(move |at| (at as u64, [at % count, at / count].map(|i| values[i].clone())))
}

#[test]
fn a_copy_of_a_tree_has_each_cell_moved_by_the_offset() {
    for (seed, by) in offsets() {
        let cells = scattered_cells(seed);
        let moved = cells.iter().map(|[x, y]| [x + &by[0], y + &by[1]]).collect();
        let copy = plane_of(&cells, &Point::default()).tree.copy(&by).unwrap();
        assert!(
            holds_exactly(&Plane::from_tree(copy, Point::default()).unwrap(), &moved),
            "{by:?}"
        );
    }
}

#[test]
fn a_copy_may_reach_the_top_level_but_not_pass_it() {
    let edge: BigInt = BigInt::from(1) << tree::TOP_LEVEL;
    let cell = BTreeSet::from([[-&edge, &edge - 1]]);
    let plane = plane_of(&cell, &Point::default());
    assert!(holds_exactly(&plane.clone(), &cell));
    let across: BigInt = 2 * &edge - 1;
    let copy = plane.tree.copy(&[across.clone(), -across]).unwrap();
    assert_eq!(copy.bounding_box(), Some(Rect::new(&edge - 1, -edge, 1u8, 1u8)));
    for by in [[-1, 0], [0, 1]] {
        assert!(matches!(plane.tree.copy(&by.map(BigInt::from)), Err(Error::TooBig(_))));
    }
}

#[test]
fn planes_are_equal_if_their_cells_are_whatever_their_origins_and_engines() {
    for (seed, origin) in offsets() {
        let cells = scattered_cells(seed);
        let shifted = cells.iter().map(|[x, y]| [x + 1, y.clone()]).collect();
        // One cell is moved, which nearly always keeps the bounding box and the population.
        let (mut changed, [x, y]) = (cells.clone(), cells.iter().nth(cells.len() / 2).unwrap());
        changed.remove(&[x.clone(), y.clone()]);
        changed.insert([x + 1, y.clone()]);
        let plane = plane_of(&cells, &Point::default());
        for others in [&cells, &shifted, &changed, &BTreeSet::new()] {
            let mut other = plane_of(others, &origin);
            if seed % 2 == 1 {
                let size = tiles::TileSize::of(Default::default());
                other.tiles = Some(Tiles::new(&other.tree, size).unwrap().into());
            }
            let expected = *others == cells;
            assert_eq!((plane == other, other == plane), (expected, expected), "{origin:?}");
        }
    }
}

#[test]
fn the_highest_zoom_shows_the_pattern_and_needs_no_huge_numbers() {
    for plane in samples() {
        let lit = |zoom| {
            let shares = plane.density([(-100).into(), (-100).into()], zoom, (3, 3));
            Vec::from_iter(shares.iter().map(|&share| share > 0.0))
        };
        assert!(lit(40).contains(&true));
        assert_eq!(lit(u32::MAX), lit(40));
    }
}
