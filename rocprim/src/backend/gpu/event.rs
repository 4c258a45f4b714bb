//! GPU events.

use std::any::Any;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use rocprim_sys as sys;

use super::check;
use super::stream::RawStream;
use crate::Result;
use crate::backend::Marker;

/// An event, which was recorded once, when it was made.
pub(super) struct GpuEvent {
    handle: *mut c_void,
    /// HIP looks at an event's stream whenever the event is used, so that must not be destroyed first.
    stream: Arc<RawStream>,
}

// SAFETY: the runtimes' events work from any thread.
unsafe impl Send for GpuEvent {}
// SAFETY: it is never recorded again, and queries and waits are thread-safe.
unsafe impl Sync for GpuEvent {}

impl GpuEvent {
    pub(super) fn record(stream: &Arc<RawStream>) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the stream is live, and the call writes only `handle`.
        check(unsafe { sys::rocprim_shim_event_record(stream.ready()?, &mut handle) })?;
        Ok(Self { handle, stream: stream.clone() })
    }

    /// Has the later work of `waiter` run after this event.
    pub(super) fn hold_back(&self, waiter: &RawStream) -> Result<()> {
        // SAFETY: the stream and the event are live.
        check(unsafe { sys::rocprim_shim_stream_wait_event(waiter.ready()?, self.handle) })
    }

    pub(super) fn of(marker: &dyn Marker) -> Option<&Self> {
        (marker as &dyn Any).downcast_ref()
    }
}

impl Marker for GpuEvent {
    fn as_raw(&self) -> *mut c_void {
        self.handle
    }

    fn is_done(&self) -> Result<bool> {
        let mut done = 0;
        // SAFETY: the event is live, and the call writes only `done`.
        check(unsafe {
            sys::rocprim_shim_event_query(self.stream.device(), self.handle, &mut done)
        })?;
        Ok(done != 0)
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the event is live.
        check(unsafe { sys::rocprim_shim_event_synchronize(self.stream.device(), self.handle) })
    }

    fn since(&self, start: &dyn Marker) -> Result<Duration> {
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
        // SAFETY: this owns the event. The runtime keeps it for streams that still wait on it.
        unsafe { sys::rocprim_shim_event_destroy(self.stream.device(), self.handle) };
    }
}
