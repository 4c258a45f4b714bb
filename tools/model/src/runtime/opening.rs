//! Keeps ROCr from clearing gigabytes as it opens the driver.
//!
//! Under the hook, `hsaKmtOpenKFD` takes the number of nodes from a variable that it never set, and
//! clears a table with a byte for each: up to 4 GiB, which takes seconds. It reads only the bytes of
//! the real nodes, so the model cuts that one `memset` short.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::hint::black_box;

/// Far more than there are nodes, and than anything else that ROCr clears at that time.
const LONGEST_CLEARED: usize = 1 << 20;

thread_local! {
    static IS_OPENING: Cell<bool> = const { Cell::new(false) };
}

/// Says whether this thread is opening the driver.
pub fn set(is_opening: bool) {
    IS_OPENING.set(is_opening);
}

unsafe extern "C" {
    /// The C library's `memset` under another name. It also takes the size of the destination.
    fn __memset_chk(to: *mut c_void, byte: c_int, len: usize, room: usize) -> *mut c_void;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memset(to: *mut c_void, byte: c_int, mut len: usize) -> *mut c_void {
    if len > LONGEST_CLEARED && IS_OPENING.get() {
        len = LONGEST_CLEARED;
    }
    // SAFETY: the arguments are the caller's. If the compiler saw the room, it would call `memset`.
    unsafe { __memset_chk(to, byte, len, black_box(len)) }
}
