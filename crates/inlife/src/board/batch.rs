//! Many packed boards of one size. Small ones share a panel: each has a lane to itself, or
//! a share of one if it is narrow.

use super::engine::counter::CellCounter;
use super::engine::layout::{PanelLayout, Shape};
use super::engine::panel::Panel;
use super::{Board, Job, gpu};
use crate::Result;
use crate::geometry::last_word_mask;
use crate::kernel::Kernel;
use crate::run::{
    Buffer, Context, Device, Reservation, boards_in_lanes, generations_in_lanes, threads,
};

/// The words times generations that a thread does between reports of progress.
const ROUND: u64 = 1 << 26;

/// Boards on a long run are compared across this many generations, which the usual periods divide.
const STAGE: u64 = 1920;

/// The generations whose populations are unpacked together, so that each series is written in order.
const PACKED_GENERATIONS: usize = 256;

/// One board, and how far it is to go.
struct Member<'a> {
    words: &'a mut [u64],
    generations: u64,
    /// Its population in each generation from the first, if those are wanted.
    populations: &'a mut [u64],
}

impl Member<'_> {
    /// In words times generations. Moving the words in and out costs about eight generations.
    fn work(&self) -> u64 {
        (self.words.len() as u64).saturating_mul(self.generations.saturating_add(8))
    }
}

/// Advances the boards of one size that lie end to end in `words`, by one count for all or by one
/// for each. After an error, the words mean nothing.
pub fn advance(size: (usize, usize), words: &mut [u64], counts: &[u64], job: &Job) -> Result<()> {
    let words_each = size.0.div_ceil(64) * size.1;
    let all = words.len() / words_each;
    let counts = counts.iter().copied().cycle().take(all);
    if job.context.device == Device::Gpu {
        let _counts = Reservation::new(4 * size_of::<u64>() * all)?;
        return gpu::advance(size, words, &mut Vec::from_iter(counts), job);
    }
    let member = |(words, generations)| Member { words, generations, populations: &mut [] };
    run(size, all, words.chunks_exact_mut(words_each).zip(counts).map(member), job)
}

/// Fills `populations` with an equally long series for each board, from its present generation on.
pub fn count(
    size: (usize, usize),
    words: &mut [u64],
    populations: &mut [u64],
    job: &Job,
) -> Result<()> {
    let boards = words.chunks_exact_mut(size.0.div_ceil(64) * size.1);
    let (all, length) = (boards.len(), populations.len() / boards.len());
    let member =
        |(words, populations)| Member { words, generations: length as u64 - 1, populations };
    run(size, all, boards.zip(populations.chunks_exact_mut(length)).map(member), job)
}

/// Runs `all` the `boards`, each on the engine that suits it.
fn run<'a>(
    size: (usize, usize),
    all: usize,
    boards: impl Iterator<Item = Member<'a>>,
    job: &Job,
) -> Result<()> {
    let (shape, lanes) = (Shape::of(size.0, size.1, job.edges), job.context.backend.lanes());
    let words_each = shape.stride() * shape.height;
    // The list of boards, and as much again to sort it.
    let _members = Reservation::new(2 * size_of::<Member>() * all)?;
    let mut boards = Vec::from_iter(boards);
    // Boards that share a panel should finish at about the same time.
    boards.sort_by_key(|board| board.generations);
    let is_routed = job.context.route.is_some() || job.context.device == Device::Gpu;
    let may_share = job.edges.are_untwisted() && !is_routed;
    let may_skip = may_share && boards[0].populations.is_empty();
    let done = if may_skip { skip_repeats(&mut boards, shape, job)? } else { 0.0 };
    let job = &Job { context: &job.context.part(done..1.0), ..*job };
    let count_within = |most| boards.partition_point(|board| board.generations <= most);
    let sharing = if may_share { boards_in_lanes(words_each, lanes, count_within) } else { 0 };
    let ((shared, alone), share) = (boards.split_at_mut(sharing), sharing as f64 / all as f64);
    if sharing > 0 {
        advance_in_lanes(shared, shape, &Job { context: &job.context.part(0.0..share), ..*job })?;
    }
    advance_one_by_one(alone, size, &Job { context: &job.context.part(share..1.0), ..*job })
}

/// Runs those of `all` the sorted boards that have far to go in stages, and cuts short the run of each that
/// repeats. A panel alone would run every generation. They are left sorted. Gives the share of the
/// progress that it has reported.
fn skip_repeats(all: &mut [Member], shape: Shape, job: &Job) -> Result<f64> {
    let (words_each, lanes) = (shape.stride() * shape.height, job.context.backend.lanes());
    let (stages, mut done) = (generations_in_lanes(words_each) / STAGE, 0.0);
    for _ in 0..stages {
        let short = all.partition_point(|board| board.generations < 3 * STAGE);
        let long = &mut all[short..];
        if long.len() < lanes || boards_in_lanes(words_each, lanes, |_| long.len()) == 0 {
            break;
        }
        let bytes = long.len() * 2 * size_of::<Member>();
        let (Ok(mut earlier), Ok(_stage)) =
            (Buffer::zeroed(long.len() * words_each), Reservation::new(bytes))
        else {
            break;
        };
        for (copy, board) in earlier.chunks_exact_mut(words_each).zip(&*long) {
            copy.copy_from_slice(board.words);
        }
        let mut stage = Vec::from_iter(long.iter_mut().map(|board| Member {
            words: board.words,
            generations: STAGE,
            populations: &mut [],
        }));
        let context = &job.context.part(done..done + 0.5 / stages as f64);
        advance_in_lanes(&mut stage, shape, &Job { context, ..*job })?;
        done += 0.5 / stages as f64;
        for (board, earlier) in long.iter_mut().zip(earlier.chunks_exact(words_each)) {
            board.generations = if board.words == earlier {
                board.generations % STAGE
            } else {
                board.generations - STAGE
            };
        }
        all.sort_by_key(|board| board.generations);
    }
    Ok(done)
}

fn advance_in_lanes(mut boards: &mut [Member], shape: Shape, job: &Job) -> Result<()> {
    let kernel = Kernel::new(&job.rule, job.context.backend);
    let (lanes, is_counted) = (kernel.backend.lanes(), !boards[0].populations.is_empty());
    let room = if is_counted { CellCounter::most_abreast(shape) } else { usize::MAX };
    let layout = &PanelLayout::separate(shape, lanes, boards.len().div_ceil(lanes).min(room));
    let together = layout.lanes * layout.abreast;
    let total: u64 = boards.iter().map(Member::work).sum();
    let threads = job.context.threads_to_wake(total, boards.len().div_ceil(together));
    let scratch = |_| Ok((Panel::new(layout, kernel.backend)?, vec![0; boards[0].words.len()]));
    let mut scratch = (0..threads).map(scratch).collect::<Result<Vec<_>>>()?;
    let counter = is_counted.then(|| CellCounter::new(layout, kernel.backend)).transpose()?;
    job.context.drive(total, |_, _| {
        // The boards are sorted, so the last of a round is its slowest.
        let count = |board: &Member| {
            (ROUND / board.work()).max(1).next_multiple_of(together as u64) as usize * threads
        };
        let count = count(&boards[count(&boards[0]).min(boards.len()) - 1]).min(boards.len());
        let round = boards.split_off_mut(..count).expect("there are that many boards");
        threads::for_each_with(&mut scratch, round.chunks_mut(together), |(panel, lane), group| {
            load(group, layout, panel, lane);
            match &counter {
                Some(counter) => count_together(group, layout, &kernel, panel, counter),
                None => advance_together(group, layout, &kernel, panel, lane),
            }
        });
        Ok(round.iter().map(Member::work).sum::<u64>())
    })
}

/// Copies one panel's worth of boards into it. `lane_words` has room for one board.
fn load(group: &[Member], layout: &PanelLayout, panel: &mut Panel, lane_words: &mut [u64]) {
    for (lane, boards) in group.chunks(layout.abreast).enumerate() {
        lane_words.copy_from_slice(boards[0].words);
        for (index, board) in boards.iter().enumerate().skip(1) {
            let pairs = lane_words.iter_mut().zip(&*board.words);
            pairs.for_each(|(all, word)| *all |= word << (index * layout.shape.width));
        }
        panel.load(lane, 0, lane_words);
    }
}

/// Runs the boards in a panel, and notes their populations.
fn count_together(
    group: &mut [Member],
    layout: &PanelLayout,
    kernel: &Kernel,
    panel: &mut Panel,
    counter: &CellCounter,
) {
    let (length, mut packed) = (group[0].populations.len(), vec![0; counter.packed_length()]);
    let mut series = vec![[0; PACKED_GENERATIONS]; packed.len()];
    for first in (0..length).step_by(PACKED_GENERATIONS) {
        for generation in first..length.min(first + PACKED_GENERATIONS) {
            if generation > 0 {
                panel.advance(kernel, 1);
            }
            counter.count(panel, &mut packed);
            for (series, &word) in series.iter_mut().zip(&packed) {
                series[generation - first] = word;
            }
        }
        for (lane, boards) in group.chunks_mut(layout.abreast).enumerate() {
            for (index, board) in boards.iter_mut().enumerate() {
                let (word, unpack) = counter.place_of(lane, index);
                let pairs = board.populations[first..].iter_mut().zip(&series[word]);
                pairs.for_each(|(population, &word)| *population = unpack(word));
            }
        }
    }
}

/// Runs the boards in a panel, copying each out when it has done its generations.
fn advance_together(
    group: &mut [Member],
    layout: &PanelLayout,
    kernel: &Kernel,
    panel: &mut Panel,
    lane_words: &mut [u64],
) {
    let width = layout.shape.width;
    let inside = if layout.abreast == 1 { u64::MAX } else { last_word_mask(width) };
    let mut now = 0;
    for (lane, boards) in group.chunks_mut(layout.abreast).enumerate() {
        for (index, board) in boards.iter_mut().enumerate() {
            let ahead = board.generations - std::mem::replace(&mut now, board.generations);
            if ahead > 0 {
                panel.advance(kernel, ahead);
            }
            if ahead > 0 || index == 0 {
                panel.store(lane, 0, lane_words);
            }
            let pairs = board.words.iter_mut().zip(&*lane_words);
            pairs.for_each(|(word, all)| *word = all >> (index * width) & inside);
        }
    }
}

/// Threads share out the boards, unless one board can keep more of them busy.
fn advance_one_by_one(boards: &mut [Member], size: (usize, usize), job: &Job) -> Result<()> {
    let Some(longest) = boards.last() else { return Ok(()) };
    let work = boards.iter().map(Member::work).fold(0, u64::saturating_add);
    let among = job.context.threads_to_wake(work, boards.len());
    let within = job.context.threads_for_panels(longest.words.len(), longest.generations);
    let threads = if among >= within { among } else { 1 };
    // A copy, a panel, and an earlier generation to compare with.
    let bytes_each = 4 * size_of_val(longest.words);
    // The longest first, so that the threads finish together.
    job.context.try_for_each_job(threads, bytes_each, boards.iter_mut().rev(), |run, context| {
        let mut board = Board::new(size.0, size.1)?;
        board.words.copy_from_slice(run.words);
        (board.rule, board.edges) = (job.rule, job.edges);
        if !run.populations.is_empty() {
            return count_alone(&mut board, run.populations, context);
        }
        board.run(run.generations.into(), context)?;
        run.words.copy_from_slice(&board.words);
        Ok(())
    })
}

fn count_alone(board: &mut Board, populations: &mut [u64], context: &Context) -> Result<()> {
    let length = populations.len() as f64;
    for (generation, population) in populations.iter_mut().enumerate() {
        let part = context.part(generation as f64 / length..(generation + 1) as f64 / length);
        board.run(u8::from(generation > 0).into(), &part)?;
        *population = board.population();
    }
    Ok(())
}
