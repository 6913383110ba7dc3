//! A bounded board at one bit a cell.
//!
//! Rows are stored one after another, each a whole number of 64-bit words. Bit 0 of a word is its
//! leftmost cell, and the bits past the end of a row are always zero.

mod advance;
pub(crate) mod batch;
mod edit;
pub(crate) mod engine;
pub(crate) mod gpu;
mod queries;
mod random;
#[cfg(test)]
#[path = "../../tests/unit/routes.rs"]
mod tests;
mod window;

pub(crate) use engine::layout::Shape;

use crate::geometry::{Edges, last_word_mask};
use crate::rule::Rule;
use crate::run::{Buffer, Context, Cycle, with_memory_limit};
use crate::{Error, Result};
use engine::single::SingleSteps;
use num_bigint::BigUint;
use std::fmt;

/// A rectangle of cells with a rule, edges and a generation count, advanced in place.
///
/// ```
/// use inlife::{Board, Edges};
///
/// let mut board = Board::new(8, 8)?;
/// board.set_edges(Edges::Torus)?;
/// for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
///     board.set(x, y, true);
/// }
/// let start = board.try_clone()?;
/// board.advance(32)?; // the glider goes once round the torus
/// assert_eq!(board, start);
/// # Ok::<(), inlife::Error>(())
/// ```
pub struct Board {
    words: Buffer<u64>,
    width: usize,
    height: usize,
    rule: Rule,
    edges: Edges,
    generation: BigUint,
    /// Kept from one short run to the next.
    single_steps: Option<Box<SingleSteps>>,
    /// What the last long run found, which holds unless the cells have been changed since.
    cycle: Option<Box<Cycle>>,
}

impl Board {
    /// A board of dead cells at generation 0, under Life's rule, with dead edges.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let purpose =
            |error: Error| error.for_purpose(format!("a board of {width}x{height} cells"));
        let words = Buffer::zeroed(width.div_ceil(64).saturating_mul(height)).map_err(purpose)?;
        let (rule, edges, generation) = Default::default();
        Ok(Self { words, width, height, rule, edges, generation, single_steps: None, cycle: None })
    }

    /// The same, but a board of more than `max_memory` bytes is refused before it is allocated.
    pub fn new_within(width: usize, height: usize, max_memory: Option<usize>) -> Result<Self> {
        with_memory_limit(max_memory, || Self::new(width, height))
    }

    /// A board on which the cell in column `x` of row `y` is `alive(x, y)`.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut alive: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self> {
        let mut board = Self::new(width, height)?;
        let stride = board.stride();
        for (index, word) in board.words.iter_mut().enumerate() {
            let (start, y) = (index % stride * 64, index / stride);
            *word =
                (start..width.min(start + 64)).map(|x| u64::from(alive(x, y)) << (x % 64)).sum();
        }
        Ok(board)
    }

    /// A copy, if there is memory for one.
    pub fn try_clone(&self) -> Result<Self> {
        let (words, generation) = (Buffer::copy_of(&self.words)?, self.generation.clone());
        Ok(Self { words, generation, single_steps: None, cycle: None, ..*self })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The rule that the board runs by.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule. A rule with B0 is taken literally: empty space comes alive.
    pub fn set_rule(&mut self, rule: Rule) {
        (self.rule, self.single_steps, self.cycle) = (rule, None, None);
    }

    /// Where the board's edges lead.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// Changes the edges. Fails for a sphere that is not square.
    pub fn set_edges(&mut self, edges: Edges) -> Result<()> {
        edges.check(self.width, self.height)?;
        (self.edges, self.single_steps, self.cycle) = (edges, None, None);
        Ok(())
    }

    /// The number of the generation that the board holds.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Renumbers the present generation.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.generation = generation;
    }

    /// Whether the cell in column `x` of row `y` is alive.
    ///
    /// # Panics
    /// If it is not on the board.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.words[self.word_of(x, y)] >> (x % 64) & 1 == 1
    }

    /// Sets the cell in column `x` of row `y`.
    ///
    /// # Panics
    /// If it is not on the board.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, alive: bool) {
        let index = self.word_of(x, y);
        let word = &mut self.words[index];
        *word = *word & !(1 << (x % 64)) | u64::from(alive) << (x % 64);
    }

    /// Row `y`, 64 cells to a word, with the leftmost in bit 0. Bits past its end are zero.
    ///
    /// # Panics
    /// If it is not on the board.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride()..][..self.stride()]
    }

    /// Lets `edit` change row `y`, as words. Whatever it leaves past the row's end is cleared.
    ///
    /// # Panics
    /// If the row is not on the board.
    #[inline]
    pub fn edit_row<T>(&mut self, y: usize, edit: impl FnOnce(&mut [u64]) -> T) -> T {
        let (stride, mask) = (self.stride(), last_word_mask(self.width));
        let row = &mut self.words[y * stride..][..stride];
        let result = edit(row);
        if let Some(last) = row.last_mut() {
            *last &= mask;
        }
        result
    }

    /// Turns every cell over.
    pub(crate) fn invert(&mut self) {
        for y in 0..self.height {
            self.edit_row(y, |words| words.iter_mut().for_each(|word| *word = !*word));
        }
    }

    /// What it takes of the memory limit, with the buffers that it keeps.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.words.bytes()
            + self.single_steps.as_ref().map_or(0, |steps| steps.bytes())
            + self.cycle.as_ref().map_or(0, |cycle| cycle.bytes())
    }

    /// All the rows, end to end.
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The same, to be changed. The bits past the end of each row must be left zero.
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    fn word_of(&self, x: usize, y: usize) -> usize {
        assert!(x < self.width && y < self.height, "({x}, {y}) is not on the board");
        y * self.stride() + x / 64
    }
}

/// All that a run of bounded boards needs to know but the cells and the number of generations.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub rule: Rule,
    pub edges: Edges,
    pub context: &'a Context<'a>,
}

/// It panics if there is no memory for the copy; [`Board::try_clone`] does not.
impl Clone for Board {
    fn clone(&self) -> Self {
        self.try_clone().expect("there is memory for a copy of the board")
    }
}

/// Boards are equal if their cells are, whatever their rules, edges and generations.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height) == (other.width, other.height) && *self.words == *other.words
    }
}

impl Eq for Board {}

/// The size, and a picture of the top left corner.
impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Board {}x{} at generation {}", self.width, self.height, self.generation)?;
        for y in 0..self.height.min(80) {
            let cells = (0..self.width.min(80)).map(|x| if self.get(x, y) { 'o' } else { '.' });
            write!(f, "\n{}", String::from_iter(cells))?;
        }
        Ok(())
    }
}
