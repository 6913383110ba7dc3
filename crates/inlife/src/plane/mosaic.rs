//! Loose cells, gathered in squares of 32×32 and then built into a tree from the bottom up.

use super::leaf::{LEAF_LEVEL, Leaf, Rows, overlay};
use super::tree::{EMPTY, Id, Quad, TOP_LEVEL, Tree, level_to_reach, too_far};
use super::{check_memory, low_bits};
use crate::{BigInt, Result};
use foldhash::HashMap;

/// What a square takes, with its share of the map and the leaf that it becomes.
const SQUARE_BYTES: usize = 2 * size_of::<Rows>() + 96;

pub struct Mosaic {
    /// Each square's column and row, and its cells.
    squares: Vec<([i64; 2], Rows)>,
    places: HashMap<[i64; 2], usize>,
    /// The index of the square that was asked for last.
    last: usize,
    max_memory: Option<usize>,
}

impl Mosaic {
    pub fn new(max_memory: Option<usize>) -> Self {
        Self { squares: Vec::new(), places: HashMap::default(), last: 0, max_memory }
    }

    /// The square in this column and row.
    #[inline]
    pub fn square(&mut self, place: [i64; 2]) -> Result<&mut Rows> {
        // Each row of cells tends to meet the squares in the order in which the one above did.
        let is_it = |&at: &usize| self.squares.get(at).is_some_and(|square| square.0 == place);
        self.last = match [self.last + 1, self.last].into_iter().find(is_it) {
            Some(index) => index,
            None => self.find_or_add(place)?,
        };
        Ok(&mut self.squares[self.last].1)
    }

    fn find_or_add(&mut self, place: [i64; 2]) -> Result<usize> {
        let count = self.squares.len();
        let index = *self.places.entry(place).or_insert(count);
        if index == count {
            self.squares.push((place, [0; 32]));
        }
        check_memory(self.squares.len() * SQUARE_BYTES, self.max_memory)?;
        Ok(index)
    }

    /// Adds live cells, whose corner is `(x, y)` cells from that of the square at `place`.
    pub fn paint(&mut self, place: [i64; 2], [x, y]: [i64; 2], rows: &Rows) -> Result<()> {
        for row in y >> 5..=(y + 31) >> 5 {
            for column in x >> 5..=(x + 31) >> 5 {
                let mut part = [0; 32];
                overlay(&mut part, rows, x - 32 * column, y - 32 * row);
                if part != [0; 32] {
                    overlay(self.square([place[0] + column, place[1] + row])?, &part, 0, 0);
                }
            }
        }
        Ok(())
    }

    /// Makes these cells the pattern of `tree`, with their `(0, 0)` at `origin`.
    pub fn plant(mut self, tree: &mut Tree, origin: [&BigInt; 2]) -> Result<()> {
        if level_to_reach(origin[0], origin[1]) > TOP_LEVEL.into() {
            return Err(too_far());
        }
        let offset = origin.map(|at| (low_bits(at) % 32) as i64);
        if offset != [0, 0] {
            self.places.clear();
            for (place, rows) in std::mem::take(&mut self.squares) {
                self.paint(place, offset, &rows)?;
            }
        }
        let Self { squares, max_memory, .. } = self;
        let mut layer: Vec<([i64; 2], Id)> = Vec::with_capacity(squares.len());
        for (place, rows) in squares {
            layer.push((place, tree.add_leaf(&Leaf::from_rows(&rows))?));
            check_memory(tree.bytes(0), max_memory)?;
        }
        // The squares of a layer lie at `base + place`, counted in squares of their level.
        let mut base = origin.map(|at| at >> LEAF_LEVEL);
        for level in LEAF_LEVEL.. {
            if let Some(root) = as_root(&layer, &base) {
                return tree.set_root(root, level);
            }
            let odd = base.each_ref().map(|at| i64::from(at.bit(0)));
            let mut parents: HashMap<[i64; 2], Quad> = HashMap::default();
            parents.reserve(layer.len() / 2);
            for ([x, y], id) in layer.drain(..) {
                let (x, y) = (x + odd[0], y + odd[1]);
                parents.entry([x >> 1, y >> 1]).or_default()[(x & 1 | (y & 1) << 1) as usize] = id;
            }
            for (place, quad) in parents {
                layer.push((place, tree.add_quad(quad)?));
                check_memory(tree.bytes(0), max_memory)?;
            }
            base = base.map(|at| at >> 1);
        }
        unreachable!("every layer is nearer to the origin than the last")
    }
}

/// The layer as a root, if all its squares touch the origin.
fn as_root(layer: &[([i64; 2], Id)], base: &[BigInt; 2]) -> Option<Quad> {
    let mut root = [EMPTY; 4];
    for &(place, id) in layer {
        let half =
            |axis: usize| u8::try_from(&base[axis] + place[axis] + 1).ok().filter(|&h| h < 2);
        root[usize::from(half(0)? + 2 * half(1)?)] = id;
    }
    Some(root)
}
