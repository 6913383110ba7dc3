//! Many packed boards of one size. Small ones go eight to a panel, one in each lane.

use super::Board;
use super::layout::{Layout, Shape};
use super::panel::Panel;
use crate::kernel::{Kernel, LANES};
use crate::options::Job;
use crate::{Device, Options, Result, gpu, parallel};

/// Larger boards fill the lanes well enough by themselves.
const LARGEST_SHARING: usize = 4096;

/// Longer runs go board by board, so that each can skip ahead when it repeats.
const LONGEST_SHARED: u64 = 1 << 16;

/// The words times generations that a thread does between reports of progress.
const ROUND: u64 = 1 << 26;

pub struct Batch<'a> {
    pub width: usize,
    pub height: usize,
    /// One count for all the boards, or one for each.
    pub generations: &'a [u64],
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
            .collect();
        // Boards that share a panel should finish at about the same time.
        boards.sort_by_key(|board| board.1);
        let sharing = match words_each <= LARGEST_SHARING {
            true => boards.partition_point(|board| board.1 <= LONGEST_SHARED),
            false => 0,
        };
        let shape = Shape::of(self.width, self.height, job.edges);
        let (shared, alone) = boards.split_at_mut(if shape.is_some() { sharing } else { 0 });
        if let Some(shape) = shape.filter(|_| !shared.is_empty()) {
            Self::advance_in_lanes(shared, &Layout::separate(shape), job)?;
        }
        self.advance_one_by_one(alone, job)
    }

    fn advance_in_lanes(
        mut boards: &mut [(&mut [u64], u64)],
        layout: &Layout,
        job: &Job,
    ) -> Result<()> {
        let kernel = Kernel::new(&job.rule, job.options.backend);
        let work = |board: &(&mut [u64], u64)| board.0.len() as u64 * (board.1 + 8);
        let (total, mut done) = (boards.iter().map(work).sum::<u64>(), 0);
        let threads =
            job.options.threads_for(boards.len().div_ceil(LANES).min((total >> 18) as usize));
        let mut panels = (0..threads).map(|_| Panel::new(layout)).collect::<Result<Vec<_>>>()?;
        while let Some(first) = boards.first() {
            job.options.report(done as f64 / total as f64)?;
            // The boards are sorted, so look at the end of the round for how slow they can be.
            let count = |board| {
                (ROUND / work(board)).max(1).next_multiple_of(LANES as u64) as usize * threads
            };
            let count = count(&boards[count(first).min(boards.len()) - 1]).min(boards.len());
            let round = boards.split_off_mut(..count).unwrap_or_default();
            done += round.iter().map(work).sum::<u64>();
            parallel::for_each_with(&mut panels, round.chunks_mut(LANES), |panel, group| {
                for (lane, (words, _)) in group.iter().enumerate() {
                    panel.load(lane, 0, words);
                }
                let mut now = 0;
                for (lane, (words, generations)) in group.iter_mut().enumerate() {
                    if now < *generations {
                        panel.advance(&kernel, *generations - now);
                        now = *generations;
                    }
                    panel.store(lane, 0, words);
                }
            });
        }
        Ok(())
    }

    fn advance_one_by_one(&self, boards: &mut [(&mut [u64], u64)], job: &Job) -> Result<()> {
        let count = boards.len();
        for (index, (words, generations)) in boards.iter_mut().enumerate() {
            let mut board = Board::new(self.width, self.height)?;
            board.words.copy_from_slice(words);
            (board.rule, board.edges) = (job.rule, job.edges);
            let progress = |share| {
                job.options.progress.map_or(std::ops::ControlFlow::Continue(()), |progress| {
                    progress((index as f64 + share) / count as f64)
                })
            };
            board.advance_with(
                *generations,
                &Options { progress: Some(&progress), ..*job.options },
            )?;
            words.copy_from_slice(&board.words);
        }
        Ok(())
    }
}
