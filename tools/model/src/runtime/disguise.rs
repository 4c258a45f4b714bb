//! Has ROCr take a gfx90a for a gfx942, while HIP and the program see a gfx90a.
//!
//! For a gfx90a, ROCr installs a trap handler, and its hook aborts at that call. So the topology describes a gfx942.
//! The names that ROCr gives to HIP, and the code objects that HIP gives to ROCr, are changed on their way.

use std::slice;

use super::interpose::{GetInfo, Handle, SUCCESS, Status, rocr};
use crate::settings::SETTINGS;

const MODELLED: &str = "gfx90a";
const DESCRIBED: &str = "gfx942";

// Attributes of an instruction set.
const ISA_NAME_LENGTH: u32 = 0;
const ISA_NAME: u32 = 1;

/// The byte of an ELF header that names the GPU, and its value for `DESCRIBED`.
const MACHINE_OFFSET: usize = 48;
const DESCRIBED_MACHINE: u8 = 0x4c;

type CreateReader = unsafe extern "C" fn(*const u8, usize, *mut Handle) -> Status;

fn is_disguised() -> bool {
    SETTINGS.gpu == MODELLED
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_isa_get_info_alt(isa: Handle, attribute: u32, value: *mut u8) -> Status {
    let get_info = rocr!(c"hsa_isa_get_info_alt": GetInfo);
    // SAFETY: the arguments are the caller's.
    let status = unsafe { get_info(isa, attribute, value.cast()) };
    if status != SUCCESS || attribute != ISA_NAME || !is_disguised() {
        return status;
    }
    let mut length = 0u32;
    // SAFETY: the length is a `u32`, and ROCr has just written a name of that many bytes.
    let name = unsafe {
        get_info(isa, ISA_NAME_LENGTH, (&raw mut length).cast());
        slice::from_raw_parts_mut(value, length as usize)
    };
    let renamed = String::from_utf8_lossy(name).replace(DESCRIBED, MODELLED);
    name.copy_from_slice(renamed.as_bytes());
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_code_object_reader_create_from_memory(
    mut code: *const u8,
    size: usize,
    reader: *mut Handle,
) -> Status {
    if is_disguised() {
        // SAFETY: the caller's code object has that size.
        let mut copy = unsafe { slice::from_raw_parts(code, size) }.to_vec();
        copy[MACHINE_OFFSET] = DESCRIBED_MACHINE;
        // The reader keeps the pointer.
        code = copy.leak().as_ptr();
    }
    let create = rocr!(c"hsa_code_object_reader_create_from_memory": CreateReader);
    // SAFETY: the arguments are the caller's, or a copy that is never freed.
    unsafe { create(code, size, reader) }
}
