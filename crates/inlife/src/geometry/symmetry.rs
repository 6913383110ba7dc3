//! The rotations and reflections of a lattice.
//!
//! The hexagonal lattice is stored sheared, with no neighbour to the north-east or the south-west.

/// A map of the cells that keeps (0, 0) where it is: the places that (1, 0) and (0, 1) go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry([[i32; 2]; 2]);

impl Symmetry {
    pub const IDENTITY: Self = Self([[1, 0], [0, 1]]);
    pub const FLIP_X: Self = Self([[-1, 0], [0, 1]]);
    pub const FLIP_Y: Self = Self([[1, 0], [0, -1]]);
    pub const TRANSPOSE: Self = Self([[0, 1], [1, 0]]);

    /// The eight of the square lattice.
    pub fn square() -> impl Iterator<Item = Self> {
        Self([[0, 1], [-1, 0]]).with_its_powers(4)
    }

    /// The twelve of the hexagonal lattice.
    pub fn hexagonal() -> impl Iterator<Item = Self> {
        Self([[1, 1], [-1, 0]]).with_its_powers(6)
    }

    /// The first `count` powers of this rotation, each with its mirror image.
    fn with_its_powers(self, count: usize) -> impl Iterator<Item = Self> {
        let rotations = std::iter::successors(Some(Self::IDENTITY), move |it| Some(it.then(self)));
        rotations.take(count).flat_map(|rotation| [rotation, rotation.then(Self::TRANSPOSE)])
    }

    fn then(self, next: Self) -> Self {
        Self(self.0.map(|cell| next.apply(cell)))
    }

    #[inline]
    pub fn apply(self, [x, y]: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    /// The image of a 3×3 square, whose bit 8 is the north-west cell and bit 0 the south-east.
    /// Cells that leave it are dropped.
    pub fn apply_to_square(self, square: usize) -> usize {
        let cells = (0..9).filter(|bit| square >> bit & 1 == 1);
        let images = cells.map(|bit| self.apply([1 - bit % 3, 1 - bit / 3]));
        images.filter(|[x, y]| x.abs().max(y.abs()) < 2).map(|[x, y]| 1 << (4 - 3 * y - x)).sum()
    }
}
