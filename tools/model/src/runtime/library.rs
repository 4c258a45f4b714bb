//! Functions of ROCm's libraries, found when they are first needed.
//!
//! The model is preloaded into every process of a command, compilers too, so it links none of them.

use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;

/// # Safety
/// `F` is the type of a pointer to that function.
pub unsafe fn function<F>(library: &CStr, name: &CStr) -> F {
    // SAFETY: both are C strings.
    let address: *mut c_void = unsafe {
        let handle = libc::dlopen(library.as_ptr(), libc::RTLD_NOW);
        if handle.is_null() { handle } else { libc::dlsym(handle, name.as_ptr()) }
    };
    if address.is_null() {
        crate::stop(format!("{name:?} was not found in {library:?}: the model needs ROCm 7.2"));
    }
    // SAFETY: the caller promises it.
    unsafe { transmute_copy(&address) }
}
