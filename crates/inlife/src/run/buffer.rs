//! Arrays that count against the memory limit, and whose allocation can fail.

use super::budget::Reservation;
use crate::{Error, Result};
use bytemuck::Pod;
use std::io;
use std::ops::{Deref, DerefMut};

pub const HUGE_PAGE: usize = 2 << 20;

/// A growing array of plain values, each of which starts as all zeros.
pub struct Buffer<T> {
    storage: Storage<T>,
    length: usize,
    /// As much of the storage as may be resident.
    reservation: Reservation,
}

enum Storage<T> {
    Heap(Vec<T>),
    /// Huge pages, each of which the system supplies when it is first touched.
    #[cfg(feature = "huge-pages")]
    Mapped(memmap2::MmapMut),
}

impl<T: Pod> Storage<T> {
    fn is_mapped(capacity: usize) -> bool {
        cfg!(feature = "huge-pages") && capacity >= HUGE_PAGE / size_of::<T>()
    }

    fn new(capacity: usize) -> Option<Self> {
        #[cfg(feature = "huge-pages")]
        if Self::is_mapped(capacity) {
            let map = memmap2::MmapMut::map_anon(capacity.checked_mul(size_of::<T>())?).ok()?;
            // Only a hint: small pages are slower, not wrong.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            return Some(Self::Mapped(map));
        }
        bytemuck::try_zeroed_vec(capacity).ok().map(Self::Heap)
    }

    #[inline(always)]
    fn values(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            #[cfg(feature = "huge-pages")]
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }

    /// The bytes that may be resident once the first `length` of `capacity` values are used.
    fn resident_bytes(length: usize, capacity: usize) -> usize {
        let [used, all] = [length, capacity].map(|count| count.saturating_mul(size_of::<T>()));
        let pages = used.checked_next_multiple_of(HUGE_PAGE).filter(|_| Self::is_mapped(capacity));
        pages.map_or(all, |bytes| bytes.min(all))
    }
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(length: usize) -> Result<Self> {
        Self::with_capacity(length, length)
    }

    /// A buffer of a few values. It counts against the limit, but is never refused.
    pub fn small(length: usize) -> Self {
        let reservation = Reservation::regardless(length * size_of::<T>());
        Self { storage: Storage::Heap(vec![T::zeroed(); length]), length, reservation }
    }

    pub fn copy_of(values: &[T]) -> Result<Self> {
        let mut copy = Self::zeroed(values.len())?;
        copy.copy_from_slice(values);
        Ok(copy)
    }

    fn with_capacity(length: usize, capacity: usize) -> Result<Self> {
        let reservation = Reservation::new(Storage::<T>::resident_bytes(length, capacity))?;
        let refused = || Error::out_of_memory(reservation.bytes(), None);
        Ok(Self { storage: Storage::new(capacity).ok_or_else(refused)?, length, reservation })
    }

    /// What it takes of the memory limit.
    pub fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    /// Adds zeros until it has at least this length.
    #[inline(always)]
    pub fn extend_to(&mut self, length: usize) -> Result<()> {
        if length > self.bytes() / size_of::<T>() {
            self.grow(length)?;
        }
        self.length = self.length.max(length);
        Ok(())
    }

    #[inline]
    pub fn append(&mut self, values: &[T]) -> Result<()> {
        let end = self.length;
        self.extend_to(end + values.len()).map(|()| self[end..].copy_from_slice(values))
    }

    #[inline]
    pub fn push(&mut self, value: T) -> Result<()> {
        self.append(&[value])
    }

    #[cold]
    fn grow(&mut self, length: usize) -> Result<()> {
        let capacity = self.storage.values().len();
        if length <= capacity {
            return self.reservation.grow_to(Storage::<T>::resident_bytes(length, capacity));
        }
        // Mapped pages cost nothing until they are used.
        let factor = if Storage::<T>::is_mapped(length.saturating_mul(8)) { 8 } else { 2 };
        let mut larger = Self::with_capacity(length, length.saturating_mul(factor))
            .or_else(|_| Self::with_capacity(length, length.saturating_add(length / 4)))?;
        larger[..self.length].copy_from_slice(self);
        *self = larger;
        Ok(())
    }
}

impl<T: Pod> Default for Buffer<T> {
    fn default() -> Self {
        Self::small(0)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage.values()[..self.length]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap(values) => &mut values[..self.length],
            #[cfg(feature = "huge-pages")]
            Storage::Mapped(map) => &mut bytemuck::cast_slice_mut(map)[..self.length],
        }
    }
}

impl io::Write for Buffer<u8> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
