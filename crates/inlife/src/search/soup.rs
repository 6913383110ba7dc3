//! apgsearch's soups: 256 cells from the SHA-256 of a root and a number, laid out with some symmetry.

use crate::Result;
use crate::geometry::{Symmetry, set_bits};
use crate::pattern::Pattern;
use crate::plane::{Place, Plane, PlaneBuilder};
use crate::words::names;
use sha2::{Digest, Sha256};
use std::fmt;

/// How the cells of a soup are laid out, by Catagolue's name for that: `C1`, `D2_+1`, `8x32` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    source: Source,
    /// The images of the source, other than itself.
    images: &'static [Symmetry],
    /// Along each axis, whether the centre lies between two cells.
    is_even: [bool; 2],
}

/// Where the 256 cells go before they are copied. They are 16 rows of 16, which run leftward from the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Square,
    /// The square, with its rows as columns.
    Transposed,
    /// Only the cells of the square on or above its diagonal.
    Triangle,
    /// That, and the cells on or below the diagonal mirrored to the right.
    TwoTriangles,
    /// Rows of this many cells, with no symmetry.
    Rows(i64),
}

const C2: &[Symmetry] = &[Symmetry::ROTATE_180];
const C4: &[Symmetry] = &[Symmetry::ROTATE_90, Symmetry::ROTATE_180, Symmetry::ROTATE_270];
const D2: &[Symmetry] = &[Symmetry::FLIP_Y];
const D2_X: &[Symmetry] = &[Symmetry::ANTI_TRANSPOSE];
const D4: &[Symmetry] = &[Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::ROTATE_180];
const D4_X: &[Symmetry] = &[Symmetry::TRANSPOSE, Symmetry::ANTI_TRANSPOSE, Symmetry::ROTATE_180];
const D8: &[Symmetry] = &[C4[0], C4[1], C4[2], D4[0], D4[1], D4_X[0], D4_X[1]];

const ODD: [bool; 2] = [false, false];
const EVEN: [bool; 2] = [true, true];

names!(SoupSymmetry {
    "C1": Self::C1,
    "C2_1": Self::new(Source::Square, C2, ODD),
    "C2_2": Self::new(Source::Transposed, C2, [true, false]),
    "C2_4": Self::new(Source::Square, C2, EVEN),
    "C4_1": Self::new(Source::Square, C4, ODD),
    "C4_4": Self::new(Source::Square, C4, EVEN),
    "D2_+1": Self::new(Source::Square, D2, ODD),
    "D2_+2": Self::new(Source::Square, D2, [false, true]),
    "D2_x": Self::new(Source::Triangle, D2_X, ODD),
    "D4_+1": Self::new(Source::Square, D4, ODD),
    "D4_+2": Self::new(Source::Square, D4, [true, false]),
    "D4_+4": Self::new(Source::Square, D4, EVEN),
    "D4_x1": Self::new(Source::TwoTriangles, D4_X, ODD),
    "D4_x4": Self::new(Source::TwoTriangles, D4_X, EVEN),
    "D8_1": Self::new(Source::Triangle, D8, ODD),
    "D8_4": Self::new(Source::Triangle, D8, EVEN),
    "8x32": Self::new(Source::Rows(32), &[], ODD),
    "4x64": Self::new(Source::Rows(64), &[], ODD),
    "2x128": Self::new(Source::Rows(128), &[], ODD),
    "1x256": Self::new(Source::Rows(256), &[], ODD),
});

impl SoupSymmetry {
    /// A square of 16×16 with no symmetry.
    pub const C1: Self = Self::new(Source::Square, &[], ODD);

    const fn new(source: Source, images: &'static [Symmetry], is_even: [bool; 2]) -> Self {
        Self { source, images, is_even }
    }

    /// Calls `visit` with the cells that bit `index` of a hash brings to life, where lifelib has them.
    fn for_each_cell(&self, index: i64, mut visit: impl FnMut(Place)) {
        let (column, row) = (index as i32 % 16, index as i32 / 16);
        // Coordinates are doubled, so that the centre is (0, 0) even if it lies between cells.
        let [even_x, even_y] = self.is_even.map(i32::from);
        let doubled = |left: i32, down: i32| [-2 * left - even_x, 2 * down + even_y];
        let sources = match self.source {
            Source::Rows(width) => return visit([width - 1 - index % width, index / width]),
            Source::Square => [Some(doubled(column, row)), None],
            Source::Transposed => [Some(doubled(row, column)), None],
            Source::Triangle | Source::TwoTriangles => [
                (column >= row).then(|| doubled(column, row)),
                (column <= row && self.source == Source::TwoTriangles)
                    .then(|| Symmetry::FLIP_X.apply(doubled(column, row))),
            ],
        };
        let centre = if self.images.is_empty() || self.images == D2_X { [23, 8] } else { [15, 0] };
        for source in sources.into_iter().flatten() {
            for [x, y] in self.images.iter().map(|it| it.apply(source)).chain([source]) {
                visit([
                    centre[0] + i64::from((x + even_x) / 2),
                    centre[1] + i64::from((y - even_y) / 2),
                ]);
            }
        }
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::C1
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES.iter().find(|(_, it)| it == self).expect("each has a name").0)
    }
}

/// Makes the soups of one root and symmetry, as pieces of rows.
pub(super) struct SoupMaker {
    /// A hash that has taken in the root.
    root: Sha256,
    /// For each bit of a hash, the pieces in which it brings cells to life, and those cells.
    cells_of: Vec<Vec<(usize, u32)>>,
    /// The first cell of each piece of 32, and its live cells.
    pieces: Vec<(Place, u32)>,
}

impl SoupMaker {
    pub fn new(root: &str, symmetry: SoupSymmetry) -> Self {
        let (mut cells_of, mut pieces) = (vec![Vec::new(); 256], Vec::new());
        for (index, cells) in (0..).zip(&mut cells_of) {
            symmetry.for_each_cell(index, |[x, y]| {
                let piece = ([x & !31, y], 0);
                let at = pieces.iter().position(|it| *it == piece).unwrap_or_else(|| {
                    pieces.push(piece);
                    pieces.len() - 1
                });
                cells.push((at, 1 << (x & 31)));
            });
        }
        Self { root: Sha256::new_with_prefix(root), cells_of, pieces }
    }

    /// The first cell of each piece of up to 32 in a row, and its live cells.
    pub fn make(&mut self, number: u64) -> &[(Place, u32)] {
        let hash = self.root.clone().chain_update(itoa::Buffer::new().format(number)).finalize();
        self.pieces.iter_mut().for_each(|piece| piece.1 = 0);
        for (cells_of, &word) in self.cells_of.chunks(64).zip(hash.as_chunks().0) {
            for cells in set_bits(u64::from_be_bytes(word)).map(|bit| &cells_of[63 - bit]) {
                cells.iter().for_each(|&(piece, cell)| self.pieces[piece].1 |= cell);
            }
        }
        &self.pieces
    }

    pub fn plane(&mut self, number: u64) -> Result<Plane> {
        let mut cells = PlaneBuilder::default();
        self.make(number)
            .iter()
            .try_for_each(|&([x, y], word)| cells.add_word(x, y, word.into()))?;
        cells.finish(Default::default())
    }
}

/// One soup of a [search](super::Haul), on the plane under Life's rule. It is the one that Catagolue
/// gives for `root` followed by `number`.
pub fn soup(root: &str, number: u64, symmetry: SoupSymmetry) -> Result<Pattern> {
    SoupMaker::new(root, symmetry).plane(number).map(Pattern::from)
}
