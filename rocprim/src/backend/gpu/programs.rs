//! Programs, which are compiled once for each device and kept for the life of the process.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, OnceLock};
use std::{ptr, thread};

use rocprim_sys as sys;

use super::device::{describe, describe_build};
use super::queue::GpuQueue;
use super::{check, lock};
use crate::backend::program::Program;
use crate::{Backend, Error, Result};

/// The compilers recurse along a chain of steps, by about 2 KiB for each. Only the pages that they touch take memory.
const COMPILER_STACK_BYTES: usize = 64 << 20;

/// A program that is loaded on a device.
#[derive(Clone, Copy)]
pub(super) struct Loaded(pub *mut sys::rocprim_shim_program);

// SAFETY: the shim never frees a program, and takes one from any thread.
unsafe impl Send for Loaded {}
// SAFETY: it takes one from several threads at once.
unsafe impl Sync for Loaded {}

#[derive(Default)]
struct Entry {
    loaded: OnceLock<Loaded>,
    /// Held while it is compiled, so that other threads that need it wait. After a failure the next tries again.
    compiling: Mutex<()>,
}

/// By device. The lock is held only to look one up.
static PROGRAMS: Mutex<BTreeMap<i32, HashMap<Program, Arc<Entry>>>> = Mutex::new(BTreeMap::new());

pub(super) fn count(device: i32) -> usize {
    let programs = lock(&PROGRAMS);
    let entries = programs.get(&device).into_iter().flat_map(HashMap::values);
    entries.filter(|entry| entry.loaded.get().is_some()).count()
}

fn entry(device: i32, program: &Program) -> Arc<Entry> {
    let mut programs = lock(&PROGRAMS);
    let entries = programs.entry(device).or_default();
    match entries.get(program) {
        Some(entry) => entry.clone(),
        None => entries.entry(program.clone()).or_default().clone(),
    }
}

/// The caller holds no stream's lock, since this may take a second.
pub(super) fn loaded(gpu: &GpuQueue, program: &Program) -> Result<Loaded> {
    let device = gpu.stream().device();
    let entry = entry(device, program);
    if let Some(&loaded) = entry.loaded.get() {
        return Ok(loaded);
    }
    gpu.ready().map_err(|error| {
        error.when_capturing(|| {
            "a closure is compiled by its first call: make that before the capture".into()
        })
    })?;
    let _compiling = lock(&entry.compiling);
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
    let vendors_headers = if is_nvidia { sys::headers::NVIDIA } else { sys::headers::AMD };
    let source = program.source();
    let main_file = ("closure.cpp", source.as_str());
    let texts = [&main_file].into_iter().chain(sys::headers::DEVICE).chain(vendors_headers);
    let texts: Vec<_> = texts.map(|(name, text)| (c_string(name), c_string(text))).collect();
    let files: Vec<_> = texts
        .iter()
        .map(|(name, text)| sys::rocprim_shim_source_file {
            name: name.as_ptr(),
            text: text.as_ptr(),
        })
        .collect();
    let architecture = c_string(&describe(device)?.architecture);

    let mut compiled = ptr::null_mut();
    // SAFETY: the strings outlive the call, which writes only `compiled`.
    check(unsafe {
        sys::rocprim_shim_program_compile(
            architecture.as_ptr(),
            files.as_ptr(),
            files.len(),
            program.is_slow_to_optimise().into(),
            &mut compiled,
        )
    })?;
    // SAFETY: the program is new, and no other thread has it.
    check(unsafe { sys::rocprim_shim_program_load(device, compiled) })?;
    Ok(Loaded(compiled))
}
