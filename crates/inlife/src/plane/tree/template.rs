//! Finding every place where a small template of live and dead cells fits, without expanding the tree.
//!
//! Whether it fits anywhere in a square depends only on that square and on its neighbours to the
//! east and the south, so each different quad of those is searched once.

use super::intern::Map;
use super::shifted::Shifted;
use super::{EMPTY, Id, Quad, Tree};
use crate::Result;
use crate::geometry::set_bits;
use crate::kernel::{Backend, with_cpu};
use crate::plane::leaf::{LEAF_LEVEL, Leaf, LeafRows};

/// Cells that must be alive, of which there is at least one, and cells that must be dead.
pub struct Template {
    pub alive: LeafRows,
    pub dead: LeafRows,
}

impl Template {
    /// The cells of the north-west leaf on which the template's corner can be put.
    #[inline(always)]
    fn places_in(&self, leaves: [&Leaf; 4]) -> Leaf {
        let [nw, ne, sw, se] = leaves.map(Leaf::rows);
        let (west, east) = ([nw, sw], [ne, se]);
        let (west, east) = (west.as_flattened(), east.as_flattened());
        let mut places = [u32::MAX; 32];
        for (cells, wanted) in [(&self.alive, 0), (&self.dead, u32::MAX)] {
            for (y, &row) in cells.iter().enumerate() {
                for x in set_bits(row.into()) {
                    for at in 0..32 {
                        places[at] &= (west[y + at] >> x | east[y + at] << 1 << (31 - x)) ^ wanted;
                    }
                    if places.iter().fold(0, |any, row| any | row) == 0 {
                        return Leaf::EMPTY;
                    }
                }
            }
        }
        Leaf::from_rows(&places)
    }
}

impl Tree {
    /// A tree of the cells on which the template's top left corner can be put.
    pub fn places_of(&self, template: &Template) -> Result<Self> {
        let (squares, places) = (Shifted::with_neighbours(self), Self::new());
        let level = squares.level;
        let mut matcher = Matcher { squares, template, places, done: Map::new() };
        let root = matcher.quarters(matcher.squares.root(level), level)?;
        matcher.places.set_root(root, level)?;
        Ok(matcher.places)
    }
}

struct Matcher<'a> {
    squares: Shifted<'a>,
    template: &'a Template,
    places: Tree,
    done: Map<Id>,
}

impl Matcher<'_> {
    /// The places in four squares of this level, each of which is the first of its quad.
    fn quarters(&mut self, quads: [Quad; 4], level: u32) -> Result<Quad> {
        let mut ids = [EMPTY; 4];
        for (id, quad) in ids.iter_mut().zip(quads).filter(|(_, quad)| *quad != [EMPTY; 4]) {
            let (index, is_new) = self.done.entry(quad)?;
            if is_new && level == LEAF_LEVEL {
                let leaves = quad.map(|id| self.squares.source.leaf(id));
                let places = with_cpu!(Backend::default(), |_cpu| self.template.places_in(leaves));
                self.done.values[index] = self.places.add_leaf(&places)?;
            } else if is_new {
                let places = self.quarters(self.squares.quarters(quad, level), level - 1)?;
                self.done.values[index] = self.places.add_quad(places)?;
            }
            *id = self.done.values[index];
        }
        Ok(ids)
    }
}
