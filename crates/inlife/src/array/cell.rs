//! The Rust types that can be cells.

use super::Encoding;

/// `bool`, or any integer type.
pub trait Cell: sealed::Cell {}

pub(super) mod sealed {
    pub trait Cell: Copy + Send {
        const ENCODING: super::Encoding;
    }
}

macro_rules! integer_cells {
    ($($integer:ty)*) => {$(
        impl Cell for $integer {}

        impl sealed::Cell for $integer {
            const ENCODING: Encoding =
                Encoding::number(size_of::<Self>(), 1, 0, cfg!(target_endian = "big"));
        }
    )*};
}

integer_cells!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Cell for bool {}

impl sealed::Cell for bool {
    const ENCODING: Encoding = Encoding::BOOL;
}
