//! The disassembler of the LLVM that `MODEL_LLVM` names, for code from a newer compiler than the runtime's.
//!
//! Clang 23 addresses halves of registers on gfx12, in encodings that LLVM 22 does not decode for that GPU.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null;

use crate::memory::global;
use crate::runtime::library;
use crate::settings::SETTINGS;

/// Longer than the text of any instruction.
const TEXT_BYTES: usize = 512;

type Context = *mut c_void;
/// The last four arguments are for symbols, which the model does not want.
type Create = unsafe extern "C" fn(
    *const c_char,
    *const c_char,
    *const c_void,
    c_int,
    *const c_void,
    *const c_void,
) -> Context;
type Disassemble = unsafe extern "C" fn(Context, *const u8, u64, u64, *mut u8, usize) -> usize;

pub struct Disassembler {
    context: Context,
    disassemble: Disassemble,
}

impl Disassembler {
    pub fn open(file: &str) -> Self {
        let file = CString::new(file).expect("a variable has no NUL");
        let gpu = CString::new(SETTINGS.gpu.as_str()).expect("a GPU's name");
        let initialisers = [
            c"LLVMInitializeAMDGPUTargetInfo",
            c"LLVMInitializeAMDGPUTargetMC",
            c"LLVMInitializeAMDGPUDisassembler",
        ];
        // SAFETY: the types are those of LLVM's C headers, and the names are C strings.
        unsafe {
            for name in initialisers {
                library::function::<extern "C" fn()>(&file, name)();
            }
            let create: Create = library::function(&file, c"LLVMCreateDisasmCPU");
            let context =
                create(c"amdgcn-amd-amdhsa".as_ptr(), gpu.as_ptr(), null(), 0, null(), null());
            if context.is_null() {
                crate::stop(format!("{file:?} cannot decode {}", SETTINGS.gpu));
            }
            Self { context, disassemble: library::function(&file, c"LLVMDisasmInstruction") }
        }
    }

    /// The text and size of the instruction at `address`, in a live allocation that ends at `end`.
    pub fn instruction_at(&self, address: u64, end: u64) -> Option<(String, u64)> {
        let mut text = [0; TEXT_BYTES];
        let code = global::pointer::<u8>(address);
        // SAFETY: it reads only as far as `end`, and writes at most `TEXT_BYTES`.
        let size = unsafe {
            (self.disassemble)(
                self.context,
                code,
                end - address,
                address,
                text.as_mut_ptr(),
                TEXT_BYTES,
            )
        };
        let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
        (size != 0).then(|| (text.trim().to_owned(), size as u64))
    }
}
