//! The cache of compiled programs. Each program is compiled once for each device, and kept for the
//! life of the process.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;
use std::panic::resume_unwind;
use std::sync::{Arc, OnceLock};
use std::{ptr, thread};

use parking_lot::Mutex;
use rocprim_sys as sys;

use crate::closure::program::Program;
use crate::runtime::backend::BackendStream;
use crate::runtime::gpu::{GpuStream, check, describe, describe_build};
use crate::{Backend, Error, Result};

/// The stack size of the compiler's thread. The compilers recurse along a dependency chain, and use
/// about 2 KiB of stack for each operation. Only the pages that they touch take memory.
const COMPILER_STACK_BYTES: usize = 64 << 20;

/// A program that is loaded on a device.
#[derive(Clone, Copy)]
pub(super) struct Loaded(pub *mut sys::rocprim_shim_program);

// SAFETY: the shim never frees a program, and a program is not tied to the thread that made it.
unsafe impl Send for Loaded {}
// SAFETY: the only part of a loaded program that changes is its cache of kernels, which the shim
// guards with a mutex.
unsafe impl Sync for Loaded {}

#[derive(Default)]
struct Entry {
    loaded: OnceLock<Loaded>,
    /// Held while the program is compiled, so that other threads that need the program wait. If the
    /// compile fails, the next thread tries again.
    compiling: Mutex<()>,
}

/// The programs of each device. The lock is held only to look up an entry, never during a compile.
static PROGRAMS: Mutex<BTreeMap<i32, HashMap<Program, Arc<Entry>>>> = Mutex::new(BTreeMap::new());

pub(crate) fn count(device: i32) -> usize {
    let programs = PROGRAMS.lock();
    let entries = programs.get(&device).into_iter().flat_map(HashMap::values);
    entries.filter(|entry| entry.loaded.get().is_some()).count()
}

fn entry(device: i32, program: &Program) -> Arc<Entry> {
    let mut programs = PROGRAMS.lock();
    let entries = programs.entry(device).or_default();
    match entries.get(program) {
        Some(entry) => entry.clone(),
        None => entries.entry(program.clone()).or_default().clone(),
    }
}

/// Returns the loaded program, and compiles it on first use. A compile may take a second, so the
/// caller must not hold a stream's lock.
pub(super) fn loaded(gpu: &GpuStream, program: &Program) -> Result<Loaded> {
    let device = gpu.device();
    let entry = entry(device, program);
    if let Some(&loaded) = entry.loaded.get() {
        return Ok(loaded);
    }
    gpu.check_not_capturing().map_err(|error| {
        error.when_capturing(|| {
            "a closure is compiled by its first call: make that before the capture".into()
        })
    })?;
    let _compiling = entry.compiling.lock();
    if let Some(&loaded) = entry.loaded.get() {
        return Ok(loaded);
    }
    let loaded = compile_on_large_stack(device, program)?;
    Ok(*entry.loaded.get_or_init(|| loaded))
}

fn compile_on_large_stack(device: i32, program: &Program) -> Result<Loaded> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("rocprim compiler".into());
        let compiler = builder
            .stack_size(COMPILER_STACK_BYTES)
            .spawn_scoped(scope, || compile(device, program));
        let compiler = compiler.map_err(|_| Error::OutOfMemory { bytes: COMPILER_STACK_BYTES })?;
        compiler.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn compile(device: i32, program: &Program) -> Result<Loaded> {
    program.dump_if_asked()?;
    let c_string = |text: &str| CString::new(text).expect("no source or name has a NUL");
    let is_nvidia = describe_build().backend == Backend::Cuda;
    let headers =
        sys::headers::all(if is_nvidia { &sys::headers::NVIDIA } else { &sys::headers::AMD });
    let main_file = (c_string("closure.cpp"), c_string(&program.source()));
    let headers = headers.map(|(name, text)| (c_string(&name), c_string(text)));
    let texts: Vec<_> = [main_file].into_iter().chain(headers).collect();
    let files: Vec<_> = texts
        .iter()
        .map(|(name, text)| sys::rocprim_shim_source_file {
            name: name.as_ptr(),
            text: text.as_ptr(),
        })
        .collect();
    let architecture = c_string(&describe(device)?.architecture);

    let mut compiled = ptr::null_mut();
    // SAFETY: `files` points to the NUL-terminated strings in `texts`. Those strings and
    // `architecture` outlive the call, which writes only `compiled`.
    check(unsafe {
        sys::rocprim_shim_program_compile(
            architecture.as_ptr(),
            files.as_ptr(),
            files.len(),
            program.is_slow_to_optimise(),
            &mut compiled,
        )
    })?;
    // SAFETY: the call above succeeded, so `compiled` is a valid program. No other thread has it
    // yet.
    check(unsafe { sys::rocprim_shim_program_load(device, compiled) })?;
    Ok(Loaded(compiled))
}
