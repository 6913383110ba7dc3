//! A set that numbers its values, so that equal values have equal numbers.
//!
//! Values lie in the order of their arrival. An index finds them by the top bits of their hash, and
//! keeps those bits: a search seldom touches a wrong value, and growing reads no value at all.

use crate::kernel::prefetch;
use crate::plane::leaf::Leaf;
use crate::run::Buffer;
use crate::{Error, Result};
use bytemuck::Pod;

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
fn home(hash: u32, length: usize) -> usize {
    ((u64::from(hash) * length as u64) >> 32) as usize
}

/// The most values that a set holds, which leaves a number's top bit free.
const MOST_VALUES: usize = 1 << 30;

/// Values and their numbers. Number 0 is the value that is all zeros, and is never found.
pub struct Interned<T> {
    values: Buffer<T>,
    count: usize,
    /// Hashes and numbers, at most half full. Its length is a power of two.
    index: Buffer<[u32; 2]>,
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
        let (values, index) = (Buffer::zeroed(self.count)?, Buffer::zeroed(self.index.len())?);
        let mut images = Self { values, count: 1, index };
        let mut add = images.adder(self.count - 1)?;
        for value in &self.values[1..self.count] {
            let image = image(value);
            add(&image, image.hash());
        }
        drop(add);
        Ok(images)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }

    /// The values, by number.
    #[inline(always)]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Prefetches the slots where searches for these hashes start.
    #[inline(always)]
    pub fn prefetch_slots(&self, hashes: impl Iterator<Item = u32>) {
        let index = &*self.index;
        hashes.for_each(|hash| prefetch(index.as_ptr().wrapping_add(home(hash, index.len())), 1));
    }

    /// Prefetches the values that those searches will look at first.
    #[inline(always)]
    pub fn prefetch_values(&self, hashes: impl Iterator<Item = u32>) {
        let (index, values) = (&*self.index, self.values.as_ptr());
        for hash in hashes {
            let [known, number] = index[home(hash, index.len())];
            prefetch(values.wrapping_add(if known == hash { number as usize } else { 0 }), 1);
        }
    }

    /// A function from a value and its hash to its number, which adds it if it is new. It may be called
    /// `most` times.
    #[inline(always)]
    pub fn adder(&mut self, most: usize) -> Result<impl FnMut(&T, u32) -> u32> {
        while 2 * (self.count + most) > self.index.len() {
            self.double_index()?;
        }
        self.values.extend_to(self.count + most)?;
        let (index, values, count) = (&mut *self.index, &mut *self.values, &mut self.count);
        Ok(
            #[inline(always)]
            move |value: &T, hash| {
                let mut at = home(hash, index.len());
                while let [known, number @ (1..)] = index[at] {
                    if known == hash && values[number as usize] == *value {
                        return number;
                    }
                    at = (at + 1) & (index.len() - 1);
                }
                (index[at], values[*count]) = ([hash, *count as u32], *value);
                *count += 1;
                index[at][1]
            },
        )
    }

    pub fn bytes(&self) -> usize {
        self.values.bytes() + self.index.bytes()
    }

    #[cold]
    fn double_index(&mut self) -> Result<()> {
        if self.index.len() / 2 >= MOST_VALUES {
            // To the engines, this is as if the memory had run out.
            return Err(Error::out_of_memory(self.index.bytes().saturating_mul(2), None));
        }
        let mut larger = Buffer::<[u32; 2]>::zeroed(2 * self.index.len())?;
        let index = &mut *larger;
        for &slot in self.index.iter().filter(|slot| slot[1] != 0) {
            let mut at = home(slot[0], index.len());
            while index[at][1] != 0 {
                at = (at + 1) & (index.len() - 1);
            }
            index[at] = slot;
        }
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
        let number = self.keys.adder(1)?(&key, key.hash()) as usize;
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
