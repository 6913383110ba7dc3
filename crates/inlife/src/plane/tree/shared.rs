//! An [`Interned`] set while any number of threads add to it, with no lock.
//!
//! A thread writes a new value at a number from its own spare run, and then puts that number into the
//! index with one compare-and-swap. Numbers that are never used keep a value of all zeros.

use super::intern::{Interned, Key, Slot, doubled_index, home};
use crate::Result;
use crate::kernel::prefetch;
use crate::run::atomic::{Atomic, Atomics};
use crate::run::concurrent::{Pieces, Places};
use crate::run::{Buffer, HUGE_PAGE};
use bytemuck::cast;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::*};

/// The set of values `T`, each of which is held as the atomics `A`.
pub struct Shared<'a, T, A> {
    pub values: Atomics<'a, T, A>,
    index: Atomics<'a, Slot, AtomicU64>,
    pub places: Places<'a>,
    /// While the index is being doubled: the old one, and the slots that are still to be moved.
    old_index: Option<(Buffer<Slot>, Pieces)>,
    /// With no other thread, plain stores do.
    is_alone: bool,
}

impl<'a, T: Key, A: Atomic> Shared<'a, T, A> {
    pub fn new(Interned { values, count, index }: &'a mut Interned<T>, is_alone: bool) -> Self {
        let places = Places::new(count, values.len().min(index.len() / 2));
        let (values, index) = (Atomics::new(values), Atomics::new(index));
        Self { values, index, places, old_index: None, is_alone }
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
            let slot: Slot = cast(index[home(hash, index.len())].get());
            let number = if slot.hash == hash { slot.number as usize } else { 0 };
            prefetch(values.wrapping_add(number), 1);
        }
    }

    /// The number of a value with this hash. If it is new, it gets the first of the `spare` numbers.
    #[inline(always)]
    pub fn add(&self, value: &T, hash: u32, spare: &mut Range<usize>) -> u32 {
        let (index, mut is_written) = (&*self.index, false);
        let mut at = home(hash, index.len());
        loop {
            let slot: Slot = cast(index[at].load(Acquire));
            if slot.number == 0 {
                let number = spare.start as u32;
                self.values[spare.start].set(cast(*value));
                if fill(&index[at], Slot { hash, number }, self.is_alone) {
                    spare.start += 1;
                    return number;
                }
                is_written = true;
            } else if slot.hash == hash && *value == cast(self.values[slot.number as usize].get()) {
                if is_written {
                    self.values[spare.start].set(cast(T::zeroed()));
                }
                return slot.number;
            } else {
                at = (at + 1) & (index.len() - 1);
            }
        }
    }

    /// Allocates more room if there is a shortage. [`Shared::rehash`] must then follow.
    pub fn start_growth(&mut self) -> Result<()> {
        let Some(wanted) = self.places.shortage() else { return Ok(()) };
        // Each growth stops every thread, so it should not be soon followed by another.
        let ample = if self.is_alone { wanted } else { wanted + wanted / 16 };
        self.values.change(|values| {
            values.extend_to(ample).or_else(|_| values.extend_to(wanted))?;
            values.extend_to(values.bytes() / size_of::<T>())
        })?;
        if 2 * wanted > self.index.len() {
            let larger = doubled_index(self.index.len())?;
            let old = self.index.change(|index| std::mem::replace(index, larger));
            let slots = Pieces::below(old.len());
            self.old_index = Some((old, slots));
        }
        Ok(())
    }

    /// Moves slots to the larger index, until each has been taken by some thread.
    pub fn rehash(&self) {
        let Some((old, slots)) = &self.old_index else { return };
        // A piece fills one page of the new index, so that each page is cleared by one thread.
        for piece in slots.take(HUGE_PAGE / size_of::<Slot>() / 2) {
            add_slots(&self.index, old[piece].iter().copied(), self.is_alone);
        }
    }

    pub fn finish_growth(&mut self) {
        self.old_index = None;
        self.places.capacity = self.values.len().min(self.index.len() / 2);
    }
}

/// Puts `slot` into a place that was seen to be free. It fails if another thread has filled that since.
#[inline(always)]
fn fill(place: &AtomicU64, slot: Slot, is_alone: bool) -> bool {
    if is_alone {
        place.set(cast(slot));
    }
    is_alone || place.compare_exchange(0, cast(slot), Release, Relaxed).is_ok()
}

/// Adds the slots of different values to an index that has none of them. Free slots are left out.
pub(super) fn add_slots(index: &[AtomicU64], slots: impl Iterator<Item = Slot>, is_alone: bool) {
    for slot in slots.filter(|slot| slot.number != 0) {
        let mut at = home(slot.hash, index.len());
        while index[at].get() != 0 || !fill(&index[at], slot, is_alone) {
            at = (at + 1) & (index.len() - 1);
        }
    }
}
