//! Points in a stream's work.

use std::ffi::c_void;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use crate::backend::Marker;
use crate::stream::Owner;
use crate::{Device, Result, Stream};

/// The point that a stream's queue had reached when [`Stream::record`] was called.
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
/// It can be awaited on any executor. Until it is done, a pooled thread sleeps on it.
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
    marker: Arc<dyn Marker>,
    /// What keeps a stream of the caller's alive. It is dropped after the marker.
    _owner: Option<Owner>,
}

// The owner is only held, so a panic cannot leave it half-changed.
impl UnwindSafe for Event {}
impl RefUnwindSafe for Event {}

impl Stream {
    /// Marks the end of the work queued so far.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if the driver fails.
    pub fn record(&self) -> Result<Event> {
        let marker = self.queue().record()?.into();
        Ok(Event { device: self.device().clone(), marker, _owner: self.owner() })
    }

    /// Has this stream's later work run after `event`, which may be of any stream or device. Only a
    /// host stream waits here.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if the driver fails.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.queue().wait_for(&*event.marker)
    }
}

impl Event {
    /// The `hipEvent_t` or `cudaEvent_t`, for another stream to wait on. Null for the host. It must not
    /// be recorded again.
    pub fn as_raw(&self) -> *mut c_void {
        self.marker.as_raw()
    }

    /// Whether the work before the event is done.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if it failed.
    pub fn is_done(&self) -> Result<bool> {
        self.marker.is_done()
    }

    /// Waits for the work before the event.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if it failed.
    pub fn synchronize(&self) -> Result<()> {
        self.marker.synchronize()
    }

    /// Waits for both events, and gives the device's time from `start` to this one, or zero if
    /// `start` was later.
    ///
    /// # Errors
    /// [`WrongDevice`](crate::Error::WrongDevice) if they are of different devices.
    pub fn duration_since(&self, start: &Self) -> Result<Duration> {
        self.device.check_same(&start.device)?;
        start.synchronize()?;
        self.synchronize()?;
        self.marker.since(&*start.marker)
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            if self.is_done()? {
                Ok(())
            } else {
                blocking::unblock(move || self.synchronize()).await
            }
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
