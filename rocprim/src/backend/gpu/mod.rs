//! The GPU back end: calls to the shim, which is the same C interface on either vendor.

mod arguments;
mod budget;
mod cache;
mod closure;
mod device;
mod elementwise;
mod event;
mod histogram;
mod idle;
mod measuring;
mod memory;
mod merge;
mod permute;
mod pool;
mod programs;
mod queue;
mod reduce;
mod runs;
mod sample;
mod scan;
mod scratch;
mod search;
mod segments;
mod select;
mod sort;
mod stream;
mod top;
mod transpose;
mod tuning;

use std::ffi::{CStr, c_char};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rocprim_sys as sys;

pub(crate) use device::{best_index, build_info, count, open};
pub(crate) use queue::{GpuJob, GpuQueue};
pub(crate) use tuning::choices;

use crate::{Error, Result};

/// No lock here guards state that a panic could leave half-changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
/// `text` points to a NUL-terminated string.
unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller promises it.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Turns the status of this thread's last shim call into a result.
fn check(status: sys::rocprim_shim_status) -> Result<()> {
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
fn check_allocation(status: sys::rocprim_shim_status, bytes: usize) -> Result<()> {
    if status == sys::ROCPRIM_SHIM_OUT_OF_MEMORY {
        Err(Error::OutOfMemory { bytes })
    } else {
        check(status)
    }
}
