//! Taking a machine-sized part of a number of generations, which may be of any size.

use num_traits::ToPrimitive;

/// `count`, or `most` if that is less.
#[inline]
pub(crate) fn at_most(count: &impl ToPrimitive, most: u64) -> u64 {
    count.to_u64().map_or(most, |count| count.min(most))
}
