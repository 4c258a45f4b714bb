//! The programs that are loaded on each device. A program is loaded once, and kept for the life of
//! the process.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::{Arc, OnceLock};
use std::{ptr, thread};

use parking_lot::Mutex;
use rocprim_sys as sys;
use rustc_hash::FxHashMap;

use super::compiler::Compilation;
use crate::closure::cache::{ClosureCache, Folder};
use crate::closure::program::Program;
use crate::runtime::backend::BackendStream;
use crate::runtime::gpu::{GpuStream, check};
use crate::{Error, Result};

/// The stack size of the compiler's thread. The compilers recurse along a dependency chain, and use
/// about 2 KiB of stack for each operation. Only the pages that they touch take memory.
const COMPILER_STACK_BYTES: usize = 64 << 20;

/// A program that is loaded on a device.
#[derive(Clone, Copy)]
pub(super) struct Loaded {
    pub handle: *mut sys::rocprim_shim_program,
    /// Whether this process compiled the code, and did not find it in the cache.
    was_compiled: bool,
}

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
static PROGRAMS: Mutex<BTreeMap<i32, FxHashMap<Program, Arc<Entry>>>> = Mutex::new(BTreeMap::new());

pub(crate) fn count_compiled(device: i32) -> usize {
    let programs = PROGRAMS.lock();
    let entries = programs.get(&device).into_iter().flat_map(FxHashMap::values);
    entries.filter(|entry| entry.loaded.get().is_some_and(|loaded| loaded.was_compiled)).count()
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
    let loaded = prepare_on_large_stack(device, program)?;
    Ok(*entry.loaded.get_or_init(|| loaded))
}

fn prepare_on_large_stack(device: i32, program: &Program) -> Result<Loaded> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("rocprim compiler".into());
        let compiler = builder
            .stack_size(COMPILER_STACK_BYTES)
            .spawn_scoped(scope, || prepare(device, program));
        let compiler = compiler.map_err(|_| Error::OutOfMemory { bytes: COMPILER_STACK_BYTES })?;
        compiler.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// Loads the program's code from the cache. Failing that, compiles the program and stores its code.
fn prepare(device: i32, program: &Program) -> Result<Loaded> {
    program.dump_if_asked()?;
    let compilation = Compilation::new(device, program)?;
    let key = compilation.key();
    let folder = Folder::of(&ClosureCache::get());
    if let Some(code) = folder.as_ref().and_then(|folder| folder.read(&key)) {
        // SAFETY: the entry's checksum shows that this compilation made the code.
        match unsafe { load(device, &code) } {
            Ok(handle) => return Ok(Loaded { handle, was_compiled: false }),
            Err(error @ Error::OutOfMemory { .. }) => return Err(error),
            // The code may be from a compiler that is newer than this machine's driver.
            Err(_) => {}
        }
    }

    let code = compilation.run()?;
    // SAFETY: the compiler has just made the code.
    let handle = unsafe { load(device, &code) }?;
    if let Some(folder) = folder {
        // With a full disk or a read-only folder, the next process compiles the program again.
        _ = folder.write(&key, &code);
    }
    Ok(Loaded { handle, was_compiled: true })
}

/// # Safety
/// `code` is the whole output of a [`Compilation`] for this device's architecture.
unsafe fn load(device: i32, code: &[u8]) -> Result<*mut sys::rocprim_shim_program> {
    let mut handle = ptr::null_mut();
    // SAFETY: the caller vouches for the code. The call copies the code, and writes only `handle`.
    check(unsafe {
        sys::rocprim_shim_program_load(device, code.as_ptr().cast(), code.len(), &mut handle)
    })?;
    Ok(handle)
}
