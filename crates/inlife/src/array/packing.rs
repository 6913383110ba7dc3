//! Checking rows of numbers, and converting them to and from rows of bits, a vector at a time.

use super::Encoding;
use crate::geometry::last_word_mask;
use crate::kernel::{Backend, Cpu, prefetch, with_cpu};
use fearless_simd::{prelude::*, u8x16, u8x64, u16x32, u32x16, u64x8};

/// How far ahead to ask for cells. On Zen 5 it takes a fifth off an array that is out of the cache.
const BYTES_AHEAD: usize = 8192;

/// Calls `$method` with the vector type whose lanes are one cell each.
macro_rules! by_size {
    ($self:ident.$method:ident::<$simd:ty>($($argument:expr),*) else $wider:expr) => {
        match $self.size {
            1 => $self.$method::<$simd, u8x64<$simd>>($($argument),*),
            2 => $self.$method::<$simd, u16x32<$simd>>($($argument),*),
            4 => $self.$method::<$simd, u32x16<$simd>>($($argument),*),
            8 => $self.$method::<$simd, u64x8<$simd>>($($argument),*),
            _ => $wider,
        }
    };
}

impl Encoding {
    /// Packs a row of cells into words, and clears the rest of the last word that it reaches.
    /// Fails with the index of the first cell that is neither 0 nor 1.
    pub(crate) fn pack(&self, cells: &[u8], words: &mut [u64]) -> Result<(), usize> {
        let backend = Backend::default();
        with_cpu!(backend, |cpu| self.pack_on(cpu.simd(), cells, words));
        if with_cpu!(backend, |cpu| self.all_valid(cpu.simd(), cells)) {
            return Ok(());
        }
        cells.chunks_exact(self.size).position(|cell| !self.is_valid(cell)).map_or(Ok(()), Err)
    }

    /// Fills a row of cells from words.
    pub(crate) fn unpack(&self, words: &[u64], cells: &mut [u8]) {
        with_cpu!(Backend::default(), |cpu| self.unpack_on(cpu.simd(), words, cells));
    }

    #[inline(always)]
    pub(super) fn all_valid<S: Simd>(&self, simd: S, cells: &[u8]) -> bool {
        *self == Self::BOOL
            || by_size!(self.check_vectors::<S>(simd, cells) else self.check_each(cells, 16))
    }

    /// Packs cells that are known to be valid.
    #[inline(always)]
    pub(super) fn pack_on<S: Simd>(&self, simd: S, cells: &[u8], words: &mut [u64]) {
        by_size!(self.pack_vectors::<S>(simd, cells, words) else {
            for (cells, word) in cells.chunks(64 * 16).zip(words) {
                *word = self.pack_each(cells, 16);
            }
        })
    }

    /// Fills cells of a type whose 0 is all zeros.
    #[inline(always)]
    pub(super) fn unpack_on<S: Simd>(&self, simd: S, words: &[u64], cells: &mut [u8]) {
        debug_assert_eq!(self.zero, 0);
        by_size!(self.unpack_vectors::<S>(simd, words, cells) else {
            for (cells, &word) in cells.chunks_mut(64 * 16).zip(words) {
                self.unpack_each(word, cells, 16);
            }
        })
    }
}

/// A vector whose lanes are cells.
trait Lanes<S: Simd>: SimdInt<S> {
    const SIZE: usize = size_of::<Self::Element>();
    const BYTES: usize = Self::SIZE * Self::LEN;

    #[cfg_attr(optimised, inline(always))]
    fn read(simd: S, bytes: &[u8]) -> Self {
        Self::from_bytes(Self::ByteVector::from_slice(simd, &bytes[..Self::BYTES]))
    }

    #[cfg_attr(optimised, inline(always))]
    fn repeat(simd: S, pattern: u128) -> Self {
        Self::splat(simd, Self::read(simd, bytemuck::cast_slice(&[pattern.to_le(); 4]))[0])
    }

    /// What [`Lanes::pack`] tests cells with: a number to add to bytes, or a mask for wider cells.
    #[cfg_attr(optimised, inline(always))]
    fn live(simd: S, encoding: &Encoding) -> Self {
        Self::repeat(simd, if Self::SIZE == 1 { 0x80 - encoding.one } else { encoding.live })
    }

    /// One bit for each cell at the start of `cells`.
    #[cfg_attr(optimised, inline(always))]
    fn pack(simd: S, cells: &[u8], live: Self) -> u64 {
        let cells = Self::read(simd, cells);
        if Self::SIZE == 1 {
            // The sum has its top bit set just if the cell is alive, and one instruction gathers those.
            let signed = cells.saturating_add(live).bitcast::<Self::Signed>();
            return signed.simd_lt(Self::repeat(simd, 0).bitcast::<Self::Signed>()).to_bitmask();
        }
        (cells & live).simd_ne(Self::repeat(simd, 0)).to_bitmask()
    }

    #[cfg_attr(optimised, inline(always))]
    fn unpack(simd: S, bits: u64, one: Self, cells: &mut [u8]) {
        let lanes = Self::Mask::from_bitmask(simd, bits).select(one, Self::repeat(simd, 0));
        lanes.to_bytes().store_slice(&mut cells[..Self::BYTES]);
    }

    /// One bit for each of the 64 cells at the start of `cells`.
    #[cfg_attr(optimised, inline(always))]
    fn pack_word(simd: S, cells: &[u8], live: Self) -> u64 {
        let (cells, mut word) = (&cells[..64 * Self::SIZE], 0);
        for part in 0..64 / Self::LEN {
            word |= Self::pack(simd, &cells[Self::BYTES * part..], live) << (part * Self::LEN);
        }
        word
    }

    #[cfg_attr(optimised, inline(always))]
    fn unpack_word(simd: S, word: u64, one: Self, cells: &mut [u8]) {
        let cells = &mut cells[..64 * Self::SIZE];
        for part in 0..64 / Self::LEN {
            Self::unpack(simd, word >> (part * Self::LEN), one, &mut cells[Self::BYTES * part..]);
        }
    }
}

impl<S: Simd, V: SimdInt<S>> Lanes<S> for V {}

/// A 64-byte vector of cells, with a 16-byte one for the ends of rows.
trait WideLanes<S: Simd>:
    SimdInt<S, ByteVector = u8x64<S>, Block: SimdInt<S, ByteVector = u8x16<S>>>
{
}

impl<S: Simd, V> WideLanes<S> for V where
    V: SimdInt<S, ByteVector = u8x64<S>, Block: SimdInt<S, ByteVector = u8x16<S>>>
{
}

/// Whole vectors at a time. The last of a row overlap those before them.
impl Encoding {
    #[inline(always)]
    fn check_vectors<S: Simd, V: WideLanes<S>>(&self, simd: S, cells: &[u8]) -> bool {
        let (Some(first), Some(last)) = (cells.first_chunk::<64>(), cells.last_chunk::<64>())
        else {
            return self.check_blocks::<S, V>(simd, cells);
        };
        let (zero, one) = (V::repeat(simd, self.zero), V::repeat(simd, self.one));
        // Whole cache lines are read fastest.
        let skipped = cells.as_ptr().addr().wrapping_neg() % 64 / V::SIZE * V::SIZE;
        let lines: &[[u8; 64]] = cells[skipped..].as_chunks().0;
        let none = V::repeat(simd, 0);
        let faults = if self.sign == 0 {
            let mut seen = (V::read(simd, first) ^ zero) | (V::read(simd, last) ^ zero);
            for_each_line::<S>(
                lines,
                #[inline(always)]
                |line| seen |= V::read(simd, line) ^ zero,
            );
            seen & !(one ^ zero)
        } else {
            let (unsigned, mut faults) = (V::repeat(simd, !self.sign), none);
            for lines in [lines, &[*first, *last]] {
                for_each_line::<S>(
                    lines,
                    #[inline(always)]
                    |line| {
                        let vector = V::read(simd, line);
                        faults |= vector.simd_eq(one).select(none, vector & unsigned);
                    },
                );
            }
            faults
        };
        faults.simd_eq(none).all_true()
    }

    #[inline(always)]
    fn check_blocks<S: Simd, V: WideLanes<S>>(&self, simd: S, cells: &[u8]) -> bool {
        let Some(last) = cells.len().checked_sub(16) else {
            return self.check_each(cells, V::SIZE);
        };
        let (zero, one) = (V::Block::repeat(simd, self.zero), V::Block::repeat(simd, self.one));
        let (unsigned, mut valid) = (V::Block::repeat(simd, !self.sign), true);
        for at in [0, 16, 32, 48] {
            let block = V::Block::read(simd, &cells[at.min(last)..]);
            valid &= (block.simd_eq(one) | (block & unsigned).simd_eq(zero)).all_true();
        }
        valid
    }

    #[inline(always)]
    fn pack_vectors<S: Simd, V: WideLanes<S>>(&self, simd: S, cells: &[u8], words: &mut [u64]) {
        let (live, count) = (V::live(simd, self), cells.len() / V::SIZE);
        let Some(last) = cells.len().checked_sub(64 * V::SIZE) else {
            if !cells.is_empty() {
                words[0] = self.pack_blocks::<S, V>(simd, cells);
            }
            return;
        };
        for (cells, word) in cells.chunks_exact(64 * V::SIZE).zip(&mut words[..count / 64]) {
            prefetch(cells.as_ptr().wrapping_add(BYTES_AHEAD), cells.len());
            *word = V::pack_word(simd, cells, live);
        }
        if !count.is_multiple_of(64) {
            words[count / 64] = V::pack_word(simd, &cells[last..], live) >> (64 - count % 64);
        }
    }

    /// Packs fewer than 64 cells.
    #[inline(always)]
    fn pack_blocks<S: Simd, V: WideLanes<S>>(&self, simd: S, cells: &[u8]) -> u64 {
        let Some(last) = cells.len().checked_sub(16) else { return self.pack_each(cells, V::SIZE) };
        let live = V::Block::live(simd, self);
        let mut word = V::Block::pack(simd, &cells[last..], live) << (last / V::SIZE);
        for at in (0..last).step_by(16) {
            word |= V::Block::pack(simd, &cells[at..], live) << (at / V::SIZE);
        }
        word
    }

    #[inline(always)]
    fn unpack_vectors<S: Simd, V: WideLanes<S>>(&self, simd: S, words: &[u64], cells: &mut [u8]) {
        let one = V::repeat(simd, self.one);
        let count = cells.len() / V::SIZE;
        let Some(last) = cells.len().checked_sub(64 * V::SIZE) else {
            return self.unpack_blocks::<S, V>(simd, words.first().copied().unwrap_or(0), cells);
        };
        for (cells, &word) in cells.chunks_exact_mut(64 * V::SIZE).zip(&words[..count / 64]) {
            V::unpack_word(simd, word, one, cells);
        }
        if !count.is_multiple_of(64) {
            let word =
                words[count / 64 - 1] >> (count % 64) | words[count / 64] << (64 - count % 64);
            V::unpack_word(simd, word, one, &mut cells[last..]);
        }
    }

    /// Unpacks fewer than 64 cells.
    #[inline(always)]
    fn unpack_blocks<S: Simd, V: WideLanes<S>>(&self, simd: S, word: u64, cells: &mut [u8]) {
        let Some(last) = cells.len().checked_sub(16) else {
            return self.unpack_each(word, cells, V::SIZE);
        };
        let one = V::Block::repeat(simd, self.one);
        for at in (0..last).step_by(16) {
            V::Block::unpack(simd, word >> (at / V::SIZE), one, &mut cells[at..]);
        }
        V::Block::unpack(simd, word >> (last / V::SIZE), one, &mut cells[last..]);
    }
}

/// Visits the lines in blocks from the last to the first, which leaves the start in the cache for
/// whoever reads next. A block is read in eight places at once: on Zen 3 that takes a quarter less
/// time than one place does, with or without prefetching. AVX-512 reads in one, as was tuned on Zen 5.
#[inline(always)]
fn for_each_line<S: Simd>(mut lines: &[[u8; 64]], mut visit: impl FnMut(&[u8; 64])) {
    /// An odd number, so that the places fall in different sets of the cache.
    const LINES_A_PLACE: usize = 517;
    while S::u64s::LEN < 8
        && let Some((rest, block)) = lines.split_last_chunk::<{ 8 * LINES_A_PLACE }>()
    {
        for line in (0..LINES_A_PLACE).rev() {
            for place in 0..8 {
                visit(&block[place * LINES_A_PLACE + line]);
            }
        }
        lines = rest;
    }
    for line in lines.iter().rev() {
        prefetch(line.as_ptr().wrapping_sub(2 * BYTES_AHEAD), 1);
        visit(line);
    }
}

/// Rows of fewer than 64 cells that lie end to end, to and from a word each. Each row is handled by
/// whole vectors that run on into the rows after it, so these stop short of the last few rows, and
/// return how many they did.
impl Encoding {
    #[inline(always)]
    pub(super) fn pack_subword_rows<S: Simd>(
        &self,
        simd: S,
        cells: &[u8],
        width: usize,
        words: &mut [u64],
    ) -> usize {
        by_size!(self.pack_overlapping::<S>(simd, cells, width, words) else 0)
    }

    #[inline(always)]
    pub(super) fn unpack_subword_rows<S: Simd>(
        &self,
        simd: S,
        words: &[u64],
        width: usize,
        cells: &mut [u8],
    ) -> usize {
        by_size!(self.unpack_overlapping::<S>(simd, words, width, cells) else 0)
    }

    #[inline(always)]
    fn pack_overlapping<S: Simd, V: WideLanes<S>>(
        &self,
        simd: S,
        cells: &[u8],
        width: usize,
        words: &mut [u64],
    ) -> usize {
        let (live, rows) =
            (V::live(simd, self), words.len().saturating_sub(V::LEN.div_ceil(width)));
        for (y, word) in words[..rows].iter_mut().enumerate() {
            prefetch(cells.as_ptr().wrapping_add(y * width * V::SIZE + BYTES_AHEAD), 1);
            let mut bits = 0;
            for part in 0..if V::SIZE == 1 { 1 } else { width.div_ceil(V::LEN) } {
                let cells = &cells[y * width * V::SIZE + 64 * part..];
                bits |= V::pack(simd, cells, live) << (part * V::LEN);
            }
            *word = bits & last_word_mask(width);
        }
        rows
    }

    #[inline(always)]
    fn unpack_overlapping<S: Simd, V: WideLanes<S>>(
        &self,
        simd: S,
        words: &[u64],
        width: usize,
        cells: &mut [u8],
    ) -> usize {
        let one = V::repeat(simd, self.one);
        let rows = words.len().saturating_sub(V::LEN.div_ceil(width));
        for (y, word) in words[..rows].iter().enumerate() {
            for part in 0..if V::SIZE == 1 { 1 } else { width.div_ceil(V::LEN) } {
                let cells = &mut cells[y * width * V::SIZE + 64 * part..];
                V::unpack(simd, word >> (part * V::LEN), one, cells);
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
