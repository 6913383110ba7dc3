//! The rotations and reflections of a lattice.
//!
//! The hexagonal lattice is stored sheared, with no neighbour to the north-east or the south-west.

use num_bigint::BigInt;
use num_traits::PrimInt;

/// A rotation or a reflection that keeps the cell (0, 0) where it is. Rotations are clockwise as
/// drawn, with y downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(
    /// The places that (1, 0) and (0, 1) go to.
    [[i32; 2]; 2],
);

impl Symmetry {
    /// No change.
    pub const IDENTITY: Self = Self([[1, 0], [0, 1]]);
    /// `(x, y)` becomes `(-y, x)`.
    pub const ROTATE_90: Self = Self([[0, 1], [-1, 0]]);
    /// `(x, y)` becomes `(-x, -y)`.
    pub const ROTATE_180: Self = Self([[-1, 0], [0, -1]]);
    /// `(x, y)` becomes `(y, -x)`.
    pub const ROTATE_270: Self = Self([[0, -1], [1, 0]]);
    /// `(x, y)` becomes `(-x, y)`.
    pub const FLIP_X: Self = Self([[-1, 0], [0, 1]]);
    /// `(x, y)` becomes `(x, -y)`.
    pub const FLIP_Y: Self = Self([[1, 0], [0, -1]]);
    /// `(x, y)` becomes `(y, x)`.
    pub const TRANSPOSE: Self = Self([[0, 1], [1, 0]]);
    /// `(x, y)` becomes `(-y, -x)`.
    pub const ANTI_TRANSPOSE: Self = Self([[0, -1], [-1, 0]]);

    /// The eight symmetries of a square.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ROTATE_90.with_its_powers(4)
    }

    /// The clockwise rotation by this angle, if it is a multiple of 90.
    pub fn rotation(degrees: i64) -> Option<Self> {
        let turns = [Self::IDENTITY, Self::ROTATE_90, Self::ROTATE_180, Self::ROTATE_270];
        (degrees % 90 == 0).then(|| turns[(degrees / 90).rem_euclid(4) as usize])
    }

    /// The twelve of the hexagonal lattice.
    pub(crate) fn hexagonal() -> impl Iterator<Item = Self> {
        Self([[1, 1], [-1, 0]]).with_its_powers(6)
    }

    /// The first `count` powers of this rotation, each with its mirror image.
    fn with_its_powers(self, count: usize) -> impl Iterator<Item = Self> {
        let rotations = std::iter::successors(Some(Self::IDENTITY), move |it| Some(it.then(self)));
        rotations.take(count).flat_map(|rotation| [rotation, rotation.then(Self::TRANSPOSE)])
    }

    /// This symmetry, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self(self.0.map(|cell| next.apply(cell)))
    }

    #[inline]
    pub(crate) fn apply<T: PrimInt + From<i32>>(self, [x, y]: [T; 2]) -> [T; 2] {
        [0, 1].map(|axis| x * self.0[0][axis].into() + y * self.0[1][axis].into())
    }

    /// The symmetry of the square that undoes it.
    pub(crate) fn inverse(self) -> Self {
        let [[a, b], [c, d]] = self.0;
        Self([[a, c], [b, d]])
    }

    /// Whether it swaps the axes. A symmetry of the square does that first, and then mirrors.
    pub(crate) fn transposes(self) -> bool {
        self.0[0][0] == 0
    }

    /// Whether it then negates x, and y.
    pub(crate) fn mirrors(self) -> [bool; 2] {
        self.apply([1, 1]).map(|at| at < 0)
    }

    /// The image of any cell under a symmetry of the square.
    pub(crate) fn apply_to_point(self, [x, y]: [BigInt; 2]) -> [BigInt; 2] {
        let [x, y] = if self.transposes() { [y, x] } else { [x, y] };
        let [mirrors_x, mirrors_y] = self.mirrors();
        [if mirrors_x { -x } else { x }, if mirrors_y { -y } else { y }]
    }

    /// The image of a 3×3 square, whose bit 8 is the north-west cell and bit 0 the south-east.
    /// Cells that leave it are dropped.
    pub(crate) fn apply_to_square(self, square: usize) -> usize {
        let cells = (0..9).filter(|bit| square >> bit & 1 == 1);
        let images = cells.map(|bit| self.apply::<i32>([1 - bit % 3, 1 - bit / 3]));
        images.filter(|[x, y]| x.abs().max(y.abs()) < 2).map(|[x, y]| 1 << (4 - 3 * y - x)).sum()
    }
}
