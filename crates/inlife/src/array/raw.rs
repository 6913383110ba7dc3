//! The caller's cells as bytes. It needs `unsafe` for two reasons.
//!
//! - A `bool` has no spare bit in which to hold a second generation, and no safe way to be written
//!   by a vector, unless it is seen as a byte. No `&mut [bool]` may be made while it holds 2 or 3.
//! - The bytes between the cells of a strided array may be another thread's, as when two threads
//!   step the left and the right half of one array. No reference may span them.
//!
//! So both kinds of grid are held by pointer, and lend out only cells. In return the rest of `array`
//! asks only for cells, and leaves each 0 or 1 before it returns or calls any of the caller's code.
//! While cells hold two generations it runs only arithmetic whose bounds are already checked, and so
//! does not unwind.
#![expect(unsafe_code)]

use super::{Array, Cell, Encoding};
use crate::Result;
use crate::board::engine::slab::cut;
use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

/// The bytes from an array's lowest cell to the end of its highest.
pub struct RawBytes<'a> {
    start: *mut u8,
    length: usize,
    cells: PhantomData<&'a mut [u8]>,
}

// SAFETY: It stands for a `&mut` to each of its cells, which are plain numbers.
unsafe impl Send for RawBytes<'_> {}
// SAFETY: Likewise; and a `&RawBytes` only reads.
unsafe impl Sync for RawBytes<'_> {}

impl<'a> RawBytes<'a> {
    #[inline]
    pub fn new<T: Cell>(cells: &'a mut [T]) -> Self {
        Self { length: size_of_val(cells), start: cells.as_mut_ptr().cast(), cells: PhantomData }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn reborrow(&mut self) -> RawBytes<'_> {
        RawBytes { ..*self }
    }

    /// Takes away the first `length` bytes, or as many as there are.
    pub fn split_off_front(&mut self, length: usize) -> Self {
        let front = Self { length: length.min(self.length), ..*self };
        (self.start, self.length) =
            (self.start.wrapping_add(front.length), self.length - front.length);
        front
    }

    /// Endless pieces of `length` bytes from byte `first` on. Those past the end are empty.
    pub fn pieces(&mut self, first: usize, length: usize) -> impl Iterator<Item = RawBytes<'_>> {
        let mut rest = self.reborrow();
        rest.split_off_front(first);
        std::iter::repeat_with(move || rest.split_off_front(length))
    }

    /// Some cells that lie side by side.
    #[inline(always)]
    pub fn cells(&self, bytes: Range<usize>) -> &[u8] {
        assert!(bytes.start <= bytes.end && bytes.end <= self.length);
        // SAFETY: The bytes are in the span and are cells, so nobody else writes them.
        unsafe { slice::from_raw_parts(self.start.add(bytes.start), bytes.end - bytes.start) }
    }

    #[inline(always)]
    pub fn cells_mut(&mut self, bytes: Range<usize>) -> &mut [u8] {
        assert!(bytes.start <= bytes.end && bytes.end <= self.length);
        // SAFETY: The bytes are in the span and are cells, so nobody else uses them.
        unsafe { slice::from_raw_parts_mut(self.start.add(bytes.start), bytes.end - bytes.start) }
    }

    /// `count` runs of adjacent cells, each of `length` bytes, that lie `step` bytes apart from byte
    /// `first` on. Their bounds are checked here, and so need not be in a loop over them.
    #[inline(always)]
    pub fn runs(&mut self, first: usize, step: isize, count: usize, length: usize) -> Runs<'_> {
        let reach = step.checked_mul(count.saturating_sub(1) as isize);
        let last = reach.and_then(|reach| first.checked_add_signed(reach)).unwrap_or(usize::MAX);
        assert!(count.max(length) <= self.length && first.max(last) <= self.length - length);
        Runs { start: self.start.wrapping_add(first), step, count, length, cells: PhantomData }
    }

    /// The address of a byte, to prefetch it by.
    #[inline(always)]
    pub fn address(&self, byte: usize) -> *const u8 {
        self.start.wrapping_add(byte)
    }
}

/// Evenly spaced runs of adjacent cells, all within a [`RawBytes`].
pub struct Runs<'a> {
    start: *mut u8,
    step: isize,
    count: usize,
    length: usize,
    cells: PhantomData<&'a mut [u8]>,
}

impl Runs<'_> {
    /// Some bytes of one run.
    #[inline(always)]
    pub fn get(&self, run: usize, bytes: Range<usize>) -> &[u8] {
        // SAFETY: The bytes are in the span and are cells, so nobody else writes them.
        unsafe { slice::from_raw_parts(self.start_of(run, &bytes), bytes.end - bytes.start) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, run: usize, bytes: Range<usize>) -> &mut [u8] {
        // SAFETY: The bytes are in the span and are cells, so nobody else uses them.
        unsafe { slice::from_raw_parts_mut(self.start_of(run, &bytes), bytes.end - bytes.start) }
    }

    #[inline(always)]
    fn start_of(&self, run: usize, bytes: &Range<usize>) -> *mut u8 {
        assert!(run < self.count && bytes.start <= bytes.end && bytes.end <= self.length);
        self.start.wrapping_add(bytes.start).wrapping_offset(run as isize * self.step)
    }
}

impl Array<'_> {
    /// As [`Array::strided`], for an array that shares its memory: the bytes between its cells are
    /// never borrowed, read or written. `first` points to the cell whose indices are all 0.
    ///
    /// # Safety
    /// The cells lie in one allocation and are initialised. While the array lives, nothing else
    /// writes them; and nothing else reads them, unless the array is only read too.
    pub unsafe fn from_raw_parts(
        first: *mut u8,
        encoding: Encoding,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        let (before, length) = Self::span(encoding, shape, strides)?;
        let span = RawBytes { start: first.wrapping_sub(before), length, cells: PhantomData };
        Self::in_span(span, before, encoding, shape, strides)
    }
}

/// A row whose cells can be found without a reference to them.
pub trait RawRow: Send {
    type Cell: Cell;

    /// # Safety
    /// `row` points to a row that the caller has borrowed mutably.
    unsafe fn cells(row: *mut Self) -> *mut [Self::Cell];
}

macro_rules! raw_rows {
    ($($type:ty $(where $length:ident)? => |$row:ident| $cells:expr;)*) => {$(
        impl<T: Cell $(, const $length: usize)?> RawRow for $type {
            type Cell = T;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn cells($row: *mut Self) -> *mut [T] {
                // SAFETY: The row is valid, and only its own pointer and length are read.
                unsafe { $cells }
            }
        }
    )*};
}

raw_rows! {
    Vec<T> => |row| std::ptr::slice_from_raw_parts_mut((*row).as_mut_ptr(), (*row).len());
    Box<[T]> => |row| &raw mut **row;
    &mut [T] => |row| &raw mut **row;
    [T; N] where N => |row| row;
}

/// Rows that each lie in a place of their own.
pub trait Nested: Send {
    fn row(&mut self, y: usize) -> &mut [u8];

    fn slabs(&mut self, rows: usize) -> Vec<Box<dyn Nested + '_>>;
}

pub struct RawRows<'a, R> {
    start: *mut R,
    count: usize,
    rows: PhantomData<&'a mut [R]>,
}

// SAFETY: It stands for a `&mut [R]`.
unsafe impl<R: Send> Send for RawRows<'_, R> {}

impl<'a, R> RawRows<'a, R> {
    pub fn new(rows: &'a mut [R]) -> Self {
        Self { count: rows.len(), start: rows.as_mut_ptr(), rows: PhantomData }
    }
}

impl<R: RawRow> Nested for RawRows<'_, R> {
    #[inline]
    fn row(&mut self, y: usize) -> &mut [u8] {
        assert!(y < self.count);
        // SAFETY: The row is one of those borrowed, and its cells are numbers with no padding.
        unsafe {
            let cells = R::cells(self.start.add(y));
            slice::from_raw_parts_mut(cells.cast(), cells.len() * size_of::<R::Cell>())
        }
    }

    fn slabs(&mut self, rows: usize) -> Vec<Box<dyn Nested + '_>> {
        let slab = |rows: Range<usize>| -> Box<dyn Nested> {
            Box::new(Self {
                start: self.start.wrapping_add(rows.start),
                count: rows.len(),
                ..*self
            })
        };
        cut(self.count, rows).map(slab).collect()
    }
}
