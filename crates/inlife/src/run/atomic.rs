//! A buffer's values as atomics, so that many threads can read and add to a table that is an
//! ordinary array for the rest of its life. It needs `unsafe` for the one cast that
//! `AtomicU64::from_mut_slice` will make once it is stable.
#![expect(unsafe_code)]

use super::buffer::Buffer;
use bytemuck::Pod;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

/// An atomic integer, or an array of them. Each is read and written in relaxed order.
///
/// # Safety
///
/// The type consists of atomic integers and nothing else.
pub unsafe trait Atomic: Sync {
    type Plain: Pod;
    fn get(&self) -> Self::Plain;
    fn set(&self, value: Self::Plain);
}

macro_rules! atomic_integer {
    ($atomic:ty, $plain:ty) => {
        // SAFETY: it is an atomic integer.
        unsafe impl Atomic for $atomic {
            type Plain = $plain;

            #[inline(always)]
            fn get(&self) -> $plain {
                self.load(Ordering::Relaxed)
            }

            #[inline(always)]
            fn set(&self, value: $plain) {
                self.store(value, Ordering::Relaxed);
            }
        }
    };
}
atomic_integer!(AtomicU32, u32);
atomic_integer!(AtomicU64, u64);

// SAFETY: an array has no padding.
unsafe impl<A: Atomic, const N: usize> Atomic for [A; N]
where
    [A::Plain; N]: Pod,
{
    type Plain = [A::Plain; N];

    #[inline(always)]
    fn get(&self) -> Self::Plain {
        let mut values: Self::Plain = bytemuck::Zeroable::zeroed();
        for at in 0..N {
            values[at] = self[at].get();
        }
        values
    }

    #[inline(always)]
    fn set(&self, values: Self::Plain) {
        for at in 0..N {
            self[at].set(values[at]);
        }
    }
}

/// A borrowed buffer of `T`, which reads as a slice of `A`.
pub struct Atomics<'a, T, A> {
    buffer: &'a mut Buffer<T>,
    values: NonNull<[A]>,
}

// SAFETY: it is a `&mut Buffer<T>`, and a `&[A]` into that.
unsafe impl<T: Send, A: Atomic> Send for Atomics<'_, T, A> {}
// SAFETY: a shared reference to it gives only the `&[A]`.
unsafe impl<T, A: Atomic> Sync for Atomics<'_, T, A> {}

impl<'a, T: Pod, A: Atomic> Atomics<'a, T, A> {
    #[inline]
    pub fn new(buffer: &'a mut Buffer<T>) -> Self {
        Self { values: Self::cast(buffer), buffer }
    }

    /// Lends the buffer itself to `change`, which may grow or replace it.
    pub fn change<R>(&mut self, change: impl FnOnce(&mut Buffer<T>) -> R) -> R {
        // If `change` panics, the old values may be gone.
        self.values = NonNull::from(&[] as &[A]);
        let result = change(self.buffer);
        self.values = Self::cast(self.buffer);
        result
    }

    #[inline]
    fn cast(values: &mut [T]) -> NonNull<[A]> {
        const { assert!(size_of::<T>() == size_of::<A>() && align_of::<T>() >= align_of::<A>()) };
        NonNull::slice_from_raw_parts(NonNull::from(&mut *values).cast(), values.len())
    }
}

impl<T, A> Deref for Atomics<'_, T, A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        // SAFETY: the pointer is from the buffer's exclusive borrow, and is made again after each other
        // use of that. `cast` checked the layout, and any bits are both a valid `T` and a valid `A`.
        unsafe { self.values.as_ref() }
    }
}
