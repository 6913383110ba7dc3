//! Whether a signal is ignored.
//!
//! This is the command's only `unsafe`. Neither the standard library nor `signal-hook` can read
//! what a signal does without also changing it.

use std::ffi::c_int;

#[cfg(unix)]
#[expect(unsafe_code)]
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: All zeros is a valid value of this C structure. With no new action, the call changes
    // nothing, and only writes the present action to the structure.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows does not call a handler if the parent has turned Ctrl-C off.
#[cfg(not(unix))]
pub fn is_ignored(_signal: c_int) -> bool {
    false
}
