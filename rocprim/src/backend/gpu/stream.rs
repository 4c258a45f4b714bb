//! The runtime's streams.

use std::ptr;

use rocprim_sys as sys;

use super::check;
use crate::backend::{ForeignStream, LEGACY_HANDLE, PER_THREAD_HANDLE};
use crate::{Error, Result};

/// A live stream, which is destroyed on drop if it is ours.
pub(super) struct RawStream {
    pub queue: sys::rocprim_shim_queue,
    owned: bool,
}

// SAFETY: the runtimes' streams work from any thread, and the shim selects the device in each call.
unsafe impl Send for RawStream {}
// SAFETY: the runtimes' stream calls are thread-safe.
unsafe impl Sync for RawStream {}

impl RawStream {
    pub(super) fn new(device: i32, foreign: Option<ForeignStream>) -> Result<Self> {
        let mut stream = ptr::null_mut();
        match foreign {
            Some(ForeignStream { handle, stays_on_thread: false })
                if matches!(handle.addr(), LEGACY_HANDLE | PER_THREAD_HANDLE) =>
            {
                let why = "the legacy and per-thread stream handles cannot be used: pass a created stream, or null";
                return Err(Error::InvalidArgument(why.into()));
            }
            Some(ForeignStream { handle, .. }) => stream = handle,
            // SAFETY: it writes only `stream`.
            None => check(unsafe { sys::rocprim_shim_stream_create(device, &mut stream) })?,
        }
        Ok(Self { queue: sys::rocprim_shim_queue { stream, device }, owned: foreign.is_none() })
    }

    pub(super) fn device(&self) -> i32 {
        self.queue.device
    }

    /// Whether its handle would name another stream on another thread.
    pub(super) fn is_per_thread(&self) -> bool {
        self.queue.stream.addr() == PER_THREAD_HANDLE
    }

    /// The stream, unless it is under capture.
    pub(super) fn ready(&self) -> Result<sys::rocprim_shim_queue> {
        let mut capturing = 0;
        // SAFETY: the stream is live, and the call writes only `capturing`.
        check(unsafe { sys::rocprim_shim_stream_is_capturing(self.queue, &mut capturing) })?;
        if capturing == 0 {
            Ok(self.queue)
        } else {
            Err(Error::Capturing {
                why: "this call waits, allocates or leaves the stream: make it outside the capture"
                    .into(),
            })
        }
    }

    pub(super) fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is live.
        check(unsafe { sys::rocprim_shim_stream_synchronize(self.ready()?) })
    }
}

impl Drop for RawStream {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: this owns the stream.
            unsafe { sys::rocprim_shim_stream_destroy(self.queue) };
        }
    }
}
