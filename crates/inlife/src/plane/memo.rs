//! What HashLife remembers: the future of the middle of a quad, after a step of some size.
//!
//! The key is the quad's four names, so a quad that is only passed through needs no name of its
//! own, and a look-up costs one cache line.

use super::intern::{Key, home};
use super::tree::{Id, Quad};
use crate::Result;
use crate::memory::Zeroed;
use bytemuck::{Pod, Zeroable};

/// Tells steps of different sizes apart. It is from 1 to 1023.
pub type Tag = u32;

/// Three entries on one cache line, filled in order. Those that do not fit go in the next bucket.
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

    #[inline(always)]
    fn used(&self) -> usize {
        usize::from(self.tags != 0)
            + usize::from(self.tags >= 1 << 10)
            + usize::from(self.is_full())
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.tags >= 1 << 20
    }
}

pub struct Memo {
    /// Its length is a power of two.
    buckets: Zeroed<Bucket>,
    count: usize,
}

#[inline(always)]
pub fn hash(quad: &Quad, tag: Tag) -> u32 {
    quad.hash().wrapping_add(tag.wrapping_mul(0x9E37_79B9))
}

impl Memo {
    pub fn new() -> Self {
        Self { buckets: Zeroed::Heap(vec![Bucket::zeroed(); 4]), count: 0 }
    }

    /// Where the search for `hash` starts, for those who would prefetch it.
    #[inline(always)]
    pub fn bucket(&self, hash: u32) -> &Bucket {
        &self.buckets[home(hash, self.buckets.len())]
    }

    #[inline(always)]
    pub fn get(&self, quad: &Quad, tag: Tag, hash: u32) -> Option<Id> {
        let buckets = &*self.buckets;
        let mut at = home(hash, buckets.len());
        loop {
            let bucket = &buckets[at];
            // No branch depends on which entry it is.
            let is = |entry: usize| (bucket.quads[entry] == *quad) & (bucket.tag(entry) == tag);
            let (first, second, third) = (is(0), is(1), is(2));
            if first | second | third {
                return Some(bucket.futures[usize::from(!first) << usize::from(!second)]);
            } else if !bucket.is_full() {
                return None;
            }
            at = (at + 1) & (buckets.len() - 1);
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, quad: &Quad, tag: Tag, hash: u32, future: Id) -> Result<()> {
        if self.is_crowded(0) {
            self.grow()?;
        }
        self.count += 1;
        place(&mut self.buckets, quad, tag, hash, future);
        Ok(())
    }

    /// The most memory that the table takes while `more` entries are added.
    pub fn bytes(&self, more: usize) -> usize {
        size_of_val(&*self.buckets) * if self.is_crowded(more) { 3 } else { 1 }
    }

    #[inline(always)]
    fn is_crowded(&self, more: usize) -> bool {
        self.count + more >= 2 * self.buckets.len()
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let mut larger = Zeroed::new(2 * self.buckets.len())?;
        let buckets = &mut *larger;
        for bucket in self.buckets.iter() {
            for entry in 0..bucket.used() {
                let (quad, tag) = (&bucket.quads[entry], bucket.tag(entry));
                place(buckets, quad, tag, hash(quad, tag), bucket.futures[entry]);
            }
        }
        self.buckets = larger;
        Ok(())
    }
}

#[inline(always)]
fn place(buckets: &mut [Bucket], quad: &Quad, tag: Tag, hash: u32, future: Id) {
    let mut at = home(hash, buckets.len());
    while buckets[at].is_full() {
        at = (at + 1) & (buckets.len() - 1);
    }
    let bucket = &mut buckets[at];
    let entry = bucket.used();
    (bucket.quads[entry], bucket.futures[entry]) = (*quad, future);
    bucket.tags |= tag << (10 * entry);
}
