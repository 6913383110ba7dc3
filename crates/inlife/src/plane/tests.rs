//! Runs, nodes and pictures, which only the crate can reach.

use super::*;
use crate::{Board, Engine};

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
        let mut builder = PlaneBuilder::new(None);
        for &(y, x, length) in runs.iter().rev() {
            builder.add_run(x as i64 - 50, y as i64, length).unwrap();
        }
        let bounds = plane.bounding_box().unwrap();
        assert_eq!(cells(&builder.finish(bounds.x + 50, bounds.y).unwrap()), cells(&plane));
    }
}

#[test]
fn a_word_may_start_at_any_column() {
    let word = 0xC000_0000_8000_0005_u64;
    for x in [-65, -33, -1, 0, 1, 31, 32, i64::MIN, i64::MAX - 63] {
        let mut builder = PlaneBuilder::new(None);
        builder.add_word(x, -3, word).unwrap();
        let (bounds, board) = cells(&builder.finish(0.into(), 0.into()).unwrap());
        assert_eq!((bounds.x, bounds.y, board.row(0)[0]), (x.into(), (-3).into(), word));
    }
}

#[test]
fn long_runs_one_below_another_share_their_memory() {
    let mut builder = PlaneBuilder::new(Some(1 << 20));
    (0..3).for_each(|y| builder.add_run(0, y, 60_000).unwrap());
}

#[test]
fn a_huge_run_is_refused_at_once() {
    assert!(PlaneBuilder::new(None).add_run(0, 0, u64::MAX).is_err());
    assert!(PlaneBuilder::new(None).add_run(i64::MAX, 0, 2).is_err());
    assert!(PlaneBuilder::new(Some(1 << 20)).add_run(0, 0, 1 << 20).is_err());
}

#[test]
fn nodes_build_the_same_plane() {
    for plane in samples() {
        let mut builder = NodeBuilder::new(None);
        plane.for_each_node(|node| builder.add(node)).unwrap();
        assert_eq!(cells(&builder.finish().unwrap()), cells(&plane));
    }
}

#[test]
fn a_square_of_2_to_the_74_blocks_is_never_expanded() {
    let mut builder = NodeBuilder::new(None);
    builder.add(Node::Cells { level: 3, bits: 0x06_0600 }).unwrap();
    for level in 4..=40 {
        builder.add(Node::Quarters { level, numbers: [u64::from(level) - 3; 4] }).unwrap();
    }
    let mut plane = builder.finish().unwrap();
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
            let (x, y) = Plane::pixel_corner(&corner, &corner, zoom);
            for (at, share) in plane.density((&corner, &corner), zoom, size).into_iter().enumerate()
            {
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
        assert_eq!(plane.tree.census().tally_of_root().cells, 5.0);
    }
    assert!(plane.tree.quads.count() > 20_000 && plane.tree.census().bytes() < 100_000);
}

#[test]
fn a_leap_that_fills_the_memory_leaves_room_to_collect_the_garbage() {
    let board = Board::random(1500, 1500, 0.5, 1, None).unwrap();
    let mut plane = Plane::from_board(&board, 0.into(), 0.into()).unwrap();
    let max_memory = plane.tree.bytes(0) * 5 / 2;
    let leap = hashlife::Leap {
        stride: plane.stride(16),
        tree: &mut plane.tree,
        memo: &mut memo::Memo::new(),
        scratch: &mut Default::default(),
        kernel: &crate::kernel::Kernel::new(&Rule::LIFE, Default::default()),
        doublings: 4,
        max_memory,
        poll: &mut || Ok(()),
        work: 0,
    };
    assert!(matches!(leap.run(), Err(hashlife::Halt::Full)));
    assert!(plane.tree.bytes(0) + plane.tree.compact().unwrap().bytes(0) <= max_memory);
}
