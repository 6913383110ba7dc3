//! The four ways to combine two sets of cells.

/// Which cells of two patterns to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetOperation {
    /// Those that are alive in either.
    Union,
    /// Those that are alive in both.
    Intersection,
    /// Those that are alive in the first, and not in the second.
    Difference,
    /// Those that are alive in exactly one.
    SymmetricDifference,
}

impl SetOperation {
    /// The operation on 64 cells at once.
    #[inline(always)]
    pub(crate) fn apply(self, first: u64, second: u64) -> u64 {
        match self {
            Self::Union => first | second,
            Self::Intersection => first & second,
            Self::Difference => first & !second,
            Self::SymmetricDifference => first ^ second,
        }
    }

    /// Replaces each word of `first` with the result.
    #[inline]
    pub(crate) fn apply_to_words(self, first: &mut [u64], second: &[u64]) {
        first.iter_mut().zip(second).for_each(|(own, &other)| *own = self.apply(*own, other));
    }

    /// Whether it keeps a cell that only the first has.
    pub(crate) fn keeps_first(self) -> bool {
        self.apply(1, 0) == 1
    }

    /// Whether it keeps a cell that only the second has.
    pub(crate) fn keeps_second(self) -> bool {
        self.apply(0, 1) == 1
    }

    /// The operation that sets the second's cells to this state in the first.
    pub(crate) fn setting(alive: bool) -> Self {
        if alive { Self::Union } else { Self::Difference }
    }
}
