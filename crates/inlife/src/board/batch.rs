//! Many packed boards of one size. Small ones share a panel: each has a lane to itself, or
//! a share of one if it is narrow.

use super::Board;
use super::engine::layout::{Layout, Shape};
use super::engine::panel::Panel;
use super::gpu;
use crate::board::Job;
use crate::geometry::bits::last_word_mask;
use crate::kernel::Kernel;
use crate::run::budget::Reservation;
use crate::{Device, Result, threads};

/// Boards of more words than this fill the lanes well enough by themselves.
pub const LARGEST_SHARING: usize = 1024;

/// Smaller boards than this do not, and are better off sharing even when most lanes stay empty.
const SMALLEST_ALONE: usize = 256;

/// Runs of more generations, or of more words times generations, go board by board, so that each can
/// skip ahead when it repeats, and can be stopped soon.
const LONGEST_SHARED: u64 = 1 << 16;
const MOST_SHARED_WORK: u64 = 1 << 22;

/// The words times generations that a thread does between reports of progress.
const ROUND: u64 = 1 << 26;

pub struct Batch<'a> {
    pub width: usize,
    pub height: usize,
    /// One count for all the boards, or one for each.
    pub generations: &'a [u64],
}

/// One board, and how far it is to go.
struct Member<'a> {
    words: &'a mut [u64],
    generations: u64,
}

impl Member<'_> {
    /// In words times generations. Moving the words in and out costs about eight generations.
    fn work(&self) -> u64 {
        (self.words.len() as u64).saturating_mul(self.generations.saturating_add(8))
    }
}

impl Batch<'_> {
    /// Advances the boards that lie end to end in `words`. After an error, those mean nothing.
    pub fn advance(&self, words: &mut [u64], job: &Job) -> Result<()> {
        let words_each = self.width.div_ceil(64) * self.height;
        let _members = Reservation::new(2 * size_of::<Member>() * (words.len() / words_each))?;
        if job.context.device == Device::Gpu && !words.is_empty() {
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
            .map(|(words, generations)| Member { words, generations })
            .collect();
        // Boards that share a panel should finish at about the same time.
        boards.sort_by_key(|board| board.generations);
        let (lanes, all) = (job.context.backend.lanes(), boards.len() as f64);
        let sharing =
            Self::sharing(&boards, words_each, lanes) * usize::from(job.edges.are_untwisted());
        let ((shared, alone), share) = (boards.split_at_mut(sharing), sharing as f64 / all);
        if sharing > 0 {
            let shape = Shape::of(self.width, self.height, job.edges);
            let layout = Layout::separate(shape, lanes, sharing.div_ceil(lanes));
            Self::advance_in_lanes(
                shared,
                &layout,
                &Job { context: &job.context.part(0.0..share), ..*job },
            )?;
        }
        self.advance_one_by_one(alone, &Job { context: &job.context.part(share..1.0), ..*job })
    }

    /// How many of the first runs are best done a board to a lane.
    fn sharing(runs: &[Member], words_each: usize, lanes: usize) -> usize {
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

    fn advance_in_lanes(mut boards: &mut [Member], layout: &Layout, job: &Job) -> Result<()> {
        let kernel = Kernel::new(&job.rule, job.context.backend);
        let together = layout.lanes * layout.abreast;
        let total: u64 = boards.iter().map(Member::work).sum();
        let threads = job.context.threads_to_wake(total, boards.len().div_ceil(together));
        let scratch = |_| Ok((Panel::new(layout, kernel.backend)?, vec![0; boards[0].words.len()]));
        let mut scratch = (0..threads).map(scratch).collect::<Result<Vec<_>>>()?;
        job.context.drive(total, |_, _| {
            // The boards are sorted, so look at the end of the round for how slow they can be.
            let count = |board: &Member| {
                (ROUND / board.work()).max(1).next_multiple_of(together as u64) as usize * threads
            };
            let count = count(&boards[count(&boards[0]).min(boards.len()) - 1]).min(boards.len());
            let round;
            (round, boards) = std::mem::take(&mut boards).split_at_mut(count);
            threads::for_each_with(
                &mut scratch,
                round.chunks_mut(together),
                |(panel, lane), group| {
                    Self::advance_together(group, layout, &kernel, panel, lane);
                },
            );
            Ok(round.iter().map(Member::work).sum::<u64>())
        })
    }

    /// Runs one panel's worth of boards, taking each out when its time is up. `lane_words` has room
    /// for one board.
    fn advance_together(
        group: &mut [Member],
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
    fn advance_one_by_one(&self, boards: &mut [Member], job: &Job) -> Result<()> {
        let Some(longest) = boards.last() else { return Ok(()) };
        let work = boards.iter().map(Member::work).fold(0, u64::saturating_add);
        let among = job.context.threads_to_wake(work, boards.len());
        let within = job.context.threads_for_panels(longest.words.len(), longest.generations);
        let threads = if among >= within { among } else { 1 };
        // A copy, a panel, and an earlier generation to compare with.
        let bytes_each = 4 * size_of_val(longest.words);
        // The longest first, so that the threads finish together.
        job.context.try_for_each_job(
            threads,
            bytes_each,
            boards.iter_mut().rev(),
            |run, context| {
                let mut board = Board::new(self.width, self.height)?;
                board.words.copy_from_slice(run.words);
                (board.rule, board.edges) = (job.rule, job.edges);
                board.run(run.generations.into(), context)?;
                run.words.copy_from_slice(&board.words);
                Ok(())
            },
        )
    }
}
