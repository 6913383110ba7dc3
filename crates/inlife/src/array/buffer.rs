//! The fixed buffer through which one generation streams.

use crate::kernel::CacheLine;
use std::cell::RefCell;

/// Its length: 81 KiB, which is five rows of 16,384 bytes and their padding.
pub const BUFFER_LINES: usize = 5 * 258;

thread_local! {
    /// It is not on the stack, since clearing it there takes longer than stepping a small board.
    static BUFFER: RefCell<[CacheLine; BUFFER_LINES]> = const { RefCell::new([CacheLine([0; _]); _]) };
}

/// Lends `work` this thread's buffer, as its last user left it.
#[inline]
pub fn with_buffer(work: impl FnOnce(&mut [CacheLine; BUFFER_LINES])) {
    BUFFER.with_borrow_mut(work);
}
