//! Mirroring 64×64 cells, or 32×32, about their diagonal.

/// Bit `x` of word `y` changes places with bit `y` of word `x`.
#[inline(always)]
pub fn transpose<const SIDE: usize>(square: &mut [u64; SIDE]) {
    if SIDE == 64 {
        swap_quarters::<32>(square);
    }
    swap_quarters::<16>(square);
    swap_quarters::<8>(square);
    swap_quarters::<4>(square);
    swap_quarters::<2>(square);
    swap_quarters::<1>(square);
}

/// Swaps the north-east and the south-west quarter of every square whose quarters have this side.
#[inline(always)]
fn swap_quarters<const SIDE: usize>(square: &mut [u64]) {
    let west_halves = u64::MAX / ((1 << SIDE) + 1);
    for [upper, lower] in square.as_chunks_mut::<SIDE>().0.as_chunks_mut().0 {
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let change = (*upper >> SIDE ^ *lower) & west_halves;
            *upper ^= change << SIDE;
            *lower ^= change;
        }
    }
}
