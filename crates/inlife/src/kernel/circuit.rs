//! The three circuits: one for Life, one for any Life-like rule, and one for any rule at all.
//!
//! Each takes four rows and gives the next generation of the middle two, since those two share
//! most of their neighbours and so most of their gates.

use super::gates::{MAJORITY, PARITY, Wires};
use crate::rule::{Counts, Rule};

/// Some cells, with their neighbours on either side. The compiler drops what a circuit ignores.
#[derive(Clone, Copy)]
pub struct Row<W> {
    pub west: W,
    pub cells: W,
    pub east: W,
    /// The low bit of `west + cells + east`.
    pub ones: W,
    /// The high bit of that sum.
    pub twos: W,
}

impl<W: Wires> Row<W> {
    #[inline(always)]
    pub fn new(west: W, cells: W, east: W) -> Self {
        let ones = W::gate::<PARITY>(west, cells, east);
        let twos = W::gate::<MAJORITY>(west, cells, east);
        Self { west, cells, east, ones, twos }
    }
}

/// A rule, as gates.
pub trait Circuit {
    /// Whether it is small enough to leave registers free for a second column of vectors.
    const SMALL: bool = false;

    /// The next generation of the middle two of four rows, which go from top to bottom.
    fn next<W: Wires>(&self, rows: [Row<W>; 4]) -> [W; 2];
}

/// B3/S23 in eight gates a row: two in [`Row::new`], half of the four that two rows share, and four
/// more. A SAT search found it, so its inner wires count nothing that has a name; the tests prove
/// it on every 4×3 block.
#[derive(Clone, Copy)]
pub struct Life;

impl Life {
    #[inline(always)]
    fn finish<W: Wires>(shared: [W; 3], outer: Row<W>, cells: W) -> W {
        let g = W::gate::<0xB6>(shared[1], outer.twos, cells);
        let h = W::gate::<0xB2>(shared[2], outer.ones, g);
        let k = W::gate::<0x26>(shared[0], outer.twos, h);
        W::gate::<0x26>(shared[0], shared[1], k)
    }
}

impl Circuit for Life {
    const SMALL: bool = true;

    #[inline(always)]
    fn next<W: Wires>(&self, [above, upper, lower, below]: [Row<W>; 4]) -> [W; 2] {
        let q = W::gate::<0x36>(upper.ones, upper.twos, lower.ones);
        let shared = [q.select(lower.twos, upper.twos), lower.twos ^ q, upper.ones ^ lower.ones];
        [Self::finish(shared, above, upper.cells), Self::finish(shared, below, lower.cells)]
    }
}

/// Adds up the 3×3 square, and lets the bits of the sum choose among the rule's answers.
#[derive(Clone, Copy)]
pub struct LifeLike {
    /// All ones or all zeros, by the sum of the square and then by the state of its centre.
    answers: [[u64; 2]; 10],
}

impl LifeLike {
    pub fn new(counts: Counts) -> Self {
        // A live centre adds one to the sum.
        let sets = [counts.birth, counts.survival << 1];
        let answer = |set: u16, sum: usize| u64::from(set >> sum & 1).wrapping_neg();
        Self { answers: std::array::from_fn(|sum| sets.map(|set| answer(set, sum))) }
    }

    /// The next state of `cells`, supposing that their squares add up to `sum`.
    #[inline(always)]
    fn given<W: Wires>(&self, sum: usize, cells: W) -> W {
        let [dead, alive] = self.answers[sum];
        match sum {
            0 => cells.constant(dead),
            9 => cells.constant(alive),
            _ => cells.select(cells.constant(alive), cells.constant(dead)),
        }
    }

    /// The same, supposing that the sum is `even + odd`.
    #[inline(always)]
    fn near<W: Wires>(&self, even: usize, odd: W, cells: W) -> W {
        odd.select(self.given(even + 1, cells), self.given(even, cells))
    }

    #[inline(always)]
    fn middle<W: Wires>(&self, a: Row<W>, b: Row<W>, c: Row<W>) -> W {
        // The sum is odd + 2 × (carry + twos) + 4 × fours.
        let odd = W::gate::<PARITY>(a.ones, b.ones, c.ones);
        let carry = W::gate::<MAJORITY>(a.ones, b.ones, c.ones);
        let twos = W::gate::<PARITY>(a.twos, b.twos, c.twos);
        let fours = W::gate::<MAJORITY>(a.twos, b.twos, c.twos);
        let two_or_six = fours.select(self.near(6, odd, b.cells), self.near(2, odd, b.cells));
        let none_or_eight = fours.select(self.near(8, odd, b.cells), self.near(0, odd, b.cells));
        let whole_fours = (carry ^ fours).select(self.near(4, odd, b.cells), none_or_eight);
        (carry ^ twos).select(two_or_six, whole_fours)
    }
}

impl Circuit for LifeLike {
    #[inline(always)]
    fn next<W: Wires>(&self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        [self.middle(a, b, c), self.middle(b, c, d)]
    }
}

/// The six cells of the two middle rows look up a byte, and the three cells of the outer row choose
/// one of its bits.
#[derive(Clone, Copy)]
pub struct Table {
    by_row_above: [u8; 64],
    by_row_below: [u8; 64],
}

impl Table {
    pub fn new(rule: &Rule) -> Self {
        let byte = |first: usize, step: usize| {
            (0..8).map(|outer| u8::from(rule.next_state(first + outer * step)) << outer).sum()
        };
        Self {
            by_row_above: std::array::from_fn(|middle| byte(middle, 64)),
            by_row_below: std::array::from_fn(|middle| byte(middle * 8, 1)),
        }
    }

    #[inline(always)]
    fn choose<W: Wires>(bits: [W; 8], Row { west, cells, east, .. }: Row<W>) -> W {
        let low = cells.select(east.select(bits[3], bits[2]), east.select(bits[1], bits[0]));
        let high = cells.select(east.select(bits[7], bits[6]), east.select(bits[5], bits[4]));
        west.select(high, low)
    }
}

impl Circuit for Table {
    #[inline(always)]
    fn next<W: Wires>(&self, [above, upper, lower, below]: [Row<W>; 4]) -> [W; 2] {
        let address = [lower.east, lower.cells, lower.west, upper.east, upper.cells, upper.west];
        [
            Self::choose(W::look_up(&self.by_row_above, address), above),
            Self::choose(W::look_up(&self.by_row_below, address), below),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;
    use crate::kernel::{Kernel, Vector, with_kernel};

    /// Runs all 4,096 blocks of four rows by three columns, 64 to a word.
    fn prove(rule: Rule, backend: Backend) {
        for first in (0..4096).step_by(64) {
            let word = |bit: &dyn Fn(usize) -> bool| {
                (0..64).map(|i| u64::from(bit(first + i)) << i).sum::<u64>()
            };
            let cell = |place: usize| word(&|block| block >> place & 1 == 1);
            let next = with_kernel!(&Kernel::new(&rule, backend), |cpu, circuit| {
                let wire = |place| Vector::splat(cpu, cell(place));
                let rows = [9, 6, 3, 0].map(|at| Row::new(wire(at + 2), wire(at + 1), wire(at)));
                circuit.next(rows).map(|next| next.words())
            });
            let upper = word(&|block| rule.next_state(block >> 3));
            let lower = word(&|block| rule.next_state(block & 511));
            assert_eq!(next, [[upper; 8], [lower; 8]], "{rule:?} on {backend}");
        }
    }

    #[test]
    fn every_circuit_is_right_on_every_block_of_four_rows_by_three() {
        let mut rules = vec![Rule::LIFE];
        for count in 0..9 {
            rules.push(Rule::from_counts(Counts { birth: 1 << count, survival: 0 }));
            rules.push(Rule::from_counts(Counts { birth: 0, survival: 1 << count }));
            rules.push(Rule::from_fn(|square| square >> count & 1 == 1));
            rules.push(Rule::from_fn(|square| square * square % (count + 509) % 2 == 1));
        }
        for backend in Backend::available() {
            rules.iter().for_each(|&rule| prove(rule, backend));
        }
    }
}
