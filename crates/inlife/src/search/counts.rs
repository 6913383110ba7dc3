//! What one thread has found so far, by shape. Names are looked up only when it is handed in.

use super::catalogue::Catalogue;
use super::entry;
use super::haul::Tally;
use crate::analysis::ShapeId;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Counts {
    by_shape: Vec<Tally>,
    /// The shapes whose tallies are not empty.
    shapes: Vec<ShapeId>,
    by_name: BTreeMap<String, Tally>,
}

impl Counts {
    /// Counts the objects of a shape that has been named.
    #[inline]
    pub fn note_shape(&mut self, shape: ShapeId, soup: u64) {
        if shape >= self.by_shape.len() {
            self.by_shape.resize_with(shape + 1, Tally::default);
        }
        if self.by_shape[shape].count == 0 {
            self.shapes.push(shape);
        }
        self.by_shape[shape].note(soup);
    }

    pub fn note_name(&mut self, name: &str, soup: u64) {
        entry(&mut self.by_name, name).note(soup);
    }

    /// All that has been counted since the last call.
    pub fn take(&mut self, catalogue: &Catalogue) -> BTreeMap<String, Tally> {
        for shape in self.shapes.drain(..) {
            let tally = &mut self.by_shape[shape];
            catalogue
                .known_names(shape)
                .iter()
                .for_each(|name| entry(&mut self.by_name, name).add(tally));
            tally.clear();
        }
        std::mem::take(&mut self.by_name)
    }
}
