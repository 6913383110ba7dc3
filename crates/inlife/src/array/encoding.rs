//! How a number holds a cell.
//!
//! Every type is seen as bytes, so one copy of the code serves integers, floats and either byte
//! order: they differ only in their size and in which bits mean 1.

use crate::{Error, Result};

/// The type of the numbers in an array of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(super) size: usize,
    /// These four are bit patterns, with the first byte in memory lowest.
    pub(super) zero: u128,
    pub(super) one: u128,
    /// A cell is alive if it has any of these bits.
    pub(super) live: u128,
    /// A bit that a zero may have: a float's sign.
    pub(super) sign: u128,
}

impl Encoding {
    /// One byte a cell, where anything but 0 is alive.
    pub const BOOL: Self = Self { size: 1, zero: 0, one: 1, live: 0xFF, sign: 0 };

    /// The characters `0` and `1`.
    pub(crate) const DIGITS: Self = Self { zero: 0x30, one: 0x31, live: 1, ..Self::BOOL };

    /// The encoding for a NumPy type string such as `|u1`, `<i4` or `>f8`: a byte order, a kind
    /// (`b`, `i`, `u` or `f`) and a size in bytes.
    pub fn from_numpy(name: &str) -> Result<Self> {
        let big_endian =
            name.starts_with('>') || cfg!(target_endian = "big") && !name.starts_with('<');
        let float = |size, one| Self::number(size, one, 1 << (8 * size - 1), big_endian);
        Ok(match name.trim_start_matches(['<', '>', '=', '|']) {
            "b1" => Self::BOOL,
            "i1" | "u1" => Self::number(1, 1, 0, big_endian),
            "i2" | "u2" => Self::number(2, 1, 0, big_endian),
            "i4" | "u4" => Self::number(4, 1, 0, big_endian),
            "i8" | "u8" => Self::number(8, 1, 0, big_endian),
            "f2" => float(2, 0x3C00),
            "f4" => float(4, 1f32.to_bits().into()),
            "f8" => float(8, 1f64.to_bits().into()),
            _ => {
                return Err(Error::Invalid(format!(
                    "expected bool, integers or floats of up to 64 bits, found the dtype {name:?}"
                )));
            }
        })
    }

    pub(crate) const fn number(size: usize, one: u128, sign: u128, big_endian: bool) -> Self {
        let unused = 128 - 8 * size;
        let (one, sign) = match big_endian {
            true => (one.swap_bytes() >> unused, sign.swap_bytes() >> unused),
            false => (one, sign),
        };
        Self { size, zero: 0, one, live: one, sign }
    }

    /// The number of bytes in a cell.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Eight bytes of live cells, if a cell is a `bool` or an integer that fits in them.
    #[inline]
    pub(super) fn integer_ones(&self) -> Option<u64> {
        const REPEAT: [u64; 4] =
            [0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x0000_0001_0000_0001, 1];
        let repeat = REPEAT.get(self.size.ilog2() as usize).filter(|_| self.sign == 0)?;
        Some((self.one as u64 * repeat).to_le())
    }

    #[inline(always)]
    pub(super) fn is_alive(&self, cell: &[u8]) -> bool {
        value(cell) & self.live != 0
    }

    #[inline(always)]
    pub(super) fn is_valid(&self, cell: &[u8]) -> bool {
        value(cell) == self.one || value(cell) & !self.sign == self.zero
    }

    #[inline(always)]
    pub(super) fn set(&self, cell: &mut [u8], alive: bool) {
        store(cell, if alive { self.one } else { self.zero });
    }

    /// Makes `cell` hold two generations: the old as usual, and the new in a spare bit.
    /// In an integer they are bit 0 and bit 1.
    pub(super) fn hold(&self, cell: &mut [u8], old: bool, new: bool) {
        store(cell, (u128::from(old) * self.one) | (u128::from(new) * self.spare_bit()));
    }

    /// The old and the new state of a cell that holds both.
    pub(super) fn held(&self, cell: &[u8]) -> (bool, bool) {
        (value(cell) & self.one != 0, value(cell) & self.spare_bit() != 0)
    }

    fn spare_bit(&self) -> u128 {
        1 << self.one.trailing_ones()
    }
}

#[inline(always)]
fn value(cell: &[u8]) -> u128 {
    let mut bytes = [0; 16];
    bytes[..cell.len()].copy_from_slice(cell);
    u128::from_le_bytes(bytes)
}

#[inline(always)]
fn store(cell: &mut [u8], value: u128) {
    cell.copy_from_slice(&value.to_le_bytes()[..cell.len()]);
}
