//! Classifying every board of a batch.

use crate::{Array, Board, Classification, Edges, Error, Options, Pattern, Result, Rule, parallel};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

impl Array<'_> {
    /// As [`Pattern::classify`], for each board in the order of their indices, on all cores.
    pub fn classify_each(
        &mut self,
        limit: u64,
        rule: Rule,
        edges: Edges,
        options: &Options,
    ) -> Result<Vec<Classification>> {
        let (stacked, count) = (self.stacked(options)?, self.boards());
        let (width, height) = (stacked.width(), stacked.height() / count.max(1));
        let threads = options.threads_for(count);
        let (caller, stopped) = (thread::current().id(), AtomicBool::new(false));
        let mut answers = Vec::from_iter((0..count).map(|_| Err(Error::Interrupted)));
        let wanted =
            answers.iter_mut().enumerate().take_while(|_| !stopped.load(Ordering::Relaxed));
        parallel::for_each(threads, wanted, |(index, answer)| {
            let progress = |_| {
                if thread::current().id() == caller
                    && options.report(index as f64 / count as f64).is_err()
                {
                    stopped.store(true, Ordering::Relaxed);
                }
                if stopped.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let threads = if threads > 1 { Some(1) } else { options.threads };
            *answer = Board::new(width, height).and_then(|mut board| {
                let words = board.words_mut();
                words.copy_from_slice(&stacked.words()[index * words.len()..][..words.len()]);
                board.set_rule(rule);
                board.set_edges(edges)?;
                Pattern::from(board)
                    .classify(limit, &Options { threads, progress: Some(&progress), ..*options })
            });
        });
        answers.into_iter().collect()
    }
}
