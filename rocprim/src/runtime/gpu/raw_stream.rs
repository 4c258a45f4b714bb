//! A HIP or CUDA stream handle.

use std::ptr;

use rocprim_sys as sys;

use super::status::check;
use crate::runtime::backend::{ForeignStream, LEGACY_HANDLE, Owner, PER_THREAD_HANDLE};
use crate::{Error, Result};

/// A live stream. Dropping it destroys the stream, unless the stream belongs to the user.
pub(super) struct RawStream {
    pub queue: sys::rocprim_shim_queue,
    owned: bool,
    /// Keeps a user's stream alive for as long as any `Stream` or event uses that stream.
    _owner: Option<Owner>,
}

// SAFETY: HIP and CUDA streams work from any thread, and the shim selects the device in each call.
// The per-thread handle is the exception, and its user promises to stay on one thread.
unsafe impl Send for RawStream {}
// SAFETY: HIP's and CUDA's stream functions are thread-safe.
unsafe impl Sync for RawStream {}

impl RawStream {
    pub(super) fn new(device: i32, foreign: Option<ForeignStream>) -> Result<Self> {
        let mut stream = ptr::null_mut();
        match foreign {
            Some(ForeignStream { handle, stays_on_thread: false, .. })
                if matches!(handle.addr(), LEGACY_HANDLE | PER_THREAD_HANDLE) =>
            {
                let why = "the legacy and per-thread stream handles cannot be used: pass a created stream, or null";
                return Err(Error::InvalidArgument(why.into()));
            }
            Some(ForeignStream { handle, .. }) => stream = handle,
            // SAFETY: the call writes only `stream`.
            None => check(unsafe { sys::rocprim_shim_stream_create(device, &mut stream) })?,
        }
        Ok(Self {
            queue: sys::rocprim_shim_queue { stream, device, thresholds: ptr::null() },
            owned: foreign.is_none(),
            _owner: foreign.and_then(|foreign| foreign.owner),
        })
    }

    pub(super) fn device(&self) -> i32 {
        self.queue.device
    }

    /// Whether this is the per-thread handle, which names a different stream on each thread.
    pub(super) fn is_per_thread(&self) -> bool {
        self.queue.stream.addr() == PER_THREAD_HANDLE
    }

    /// The stream as the shim takes it, or an error while it is being captured into a graph.
    pub(super) fn outside_capture(&self) -> Result<sys::rocprim_shim_queue> {
        let mut is_capturing = false;
        // SAFETY: the stream is live, and the call writes only `is_capturing`.
        check(unsafe { sys::rocprim_shim_stream_is_capturing(self.queue, &mut is_capturing) })?;
        if is_capturing {
            let why =
                "this call waits, allocates or leaves the stream: make it outside the capture";
            return Err(Error::Capturing { why: why.into() });
        }
        Ok(self.queue)
    }

    pub(super) fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is live.
        check(unsafe { sys::rocprim_shim_stream_synchronize(self.outside_capture()?) })
    }
}

impl Drop for RawStream {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: `new` created the stream, and nothing uses it after this drop.
            unsafe { sys::rocprim_shim_stream_destroy(self.queue) };
        }
    }
}
