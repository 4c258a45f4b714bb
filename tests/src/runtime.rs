//! The GPU runtime's own calls, as a user's program would make them. Each returns its status.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use std::ffi::{c_int, c_uint, c_void};

#[cfg(feature = "rocm")]
macro_rules! named {
    ($name:literal) => {
        concat!("hip", $name)
    };
}

#[cfg(not(feature = "rocm"))]
macro_rules! named {
    ($name:literal) => {
        concat!("cuda", $name)
    };
}

pub const NON_BLOCKING: c_uint = 1;
pub const CAPTURE_THIS_THREAD: c_int = 1;

unsafe extern "C" {
    #[link_name = named!("GetDevice")]
    pub safe fn get_device(device: &mut c_int) -> c_int;
    #[link_name = named!("SetDevice")]
    pub safe fn set_device(device: c_int) -> c_int;
    #[link_name = named!("GetLastError")]
    pub safe fn last_error() -> c_int;
    #[link_name = named!("Malloc")]
    pub safe fn malloc(address: &mut *mut c_void, bytes: usize) -> c_int;
    #[link_name = named!("Free")]
    pub fn free(address: *mut c_void) -> c_int;
    #[link_name = named!("MemsetAsync")]
    pub fn set_bytes(address: *mut c_void, byte: c_int, bytes: usize, stream: *mut c_void)
    -> c_int;
    #[link_name = named!("StreamCreateWithFlags")]
    pub safe fn create_stream(stream: &mut *mut c_void, flags: c_uint) -> c_int;
    #[link_name = named!("StreamDestroy")]
    pub fn destroy_stream(stream: *mut c_void) -> c_int;
    #[link_name = named!("StreamBeginCapture")]
    pub fn begin_capture(stream: *mut c_void, mode: c_int) -> c_int;
    #[link_name = named!("StreamEndCapture")]
    pub fn end_capture(stream: *mut c_void, graph: &mut *mut c_void) -> c_int;
    #[link_name = named!("GraphDestroy")]
    pub fn destroy_graph(graph: *mut c_void) -> c_int;
}
