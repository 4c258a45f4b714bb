//! The names of kernels, by the address of their descriptors.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::null_mut;
use std::sync::Mutex;

use super::library;

type Demangle =
    unsafe extern "C" fn(*const c_char, *mut c_char, *mut usize, *mut c_int) -> *mut c_char;

static SYMBOLS: Mutex<BTreeMap<u64, CString>> = Mutex::new(BTreeMap::new());

/// `symbol` is that of the descriptor: the kernel's, and `.kd`.
pub fn add(descriptor: u64, symbol: &[u8]) {
    let symbol = symbol.split(|&byte| byte == 0).next().unwrap_or(symbol);
    let symbol =
        CString::new(symbol.strip_suffix(b".kd").unwrap_or(symbol)).expect("it has no NUL");
    SYMBOLS.lock().unwrap().insert(descriptor, symbol);
}

pub fn symbol_contains(descriptor: u64, text: &str) -> bool {
    let symbols = SYMBOLS.lock().unwrap();
    symbols.get(&descriptor).is_some_and(|symbol| symbol.to_string_lossy().contains(text))
}

pub fn name(descriptor: u64) -> String {
    // The copy kernels that ROCr loads for itself have no symbols.
    let Some(symbol) = SYMBOLS.lock().unwrap().get(&descriptor).cloned() else {
        return "(ROCr's own)".to_owned();
    };
    // SAFETY: that is its type in the C++ ABI. It returns null, or a C string from `malloc`.
    unsafe {
        let demangle: Demangle = library::function(c"libstdc++.so.6", c"__cxa_demangle");
        let demangled = demangle(symbol.as_ptr(), null_mut(), null_mut(), null_mut());
        let text = if demangled.is_null() { &symbol } else { CStr::from_ptr(demangled) };
        let name = text.to_string_lossy().into_owned();
        libc::free(demangled.cast());
        name
    }
}
