//! A register of cells: two, four or eight lanes of 64, as the CPU has it. Unless an engine says
//! otherwise, bit 0 of a lane is its westernmost cell.

use super::gates::{self, Gates};
use super::{Cpu, Wires};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x64};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The number of 64-bit words in the widest vector of any CPU.
pub const MOST_LANES: usize = 8;

/// Memory for vectors of any width, aligned so that none of them spans two cache lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [u64; MOST_LANES]);

/// A vector in memory.
pub type Stored<C> = <<C as Cpu>::Words as SimdBase<<C as Cpu>::Simd>>::Array;

/// A vector in registers. Only the plane's blocks choose other lanes than the CPU's words.
#[derive(Clone, Copy)]
pub struct Vector<C: Cpu, V = <C as Cpu>::Words> {
    pub cpu: C,
    pub lanes: V,
}

impl<C: Cpu> Vector<C> {
    #[cfg_attr(optimised, inline(always))]
    pub fn load(cpu: C, stored: &Stored<C>) -> Self {
        Self { cpu, lanes: C::Words::load_array_ref(cpu.simd(), stored) }
    }

    /// As many of the first `words` as there are lanes.
    #[cfg_attr(optimised, inline(always))]
    pub fn from_slice(cpu: C, words: &[u64]) -> Self {
        Self { cpu, lanes: C::Words::from_slice(cpu.simd(), &words[..C::LANES]) }
    }

    /// The vectors that begin at each of the first three `words`.
    #[inline(always)]
    pub fn three_from(cpu: C, words: &[u64]) -> [Self; 3] {
        let (second, third) = (&words[1..C::LANES + 2], &words[2..C::LANES + 2]);
        [Self::from_slice(cpu, words), Self::from_slice(cpu, second), Self::from_slice(cpu, third)]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(cpu: C, word: u64) -> Self {
        Self { cpu, lanes: C::Words::splat(cpu.simd(), word) }
    }

    /// All ones in one lane, if there is such a lane.
    #[inline(always)]
    pub fn lane(cpu: C, lane: usize) -> Self {
        let numbers = Self::from_slice(cpu, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let (ones, zeros) = (Self::splat(cpu, u64::MAX), Self::splat(cpu, 0));
        numbers.with(numbers.lanes.simd_eq(lane as u64).select(ones.lanes, zeros.lanes))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn stored(self) -> Stored<C> {
        self.lanes.to_array()
    }

    /// Overwrites as many of the first `words` as there are lanes.
    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, words: &mut [u64]) {
        self.lanes.store_slice(&mut words[..C::LANES]);
    }

    /// The first `words`, and the lanes of `rest` where there are none.
    #[inline(always)]
    pub fn load_or(words: &[u64], mut rest: Self) -> Self {
        for lane in 0..C::LANES {
            let Some(&word) = words.get(lane) else { break };
            rest = Self::lane(rest.cpu, lane).select(rest.constant(word), rest);
        }
        rest
    }

    /// Overwrites the first `words`, as far as there are any.
    #[inline(always)]
    pub fn store_what_fits(self, words: &mut [u64]) {
        for lane in 0..C::LANES {
            if let Some(word) = words.get_mut(lane) {
                *word = self.lanes[lane];
            }
        }
    }

    /// Its lanes from lane `by` on, and then those of `next`. The compiler must know `by`.
    #[cfg_attr(optimised, inline(always))]
    pub fn slide(self, next: Self, by: usize) -> Self {
        self.with(match by {
            1 => self.lanes.slide::<1>(next.lanes),
            2 => self.lanes.slide::<2>(next.lanes),
            3 => self.lanes.slide::<3>(next.lanes),
            4 => self.lanes.slide::<4>(next.lanes),
            5 => self.lanes.slide::<5>(next.lanes),
            6 => self.lanes.slide::<6>(next.lanes),
            7 => self.lanes.slide::<7>(next.lanes),
            _ => unreachable!("a slide is shorter than a vector"),
        })
    }

    /// Each cell's west neighbour, given the words to the west of these.
    #[cfg_attr(optimised, inline(always))]
    pub fn west_neighbours(self, west: Self) -> Self {
        C::funnel_left(self, west)
    }

    /// Each cell's east neighbour, given the words to the east of these.
    #[cfg_attr(optimised, inline(always))]
    pub fn east_neighbours(self, east: Self) -> Self {
        C::funnel_right(self, east)
    }

    /// Shifts each lane up by the number in the same lane of `bits`, which is under 64.
    #[inline(always)]
    pub fn shift_up(self, bits: Self) -> Self {
        self.with(self.lanes << bits.lanes)
    }

    /// The same, down.
    #[inline(always)]
    pub fn shift_down(self, bits: Self) -> Self {
        self.with(self.lanes >> bits.lanes)
    }
}

impl<C: Cpu, V: SimdInt<C::Simd>> Vector<C, V> {
    /// Other lanes on the same CPU.
    #[inline(always)]
    pub fn with(self, lanes: V) -> Self {
        Self { lanes, ..self }
    }

    /// How many of its bytes are in each register. A vector may be narrower than one.
    const REGISTER_BYTES: usize =
        if V::ByteVector::LEN < 8 * C::LANES { V::ByteVector::LEN } else { 8 * C::LANES };

    /// The register that begins at byte `at` of it, with zeros beyond its end.
    #[cfg_attr(optimised, inline(always))]
    fn register(self, at: usize) -> Vector<C> {
        let (simd, bytes) = (self.cpu.simd(), self.lanes.to_bytes());
        let own = &bytes.as_slice()[at..at + Self::REGISTER_BYTES];
        let bytes = if const { Self::REGISTER_BYTES == 8 * C::LANES } {
            SimdBase::from_slice(simd, own)
        } else {
            let mut padded = [0; 8 * MOST_LANES];
            padded[..own.len()].copy_from_slice(own);
            SimdBase::from_slice(simd, &padded[..8 * C::LANES])
        };
        Vector { cpu: self.cpu, lanes: C::Words::from_bytes(bytes) }
    }

    /// One stage of a transpose. In each group of `2 × distance` bits, the upper half of `self`
    /// changes places with the lower half of `other`.
    #[inline(always)]
    pub fn swap_halves(self, other: Self, distance: u32) -> (Self, Self) {
        let lower_halves = self.constant(u64::MAX / ((1 << distance) + 1));
        if C::GATES == Gates::TwoInput {
            let change = (self >> distance ^ other) & lower_halves;
            return (self ^ change << distance, other ^ change);
        }
        (lower_halves.select(self, other << distance), lower_halves.select(self >> distance, other))
    }

    /// Bit `j` of each byte of vector `i` changes places with bit `i` of that byte of vector `j`.
    #[inline(always)]
    fn transpose_bytes([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let ((a, b), (c, d)) = (a.swap_halves(b, 1), c.swap_halves(d, 1));
        let ((e, f), (g, h)) = (e.swap_halves(f, 1), g.swap_halves(h, 1));
        let ((a, c), (b, d)) = (a.swap_halves(c, 2), b.swap_halves(d, 2));
        let ((e, g), (f, h)) = (e.swap_halves(g, 2), f.swap_halves(h, 2));
        let ((a, e), (b, f)) = (a.swap_halves(e, 4), b.swap_halves(f, 4));
        let ((c, g), (d, h)) = (c.swap_halves(g, 4), d.swap_halves(h, 4));
        [a, b, c, d, e, f, g, h]
    }

    /// Turns each cell's address into a byte, so that a byte shuffle looks up many cells at once.
    #[cfg_attr(optimised, inline(always))]
    fn look_up_bytes(table: &[u8; 64], [a, b, c, d, e, f]: [Self; 6]) -> [Self; 8] {
        let (simd, zero, length) = (a.cpu.simd(), a.constant(0), V::ByteVector::LEN);
        let table = u8x64::load_array_ref(simd, table);
        let mut bytes = Self::transpose_bytes([a, b, c, d, e, f, zero, zero]);
        for vector in &mut bytes {
            // The shuffle wants as many addresses as entries. The compiler drops the spare ones.
            let mut addresses = [0; 64];
            vector.lanes.to_bytes().store_slice(&mut addresses[..length]);
            let entries = table.swizzle_dyn(u8x64::load_array(simd, addresses));
            vector.lanes = V::from_bytes(SimdBase::from_slice(simd, &entries.as_slice()[..length]));
        }
        Self::transpose_bytes(bytes)
    }

    /// Without such a shuffle that is thousands of instructions, so every engine calls one copy.
    #[inline(never)]
    fn look_up_bytes_apart(table: &[u8; 64], address: &[Self; 6]) -> [Self; 8] {
        Self::look_up_bytes(table, *address)
    }
}

impl<C: Cpu, V: SimdInt<C::Simd>> Wires for Vector<C, V> {
    const GATES: Gates = C::GATES;

    #[inline(always)]
    fn constant(self, bits: u64) -> Self {
        let lowest = bits & u64::MAX >> (64 - 8 * size_of::<V::Element>());
        self.with(V::splat(self.cpu.simd(), lowest.try_into().expect("it is as long as a lane")))
    }

    #[cfg_attr(optimised, inline(always))]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        if const { matches!(C::GATES, Gates::TwoInput) } {
            return gates::from_two_input_gates::<TABLE, _>(a, b, c);
        }
        let mut bytes = a.lanes.to_bytes();
        for register in 0..V::ByteVector::LEN / Self::REGISTER_BYTES {
            let (at, length) = (register * Self::REGISTER_BYTES, Self::REGISTER_BYTES);
            let output =
                C::gate::<TABLE>([a.register(at), b.register(at), c.register(at)]).lanes.to_bytes();
            let place = &mut bytes.as_mut_slice()[at..at + length];
            match const { Self::REGISTER_BYTES == 8 * C::LANES } {
                true => output.store_slice(place),
                false => place.copy_from_slice(&output.as_slice()[..length]),
            }
        }
        a.with(V::from_bytes(bytes))
    }

    #[cfg_attr(optimised, inline(always))]
    fn look_up(table: &[u8; 64], address: [Self; 6]) -> [Self; 8] {
        match C::HAS_BYTE_SHUFFLE {
            true => Self::look_up_bytes(table, address),
            false => Self::look_up_bytes_apart(table, &address),
        }
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident($($other:ident: $type:ty)?) => $($operand:expr)?;)*) => {$(
        impl<C: Cpu, V: SimdInt<C::Simd>> $operator$(<$type>)? for Vector<C, V> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self $(, $other: $type)?) -> Self {
                self.with($operator::$method(self.lanes $(, $operand)?))
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd::bitand(other: Self) => other.lanes;
    BitOr::bitor(other: Self) => other.lanes;
    BitXor::bitxor(other: Self) => other.lanes;
    Not::not() => ;
    Shl::shl(bits: u32) => bits;
    Shr::shr(bits: u32) => bits;
}
