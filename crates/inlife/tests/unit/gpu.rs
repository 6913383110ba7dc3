//! What callers cannot bring about: tiny buffers, and a device that fails or drops work.

use super::device::OpenDevice;
use super::resident::Resident;
use super::run::advance_on;
use super::shader;
use crate::board::Job;
use crate::board::Shape;
use crate::kernel::Kernel;
use crate::{Backend, Board, Edges, Error, Options, Result, Rule, reference};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Work that the device is never given, with no error from wgpu, as when a watchdog kills it.
#[derive(Default)]
pub struct Faults {
    pub lost_submission: Fault,
    /// Counts launches. The one that is hit loses its last workgroup.
    pub lost_workgroup: Fault,
}

#[derive(Default)]
pub struct Fault {
    /// The number of the event that it hits, from 0.
    at: Option<usize>,
    events: AtomicUsize,
}

impl Fault {
    /// Counts an event, and says whether it is the one to hit.
    pub fn is_due(&self) -> bool {
        self.at == Some(self.events.fetch_add(1, Relaxed))
    }

    fn has_happened(&self) -> bool {
        self.at.is_some_and(|at| at < self.events.load(Relaxed))
    }
}

/// A buffer with room for slabs of 32 rows, the least that there can be, of up to 512 cells.
const SMALLEST_SLABS_BYTES: usize = 96 * (16 + 2) * 4;

fn soup(width: usize, height: usize, seed: usize) -> Board {
    Board::random(width, height, 0.4, seed as u64, None).unwrap()
}

fn run(device: &OpenDevice, board: &mut Board, generations: u64, options: &Options) -> Result<()> {
    let shape = Shape::of(board.width(), board.height(), board.edges());
    options.run(0, |context| {
        let job = Job { rule: board.rule(), edges: board.edges(), context };
        advance_on(device, shape, board.words_mut(), &mut [generations], &job)
    })
}

/// Runs a soup for each count, as one batch, beside the reference.
fn check(device: &OpenDevice, (width, height): (usize, usize), counts: &[u64]) {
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
        let shape = Shape::of(width, height, edges);
        let job = Job { rule: Rule::LIFE, edges, context: &(&Options::default()).into() };
        advance_on(device, shape, &mut words, &mut counts.to_vec(), &job).unwrap();
        assert!(words == wanted, "{width}x{height}, {edges:?}");
    }
}

#[test]
fn the_device_has_no_optional_feature() {
    let device = OpenDevice::open().unwrap();
    assert!(wgpu::Features::CORE_FEATURES_AND_LIMITS.contains(device.raw.features()));
    assert_eq!(device.raw.limits().max_immediate_size, 0);
}

#[test]
fn boards_that_share_a_tile_keep_their_own_counts() {
    check(&OpenDevice::open().unwrap(), (9, 1100), &[45, 20]);
}

#[test]
fn cells_cross_between_the_slabs_of_a_split_board() {
    let mut device = OpenDevice::open().unwrap();
    device.max_buffer_bytes = SMALLEST_SLABS_BYTES;
    for height in [64, 65, 96, 97, 200] {
        check(&device, (490, height), &[45]);
    }
    check(&device, (512, 70), &[30, 0, 45]);
}

#[test]
fn a_batch_is_shared_out_among_buffers() {
    let mut device = OpenDevice::open().unwrap();
    device.max_buffer_bytes = 4000;
    let counts = Vec::from_iter((0..40).map(|board| board * 7 % 30));
    check(&device, (32, 32), &counts);
    check(&device, (64, 64), &counts[..20]);
    check(&device, (70, 51), &counts[..8]);
}

#[test]
fn a_board_too_wide_for_a_buffer_is_refused() {
    let mut device = OpenDevice::open().unwrap();
    device.max_buffer_bytes = SMALLEST_SLABS_BYTES;
    let error = run(&device, &mut soup(513, 100, 0), 1, &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "this GPU takes boards up to 512 cells wide, not 513");
}

#[test]
fn a_device_that_fails_during_a_run_leaves_the_board_as_it_was() {
    let lose = |device: &OpenDevice| device.raw.destroy();
    let exhaust = |device: &OpenDevice| drop(device.storage_buffer(1 << 50));
    for fail in [lose, exhaust] {
        let device = OpenDevice::open().unwrap();
        let progress = |share| {
            if share > 0.0 {
                fail(&device);
            }
            ControlFlow::Continue(())
        };
        let mut board = soup(100, 100, 0);
        let outcome = run(
            &device,
            &mut board,
            100,
            &Options { progress: Some(&progress), ..Options::default() },
        );
        assert!(matches!(outcome, Err(Error::Gpu(_))), "{outcome:?}");
        assert_eq!(board, soup(100, 100, 0));
    }
}

/// Loses the first piece of work in a run, then the second, and so on until none is left to lose.
fn check_every_loss(fault: fn(&mut Faults) -> &mut Fault, (width, height): (usize, usize)) {
    let mut start = soup(width, height, 0);
    start.set_edges(Edges::Torus).unwrap();
    for at in 0.. {
        let mut device = OpenDevice::open().unwrap();
        fault(&mut device.faults).at = Some(at);
        let mut board = soup(width, height, 0);
        board.set_edges(Edges::Torus).unwrap();
        let outcome = run(&device, &mut board, 20, &Options::default());
        if !fault(&mut device.faults).has_happened() {
            outcome.unwrap();
            start.advance_with(20_u8, &Options::default()).unwrap();
            assert!(board.words() == start.words());
            assert!(at >= 4, "a run has two uploads and two rounds, but only {at} were lost");
            return;
        }
        let error = outcome.expect_err(&format!("loss {at} went unnoticed"));
        assert!(matches!(&error, Error::Gpu(why) if why.contains("did not finish")), "{error}");
        assert_eq!(board, start);
    }
}

#[test]
fn any_lost_submission_is_an_error_and_leaves_the_board_as_it_was() {
    for size in [(8, 8), (101, 101)] {
        check_every_loss(|faults| &mut faults.lost_submission, size);
    }
}

#[test]
fn any_lost_workgroup_is_an_error_and_leaves_the_board_as_it_was() {
    for size in [(8, 8), (101, 601)] {
        check_every_loss(|faults| &mut faults.lost_workgroup, size);
    }
}

#[test]
fn a_round_takes_one_submission_for_each_piece_however_many_launches_it_has() {
    let mut device = OpenDevice::open().unwrap();
    device.max_buffer_bytes = SMALLEST_SLABS_BYTES;
    let [mut found, mut wanted] = [(); 2].map(|()| soup(490, 96, 0));
    wanted.set_edges(Edges::Torus).unwrap();
    wanted.advance_with(100_u8, &Options::default()).unwrap();

    let job = Job { rule: Rule::LIFE, edges: Edges::Torus, context: &(&Options::default()).into() };
    let shape = Shape::of(490, 96, Edges::Torus);
    let mut boards = Resident::new(&device, shape, found.words(), &job).unwrap();
    boards.set_counts(&[100]);
    let submissions = || device.faults.lost_submission.events.load(Relaxed);
    let before = submissions();
    boards.advance(0..100, 1).unwrap();
    // One more reads the count of finished workgroups.
    assert_eq!((boards.pieces(), submissions() - before), (3, 4));
    boards.download(found.words_mut()).unwrap();
    assert!(found.words() == wanted.words());
}

#[test]
fn a_launch_in_slices_gives_the_same_cells_as_a_whole_one() {
    let device = OpenDevice::open().unwrap();
    let job = Job { rule: Rule::LIFE, edges: Edges::Torus, context: &(&Options::default()).into() };
    // Each takes five workgroups.
    for (width, height, count) in [(490, 701, 1), (64, 64, 150)] {
        let shape = Shape::of(width, height, Edges::Torus);
        let [whole, halves, singles] = [1, 2, 16].map(|slices| {
            let mut words = soup(width, height * count, 0).words().to_vec();
            let mut boards = Resident::new(&device, shape, &words, &job).unwrap();
            boards.set_counts(&vec![16; count]);
            boards.advance(0..16, slices).unwrap();
            boards.download(&mut words).unwrap();
            words
        });
        assert!(whole != soup(width, height * count, 0).words());
        assert!(whole == halves && whole == singles, "{width}x{height}");
    }
}

#[test]
fn life_takes_eight_gates_and_two_rotations_a_word() {
    let circuit = Kernel::new(&Rule::LIFE, Backend::default()).circuit;
    let source = shader::whole_boards(&circuit, Shape::of(32, 32, Edges::Torus), 1);
    // Each word is also read once.
    assert_eq!(source.matches("let w").count(), 32 * (8 + 2 + 1));
}
