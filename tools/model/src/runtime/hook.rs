//! Version 0.4 of ROCr's interface to a software model, `hsakmtmodeliface.h`.
//!
//! With `HSA_MODEL_TOPOLOGY` set, ROCr plays the kernel driver itself, and loads the library that
//! `HSA_MODEL_LIB` names to serve its queues. It refuses another version of the interface, naming both.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, Ordering};

use super::queue::{self, QueueInfo};
use super::{opening, polling};
use crate::memory::global;

/// There is one GPU, so its state is in statics and its handle means nothing.
type Model = *mut c_void;
/// A queue's handle is the address of its ring.
type Queue = *mut c_void;

#[repr(C)]
struct Functions {
    version_major: u32,
    version_minor: u32,
    create: extern "C" fn() -> Model,
    destroy: extern "C" fn(Model),
    set_global_aperture: extern "C" fn(Model, *mut c_void, u64),
    allocated_memory: extern "C" fn(Model, *mut c_void, u64, u32),
    freed_memory: extern "C" fn(Model, *mut c_void, u64),
    /// Two functions that ROCr no longer calls.
    unused: [usize; 2],
    register_queue: extern "C" fn(Model, &QueueInfo) -> Queue,
    set_set_event: extern "C" fn(Model, *const c_void, *mut c_void),
    destroy_queue: extern "C" fn(Model, Queue),
}

static FUNCTIONS: Functions = Functions {
    version_major: 0,
    version_minor: 4,
    create,
    destroy,
    set_global_aperture,
    allocated_memory,
    freed_memory,
    unused: [0; 2],
    register_queue,
    set_set_event,
    destroy_queue,
};

static CREATED: AtomicBool = AtomicBool::new(false);

pub fn has_been_used() -> bool {
    CREATED.load(Ordering::Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn get_hsakmt_model_functions() -> &'static Functions {
    opening::set(true);
    &FUNCTIONS
}

extern "C" fn create() -> Model {
    opening::set(false);
    if !CREATED.swap(true, Ordering::Relaxed) {
        queue::start_serving();
    }
    NonNull::dangling().as_ptr()
}

extern "C" fn destroy(_: Model) {}

extern "C" fn set_global_aperture(_: Model, base: *mut c_void, size: u64) {
    global::set_aperture(base.expose_provenance() as u64, size);
}

extern "C" fn allocated_memory(_: Model, start: *mut c_void, size: u64, _flags: u32) {
    global::add(start.addr() as u64, size);
    polling::note_driver_is_locked();
}

extern "C" fn freed_memory(_: Model, start: *mut c_void, _size: u64) {
    global::remove(start.addr() as u64);
}

extern "C" fn register_queue(_: Model, info: &QueueInfo) -> Queue {
    queue::add(*info);
    ptr::without_provenance_mut(info.ring as usize)
}

/// The model sets no event. Nothing sleeps on one, as [`polling`] explains.
extern "C" fn set_set_event(_: Model, _function: *const c_void, _data: *mut c_void) {}

extern "C" fn destroy_queue(_: Model, queue: Queue) {
    queue::remove(queue.addr() as u64);
}
