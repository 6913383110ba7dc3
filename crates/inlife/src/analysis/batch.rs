//! Classifying every board of a batch.

use crate::{Array, Board, Classification, Edges, Options, Pattern, Result, Rule, parallel};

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
        let mut answers = vec![Classification::default(); count];
        let each = answers.iter_mut().enumerate();
        parallel::try_for_each_job(
            options.threads_for(count),
            each,
            options,
            |(index, answer), options| {
                let mut board = Board::new(width, height)?;
                let words = board.words_mut();
                words.copy_from_slice(&stacked.words()[index * words.len()..][..words.len()]);
                board.set_rule(rule);
                board.set_edges(edges)?;
                *answer = Pattern::from(board).classify(limit, options)?;
                Ok(())
            },
        )?;
        Ok(answers)
    }
}
