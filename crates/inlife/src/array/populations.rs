//! The population of every board of a batch, generation by generation.

use super::flat::Array;
use crate::board::{Job, batch};
use crate::geometry::Edges;
use crate::rule::Rule;
use crate::run::Options;
use crate::{Error, Result};

impl Array<'_> {
    /// Counts the live cells of each board now, and after each of the next `generations`. The boards
    /// are unchanged. `counts` gets those `generations + 1` numbers for one board after another.
    ///
    /// ```
    /// use inlife::{Array, Edges, Rule};
    ///
    /// let (mut two_boards, mut counts) = ([1_u8, 1, 1, 0, 1, 1, 0, 0], [0; 4]);
    /// let mut batch = Array::batch(&mut two_boards, 2, 2)?;
    /// batch.populations(1, Rule::LIFE, Edges::Dead, &mut counts, &Default::default())?;
    /// assert_eq!(counts, [3, 4, 2, 0]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn populations(
        &mut self,
        generations: usize,
        rule: Rule,
        edges: Edges,
        counts: &mut [u64],
        options: &Options,
    ) -> Result<()> {
        let (boards, size) = (self.boards(), (self.geometry.width, self.geometry.height));
        let wanted = boards as u128 * (generations as u128 + 1);
        if counts.len() as u128 != wanted {
            let found = counts.len();
            return Err(Error::Invalid(format!(
                "expected room for {wanted} counts, found {found}"
            )));
        }
        edges.check(size.0, size.1)?;
        options.run(0, |context| {
            let mut packed = self.stacked(context)?;
            if packed.words().is_empty() {
                counts.fill(0);
                return Ok(());
            }
            batch::count(size, packed.words_mut(), counts, &Job { rule, edges, context })
        })
    }
}
