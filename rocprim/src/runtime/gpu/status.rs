//! Converts the shim's status codes and strings.

use std::ffi::{CStr, c_char};

use rocprim_sys as sys;

use crate::{Error, Result};

/// # Safety
/// `text` points to a NUL-terminated string.
pub(super) unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller guarantees that `text` is a NUL-terminated string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Turns the status of this thread's last shim call into a result.
pub(crate) fn check(status: sys::rocprim_shim_status) -> Result<()> {
    if status == sys::ROCPRIM_SHIM_OK {
        return Ok(());
    }
    // SAFETY: the shim returns a string that is valid until this thread's next call.
    let message = unsafe { string(sys::rocprim_shim_last_error()) };
    Err(match status {
        sys::ROCPRIM_SHIM_NO_CODE => Error::UnsupportedGpu(message),
        sys::ROCPRIM_SHIM_INVALID_ARGUMENT => Error::InvalidArgument(message),
        sys::ROCPRIM_SHIM_NO_COMPILER => Error::NoCompiler(message),
        sys::ROCPRIM_SHIM_OUT_OF_MEMORY => Error::OutOfMemory { bytes: 0 },
        _ => Error::Runtime(message),
    })
}

/// As [`check`], for an allocation of `bytes`.
pub(super) fn check_allocation(status: sys::rocprim_shim_status, bytes: usize) -> Result<()> {
    if status == sys::ROCPRIM_SHIM_OUT_OF_MEMORY {
        Err(Error::OutOfMemory { bytes })
    } else {
        check(status)
    }
}
