//! Classifying every board of a batch.

use crate::Result;
use crate::analysis::Classification;
use crate::array::Array;
use crate::geometry::Extent;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::run::{Options, Reservation};

impl Array<'_> {
    /// As [`Pattern::classify`], for each board in the order of their indices, on all cores.
    /// `edges` is an [`Edges`](crate::Edges), or [`Extent::Infinite`] to put each board on the plane.
    pub fn classify_each(
        &mut self,
        limit: u64,
        rule: Rule,
        edges: impl Into<Extent>,
        options: &Options,
    ) -> Result<Vec<Classification>> {
        let edges = edges.into();
        options.run(0, |context| {
            let (stacked, count) = (self.stacked(context)?, self.boards());
            let size = (stacked.width(), stacked.height() / count.max(1));
            // Each answer has a code, which takes up to a byte for five cells.
            let answer_bytes = 2 * size_of::<Classification>() + size.0.saturating_mul(size.1) / 5;
            let _answers = Reservation::new(count.saturating_mul(answer_bytes))?;
            let mut answers = vec![Classification::default(); count];
            // The search holds a few generations, and each has its engine's memory.
            let bytes_each = (stacked.bytes() / count.max(1)).saturating_mul(12);
            let (threads, each) = (context.threads_for(count), answers.iter_mut().enumerate());
            context.try_for_each_job(threads, bytes_each, each, |(index, answer), context| {
                let mut board = stacked.window([0, (index * size.1) as i64], size)?;
                board.set_rule(rule);
                let mut pattern = Pattern::from(board);
                pattern.reshape(Some(edges), None, None)?;
                *answer = pattern.classify_in(limit, context)?;
                Ok(())
            })?;
            Ok(answers)
        })
    }
}
