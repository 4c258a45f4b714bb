//! The GPU runtime's own calls, as a user's program would make them. Each returns its status.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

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

/// Which threads the runtime bars from waiting and allocating during a capture.
#[derive(Clone, Copy)]
pub enum CaptureMode {
    Global = 0,
    ThisThread = 1,
}

type Callback = unsafe extern "C" fn(*mut c_void, c_int, *mut c_void);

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
    #[link_name = named!("StreamAddCallback")]
    fn add_callback(
        stream: *mut c_void,
        callback: Callback,
        data: *mut c_void,
        flags: c_uint,
    ) -> c_int;
    /// Each edge's details are 8 bytes, which are 0 for an ordinary one.
    #[cfg(feature = "cuda")]
    fn cudaGraphGetEdges(
        graph: *mut c_void,
        from: *mut usize,
        to: *mut usize,
        details: *mut u64,
        count: &mut usize,
    ) -> c_int;
}

/// Captured calls, ready to launch.
pub struct Graph {
    stream: Stream,
    graph: *mut c_void,
    runnable: *mut c_void,
}

impl Graph {
    /// Panics if the calls spoil the capture.
    pub fn capture(
        stream: &Stream,
        calls: impl FnOnce() -> rocprim::Result<()>,
    ) -> rocprim::Result<Self> {
        Self::capture_in(CaptureMode::ThisThread, stream, calls)
    }

    pub fn capture_in(
        mode: CaptureMode,
        stream: &Stream,
        calls: impl FnOnce() -> rocprim::Result<()>,
    ) -> rocprim::Result<Self> {
        let (mut graph, mut runnable) = (null_mut(), null_mut());
        // SAFETY: the stream is live, and the graph is the one just made.
        unsafe {
            assert_eq!(begin_capture(stream.as_raw(), mode as c_int), 0);
            let result = calls();
            assert_eq!(
                end_capture(stream.as_raw(), &mut graph),
                0,
                "the capture was spoilt: {result:?}"
            );
            assert_eq!(instantiate(&mut runnable, graph, 0), 0);
            let captured = Self { stream: stream.clone(), graph, runnable };
            result.map(|()| captured)
        }
    }

    /// How many edges it has, and how many of those let a kernel start before the one ahead has ended.
    #[cfg(feature = "cuda")]
    pub fn edges(&self) -> (usize, usize) {
        const MOST: usize = 256;
        let (mut from, mut to, mut details, mut count) = ([0; MOST], [0; MOST], [0; MOST], MOST);
        // SAFETY: the graph is live, and each list has room for `count`.
        let status = unsafe {
            cudaGraphGetEdges(
                self.graph,
                from.as_mut_ptr(),
                to.as_mut_ptr(),
                details.as_mut_ptr(),
                &mut count,
            )
        };
        assert_eq!(status, 0);
        (count, details[..count].iter().filter(|&&bits| bits != 0).count())
    }

    /// # Safety
    /// Whatever the calls used stays alive until the stream has run them.
    pub unsafe fn launch(&self) {
        // SAFETY: the caller promises it.
        assert_eq!(unsafe { launch(self.runnable, self.stream.as_raw()) }, 0);
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: this owns both.
        unsafe {
            destroy_runnable(self.runnable);
            destroy_graph(self.graph);
        }
    }
}

/// Holds up a stream's later work until it is opened.
pub struct Gate(Sender<()>);

impl Gate {
    pub fn close(stream: &Stream) -> Self {
        /// # Safety
        /// `receiver` is a box of that.
        unsafe extern "C" fn hold(_stream: *mut c_void, _status: c_int, receiver: *mut c_void) {
            // SAFETY: the caller promises it.
            let receiver = unsafe { Box::from_raw(receiver.cast::<Receiver<()>>()) };
            // A test whose own thread is stuck behind the gate then fails, and does not hang.
            let _ = receiver.recv_timeout(Duration::from_secs(30));
        }
        let (sender, receiver) = mpsc::channel::<()>();
        let receiver = Box::into_raw(Box::new(receiver)).cast();
        // SAFETY: the stream is live, and the runtime calls `hold` once.
        assert_eq!(unsafe { add_callback(stream.as_raw(), hold, receiver, 0) }, 0);
        Self(sender)
    }

    /// Panics if the gate gave way first.
    pub fn open(self) {
        self.0.send(()).expect("this thread was held up by the stream");
    }
}
