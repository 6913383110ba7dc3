//! The Rust types that can be cells, and their bytes.
//!
//! This is the library's only `unsafe`. A `bool` has no spare bit in which to hold a second
//! generation, and no safe way to be written by a vector, unless it is seen as a byte.

use super::Encoding;

/// `bool`, or any integer type.
pub trait Cell: sealed::Cell {}

pub(super) mod sealed {
    /// Only this crate can make one, so only this crate can see a cell's bytes.
    pub struct Inside;

    pub trait Cell: Copy + Send {
        const ENCODING: super::Encoding;

        /// The caller must leave every cell 0 or 1.
        fn bytes(cells: &mut [Self], _: Inside) -> &mut [u8];
    }
}

macro_rules! integer_cells {
    ($($integer:ty)*) => {$(
        impl Cell for $integer {}

        impl sealed::Cell for $integer {
            const ENCODING: Encoding =
                Encoding::number(size_of::<Self>(), 1, 0, cfg!(target_endian = "big"));

            #[inline]
            fn bytes(cells: &mut [Self], _: sealed::Inside) -> &mut [u8] {
                bytemuck::cast_slice_mut(cells)
            }
        }
    )*};
}

integer_cells!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Cell for bool {}

impl sealed::Cell for bool {
    const ENCODING: Encoding = Encoding::BOOL;

    #[inline]
    #[expect(unsafe_code)]
    fn bytes(cells: &mut [Self], _: sealed::Inside) -> &mut [u8] {
        // SAFETY: `bool` has the size and alignment of `u8`. The bytes never leave this crate, and
        // every cell is 0 or 1 again before a step returns or calls any of the caller's code.
        unsafe { std::slice::from_raw_parts_mut(cells.as_mut_ptr().cast(), cells.len()) }
    }
}
