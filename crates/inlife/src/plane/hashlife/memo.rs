//! What HashLife remembers: the future of the middle of a quad, after a leap of some length.
//!
//! The key is the quad's four ids, so a quad that is only passed through needs no id of its
//! own. An entry can be in only one cache line, and may be pushed out of it by newer ones: that
//! costs a little work now and then, and saves every look-up from a search.
//!
//! A *tag* tells leaps of different lengths apart. It is not stored, but added to the quad's hash.
//! There are always more buckets than tags, so one quad's entries are all in different buckets.
//!
//! Each bucket is a sequence lock. A writer makes its version odd while it writes. A reader writes
//! nothing, and discards what it read unless the version was even and stayed the same.

use crate::Result;
use crate::kernel::prefetch;
use crate::plane::tree::intern::Key;
use crate::plane::tree::{EMPTY, Id, Quad};
use crate::run::atomic::{Atomic, Atomics};
use crate::run::concurrent::{Pieces, Places, back_off};
use crate::run::{Buffer, HUGE_PAGE};
use bytemuck::{Pod, Zeroable, cast};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::*, fence};

pub type Tag = u32;

/// In place of a future that is not known. No node's id has this bit.
const UNKNOWN: Id = 1 << 30;

/// The same, if some thread is working it out. The lower bits say in which leap.
const CLAIMED: Id = UNKNOWN | 1 << 31;

#[inline(always)]
pub fn is_known(future: Id) -> bool {
    future & UNKNOWN == 0
}

#[inline(always)]
pub fn hash(quad: &Quad, tag: Tag) -> u32 {
    quad.hash().wrapping_add(tag)
}

/// Three entries, newest first. A free one has the empty quad, which is never looked up.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    quads: [[u64; 2]; 3],
    futures: [Id; 3],
    version: u32,
}

/// A bucket as threads share it. The last word has the version.
type Words = [AtomicU64; 8];

/// The lowest bit of the version, in that word.
const ODD: u64 = if cfg!(target_endian = "little") { 1 << 32 } else { 1 };

impl Bucket {
    #[inline(always)]
    fn holds(&self, entry: usize, quad: Quad) -> bool {
        let ([north, south], key) = (self.quads[entry], cast::<_, [u64; 2]>(quad));
        north ^ key[0] | south ^ key[1] == 0
    }

    #[inline(always)]
    fn get(&self, quad: Quad) -> Id {
        let or = |entry, other| {
            select_unpredictable(self.holds(entry, quad), self.futures[entry], other)
        };
        or(0, or(1, or(2, UNKNOWN)))
    }

    #[inline(always)]
    fn push(&mut self, quad: Quad, future: Id) {
        self.quads = [cast(quad), self.quads[0], self.quads[1]];
        self.futures = [future, self.futures[0], self.futures[1]];
    }

    /// Changes the quad's entry, or adds one.
    #[inline(always)]
    fn set(&mut self, quad: Quad, future: Id) {
        match (0..3).find(|&entry| self.holds(entry, quad)) {
            Some(0) => self.futures[0] = future,
            Some(1) => self.futures[1] = future,
            Some(_) => self.futures[2] = future,
            None => self.push(quad, future),
        }
    }
}

/// The memo between leaps.
#[derive(Default)]
pub struct Memo {
    /// Their number is a power of two.
    buckets: Buffer<Bucket>,
    /// How many entries they have been given.
    pub count: usize,
    /// How many times it has been shared, modulo 2^30.
    epoch: u32,
}

impl Memo {
    pub fn bytes(&self) -> usize {
        self.buckets.bytes()
    }

    /// Lends it to the threads of a leap, none of whose tags is over `last_tag`.
    pub fn share(&mut self, last_tag: Tag, is_alone: bool) -> Result<SharedMemo<'_>> {
        if self.buckets.is_empty() {
            self.buckets.extend_to((last_tag as usize + 1).next_power_of_two())?;
        }
        self.epoch = (self.epoch + 1) % UNKNOWN;
        let mut memo = SharedMemo {
            places: Places::new(&mut self.count, capacity(self.buckets.len())),
            buckets: Atomics::new(&mut self.buckets),
            claim: CLAIMED | self.epoch,
            unsplit: Pieces::default(),
            is_alone,
        };
        while memo.buckets.len() <= last_tag as usize {
            memo.double()?;
            memo.rehash();
            memo.finish_growth();
        }
        Ok(memo)
    }
}

/// Any fuller, and working out again what was pushed out costs more than growing.
fn capacity(buckets: usize) -> usize {
    buckets * 5 / 2
}

/// The memo during a leap.
pub struct SharedMemo<'a> {
    buckets: Atomics<'a, Bucket, Words>,
    pub places: Places<'a>,
    /// In place of a future that some thread is working out. It is different for each leap, so that
    /// nobody waits for what a stopped leap left unfinished.
    pub claim: Id,
    /// While it is being doubled: the buckets that are still to be split.
    unsplit: Pieces,
    /// With no other thread, no bucket needs locking.
    is_alone: bool,
}

impl SharedMemo<'_> {
    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        let mask = self.buckets.len() - 1;
        Reader { buckets: &self.buckets[..=mask], mask }
    }

    #[inline(always)]
    pub fn insert(&self, quad: Quad, hash: u32, future: Id) {
        let words = self.reader().bucket(hash);
        if self.is_alone {
            let mut bucket: Bucket = cast(words.get());
            bucket.push(quad, future);
            words.set(cast(bucket));
        } else {
            write(words, |bucket| bucket.set(quad, future));
        }
    }

    /// Claims a quad for the calling thread to work out. If its future is known or claimed already,
    /// that is the error.
    #[inline(always)]
    pub fn try_claim(&self, quad: Quad, hash: u32) -> Result<(), Id> {
        let is_free =
            |found| if is_known(found) || found == self.claim { Err(found) } else { Ok(()) };
        // Reading first leaves the cache line with a thread that is about to write the future.
        is_free(self.reader().get(quad, hash))?;
        write(self.reader().bucket(hash), |bucket| {
            is_free(bucket.get(quad)).map(|()| bucket.set(quad, self.claim))
        })
    }

    /// Allocates more room if there is a shortage. [`SharedMemo::rehash`] must then follow.
    pub fn start_growth(&mut self) -> Result<()> {
        self.places.shortage().map_or(Ok(()), |_| self.double())
    }

    fn double(&mut self) -> Result<()> {
        let length = self.buckets.len();
        self.buckets.change(|buckets| buckets.extend_to(2 * length))?;
        self.unsplit = Pieces::below(length);
        Ok(())
    }

    /// Splits buckets in two by one more bit of the hash, until each has been taken by some thread.
    pub fn rehash(&self) {
        let (lower, upper) = self.buckets.split_at(self.buckets.len() / 2);
        for at in self.unsplit.take(HUGE_PAGE / size_of::<Bucket>()).flatten() {
            let (old, mut halves): (Bucket, _) = (cast(lower[at].get()), [Bucket::zeroed(); 2]);
            let mut counts = [0; 2];
            for (words, future) in old.quads.into_iter().zip(old.futures) {
                let quad: Quad = cast(words);
                let tag = (at as u32).wrapping_sub(quad.hash()) & (lower.len() - 1) as u32;
                let side = usize::from(hash(&quad, tag) as usize & lower.len() != 0);
                let (half, entry) = (&mut halves[side], counts[side]);
                // Free entries come last, and stay free.
                (half.quads[entry], half.futures[entry]) = (words, future);
                counts[side] += 1;
            }
            lower[at].set(cast(halves[0]));
            upper[at].set(cast(halves[1]));
        }
    }

    pub fn finish_growth(&mut self) {
        self.places.capacity = capacity(self.buckets.len());
    }
}

/// The buckets, as a value that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    buckets: &'a [Words],
    mask: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn bucket(self, hash: u32) -> &'a Words {
        &self.buckets[hash as usize & self.mask]
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u32) {
        prefetch(self.bucket(hash), 1);
    }

    /// The future of a quad with this hash, or the claim on it, or another id that is not
    /// [known](is_known). It may miss an entry while its bucket is being written.
    #[inline(always)]
    pub fn get(self, quad: Quad, hash: u32) -> Id {
        let words = self.bucket(hash);
        let last = words[7].load(Acquire);
        let bucket = read(words, last);
        let future = bucket.get(quad);
        fence(Acquire);
        let future =
            select_unpredictable((words[7].get() ^ last) | (last & ODD) == 0, future, UNKNOWN);
        select_unpredictable(quad == [EMPTY; 4], EMPTY, future)
    }
}

/// The bucket, given its `last` word.
#[inline(always)]
fn read(words: &Words, last: u64) -> Bucket {
    let [a, b, c, d, e, f, g, _] = words;
    cast([a.get(), b.get(), c.get(), d.get(), e.get(), f.get(), g.get(), last])
}

/// Changes a bucket while its version is odd.
#[inline(always)]
fn write<R>(words: &Words, change: impl FnOnce(&mut Bucket) -> R) -> R {
    let mut tries = 0;
    let last = loop {
        let last = words[7].get() & !ODD;
        match words[7].compare_exchange_weak(last, last | ODD, Acquire, Relaxed) {
            Ok(_) => break last,
            Err(_) => back_off(&mut tries),
        }
    };
    fence(Release);
    let mut bucket = read(words, last);
    let result = change(&mut bucket);
    bucket.version = bucket.version.wrapping_add(2);
    let new: [u64; 8] = cast(bucket);
    (0..7).for_each(|at| words[at].set(new[at]));
    words[7].store(new[7], Release);
    result
}
