//! A set that numbers its values, so that equal values have equal numbers.
//!
//! Values lie in the order of their arrival. An index finds them by the top bits of their hash, and
//! keeps those bits: a search seldom touches a wrong value, and growing reads no value at all.

use super::shared::add_slots;
use crate::plane::leaf::Leaf;
use crate::run::Buffer;
use crate::run::atomic::Atomics;
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};

/// A value that can be hashed in a few cycles.
pub trait Key: Pod + Eq {
    /// A hash whose top bits are good.
    fn hash(&self) -> u32;
}

const ODD: [u64; 3] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93, 0xA076_1D64_78BD_642F];

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Key for [u32; 4] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let [north, south]: [u64; 2] = bytemuck::cast(*self);
        (mix(north ^ ODD[0], south ^ ODD[1]) >> 32) as u32
    }
}

impl Key for [u32; 5] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let [first, rest @ ..] = *self;
        rest.hash().wrapping_add(first.wrapping_mul(ODD[0] as u32))
    }
}

impl Key for Leaf {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let (mut sum, mut salt) = (0u64, ODD[0]);
        for two in self.0.as_flattened().chunks_exact(2) {
            sum = sum.wrapping_add(mix(two[0] ^ salt, two[1] ^ salt.wrapping_mul(ODD[1])));
            salt = salt.wrapping_mul(ODD[2]);
        }
        (mix(sum, ODD[1]) >> 32) as u32
    }
}

/// Where the search for `hash` starts in a table of `length` places.
#[inline(always)]
pub fn home(hash: u32, length: usize) -> usize {
    ((u64::from(hash) * length as u64) >> 32) as usize
}

/// The most values that a set holds, which leaves a number's top bit free.
const MOST_VALUES: usize = 1 << 30;

/// A place in an index. It is free if its number is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Slot {
    pub hash: u32,
    pub number: u32,
}

/// An empty index of twice this length.
pub fn doubled_index(length: usize) -> Result<Buffer<Slot>> {
    if length / 2 >= MOST_VALUES {
        // To the engines, this is as if the memory had run out.
        return Err(Error::out_of_memory(length.saturating_mul(2 * size_of::<Slot>()), None));
    }
    Buffer::zeroed(2 * length)
}

/// Values and their numbers. The value that is all zeros is never found. It has number 0, and any
/// that [threads](super::shared) have left unused.
pub struct Interned<T> {
    pub(super) values: Buffer<T>,
    pub(super) count: usize,
    /// At most half full. Its length is a power of two.
    pub(super) index: Buffer<Slot>,
}

impl<T: Key> Interned<T> {
    pub fn new() -> Self {
        Self { values: Buffer::small(4), count: 1, index: Buffer::small(16) }
    }

    pub fn try_clone(&self) -> Result<Self> {
        let values = Buffer::copy_of(&self.values[..self.count])?;
        Ok(Self { values, count: self.count, index: Buffer::copy_of(&self.index)? })
    }

    /// The set of the values' images, with the same numbers. No two may have the same image.
    pub fn mapped(&self, image: impl Fn(&T) -> T) -> Result<Self> {
        let (mut values, mut index) =
            (Buffer::zeroed(self.count)?, Buffer::zeroed(self.index.len())?);
        let used = values
            .iter_mut()
            .zip(&*self.values)
            .zip(0..)
            .filter(|((_, old), _)| **old != T::zeroed());
        let slots = used.map(|((new, old), number)| {
            *new = image(old);
            Slot { hash: new.hash(), number }
        });
        add_slots(&Atomics::new(&mut index), slots, true);
        Ok(Self { values, count: self.count, index })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }

    /// The number of a value, which is added if it is new.
    #[inline(always)]
    pub fn add(&mut self, value: &T) -> Result<u32> {
        if 2 * self.count >= self.index.len() {
            self.double_index()?;
        }
        let (index, hash) = (&mut *self.index, value.hash());
        let mut at = home(hash, index.len());
        while let Slot { hash: known, number: number @ 1.. } = index[at] {
            if known == hash && self.values[number as usize] == *value {
                return Ok(number);
            }
            at = (at + 1) & (index.len() - 1);
        }
        self.values.extend_to(self.count + 1)?;
        (index[at], self.values[self.count]) = (Slot { hash, number: self.count as u32 }, *value);
        self.count += 1;
        Ok(index[at].number)
    }

    pub fn bytes(&self) -> usize {
        self.values.bytes() + self.index.bytes()
    }

    #[cold]
    fn double_index(&mut self) -> Result<()> {
        let mut larger = doubled_index(self.index.len())?;
        add_slots(&Atomics::new(&mut larger), self.index.iter().copied(), true);
        self.index = larger;
        Ok(())
    }
}

/// A map within the memory limit. No key is all zeros, and a new key's value is.
pub struct Map<V, K = [u32; 4]> {
    keys: Interned<K>,
    /// In the order in which their keys came.
    pub values: Buffer<V>,
}

impl<V: Pod, K: Key> Map<V, K> {
    pub fn new() -> Self {
        Self { keys: Interned::new(), values: Buffer::small(0) }
    }

    /// The index of the key's value, which is added if it is new.
    #[inline]
    pub fn index_of(&mut self, key: K) -> Result<usize> {
        let number = self.keys.add(&key)? as usize;
        self.values.extend_to(number).map(|()| number - 1)
    }

    /// The same, and whether it was new.
    #[inline]
    pub fn entry(&mut self, key: K) -> Result<(usize, bool)> {
        let count = self.values.len();
        self.index_of(key).map(|index| (index, index >= count))
    }

    #[inline]
    pub fn key(&self, index: usize) -> Option<K> {
        (index < self.values.len()).then(|| self.keys.values[index + 1])
    }

    pub fn into_entries(self) -> impl ExactSizeIterator<Item = (K, V)> {
        let (keys, values) = (self.keys.values, self.values);
        (0..values.len()).map(move |index| (keys[index + 1], values[index]))
    }
}

impl<V: Pod, K: Key> Default for Map<V, K> {
    fn default() -> Self {
        Self::new()
    }
}
