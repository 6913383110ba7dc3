//! Seeing the same cells in the order in which they lie in memory, which is the fastest.
//!
//! Nothing is moved: only the description of the axes changes, and whatever depends on it.

use super::chunk::offset;
use super::flat::{Array, Geometry};
use super::view::Strides;
use crate::Result;
use crate::geometry::Symmetry;
use crate::rule::Rule;
use crate::run::Buffer;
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
    /// Renumbers the boards by their addresses. If that changes the order of `counts`, it returns them.
    pub(super) fn sort_boards(&mut self, counts: &[u64]) -> Result<Option<Buffer<u64>>> {
        self.batch.retain(|axis| axis.0 > 1);
        let old = self.batch.clone();
        sort_axes(&mut self.geometry.strides.origin, &mut self.batch);
        if counts.len() == 1 || self.batch == old {
            return Ok(None);
        }
        let mut by_address = Buffer::<[i64; 2]>::zeroed(counts.len())?;
        for (board, entry) in by_address.iter_mut().enumerate() {
            *entry = [offset(&old, board) as i64, board as i64];
        }
        by_address.sort_unstable();
        let mut sorted = Buffer::zeroed(counts.len())?;
        sorted.iter_mut().zip(&*by_address).for_each(|(count, at)| *count = counts[at[1] as usize]);
        Ok(Some(sorted))
    }

    /// The same cells with all their axes sorted by stride, for work that ignores their positions.
    pub(super) fn in_memory_order(&mut self) -> Array<'_> {
        let Geometry { encoding, width, height, strides } = self.geometry;
        let mut origin = strides.origin;
        let mut batch =
            [&self.batch[..], &[(height, strides.down), (width, strides.across)]].concat();
        batch.retain(|axis| axis.0 > 1);
        sort_axes(&mut origin, &mut batch);
        let (width, across) = batch.pop().unwrap_or((1, encoding.size() as isize));
        let (height, down) = batch.pop().unwrap_or((1, width as isize * across));
        let geometry =
            Geometry { encoding, width, height, strides: Strides { origin, down, across } };
        Array { bytes: self.bytes.reborrow(), geometry, batch }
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
