//! GPU events.

use std::any::Any;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use rocprim_sys as sys;

use super::raw_stream::RawStream;
use super::status::check;
use crate::Result;
use crate::runtime::backend::BackendEvent;

/// A HIP or CUDA event. It is recorded exactly once, when it is made.
pub(super) struct GpuEvent {
    handle: *mut c_void,
    /// Keeps the event's stream alive, because HIP reads an event's stream whenever the event is
    /// used.
    stream: Arc<RawStream>,
}

// SAFETY: HIP and CUDA events work from any thread.
unsafe impl Send for GpuEvent {}
// SAFETY: the event is never recorded again, and queries and waits are thread-safe.
unsafe impl Sync for GpuEvent {}

impl GpuEvent {
    pub(super) fn record(stream: &Arc<RawStream>) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the stream is live, and the call writes only `handle`.
        check(unsafe { sys::rocprim_shim_event_record(stream.outside_capture()?, &mut handle) })?;
        Ok(Self { handle, stream: stream.clone() })
    }

    /// Makes the later work of `waiter` wait for this event.
    pub(super) fn hold_back(&self, waiter: &RawStream) -> Result<()> {
        // SAFETY: the stream and the event are live.
        check(unsafe {
            sys::rocprim_shim_stream_wait_event(waiter.outside_capture()?, self.handle)
        })
    }

    pub(super) fn of(event: &dyn BackendEvent) -> Option<&Self> {
        (event as &dyn Any).downcast_ref()
    }
}

impl BackendEvent for GpuEvent {
    fn as_raw(&self) -> *mut c_void {
        self.handle
    }

    fn is_done(&self) -> Result<bool> {
        let mut done = false;
        // SAFETY: the event is live, and the call writes only `done`.
        check(unsafe {
            sys::rocprim_shim_event_query(self.stream.device(), self.handle, &mut done)
        })?;
        Ok(done)
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the event is live.
        check(unsafe { sys::rocprim_shim_event_synchronize(self.stream.device(), self.handle) })
    }

    fn since(&self, start: &dyn BackendEvent) -> Result<Duration> {
        let start = Self::of(start).expect("both events are of one device");
        let mut milliseconds = 0.0;
        // SAFETY: both events are live, and the call writes only `milliseconds`.
        check(unsafe {
            sys::rocprim_shim_event_elapsed(
                self.stream.device(),
                start.handle,
                self.handle,
                &mut milliseconds,
            )
        })?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for GpuEvent {
    fn drop(&mut self) {
        // SAFETY: `self` owns the event. The runtime keeps a destroyed event for any stream that
        // still waits on it.
        unsafe { sys::rocprim_shim_event_destroy(self.stream.device(), self.handle) };
    }
}
