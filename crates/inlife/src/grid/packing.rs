//! The vectorised way between rows of numbers and rows of bits.

use super::Encoding;
use crate::Backend;
use crate::board::last_word_mask;
use crate::kernel::{Cpu, with_cpu};
use fearless_simd::{prelude::*, u8x16, u8x64, u16x32, u32x16, u64x8};

/// How far ahead to ask for cells. On Zen 5 it takes a fifth off an array that is out of the cache.
const BYTES_AHEAD: usize = 8192;

/// Calls `$method` with the vector type whose lanes are one cell each.
macro_rules! by_size {
    ($self:ident.$method:ident::<$cpu:ty>($($argument:expr),*) else $wider:expr) => {
        match $self.size {
            1 => $self.$method::<$cpu, u8x64<$cpu>>($($argument),*),
            2 => $self.$method::<$cpu, u16x32<$cpu>>($($argument),*),
            4 => $self.$method::<$cpu, u32x16<$cpu>>($($argument),*),
            8 => $self.$method::<$cpu, u64x8<$cpu>>($($argument),*),
            _ => $wider,
        }
    };
}

impl Encoding {
    /// The index of the first cell that is neither 0 nor 1.
    pub(crate) fn find_fault(&self, backend: Backend, cells: &[u8]) -> Option<usize> {
        if with_cpu!(backend, |cpu| self.all_valid(cpu, cells)) {
            return None;
        }
        cells.chunks_exact(self.size).position(|cell| !self.is_valid(cell))
    }

    /// Packs a row of cells into words, and clears the rest of the last word that it reaches.
    /// Fails with the index of the first cell that is neither 0 nor 1.
    pub(crate) fn pack(&self, cells: &[u8], words: &mut [u64]) -> Result<(), usize> {
        let backend = Backend::default();
        with_cpu!(backend, |cpu| self.pack_on(cpu, cells, words));
        self.find_fault(backend, cells).map_or(Ok(()), Err)
    }

    /// Fills a row of cells from words.
    pub(crate) fn unpack(&self, words: &[u64], cells: &mut [u8]) {
        with_cpu!(Backend::default(), |cpu| self.unpack_on(cpu, words, cells));
    }

    #[inline(always)]
    pub(super) fn all_valid<C: Cpu>(&self, cpu: C, cells: &[u8]) -> bool {
        *self == Self::BOOL
            || by_size!(self.check_vectors::<C>(cpu, cells) else self.check_each(cells, 16))
    }

    /// Packs cells that are known to be valid.
    #[inline(always)]
    pub(super) fn pack_on<C: Cpu>(&self, cpu: C, cells: &[u8], words: &mut [u64]) {
        by_size!(self.pack_vectors::<C>(cpu, cells, words) else {
            for (cells, word) in cells.chunks(64 * 16).zip(words) {
                *word = self.pack_each(cells, 16);
            }
        })
    }

    #[inline(always)]
    pub(super) fn unpack_on<C: Cpu>(&self, cpu: C, words: &[u64], cells: &mut [u8]) {
        by_size!(self.unpack_vectors::<C>(cpu, words, cells) else {
            for (cells, &word) in cells.chunks_mut(64 * 16).zip(words) {
                self.unpack_each(word, cells, 16);
            }
        })
    }
}

/// A vector whose lanes are cells.
trait Lanes<C: Cpu>: SimdInt<C> {
    const SIZE: usize = size_of::<Self::Element>();
    const BYTES: usize = Self::SIZE * Self::LEN;

    #[cfg_attr(optimised, inline(always))]
    fn read(cpu: C, bytes: &[u8]) -> Self {
        Self::from_bytes(Self::ByteVector::from_slice(cpu, &bytes[..Self::BYTES]))
    }

    #[cfg_attr(optimised, inline(always))]
    fn repeat(cpu: C, pattern: u128) -> Self {
        Self::splat(cpu, Self::read(cpu, bytemuck::cast_slice(&[pattern.to_le(); 4]))[0])
    }

    /// One bit for each cell at the start of `cells`.
    #[cfg_attr(optimised, inline(always))]
    fn pack(cpu: C, cells: &[u8], live: Self) -> u64 {
        (Self::read(cpu, cells) & live).simd_ne(Self::repeat(cpu, 0)).to_bitmask()
    }

    #[cfg_attr(optimised, inline(always))]
    fn unpack(cpu: C, bits: u64, [zero, one]: [Self; 2], cells: &mut [u8]) {
        let lanes = Self::Mask::from_bitmask(cpu, bits).select(one, zero);
        lanes.to_bytes().store_slice(&mut cells[..Self::BYTES]);
    }
}

impl<C: Cpu, V: SimdInt<C>> Lanes<C> for V {}

/// A 64-byte vector of cells, with a 16-byte one for the ends of rows.
trait WideLanes<C: Cpu>:
    SimdInt<C, ByteVector = u8x64<C>, Block: SimdInt<C, ByteVector = u8x16<C>>>
{
}

impl<C: Cpu, V> WideLanes<C> for V where
    V: SimdInt<C, ByteVector = u8x64<C>, Block: SimdInt<C, ByteVector = u8x16<C>>>
{
}

/// Whole vectors at a time. The last short vector of a row overlaps the one before it.
impl Encoding {
    #[inline(always)]
    fn check_vectors<C: Cpu, V: WideLanes<C>>(&self, cpu: C, cells: &[u8]) -> bool {
        let (Some(first), Some(last)) = (cells.first_chunk::<64>(), cells.last_chunk::<64>())
        else {
            return self.check_blocks::<C, V>(cpu, cells);
        };
        let (zero, one) = (V::repeat(cpu, self.zero), V::repeat(cpu, self.one));
        // Whole cache lines are read fastest. Going backwards leaves the start in the cache, for
        // whoever asked to read next.
        let skipped = cells.as_ptr().addr().wrapping_neg() % 64 / V::SIZE * V::SIZE;
        let lines = cells[skipped..].as_chunks().0.iter().rev();
        let none = V::repeat(cpu, 0);
        let faults = if self.sign == 0 {
            let mut seen = (V::read(cpu, first) ^ zero) | (V::read(cpu, last) ^ zero);
            for line in lines {
                cpu.prefetch(line.as_ptr().wrapping_sub(2 * BYTES_AHEAD));
                seen |= V::read(cpu, line) ^ zero;
            }
            seen & !(one ^ zero)
        } else {
            let (unsigned, mut faults) = (V::repeat(cpu, !self.sign), none);
            for line in lines.chain([first, last]) {
                let vector = V::read(cpu, line);
                faults |= vector.simd_eq(one).select(none, vector & unsigned);
            }
            faults
        };
        faults.simd_eq(none).all_true()
    }

    #[inline(always)]
    fn check_blocks<C: Cpu, V: WideLanes<C>>(&self, cpu: C, cells: &[u8]) -> bool {
        let Some(last) = cells.len().checked_sub(16) else {
            return self.check_each(cells, V::SIZE);
        };
        let (zero, one) = (V::Block::repeat(cpu, self.zero), V::Block::repeat(cpu, self.one));
        let (unsigned, mut valid) = (V::Block::repeat(cpu, !self.sign), true);
        for at in [0, 16, 32, 48] {
            let block = V::Block::read(cpu, &cells[at.min(last)..]);
            valid &= (block.simd_eq(one) | (block & unsigned).simd_eq(zero)).all_true();
        }
        valid
    }

    #[inline(always)]
    fn pack_vectors<C: Cpu, V: WideLanes<C>>(&self, cpu: C, cells: &[u8], words: &mut [u64]) {
        let live = V::repeat(cpu, self.live);
        let whole = cells.chunks_exact(64 * V::SIZE);
        let (rest, count) = (whole.remainder(), whole.len());
        for (cells, word) in whole.zip(&mut *words) {
            let mut bits = 0;
            for part in 0..V::SIZE {
                cpu.prefetch(cells.as_ptr().wrapping_add(64 * part + BYTES_AHEAD));
                bits |= V::pack(cpu, &cells[64 * part..], live) << (part * V::LEN);
            }
            *word = bits;
        }
        if let Some(last) = rest.len().checked_sub(16) {
            let live = V::Block::repeat(cpu, self.live);
            let mut word = V::Block::pack(cpu, &rest[last..], live) << (last / V::SIZE);
            for at in (0..last).step_by(16) {
                word |= V::Block::pack(cpu, &rest[at..], live) << (at / V::SIZE);
            }
            words[count] = word;
        } else if !rest.is_empty() {
            words[count] = self.pack_each(rest, V::SIZE);
        }
    }

    #[inline(always)]
    fn unpack_vectors<C: Cpu, V: WideLanes<C>>(&self, cpu: C, words: &[u64], cells: &mut [u8]) {
        let states = [V::repeat(cpu, self.zero), V::repeat(cpu, self.one)];
        let count = cells.len() / (64 * V::SIZE);
        let (whole, rest) = cells.split_at_mut(count * 64 * V::SIZE);
        for (cells, word) in whole.chunks_exact_mut(64 * V::SIZE).zip(words) {
            for part in 0..V::SIZE {
                V::unpack(cpu, word >> (part * V::LEN), states, &mut cells[64 * part..]);
            }
        }
        if let Some(last) = rest.len().checked_sub(16) {
            let states = [V::Block::repeat(cpu, self.zero), V::Block::repeat(cpu, self.one)];
            let word = words[count];
            for at in (0..last).step_by(16) {
                V::Block::unpack(cpu, word >> (at / V::SIZE), states, &mut rest[at..]);
            }
            V::Block::unpack(cpu, word >> (last / V::SIZE), states, &mut rest[last..]);
        } else if !rest.is_empty() {
            self.unpack_each(words[count], rest, V::SIZE);
        }
    }
}

/// Rows of fewer than 64 cells that lie end to end, to and from a word each. Each row is handled by
/// whole vectors that run on into the rows after it, so these stop short of the last few rows, and
/// return how many they did.
impl Encoding {
    #[inline(always)]
    pub(super) fn pack_short_rows<C: Cpu>(
        &self,
        cpu: C,
        cells: &[u8],
        width: usize,
        words: &mut [u64],
    ) -> usize {
        by_size!(self.pack_overlapping::<C>(cpu, cells, width, words) else 0)
    }

    #[inline(always)]
    pub(super) fn unpack_short_rows<C: Cpu>(
        &self,
        cpu: C,
        words: &[u64],
        width: usize,
        cells: &mut [u8],
    ) -> usize {
        by_size!(self.unpack_overlapping::<C>(cpu, words, width, cells) else 0)
    }

    #[inline(always)]
    fn pack_overlapping<C: Cpu, V: WideLanes<C>>(
        &self,
        cpu: C,
        cells: &[u8],
        width: usize,
        words: &mut [u64],
    ) -> usize {
        let (live, rows) =
            (V::repeat(cpu, self.live), words.len().saturating_sub(V::LEN.div_ceil(width)));
        for (y, word) in words[..rows].iter_mut().enumerate() {
            cpu.prefetch(cells.as_ptr().wrapping_add(y * width * V::SIZE + BYTES_AHEAD));
            let mut bits = 0;
            for part in 0..if V::SIZE == 1 { 1 } else { width.div_ceil(V::LEN) } {
                bits |= V::pack(cpu, &cells[y * width * V::SIZE + 64 * part..], live)
                    << (part * V::LEN);
            }
            *word = bits & last_word_mask(width);
        }
        rows
    }

    #[inline(always)]
    fn unpack_overlapping<C: Cpu, V: WideLanes<C>>(
        &self,
        cpu: C,
        words: &[u64],
        width: usize,
        cells: &mut [u8],
    ) -> usize {
        let states = [V::repeat(cpu, self.zero), V::repeat(cpu, self.one)];
        let rows = words.len().saturating_sub(V::LEN.div_ceil(width));
        for (y, word) in words[..rows].iter().enumerate() {
            for part in 0..if V::SIZE == 1 { 1 } else { width.div_ceil(V::LEN) } {
                V::unpack(
                    cpu,
                    word >> (part * V::LEN),
                    states,
                    &mut cells[y * width * V::SIZE + 64 * part..],
                );
            }
        }
        rows
    }
}

/// One cell at a time, for what is too short or too wide for a vector.
impl Encoding {
    #[inline(always)]
    fn check_each(&self, cells: &[u8], size: usize) -> bool {
        cells.chunks_exact(size).all(|cell| self.is_valid(cell))
    }

    #[inline(always)]
    fn pack_each(&self, cells: &[u8], size: usize) -> u64 {
        cells.chunks_exact(size).rfold(0, |word, cell| word << 1 | u64::from(self.is_alive(cell)))
    }

    #[inline(always)]
    fn unpack_each(&self, word: u64, cells: &mut [u8], size: usize) {
        for (bit, cell) in cells.chunks_exact_mut(size).enumerate() {
            self.set(cell, word >> bit & 1 == 1);
        }
    }
}
