//! Many packed boards of one size. Small ones share a panel: each has a lane to itself, or
//! a share of one if it is narrow.

use super::advance::threads_for_board;
use super::gpu;
use super::layout::{Layout, Shape};
use super::panel::Panel;
use super::{Board, last_word_mask};
use crate::kernel::Kernel;
use crate::options::Job;
use crate::{Device, Result, parallel};

/// Boards of more words than this fill the lanes well enough by themselves.
pub const LARGEST_SHARING: usize = 1024;

/// Smaller boards than this do not, and are better off sharing even when most lanes stay empty.
const SMALLEST_ALONE: usize = 256;

/// Runs of more generations, or of more words times generations, go board by board, so that each can
/// skip ahead when it repeats, and can be stopped soon.
const LONGEST_SHARED: u64 = 1 << 16;
const MOST_SHARED_WORK: u64 = 1 << 22;

/// The words times generations that earn back the time that it takes to start a thread.
const WORK_A_THREAD: u64 = 1 << 18;

/// The words times generations that a thread does between reports of progress.
const ROUND: u64 = 1 << 26;

pub struct Batch<'a> {
    pub width: usize,
    pub height: usize,
    /// One count for all the boards, or one for each.
    pub generations: &'a [u64],
}

/// One board, and how far it is to go.
struct Run<'a> {
    words: &'a mut [u64],
    generations: u64,
}

impl Run<'_> {
    /// In words times generations. Moving the words in and out costs about eight generations.
    fn work(&self) -> u64 {
        (self.words.len() as u64).saturating_mul(self.generations.saturating_add(8))
    }
}

impl Batch<'_> {
    /// Advances the boards that lie end to end in `words`. After an error, those mean nothing.
    pub fn advance(&self, words: &mut [u64], job: &Job) -> Result<()> {
        let words_each = self.width.div_ceil(64) * self.height;
        if job.options.device == Device::Gpu && !words.is_empty() {
            let counts = self.generations.iter().copied().cycle().take(words.len() / words_each);
            return gpu::advance(
                (self.width, self.height),
                words,
                &mut Vec::from_iter(counts),
                job,
            );
        }
        let mut boards: Vec<_> = words
            .chunks_exact_mut(words_each)
            .zip(self.generations.iter().copied().cycle())
            .map(|(words, generations)| Run { words, generations })
            .collect();
        // Boards that share a panel should finish at about the same time.
        boards.sort_by_key(|board| board.generations);
        let shape = Shape::of(self.width, self.height, job.edges);
        let lanes = job.options.backend.lanes();
        let sharing = if shape.is_some() { Self::sharing(&boards, words_each, lanes) } else { 0 };
        let (shared, alone) = boards.split_at_mut(sharing);
        if let Some(shape) = shape.filter(|_| sharing > 0) {
            let layout = Layout::separate(shape, lanes, sharing.div_ceil(lanes));
            Self::advance_in_lanes(shared, &layout, job)?;
        }
        self.advance_one_by_one(alone, job)
    }

    /// How many of the first runs are best done a board to a lane.
    fn sharing(runs: &[Run], words_each: usize, lanes: usize) -> usize {
        let longest = LONGEST_SHARED.min(MOST_SHARED_WORK / words_each as u64);
        let short = runs.partition_point(|run| run.generations <= longest);
        if words_each > LARGEST_SHARING {
            0
        } else if words_each >= SMALLEST_ALONE && short % lanes <= lanes / 2 {
            short - short % lanes
        } else {
            short
        }
    }

    fn advance_in_lanes(mut boards: &mut [Run], layout: &Layout, job: &Job) -> Result<()> {
        let kernel = Kernel::new(&job.rule, job.options.backend);
        let together = layout.lanes * layout.abreast;
        let (total, mut done) = (boards.iter().map(Run::work).sum::<u64>(), 0);
        let threads = job
            .options
            .threads_for(boards.len().div_ceil(together).min((total / WORK_A_THREAD) as usize));
        let tools = |_| Ok((Panel::new(layout, kernel.backend)?, vec![0; boards[0].words.len()]));
        let mut tools = (0..threads).map(tools).collect::<Result<Vec<_>>>()?;
        while let Some(first) = boards.first() {
            job.options.report(done as f64 / total as f64)?;
            // The boards are sorted, so look at the end of the round for how slow they can be.
            let count = |board: &Run| {
                (ROUND / board.work()).max(1).next_multiple_of(together as u64) as usize * threads
            };
            let count = count(&boards[count(first).min(boards.len()) - 1]).min(boards.len());
            let round = boards.split_off_mut(..count).unwrap_or_default();
            done += round.iter().map(Run::work).sum::<u64>();
            parallel::for_each_with(
                &mut tools,
                round.chunks_mut(together),
                |(panel, lane), group| {
                    Self::advance_together(group, layout, &kernel, panel, lane);
                },
            );
        }
        Ok(())
    }

    /// Runs one panel's worth of boards, taking each out when its time is up. `lane_words` has room
    /// for one board.
    fn advance_together(
        group: &mut [Run],
        layout: &Layout,
        kernel: &Kernel,
        panel: &mut Panel,
        lane_words: &mut [u64],
    ) {
        let width = layout.shape.width;
        let inside = if layout.abreast == 1 { u64::MAX } else { last_word_mask(width) };
        for (lane, boards) in group.chunks(layout.abreast).enumerate() {
            lane_words.copy_from_slice(boards[0].words);
            for (index, board) in boards.iter().enumerate().skip(1) {
                lane_words
                    .iter_mut()
                    .zip(&*board.words)
                    .for_each(|(all, word)| *all |= word << (index * width));
            }
            panel.load(lane, 0, lane_words);
        }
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
                board
                    .words
                    .iter_mut()
                    .zip(&*lane_words)
                    .for_each(|(word, all)| *word = all >> (index * width) & inside);
            }
        }
    }

    /// Threads share out the boards, unless one board can keep more of them busy.
    fn advance_one_by_one(&self, boards: &mut [Run], job: &Job) -> Result<()> {
        let Some(longest) = boards.last() else { return Ok(()) };
        let work = boards.iter().map(Run::work).fold(0, u64::saturating_add);
        let among =
            job.options.threads_for((work / WORK_A_THREAD).min(boards.len() as u64) as usize);
        let within = threads_for_board(longest.words.len(), longest.generations, job.options);
        let threads = if among >= within { among } else { 1 };
        // The longest first, so that the threads finish together.
        parallel::try_for_each_job(threads, boards.iter_mut().rev(), job.options, |run, options| {
            let mut board = Board::new(self.width, self.height)?;
            board.words.copy_from_slice(run.words);
            (board.rule, board.edges) = (job.rule, job.edges);
            board.advance_with(run.generations, options)?;
            run.words.copy_from_slice(&board.words);
            Ok(())
        })
    }
}
