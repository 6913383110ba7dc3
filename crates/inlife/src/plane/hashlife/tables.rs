//! The three tables that the threads of a leap share, and that grow together.

use super::memo::{Memo, SharedMemo, Tag};
use crate::Result;
use crate::plane::leaf::Leaf;
use crate::plane::tree::shared::Shared;
use crate::plane::tree::{Id, LEAF, Quad, Tree};
use crate::run::atomic::Atomic;
use crate::run::concurrent::Places;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub type SharedLeaf = [[AtomicU64; 4]; 4];

pub struct Tables<'a> {
    pub leaves: Shared<'a, Leaf, SharedLeaf>,
    pub quads: Shared<'a, Quad, [AtomicU32; 4]>,
    pub memo: SharedMemo<'a>,
}

#[derive(Clone, Copy)]
pub enum Table {
    Leaves,
    Quads,
    Memo,
}

/// For each [`Table`], the places that one thread has taken and not yet used.
pub type Spare = [Range<usize>; 3];

impl<'a> Tables<'a> {
    pub fn new(
        tree: &'a mut Tree,
        memo: &'a mut Memo,
        last_tag: Tag,
        is_alone: bool,
    ) -> Result<Self> {
        let memo = memo.share(last_tag, is_alone)?;
        let leaves = Shared::new(&mut tree.leaves, is_alone);
        Ok(Self { leaves, quads: Shared::new(&mut tree.quads, is_alone), memo })
    }

    /// Takes back the places that one thread has not used, where they are the last that were taken.
    pub fn give_back(&self, [leaves, quads, memo]: &mut Spare) {
        self.leaves.places.give_back(leaves);
        self.quads.places.give_back(quads);
        self.memo.places.give_back(memo);
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &SharedLeaf {
        &self.leaves.values[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn quad(&self, id: Id) -> Quad {
        self.quads.values[id as usize].get()
    }

    pub fn places(&self, table: Table) -> &Places<'a> {
        [&self.leaves.places, &self.quads.places, &self.memo.places][table as usize]
    }

    /// The first step of growing: it allocates, and copies a table that has outgrown its address space.
    /// Even if it fails, the other two must follow.
    pub fn start_growth(&mut self) -> Result<()> {
        self.leaves.start_growth()?;
        self.quads.start_growth()?;
        self.memo.start_growth()
    }

    /// The second step, which takes most of the time, and which any number of threads share.
    pub fn rehash(&self) {
        self.leaves.rehash();
        self.quads.rehash();
        self.memo.rehash();
    }

    pub fn finish_growth(&mut self) {
        self.leaves.finish_growth();
        self.quads.finish_growth();
        self.memo.finish_growth();
    }
}
