//! The GPU runtime's own calls, as a user's program would make them. Each returns its status.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;

use rocprim::Stream;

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
const CAPTURE_THIS_THREAD: c_int = 1;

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
    fn begin_capture(stream: *mut c_void, mode: c_int) -> c_int;
    #[link_name = named!("StreamEndCapture")]
    fn end_capture(stream: *mut c_void, graph: &mut *mut c_void) -> c_int;
    #[link_name = named!("GraphInstantiateWithFlags")]
    fn instantiate(runnable: &mut *mut c_void, graph: *mut c_void, flags: u64) -> c_int;
    #[link_name = named!("GraphLaunch")]
    fn launch(runnable: *mut c_void, stream: *mut c_void) -> c_int;
    #[link_name = named!("GraphDestroy")]
    fn destroy_graph(graph: *mut c_void) -> c_int;
    #[link_name = named!("GraphExecDestroy")]
    fn destroy_runnable(runnable: *mut c_void) -> c_int;
}

/// Captured calls, ready to launch.
pub struct Graph(Stream, *mut c_void);

impl Graph {
    /// Panics if the calls spoil the capture.
    pub fn capture(
        stream: &Stream,
        calls: impl FnOnce() -> rocprim::Result<()>,
    ) -> rocprim::Result<Self> {
        let (mut graph, mut runnable) = (null_mut(), null_mut());
        // SAFETY: the stream is live, and the graph is the one just made.
        unsafe {
            assert_eq!(begin_capture(stream.as_raw(), CAPTURE_THIS_THREAD), 0);
            let result = calls();
            assert_eq!(
                end_capture(stream.as_raw(), &mut graph),
                0,
                "the capture was spoilt: {result:?}"
            );
            assert_eq!((instantiate(&mut runnable, graph, 0), destroy_graph(graph)), (0, 0));
            result.map(|()| Self(stream.clone(), runnable))
        }
    }

    /// # Safety
    /// Whatever the calls used stays alive until the stream has run them.
    pub unsafe fn launch(&self) {
        // SAFETY: the caller promises it.
        assert_eq!(unsafe { launch(self.1, self.0.as_raw()) }, 0);
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: this owns it.
        unsafe { destroy_runnable(self.1) };
    }
}
