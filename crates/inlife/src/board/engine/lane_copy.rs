//! Copies between the lanes of a [`Panel`](super::panel::Panel), which fill the halos of its pieces.

use crate::kernel::{Cpu, MOST_LANES, Vector, Wires};

/// A copy from one row or column of vectors to another.
#[derive(Clone, Copy, Default)]
pub struct LaneCopy {
    pub from: isize,
    pub to: isize,
    /// For each lane, the lane to copy from.
    pub sources: [u64; MOST_LANES],
    /// The bits to take from the copy, and the bits to keep of what was there.
    pub take: [u64; MOST_LANES],
    pub keep: [u64; MOST_LANES],
}

/// A copy in registers.
#[derive(Clone, Copy)]
pub struct LoadedCopy<C: Cpu> {
    sources: Vector<C>,
    take: Vector<C>,
    pub keep: Vector<C>,
}

/// A copy of one cell, from a bit of one word to a bit of another.
#[derive(Clone, Copy)]
pub struct CellCopy {
    pub copy: LaneCopy,
    pub from_bit: u32,
    pub to_bit: u32,
}

impl LaneCopy {
    #[inline(always)]
    pub fn load<C: Cpu>(&self, cpu: C) -> LoadedCopy<C> {
        LoadedCopy {
            sources: Vector::from_slice(cpu, &self.sources),
            take: Vector::from_slice(cpu, &self.take),
            keep: Vector::from_slice(cpu, &self.keep),
        }
    }
}

impl<C: Cpu> LoadedCopy<C> {
    /// What a copy that keeps nothing writes.
    #[inline(always)]
    pub fn apply(&self, source: Vector<C>) -> Vector<C> {
        self.apply_within_lanes(C::permute(source, self.sources))
    }

    /// The same, if each lane is its own source.
    #[inline(always)]
    pub fn apply_within_lanes(&self, source: Vector<C>) -> Vector<C> {
        source & self.take
    }

    #[inline(always)]
    pub fn merge(&self, source: Vector<C>, old: Vector<C>) -> Vector<C> {
        self.keep.select(old, self.apply(source))
    }
}
