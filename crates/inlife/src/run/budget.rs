//! The memory limit: one count of the bytes that are left, from which every large buffer reserves.
//!
//! The count belongs to the thread for as long as a call lasts, and is not passed as an argument.
//! So a buffer can give its bytes back when it is dropped, and no code can allocate one without it.

use crate::{Error, Result};
use std::cell::Cell;

const UNLIMITED: Budget = Budget { limit: None, room: i64::MAX / 2 };

thread_local! {
    static BUDGET: Cell<Budget> = const { Cell::new(UNLIMITED) };
}

/// A memory limit, and the part of it that is not reserved.
#[derive(Clone, Copy)]
pub struct Budget {
    limit: Option<usize>,
    room: i64,
}

/// Calls `work`, in which all that inlife allocates must fit in `max_memory` bytes together. What
/// does not fit fails with [`Error::OutOfMemory`] before it is allocated. `None` adds no limit.
///
/// This limits several calls at once, and those that take no [`Options`](crate::Options).
///
/// ```
/// use inlife::{Board, Error, with_memory_limit};
///
/// let copy = with_memory_limit(Some(3 << 20), || Board::new(4096, 4096)?.try_clone());
/// assert!(matches!(copy, Err(Error::OutOfMemory { .. })));
/// ```
pub fn with_memory_limit<T>(max_memory: Option<usize>, work: impl FnOnce() -> T) -> T {
    let _scope = Scope::enter(max_memory, 0);
    work()
}

/// Keeps a budget in force until it is dropped. What is still reserved then passes to the outer one.
pub struct Scope {
    outer_limit: Option<usize>,
    withheld: i64,
}

impl Scope {
    /// For work on cells that already take `held` bytes of `limit`.
    #[inline]
    pub fn enter(limit: Option<usize>, held: usize) -> Option<Self> {
        Some(Budget { limit, room: signed(limit?) - signed(held) }.enter())
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        BUDGET.set(Budget { limit: self.outer_limit, room: BUDGET.get().room + self.withheld });
    }
}

impl Budget {
    /// An equal share of this thread's budget, for each of `count` threads.
    pub fn share(count: usize) -> Self {
        Self { room: BUDGET.get().room / count as i64, ..BUDGET.get() }
    }

    /// Makes this the thread's budget, unless that is already tighter.
    pub fn enter(self) -> Scope {
        let outer = BUDGET.get();
        BUDGET.set(if self.room < outer.room { self } else { outer });
        Scope { outer_limit: outer.limit, withheld: (outer.room - self.room).max(0) }
    }
}

/// Lifts this thread's limit until the result is dropped, so that it can do another caller's work.
#[cfg(feature = "threads")]
pub fn suspend() -> impl Sized {
    struct Suspended(Budget);
    impl Drop for Suspended {
        fn drop(&mut self) {
            BUDGET.set(self.0);
        }
    }
    Suspended(BUDGET.replace(UNLIMITED))
}

/// The memory limit that is in force.
pub fn limit() -> Option<usize> {
    BUDGET.get().limit
}

/// The bytes that can still be reserved.
pub fn room() -> usize {
    usize::try_from(BUDGET.get().room.max(0)).unwrap_or(usize::MAX)
}

/// Fails unless this many more bytes could be reserved.
#[inline]
pub fn check(bytes: usize) -> Result<()> {
    if bytes <= room() { Ok(()) } else { Err(Error::out_of_memory(bytes, limit())) }
}

/// Bytes that are taken from the budget, until this is dropped. A [`Buffer`](super::buffer::Buffer)
/// has its own; for any other large collection, hold one beside it.
#[derive(Default)]
pub struct Reservation(usize);

impl Reservation {
    pub fn new(bytes: usize) -> Result<Self> {
        check(bytes)?;
        Ok(Self::regardless(bytes))
    }

    /// For memory that is already taken. If it is over the limit, later reservations fail.
    pub fn regardless(bytes: usize) -> Self {
        add_room(-signed(bytes));
        Self(bytes)
    }

    pub fn bytes(&self) -> usize {
        self.0
    }

    /// Reserves more, if it holds fewer than this many bytes.
    #[inline]
    pub fn grow_to(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.0 {
            check(bytes - self.0)?;
            *self = Self::regardless(bytes);
        }
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        add_room(signed(self.0));
    }
}

fn add_room(bytes: i64) {
    BUDGET.set(Budget { room: BUDGET.get().room + bytes, ..BUDGET.get() });
}

/// Caps a size at 2^60, which no machine has, so that sums of sizes cannot overflow.
fn signed(bytes: usize) -> i64 {
    (bytes as u64).min(1 << 60) as i64
}
