//! The controls of the emulator in `tools/emulator/`, if the program is linked to it.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;

use anyhow::Result;
use rocprim::BuildInfo;

use crate::harness::needs;

#[cfg(target_os = "linux")]
pub(crate) fn symbol(name: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn symbol(_name: &CStr) -> *mut c_void {
    std::ptr::null_mut()
}

pub fn is_present() -> bool {
    !symbol(c"simt_fail").is_null()
}

/// Skips the test unless the emulator's GPUs are discrete where no variable says otherwise. A gfx1151 never is.
pub fn needs_discrete_gpus() -> Result<()> {
    let is_discrete = BuildInfo::get().is_some_and(|build| build.targets[0] != "gfx1151");
    needs(is_present() && is_discrete, "the emulator, as a discrete GPU")
}

/// How often this thread has launched a kernel whose name holds `text`.
pub fn kernel_launches(text: &CStr) -> u64 {
    assert!(is_present());
    type Count = unsafe extern "C" fn(*const c_char) -> u64;
    // SAFETY: that is the function's signature, and it takes a C string.
    unsafe { transmute::<*mut c_void, Count>(symbol(c"simt_count_kernels"))(text.as_ptr()) }
}

/// Runs `work`. Under AddressSanitizer, what it allocates on this thread is not reported if it leaks.
pub fn allowing_leaks<T>(work: impl FnOnce() -> T) -> T {
    let call_if_linked = |name| {
        // SAFETY: that is the signature of both functions, and a null pointer is `None`.
        let function = unsafe { transmute::<*mut c_void, Option<extern "C" fn()>>(symbol(name)) };
        if let Some(function) = function {
            function();
        }
    };
    call_if_linked(c"__lsan_disable");
    let result = work();
    call_if_linked(c"__lsan_enable");
    result
}

/// What the emulator counts, for each thread. Copies include fills by the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Allocation,
    Copy,
    Launch,
    Wait,
    /// Of free memory.
    MemoryQuery,
    /// The launch of a kernel that is not the vendor's. One that fails does nothing, and reports no error.
    OwnKernel,
}

impl Operation {
    /// How many this thread has made.
    pub fn count(self) -> u64 {
        assert!(is_present());
        // SAFETY: that is the function's signature.
        let count =
            unsafe { transmute::<*mut c_void, extern "C" fn(c_int) -> u64>(symbol(c"simt_count")) };
        count(self as c_int)
    }

    /// After `skip` more on this thread, the next `failures` fail.
    pub fn fail(self, skip: u64, failures: u64) {
        assert!(is_present());
        // SAFETY: that is the function's signature.
        let fail = unsafe {
            transmute::<*mut c_void, extern "C" fn(c_int, u64, u64)>(symbol(c"simt_fail"))
        };
        fail(self as c_int, skip, failures);
    }
}
