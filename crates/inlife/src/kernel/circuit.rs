//! The three circuits: one for Life, one for any Life-like rule, and one for any rule at all.
//!
//! Each takes four rows and gives the next generation of the middle two, since those two share
//! most of their neighbours and so most of their gates.

use super::gates::{AND_XOR, Gates, MAJORITY, PARITY, Wires};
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
    #[cfg_attr(optimised, inline(always))]
    pub fn new(west: W, cells: W, east: W) -> Self {
        let ones = W::gate::<PARITY>(east, west, cells);
        let twos = match W::GATES {
            // The majority, but without `west`, so that its register need not be copied.
            Gates::ThreeInput => W::gate::<0xB2>(east, ones, cells),
            _ => W::gate::<MAJORITY>(east, west, cells),
        };
        Self { west, cells, east, ones, twos }
    }

    /// The rows of two columns side by side, which share the sum of their own two cells.
    #[inline(always)]
    pub fn two_abreast(west: W, first: W, second: W, east: W) -> [Self; 2] {
        let mirrored = Self::new(east, first, second);
        [Self::new(west, first, second), Self { west: first, cells: second, east, ..mirrored }]
    }
}

/// A rule, as gates.
pub trait Circuit: Copy {
    /// Whether it is small enough to leave registers free for a second column of vectors.
    const SMALL: bool = false;

    /// Whether it reads a row's sum, and not its west and east neighbours.
    const ADDS: bool = true;

    /// The two sets of wires, besides its cells, that it reads of a row: all that need be stored.
    #[inline(always)]
    fn summary<W: Wires>(row: Row<W>) -> [W; 2] {
        if Self::ADDS { [row.ones, row.twos] } else { [row.west, row.east] }
    }

    /// The row that has these cells and this summary. Only this circuit can use it.
    #[inline(always)]
    fn row<W: Wires>(cells: W, [first, second]: [W; 2]) -> Row<W> {
        Row { cells, west: first, east: second, ones: first, twos: second }
    }

    /// The next generation of the middle two of four rows, which go from top to bottom.
    fn next<W: Wires>(&self, rows: [Row<W>; 4]) -> [W; 2];
}

/// B3/S23: a cell is alive if its 3×3 square adds up to 3, or to 4 with a live centre.
#[derive(Clone, Copy)]
pub struct Life;

impl Life {
    /// 17 two-input gates a row: five in [`Row::new`], half of the first six here, and the last nine.
    #[inline(always)]
    fn with_two_inputs<W: Wires>(upper: Row<W>, lower: Row<W>, outer: Row<W>, cells: W) -> W {
        let (ones, carry) = (upper.ones ^ lower.ones, upper.ones & lower.ones);
        let one_two = upper.twos ^ lower.twos;
        let (twos, from_2_to_5) = (one_two ^ carry, one_two | (upper.twos ^ carry));
        // The sum is 3 or 4 if half of it, rounded up, is 2. The half is what the middle rows have
        // in twos, plus the outer row's two, plus this:
        let rounded_carry = ones | outer.ones;
        let half_is_odd = twos ^ rounded_carry ^ outer.twos;
        let half_is_2_if_even = from_2_to_5 ^ (rounded_carry & outer.twos);
        half_is_2_if_even & !half_is_odd & (ones ^ outer.ones | cells)
    }

    /// 12 gates a row: three in [`Row::new`], half of the first six here, and the last six.
    /// A search found the wires `a` and `b`, so they count nothing that has a name.
    #[inline(always)]
    fn with_select<W: Wires>(upper: Row<W>, lower: Row<W>, outer: Row<W>, cells: W) -> W {
        let (ones, carry) = (upper.ones ^ lower.ones, upper.ones & lower.ones);
        let twos = W::gate::<PARITY>(upper.twos, carry, lower.twos);
        let fours = W::gate::<MAJORITY>(upper.twos, carry, lower.twos);
        let a = outer.twos.select(fours | !twos, twos);
        let b = outer.ones.select(cells | !ones, ones);
        a.select(b & !fours, cells & !b)
    }

    /// Eight three-input gates a row: two in [`Row::new`], half of the first four here, and the last
    /// four. A SAT search found them, so the wires count nothing that has a name.
    #[inline(always)]
    fn with_three_inputs<W: Wires>(upper: Row<W>, lower: Row<W>, outer: Row<W>, cells: W) -> W {
        let q = W::gate::<0x36>(upper.ones, upper.twos, lower.ones);
        let p = [q.select(lower.twos, upper.twos), lower.twos ^ q, upper.ones ^ lower.ones];
        let g = W::gate::<0xB6>(p[1], outer.twos, cells);
        let h = W::gate::<0xB2>(p[2], outer.ones, g);
        let k = W::gate::<0x26>(p[0], outer.twos, h);
        W::gate::<0x26>(p[0], p[1], k)
    }

    /// The next state of `cells`, which are those of the middle row that lies next to `outer`.
    #[inline(always)]
    fn beside<W: Wires>(upper: Row<W>, lower: Row<W>, outer: Row<W>, cells: W) -> W {
        match W::GATES {
            Gates::TwoInput => Self::with_two_inputs(upper, lower, outer, cells),
            Gates::TwoInputAndSelect => Self::with_select(upper, lower, outer, cells),
            Gates::ThreeInput => Self::with_three_inputs(upper, lower, outer, cells),
        }
    }
}

impl Circuit for Life {
    const SMALL: bool = true;

    /// The gates that see only `upper` and `lower` are the same in both calls, and are built once.
    #[cfg_attr(optimised, inline(always))]
    fn next<W: Wires>(&self, [above, upper, lower, below]: [Row<W>; 4]) -> [W; 2] {
        [
            Self::beside(upper, lower, above, upper.cells),
            Self::beside(upper, lower, below, lower.cells),
        ]
    }
}

/// Adds up the 3×3 square, and lets the bits of the sum choose among the rule's answers.
#[derive(Clone, Copy)]
pub struct LifeLike {
    /// For each even sum and the odd one after it, the next state as `a ^ b·odd ^ c·centre ^
    /// d·odd·centre`. Each factor is all ones or all zeros. For 6 and 8 it is instead how the
    /// state differs from that for 2 and 0, which is cheaper to choose by.
    factors: [[u64; 4]; 5],
    /// The same as `x ^ y·odd`, where `x` and `y` are each one of 0, 1, the centre and its opposite.
    terms: [[u8; 2]; 5],
    /// Whether a sum of 0, 1, 8 or 9 can give life. Under most rules none can, which spares six gates.
    has_extremes: bool,
}

impl LifeLike {
    pub fn new(counts: Counts) -> Self {
        let answer = |set: u16, sum: usize| u64::from(set >> sum & 1).wrapping_neg();
        let mut factors = [0, 2, 4, 6, 8].map(|even| {
            // A live centre adds one to the sum.
            let [dead, alive] = [counts.birth, counts.survival << 1]
                .map(|set| [answer(set, even), answer(set, even + 1)]);
            let (a, b, c) = (dead[0], dead[0] ^ dead[1], dead[0] ^ alive[0]);
            let d = a ^ b ^ c ^ alive[1];
            // No live centre has a sum of 0, and no dead one a sum of 9, which spares a gate.
            match even {
                0 => [a, b, c ^ d, 0],
                8 => [a, b ^ d, c, 0],
                _ => [a, b, c, d],
            }
        });
        let has_extremes = [factors[0], factors[4]] != [[0; 4]; 2];
        for (sum, other) in [(6, 2), (8, 0)] {
            factors[sum / 2] =
                std::array::from_fn(|at| factors[sum / 2][at] ^ factors[other / 2][at]);
        }
        let terms = factors.map(|[a, b, c, d]| [(a & 1 | c & 2) as u8, (b & 1 | d & 2) as u8]);
        Self { factors, terms, has_extremes }
    }

    /// The next state of the cells of middle row `row`, supposing that their squares add up to
    /// `even + odd`.
    #[inline(always)]
    fn near<W: Wires>(&self, even: usize, odd: W, terms: &Terms<W>, row: usize) -> W {
        if W::GATES != Gates::ThreeInput {
            // Choosing by an index makes two loads from the stack do the work of four gates.
            let [x, y] = self.terms[even / 2];
            return terms[usize::from(x) % 4][row] ^ terms[usize::from(y) % 4][row] & odd;
        }
        let ([a, b, c, d], cells) = (self.factors[even / 2], terms[2][row]);
        let b = match even {
            0 | 8 => cells.constant(b),
            _ => W::gate::<AND_XOR>(cells.constant(d), cells, cells.constant(b)),
        };
        W::gate::<AND_XOR>(cells, cells.constant(c), W::gate::<AND_XOR>(b, odd, cells.constant(a)))
    }

    /// The next state of middle row `ROW`.
    #[inline(always)]
    fn next_row<W: Wires, const ROW: usize>(
        &self,
        rows: [Row<W>; 4],
        terms: &Terms<W>,
        extremes: bool,
    ) -> W {
        let (upper, lower, outer) = (rows[1], rows[2], rows[3 * ROW]);
        // The sum is odd + 2 × (carry + twos) + 4 × fours.
        let odd = W::gate::<PARITY>(upper.ones, outer.ones, lower.ones);
        let carry = W::gate::<MAJORITY>(upper.ones, outer.ones, lower.ones);
        let twos = W::gate::<PARITY>(upper.twos, outer.twos, lower.twos);
        let fours = W::gate::<MAJORITY>(upper.twos, outer.twos, lower.twos);
        let two_or_six =
            W::gate::<AND_XOR>(fours, self.near(6, odd, terms, ROW), self.near(2, odd, terms, ROW));
        let (is_four, four) = (carry ^ fours, self.near(4, odd, terms, ROW));
        let whole_fours = if extremes {
            let (eight, none) = (self.near(8, odd, terms, ROW), self.near(0, odd, terms, ROW));
            is_four.select(four, W::gate::<AND_XOR>(fours, eight, none))
        } else {
            is_four & four
        };
        (carry ^ twos).select(two_or_six, whole_fours)
    }
}

/// 0, 1, the centre and its opposite, for each of the two middle rows. If the rows took turns with
/// one table, the first's terms would have to be saved before the second's were stored.
type Terms<W> = [[W; 2]; 4];

impl Circuit for LifeLike {
    #[cfg_attr(optimised, inline(always))]
    fn next<W: Wires>(&self, rows: [Row<W>; 4]) -> [W; 2] {
        let (zero, cells) = (rows[1].cells.constant(0), [rows[1].cells, rows[2].cells]);
        let terms = &[[zero; 2], [zero.constant(u64::MAX); 2], cells, [!cells[0], !cells[1]]];
        // One branch for both rows spills fewer registers than one for each.
        match self.has_extremes {
            true => {
                [self.next_row::<W, 0>(rows, terms, true), self.next_row::<W, 1>(rows, terms, true)]
            }
            false => [
                self.next_row::<W, 0>(rows, terms, false),
                self.next_row::<W, 1>(rows, terms, false),
            ],
        }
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
    const ADDS: bool = false;

    #[cfg_attr(optimised, inline(always))]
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
    use crate::kernel::Backend;
    use crate::kernel::{Kernel, Vector, cpu::baseline, with_kernel};
    use fearless_simd::SimdBase;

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
                circuit.next(rows).map(|next| (next.lanes.reduce_min(), next.lanes.reduce_max()))
            });
            let upper = word(&|block| rule.next_state(block >> 3));
            let lower = word(&|block| rule.next_state(block & 511));
            assert_eq!(next, [(upper, upper), (lower, lower)], "{rule:?} on {backend}");
        }
    }

    /// Only Arm chooses this circuit, so other CPUs must call it by name.
    #[test]
    fn the_circuit_with_select_is_right_on_every_square() {
        let wire = |bit: bool| Vector::splat(baseline(), bit.into());
        for square in 0..512 {
            let cell = |place: usize| wire(square >> place & 1 == 1);
            let [above, middle, below] =
                [6, 3, 0].map(|at| Row::new(cell(at + 2), cell(at + 1), cell(at)));
            let next = Life::with_select(middle, below, above, middle.cells).lanes[0];
            assert_eq!(next, Rule::LIFE.next_state(square).into(), "{square:09b}");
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
