//! What a pattern does in the end, as [`Pattern::classify`](crate::Pattern::classify) reports it.

use num_bigint::BigUint;
use std::fmt;

/// What a pattern does in the end. It prints as one word in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No live cell is left.
    Dies,
    /// It no longer changes.
    Still,
    /// It repeats where it is. On a bounded board, so does a glider that goes round a torus.
    Oscillator,
    /// It repeats, further on each time.
    Spaceship,
    /// It did none of these within the limit.
    #[default]
    Unknown,
    /// On the plane, it is objects that never interact again, some of which fly away from the others.
    Ash,
    /// On the plane, it grows for ever at a steady rate, from a source that stays where it is.
    Gun,
    /// The same, from a source that moves.
    Puffer,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Dies => "dies",
            Self::Still => "still",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Ash => "ash",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Unknown => "unknown",
        })
    }
}

/// What [`Pattern::classify`](crate::Pattern::classify) found. Whatever does not apply is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classification {
    /// What the pattern does in the end.
    pub kind: Kind,
    /// The generations from one repeat to the next; 1 for a still life.
    pub period: Option<u64>,
    /// How far a spaceship or a puffer moves in a period, to the right and down.
    pub displacement: Option<(i64, i64)>,
    /// The first generation of its final state, from the pattern's present one on.
    pub settles_at: Option<BigUint>,
    /// Catagolue's name for what it settles into, if that does the same on the plane, has at most
    /// 10,000 cells in each phase, and spans at most 10,000.
    pub apgcode: Option<String>,
}

impl Classification {
    /// The usual limit of the search, in generations.
    pub const DEFAULT_LIMIT: u64 = 20_000;
}
