//! Events, which mark points in a stream's work.

use std::ffi::c_void;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use super::backend::BackendEvent;
use super::faults::PendingFaults;
use super::watch;
use crate::{Device, Result, Stream};

/// A point in a stream's work: the end of all that was queued when [`Stream::record`] was called.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let mut keys = stream.upload(&[2.0f32, 1.0])?;
/// let start = stream.record()?;
/// stream.sort().keys(&mut keys)?;
/// println!("sorted in {:?}", stream.record()?.duration_since(&start)?);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// An event can be awaited on any executor. A thread from a pool watches the event until the
/// event is done, or the future is dropped.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// # let mut keys = stream.upload(&[2.0f32, 1.0])?;
/// pollster::block_on(async {
///     stream.sort().keys(&mut keys)?;
///     stream.record()?.await
/// })?;
/// # Ok::<(), rocprim::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    device: Device,
    inner: Arc<dyn BackendEvent>,
    faults: PendingFaults,
}

impl Stream {
    /// Records an event at the end of the work queued so far.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if the driver fails.
    pub fn record(&self) -> Result<Event> {
        let faults = self.faults().so_far();
        let inner = self.backend().record()?.into();
        Ok(Event { device: self.device().clone(), inner, faults })
    }

    /// Makes this stream's later work wait for `event`, which may come from any stream or device.
    /// The call itself blocks only if this is a host stream, or if the event is from another
    /// vendor's GPU.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if the driver fails.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        if event.device.backend() == self.device().backend() {
            self.backend().wait_for(&*event.inner)?;
        } else {
            // A runtime knows only its own events.
            if !event.inner.is_done()? {
                self.backend().check_not_capturing()?;
            }
            event.inner.synchronize()?;
        }
        self.faults().follow(&event.faults);
        Ok(())
    }
}

impl Event {
    /// The `hipEvent_t` or `cudaEvent_t`, for another stream to wait on. The handle is null for the
    /// host. Do not record the event again.
    pub fn as_raw(&self) -> *mut c_void {
        self.inner.as_raw()
    }

    /// Whether the work before the event is done.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if that work failed.
    pub fn is_done(&self) -> Result<bool> {
        let is_done = self.inner.is_done()?;
        if is_done {
            self.faults.report()?;
        }
        Ok(is_done)
    }

    /// Waits for the work before the event.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if that work failed.
    pub fn synchronize(&self) -> Result<()> {
        self.inner.synchronize()?;
        self.faults.report()
    }

    /// Waits, and leaves any fault of a closure for a later wait to report.
    pub(super) fn synchronize_quietly(&self) -> Result<()> {
        self.inner.synchronize()
    }

    /// Waits for both events, and returns the time on the device from `start` to this event.
    /// Returns zero if `start` was later.
    ///
    /// # Errors
    /// [`WrongDevice`](crate::Error::WrongDevice) if the events belong to different devices.
    pub fn duration_since(&self, start: &Self) -> Result<Duration> {
        self.device.check_same(&start.device)?;
        start.synchronize()?;
        self.synchronize()?;
        self.inner.since(&*start.inner)
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            if !self.inner.is_done()? {
                watch::until_done(self.inner.clone()).await?;
            }
            self.faults.report()
        })
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = <Event as IntoFuture>::IntoFuture;

    fn into_future(self) -> Self::IntoFuture {
        self.clone().into_future()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("device", &self.device).finish_non_exhaustive()
    }
}
