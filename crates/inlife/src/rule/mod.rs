//! What a rule means: the next state of a cell, for each state of the 3×3 square around it.
//!
//! A square is a 9-bit number, read row by row:
//!
//! ```text
//! 256 128  64
//!  32  16   8
//!   4   2   1
//! ```

mod background;
mod bounds;
mod hensel;
mod names;
mod spelling;

pub use bounds::BoundedRule;

use crate::geometry::Symmetry;

/// The bit of a square that is the cell itself.
const CENTRE: usize = 16;

/// Any two-state rule on the eight neighbours of a cell. Rules that act alike are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit `square` is the next state.
    table: [u64; 8],
}

/// A Life-like rule: bit `n` of each set is for a cell with `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Rule {
    /// Conway's rule, B3/S23: a dead cell is born with three live neighbours, and a live one
    /// survives with two or three.
    pub const LIFE: Self = Self::from_counts(Counts { birth: 1 << 3, survival: 1 << 2 | 1 << 3 });

    /// The rule that gives a cell the state `next_state(square)`, where `square` holds its 3×3
    /// neighbourhood row by row: 256 is the north-west cell, 16 the centre and 1 the south-east.
    pub fn from_fn(mut next_state: impl FnMut(usize) -> bool) -> Self {
        let mut table = [0; 8];
        for square in 0..512 {
            table[square / 64] |= u64::from(next_state(square)) << (square % 64);
        }
        Self { table }
    }

    /// The next state of the centre of `square`, which is numbered as for [`Rule::from_fn`].
    ///
    /// # Panics
    /// If `square` is 512 or more.
    #[inline]
    pub const fn next_state(&self, square: usize) -> bool {
        self.table[square / 64] >> (square % 64) & 1 == 1
    }

    /// The rule that does to some cells what this one does to their image under `symmetry`.
    pub(crate) fn seen_through(&self, symmetry: Symmetry) -> Self {
        // A rule that only counts neighbours is the same in every orientation.
        if *self == Self::LIFE || self.counts().is_some() {
            return *self;
        }
        Self::from_fn(|square| self.next_state(symmetry.apply_to_square(square)))
    }

    /// Whether a pattern's image under `symmetry` runs as the pattern itself does.
    pub fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        self.seen_through(symmetry) == *self
    }

    /// The symmetries under which it acts the same, on the lattice where it has more of them.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry| self.has_symmetry(*symmetry);
        let square = Vec::from_iter(Symmetry::all().filter(keeps));
        if square.len() == 8 {
            return square;
        }
        std::cmp::max_by_key(Symmetry::hexagonal().filter(keeps).collect(), square, Vec::len)
    }

    pub(crate) const fn from_counts(counts: Counts) -> Self {
        /// The squares of a table's first word that have a dead centre and `n` live neighbours.
        /// Each later word is the same but for the top row.
        const WITH: [u64; 6] = {
            let (mut sets, mut square) = ([0; 6], 0_usize);
            while square < 64 {
                sets[(square & !CENTRE).count_ones() as usize] |= 1 << (square & !CENTRE);
                square += 1;
            }
            sets
        };
        let (mut table, mut at) = ([0; 8], 0);
        while at < 8 * WITH.len() {
            let (top_row, n) = (at / WITH.len(), at % WITH.len());
            let count = n + top_row.count_ones() as usize;
            table[top_row] |= WITH[n] * (counts.birth >> count & 1) as u64;
            table[top_row] |= (WITH[n] << CENTRE) * (counts.survival >> count & 1) as u64;
            at += 1;
        }
        Self { table }
    }

    /// The rule as counts, if only the number of live neighbours matters to it.
    pub(crate) fn counts(&self) -> Option<Counts> {
        const SQUARE_WITH: [usize; 9] = [0, 1, 3, 7, 15, 47, 111, 239, 495];
        let set =
            |centre| (0..9).map(|n| u16::from(self.next_state(SQUARE_WITH[n] | centre)) << n).sum();
        let counts = Counts { birth: set(0), survival: set(CENTRE) };
        (Self::from_counts(counts) == *self).then_some(counts)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
