//! Copying cells between rows at any offset. A row has 64 cells a word, with the leftmost in bit 0.

/// The cells of `word` moved `by` columns to the right, or to the left if that is negative.
#[inline(always)]
pub fn shifted(word: u64, by: i64) -> u64 {
    word << by.max(0) >> (-by).max(0)
}

/// The 64 cells of `row` from column `x` on. Those beyond its ends are dead.
#[inline(always)]
pub fn word_at(row: &[u64], x: i64) -> u64 {
    let word = |at: i64| usize::try_from(at).ok().and_then(|at| row.get(at)).map_or(0, |&it| it);
    ((u128::from(word((x >> 6) + 1)) << 64 | u128::from(word(x >> 6))) >> (x & 63)) as u64
}

/// Brings to life the live cells of `word`, from column `x` on, except any beyond the ends of `row`.
#[inline(always)]
pub fn paint_word(row: &mut [u64], x: i64, word: u64) {
    let cells = u128::from(word) << (x & 63);
    for (at, part) in [(x >> 6, cells as u64), ((x >> 6) + 1, (cells >> 64) as u64)] {
        if let Some(word) = usize::try_from(at).ok().and_then(|at| row.get_mut(at)) {
            *word |= part;
        }
    }
}

/// Calls `visit(x, length)` for each whole run of live cells in a row. Its words come from left to
/// right, each after the column of its first cell, and empty ones may be left out.
#[inline(always)]
pub fn for_each_run<E>(
    words: impl Iterator<Item = (u64, u64)>,
    mut visit: impl FnMut(u64, u64) -> Result<(), E>,
) -> Result<(), E> {
    // The last run is held back, since the next word may continue it.
    let (mut start, mut end) = (0, 0);
    for (x, word) in words {
        let (mut firsts, mut lasts) = (word & !(word << 1), word & !(word >> 1));
        while firsts != 0 {
            let first = x.wrapping_add(firsts.trailing_zeros().into());
            if first != end {
                if end != 0 {
                    visit(start, end - start)?;
                }
                start = first;
            }
            end = x.wrapping_add(u64::from(lasts.trailing_zeros()) + 1);
            (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
        }
    }
    if end == 0 { Ok(()) } else { visit(start, end - start) }
}

/// The bits of a row's last word that hold cells.
#[inline(always)]
pub fn last_word_mask(width: usize) -> u64 {
    u64::MAX >> (width.wrapping_neg() % 64)
}

/// The index of each set bit, from the lowest up.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
