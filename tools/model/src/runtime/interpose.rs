//! Calls from HIP to ROCr that the model stands between, through `LD_PRELOAD`.
//!
//! The hook does not give the exact size of an allocation or the name of a kernel, and under it ROCr
//! has no product name and no clock. Each function here has the contract of ROCr's of that name.

use std::ffi::{c_char, c_void};
use std::ptr;

use super::signal::Signal;
use super::{hook, kernels};
use crate::memory::global;
use crate::settings::SETTINGS;

pub type Status = u32;
pub type Handle = u64;
pub const SUCCESS: Status = 0;

// Attributes of an agent, a memory pool and a symbol.
const PRODUCT_NAME: u32 = 0xA009;
const PRODUCT_NAME_BYTES: usize = 64;
const POOL_LOCATION: u32 = 17;
const LOCATION_GPU: u32 = 1;
const NAME_LENGTH: u32 = 1;
const NAME: u32 = 2;
const KERNEL_OBJECT: u32 = 22;

pub type GetInfo = unsafe extern "C" fn(Handle, u32, *mut c_void) -> Status;
type Allocate = unsafe extern "C" fn(Handle, usize, u32, *mut *mut u8) -> Status;

/// ROCr's function of that name and type.
macro_rules! rocr {
    ($name:literal: $type:ty) => {{
        const ROCR: &std::ffi::CStr = c"libhsa-runtime64.so.1";
        static FUNCTION: std::sync::LazyLock<$type> = std::sync::LazyLock::new(|| {
            // SAFETY: the types are those of ROCr's headers.
            unsafe { crate::runtime::library::function(ROCR, $name) }
        });
        *FUNCTION
    }};
}
pub(super) use rocr;

/// How the suite knows that it runs on the model.
#[unsafe(no_mangle)]
extern "C" fn gpu_model_is_present() {}

#[unsafe(no_mangle)]
extern "C" fn hsa_init() -> Status {
    let status = rocr!(c"hsa_init": extern "C" fn() -> Status)();
    // The program would otherwise find no GPU, or a real one, and go on.
    if !hook::has_been_used() {
        crate::stop(
            "ROCr did not load the model: it lacks the hook for a software model, or the hook's \
             interface has changed. The model implements version 0.4, which ROCm 7.2 has.",
        );
    }
    status
}

/// HIP calls this as the process ends. ROCr's own destroys events that another of its threads may be
/// about to set. A driver ignores that, but the hook aborts.
#[unsafe(no_mangle)]
extern "C" fn hsa_shut_down() -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_agent_get_info(
    agent: Handle,
    attribute: u32,
    value: *mut c_void,
) -> Status {
    let get_info = rocr!(c"hsa_agent_get_info": GetInfo);
    // SAFETY: the arguments are the caller's.
    let status = unsafe { get_info(agent, attribute, value) };
    if status == SUCCESS && attribute == PRODUCT_NAME {
        let name = format!("Model of {}, on the CPU\0", SETTINGS.gpu);
        assert!(name.len() <= PRODUCT_NAME_BYTES);
        // SAFETY: the value of that attribute has room for it.
        unsafe {
            ptr::copy_nonoverlapping(name.as_ptr().cast::<c_char>(), value.cast(), name.len())
        };
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_memory_pool_allocate(
    pool: Handle,
    size: usize,
    flags: u32,
    result: *mut *mut u8,
) -> Status {
    let allocate = rocr!(c"hsa_amd_memory_pool_allocate": Allocate);
    let get_pool_info = rocr!(c"hsa_amd_memory_pool_get_info": GetInfo);
    // SAFETY: the arguments are the caller's.
    let status = unsafe { allocate(pool, size, flags, result) };
    if status != SUCCESS {
        return status;
    }
    let mut location = 0;
    // SAFETY: the location is a `u32`, and the new memory has no other user yet. Memory on the GPU is
    // mapped into the aperture at once, and memory on the host is mapped at its own address.
    unsafe {
        get_pool_info(pool, POOL_LOCATION, (&raw mut location).cast());
        let address = (*result).addr() as u64;
        global::add(address, size as u64);
        let memory = if location == LOCATION_GPU { global::pointer(address) } else { *result };
        global::fill_with_noise(memory, size);
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_executable_symbol_get_info(
    symbol: Handle,
    attribute: u32,
    value: *mut c_void,
) -> Status {
    let get_info = rocr!(c"hsa_executable_symbol_get_info": GetInfo);
    // SAFETY: the arguments are the caller's.
    let status = unsafe { get_info(symbol, attribute, value) };
    if status == SUCCESS && attribute == KERNEL_OBJECT {
        let mut length = 0u32;
        // SAFETY: the length is a `u32`, the name has that many bytes, and the object is a `u64`.
        unsafe {
            get_info(symbol, NAME_LENGTH, (&raw mut length).cast());
            let mut name = vec![0u8; length as usize + 1];
            get_info(symbol, NAME, name.as_mut_ptr().cast());
            kernels::add(value.cast::<u64>().read_unaligned(), &name);
        }
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_profiling_get_dispatch_time(
    _agent: Handle,
    signal: Handle,
    times: &mut [u64; 2],
) -> Status {
    // SAFETY: the caller's signal is live.
    *times = unsafe { Signal::from_handle(signal) }.map_or([0; 2], Signal::times);
    SUCCESS
}
