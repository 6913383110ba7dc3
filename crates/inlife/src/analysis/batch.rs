//! Classifying every board of a batch.

use crate::run::budget::Reservation;
use crate::{Array, Classification, Edges, Options, Pattern, Result, Rule};

impl Array<'_> {
    /// As [`Pattern::classify`], for each board in the order of their indices, on all cores.
    pub fn classify_each(
        &mut self,
        limit: u64,
        rule: Rule,
        edges: Edges,
        options: &Options,
    ) -> Result<Vec<Classification>> {
        options.run(0, |context| {
            let (stacked, count) = (self.stacked(context)?, self.boards());
            let size = (stacked.width(), stacked.height() / count.max(1));
            // An answer, and its code.
            let _answers = Reservation::new(count.saturating_mul(2 * size_of::<Classification>()))?;
            let mut answers = vec![Classification::default(); count];
            // The search holds a few generations, and each has its engine's memory.
            let (threads, bytes_each) =
                (context.threads_for(count), 12 * stacked.bytes() / count.max(1));
            let each = answers.iter_mut().enumerate();
            context.try_for_each_job(threads, bytes_each, each, |(index, answer), context| {
                let mut board = stacked.window([0, (index * size.1) as i64], size)?;
                board.set_rule(rule);
                board.set_edges(edges)?;
                *answer = Pattern::from(board).classify_in(limit, context)?;
                Ok(())
            })?;
            Ok(answers)
        })
    }
}
