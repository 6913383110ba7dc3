//! What HashLife remembers: the future of the middle of a quad, after a leap of some length.
//!
//! The key is the quad's four ids, so a quad that is only passed through needs no id of its
//! own. An entry can be in only one cache line, and may be pushed out of it by newer ones: that
//! costs a little work now and then, and saves every look-up from a search.

use crate::Result;
use crate::kernel::{Cpu, prefetch};
use crate::plane::tree::intern::Key;
use crate::plane::tree::{EMPTY, Id, Quad};
use crate::run::Buffer;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u32x4};
use std::hint::select_unpredictable;

/// Tells leaps of different lengths apart. It is from 1 to 1023.
pub type Tag = u32;

/// Three entries, newest first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Bucket {
    quads: [Quad; 3],
    futures: [Id; 3],
    /// Ten bits an entry, which are zero if it is free.
    tags: u32,
}

impl Bucket {
    #[inline(always)]
    fn tag(&self, entry: usize) -> Tag {
        self.tags >> (10 * entry) & 1023
    }

    /// The future of `quad`, and whether it is known. That of an empty quad always is.
    #[inline(always)]
    pub fn get<C: Cpu>(&self, cpu: C, quad: Quad, tag: Tag) -> (Id, bool) {
        // Written out, this is fewer instructions than gathering the mask of a wide comparison.
        let key = u32x4::load_array(cpu.simd(), quad);
        let holds =
            |entry: usize| u32x4::load_array(cpu.simd(), self.quads[entry]).simd_eq(key).all_true();
        let entry = select_unpredictable(
            holds(0),
            0,
            select_unpredictable(holds(1), 1, select_unpredictable(holds(2), 2, 3)),
        );
        // With no match this is entry 3, whose tag is always zero.
        let found = self.tag(entry) == tag;
        let future = bytemuck::cast_ref::<_, [Id; 16]>(self)[12 + entry];
        (select_unpredictable(found, future, EMPTY), found | (quad == [EMPTY; 4]))
    }

    #[inline(always)]
    fn push(&mut self, quad: Quad, tag: Tag, future: Id) {
        self.quads = [quad, self.quads[0], self.quads[1]];
        self.futures = [future, self.futures[0], self.futures[1]];
        self.tags = self.tags << 12 >> 2 | tag;
    }
}

pub struct Memo {
    /// Their number is a power of two.
    buckets: Buffer<Bucket>,
    /// How many entries they have been given.
    count: usize,
}

#[inline(always)]
pub fn hash(quad: &Quad, tag: Tag) -> u32 {
    quad.hash().wrapping_add(tag.wrapping_mul(0x9E37_79B9))
}

impl Memo {
    pub fn new() -> Self {
        Self { buckets: Buffer::small(1), count: 0 }
    }

    /// A function from a hash to its bucket.
    #[inline(always)]
    pub fn buckets<'a>(&'a self) -> impl Fn(u32) -> &'a Bucket + Copy {
        let mask = self.buckets.len() - 1;
        let buckets = &self.buckets[..=mask];
        move |hash| &buckets[hash as usize & mask]
    }

    /// Adds some quads, each with its hash and its future.
    #[inline(always)]
    pub fn insert(
        &mut self,
        tag: Tag,
        entries: impl ExactSizeIterator<Item = (Quad, u32, Id)> + Clone,
    ) -> Result<()> {
        while self.is_crowded(entries.len()) {
            self.grow()?;
        }
        self.count += entries.len();
        let mask = self.buckets.len() - 1;
        let buckets = &mut self.buckets[..=mask];
        // The work since they were looked up may have pushed them out of the cache.
        entries.clone().for_each(|(_, hash, _)| prefetch(&buckets[hash as usize & mask], 1));
        entries
            .for_each(|(quad, hash, future)| buckets[hash as usize & mask].push(quad, tag, future));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.buckets.bytes()
    }

    #[inline(always)]
    fn is_crowded(&self, more: usize) -> bool {
        // Any fuller, and working out again what was pushed out costs more than growing.
        2 * (self.count + more) >= 5 * self.buckets.len()
    }

    /// Splits each bucket in two, in place, by one more bit of the hash.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let length = self.buckets.len();
        self.buckets.extend_to(2 * length)?;
        let buckets = &mut *self.buckets;
        for at in 0..length {
            let old = std::mem::replace(&mut buckets[at], Bucket::zeroed());
            // Writing to a new page before reading it costs one page fault instead of two.
            buckets[at + length] = Bucket::zeroed();
            for entry in (0..3).rev().filter(|&entry| old.tag(entry) != 0) {
                let (quad, tag) = (old.quads[entry], old.tag(entry));
                buckets[at | hash(&quad, tag) as usize & length].push(
                    quad,
                    tag,
                    old.futures[entry],
                );
            }
        }
        Ok(())
    }
}
