//! Zeroed arrays whose allocation can fail, on huge pages when they are large.

use crate::{Error, Result};
use bytemuck::Pod;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// An array of plain values that starts as all zeros.
pub(crate) enum Zeroed<T> {
    Heap(Vec<T>),
    /// The system supplies each page when it is first touched.
    Mapped(MmapMut),
}

impl<T: Pod> Zeroed<T> {
    pub fn new(length: usize) -> Result<Self> {
        let bytes = length.saturating_mul(size_of::<T>());
        if bytes < HUGE_PAGE {
            return Ok(Self::Heap(vec![T::zeroed(); length]));
        }
        let map = MmapMut::map_anon(bytes).map_err(|_| {
            Error::TooBig(format!("the system has no room for {} MiB more", bytes >> 20))
        })?;
        // Only a hint: small pages are slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }

    /// Makes sure that there are `more` places after the first `used`, which alone are kept.
    #[inline]
    pub fn make_room(&mut self, used: usize, more: usize) -> Result<()> {
        if used + more > self.len() {
            // The pages of a large array cost nothing until they are used.
            let factor = if (used + more) * size_of::<T>() < 1 << 18 { 2 } else { 8 };
            let mut larger = Self::new((used + more) * factor)
                .or_else(|_| Self::new((used + more) / 4 * 5 + 4))?;
            larger[..used].copy_from_slice(&self[..used]);
            *self = larger;
        }
        Ok(())
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::new(self.len())?;
        copy.copy_from_slice(self);
        Ok(copy)
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
