//! The rotations and reflections of an object under which its rule acts the same.
//!
//! Mirroring and transposing by turns goes through all of them: 8 on the square lattice, and 12 on
//! the hexagonal one. That is stored sheared, with no neighbour to the north-east or the south-west,
//! so only its mirror differs.

use crate::Rule;

/// A cell's column and row.
pub(super) type Cell = [i32; 2];

#[derive(Clone, Copy)]
enum Lattice {
    Square,
    Hexagonal,
}

impl Lattice {
    /// Where `cell` goes between the orientation before `index` and that one.
    fn turn(self, index: usize, [x, y]: Cell) -> Cell {
        match self {
            _ if index == 0 => [x, y],
            _ if index.is_multiple_of(2) => [y, x],
            Self::Square => [-x, y],
            Self::Hexagonal => [y - x, y],
        }
    }
}

/// The orientations that a rule does not tell apart.
pub(super) struct Orientations {
    lattice: Lattice,
    /// For each orientation of the lattice, whether the rule acts the same in it.
    symmetric: Vec<bool>,
}

impl Orientations {
    /// Those of the lattice on which `rule` has more. A rule with all of the square's keeps to it.
    pub fn of(rule: Rule) -> Self {
        let square = Self { lattice: Lattice::Square, symmetric: rule.symmetries().into() };
        if !square.symmetric.contains(&false) {
            return square;
        }
        let symmetric = (0..12).map(|index| has_hexagonal_symmetry(rule, index)).collect();
        let hexagonal = Self { lattice: Lattice::Hexagonal, symmetric };
        if hexagonal.count() > square.count() { hexagonal } else { square }
    }

    fn count(&self) -> usize {
        self.symmetric.iter().filter(|&&symmetric| symmetric).count()
    }

    /// Puts `cells` in each orientation, with their corner at (0, 0), and shows them to `visit`.
    pub fn for_each(&self, cells: &mut [Cell], mut visit: impl FnMut(&[Cell])) {
        for (index, &symmetric) in self.symmetric.iter().enumerate() {
            cells.iter_mut().for_each(|cell| *cell = self.lattice.turn(index, *cell));
            if symmetric {
                for axis in 0..2 {
                    let least = cells.iter().map(|cell| cell[axis]).min().unwrap_or(0);
                    cells.iter_mut().for_each(|cell| cell[axis] -= least);
                }
                visit(cells);
            }
        }
    }
}

/// Whether `rule` reads only the hexagonal neighbourhood, and acts the same in orientation `index`.
fn has_hexagonal_symmetry(rule: Rule, index: usize) -> bool {
    const NEIGHBOURHOOD: [Cell; 7] = [[-1, -1], [0, -1], [-1, 0], [0, 0], [1, 0], [0, 1], [1, 1]];
    // The bit of a square as `Rule::from_fn` numbers them.
    let bit = |[x, y]: Cell| 1_usize << (4 - 3 * y - x);
    let turned = |cell| (0..=index).fold(cell, |cell, step| Lattice::Hexagonal.turn(step, cell));
    let moves = NEIGHBOURHOOD.map(|cell| (bit(cell), bit(turned(cell))));
    (0..512).all(|square| {
        let image = moves.iter().filter(|(from, _)| square & from != 0).map(|(_, to)| to).sum();
        rule.next_state(image) == rule.next_state(square)
    })
}
