//! Seeing the same cells in the order in which they lie in memory, which is the fastest.
//!
//! Nothing is moved: only the description of the axes changes, and whatever depends on it.

use super::chunk::offset;
use super::flat::{Array, Geometry};
use super::view::Strides;
use crate::Rule;
use crate::geometry::symmetry::Symmetry;
use std::borrow::Cow;
use std::cmp::Reverse;

impl Geometry {
    /// Turns the board so that its rows run forwards through memory, and turns the rule with it.
    pub fn follow_memory(&mut self, rule: &mut Rule) {
        let Strides { origin, down, across } = &mut self.strides;
        if *across < 0 {
            reverse(origin, self.width, across);
            *rule = rule.seen_through(Symmetry::FLIP_X);
        }
        if *down < 0 {
            reverse(origin, self.height, down);
            *rule = rule.seen_through(Symmetry::FLIP_Y);
        }
        if self.height > 1 && (down < across || self.width == 1) {
            (*down, *across) =
                (if self.width == 1 { *down * self.height as isize } else { *across }, *down);
            (self.width, self.height) = (self.height, self.width);
            *rule = rule.seen_through(Symmetry::TRANSPOSE);
        }
    }
}

impl Array<'_> {
    /// Renumbers the boards by their addresses, and returns the counts in that order.
    pub(super) fn sort_boards<'a>(&mut self, generations: &'a [u64]) -> Cow<'a, [u64]> {
        self.batch.retain(|axis| axis.0 > 1);
        if self.batch.is_sorted_by(|a, b| a.1 > b.1) && self.batch.iter().all(|axis| axis.1 > 0) {
            return generations.into();
        }
        let offsets = (0..).map(|board| offset(&self.batch, board));
        let mut counts = Vec::from_iter(generations.iter().zip(offsets));
        counts.sort_by_key(|count| count.1);
        sort_axes(&mut self.geometry.strides.origin, &mut self.batch);
        counts.into_iter().map(|count| *count.0).collect()
    }

    /// The same cells as other boards altogether, for work that does not care where a cell is.
    pub(super) fn in_memory_order(&mut self) -> Array<'_> {
        let Geometry { encoding, width, height, strides } = self.geometry;
        let mut origin = strides.origin;
        let mut batch =
            [&self.batch[..], &[(height, strides.down), (width, strides.across)]].concat();
        batch.retain(|axis| axis.0 > 1);
        sort_axes(&mut origin, &mut batch);
        let (width, across) = batch.pop().unwrap_or((1, encoding.size() as isize));
        let (height, down) = batch.pop().unwrap_or((1, width as isize * across));
        let strides = Strides { origin, down, across };
        Array {
            bytes: self.bytes.reborrow(),
            geometry: Geometry { encoding, width, height, strides },
            batch,
        }
    }
}

/// Makes every axis run forwards, and puts the longest strides first.
fn sort_axes(origin: &mut usize, axes: &mut [(usize, isize)]) {
    for (length, stride) in axes.iter_mut().filter(|axis| axis.1 < 0) {
        reverse(origin, *length, stride);
    }
    axes.sort_unstable_by_key(|axis| Reverse(axis.1));
}

/// Begins an axis that runs backwards at its other end.
fn reverse(origin: &mut usize, length: usize, stride: &mut isize) {
    *origin -= (length - 1) * stride.unsigned_abs();
    *stride = -*stride;
}
