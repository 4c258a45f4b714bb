//! LLVM's disassembler, through comgr: the compiler library that comes with the HIP runtime.
//!
//! It prints lane masks for the target's usual wave width. That does no harm in a kernel of the
//! other width, since the model takes a mask's size from the wave.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;
use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::other_llvm;
use crate::memory::global;
use crate::runtime::library;
use crate::settings::SETTINGS;

const COMGR: &CStr = c"libamd_comgr.so.3";

type ReadCode = unsafe extern "C" fn(u64, *mut u8, u64, &mut Request) -> u64;
type PrintInstruction = unsafe extern "C" fn(*const c_char, &mut Request);
type PrintAddress = extern "C" fn(u64, *mut c_void);
type Create = unsafe extern "C" fn(
    *const c_char,
    ReadCode,
    PrintInstruction,
    PrintAddress,
    &mut u64,
) -> c_int;
type Disassemble = unsafe extern "C" fn(u64, u64, &mut Request, &mut u64) -> c_int;

/// What comgr passes to the callbacks.
struct Request {
    /// The end of the code.
    end: u64,
    text: String,
}

/// # Safety
/// `from` is in the code, and `to` has room for `size` bytes.
unsafe extern "C" fn read_code(from: u64, to: *mut u8, size: u64, request: &mut Request) -> u64 {
    let size = size.min(request.end - from);
    // SAFETY: the caller promises it.
    unsafe { ptr::copy_nonoverlapping(global::pointer(from), to, size as usize) };
    size
}

/// # Safety
/// `text` is a C string.
unsafe extern "C" fn print_instruction(text: *const c_char, request: &mut Request) {
    // SAFETY: the caller promises it.
    request.text = unsafe { CStr::from_ptr(text) }.to_string_lossy().trim().to_owned();
}

extern "C" fn print_address(_address: u64, _request: *mut c_void) {}

/// comgr's handle, and the function that takes it.
static DISASSEMBLER: LazyLock<(u64, Disassemble)> = LazyLock::new(|| {
    let isa = CString::new(format!("amdgcn-amd-amdhsa--{}", SETTINGS.gpu)).expect("a GPU's name");
    let mut handle = 0;
    // SAFETY: the types are those of `amd_comgr.h`, and the name is a C string.
    unsafe {
        let create: Create = library::function(COMGR, c"amd_comgr_create_disassembly_info");
        if create(isa.as_ptr(), read_code, print_instruction, print_address, &mut handle) != 0 {
            crate::stop(format!("this ROCm's LLVM cannot decode {}", SETTINGS.gpu));
        }
        (handle, library::function(COMGR, c"amd_comgr_disassemble_instruction"))
    }
});

thread_local! {
    static OTHER_LLVM: Option<other_llvm::Disassembler> = SETTINGS.llvm.as_deref().map(other_llvm::Disassembler::open);
}

/// The text and size of the instruction at `address`, in a live allocation that ends at `end`.
pub fn disassemble(address: u64, end: u64) -> Result<(String, u64)> {
    let instruction = OTHER_LLVM.with(|other| match other {
        Some(other) => other.instruction_at(address, end),
        None => by_comgr(address, end),
    });
    instruction.with_context(|| format!("LLVM cannot decode the instruction at {address:#x}"))
}

fn by_comgr(address: u64, end: u64) -> Option<(String, u64)> {
    let (handle, disassemble) = *DISASSEMBLER;
    let mut request = Request { end, text: String::new() };
    let mut size = 0;
    // SAFETY: the callbacks read only as far as `end`.
    let status = unsafe { disassemble(handle, address, &mut request, &mut size) };
    (status == 0).then_some((request.text, size))
}
