//! cudarc's streams and buffers. A buffer is lent to a closure, since a guard could be forgotten.

use std::sync::Arc;

use cudarc::driver::sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
use cudarc::driver::sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DriverError, result,
};

use crate::backend::ForeignStream;
use crate::{Backend, Device, DeviceSlice, DeviceSliceMut, Error, Pod, Result, Stream};

mod sealed {
    pub trait Sealed {}
}

/// cudarc's `CudaSlice`, `CudaView` or `CudaViewMut`. Its own traits can be implemented with any
/// pointer, so they promise too little.
pub trait CudarcBuffer<T>: DevicePtr<T> + sealed::Sealed {}

impl<T> sealed::Sealed for CudaSlice<T> {}
impl<T> sealed::Sealed for CudaView<'_, T> {}
impl<T> sealed::Sealed for CudaViewMut<'_, T> {}
impl<T> CudarcBuffer<T> for CudaSlice<T> {}
impl<T> CudarcBuffer<T> for CudaView<'_, T> {}
impl<T> CudarcBuffer<T> for CudaViewMut<'_, T> {}

fn failed(error: DriverError) -> Error {
    Error::Runtime(error.to_string())
}

/// The runtime that the shim calls works in each device's primary context.
fn index_of(stream: &CudaStream) -> Result<usize> {
    if !stream.context().is_primary() {
        return Err(Error::InvalidArgument(
            "cudarc's context is not the primary one: make it with `CudaContext::new`".into(),
        ));
    }
    Ok(stream.context().ordinal())
}

/// While it lives, our stream's work comes after all of theirs. Then theirs comes after all of ours.
struct Loan<'a> {
    ours: &'a Stream,
    /// `None` if the two are one.
    theirs: Option<&'a CudaStream>,
}

impl<'a> Loan<'a> {
    /// It comes before cudarc is asked for the address, which queues waits on `theirs`.
    fn check(ours: &Stream, theirs: &CudaStream) -> Result<()> {
        ours.device().check_backend(Backend::Cuda)?;
        let index = index_of(theirs)?;
        if ours.device().index() != Some(index) {
            return Err(Error::WrongDevice {
                first: ours.device().to_string(),
                second: format!("GPU {index}"),
            });
        }
        let apart = theirs.cu_stream().cast() != ours.as_raw();
        if apart {
            ours.queue().check_not_capturing()?;
        }
        let needs_events = apart || theirs.context().is_managing_stream_synchronization();
        if needs_events && theirs.capture_status().map_err(failed)? != CU_STREAM_CAPTURE_STATUS_NONE
        {
            let why = "lending a buffer would need events: use its own stream, with cudarc's event tracking off";
            return Err(Error::Capturing { why: why.into() });
        }
        Ok(())
    }

    fn begin(ours: &'a Stream, theirs: &'a CudaStream) -> Result<Self> {
        // cudarc keeps the failure of those waits for later.
        theirs.context().check_err().map_err(failed)?;
        if theirs.cu_stream().cast() == ours.as_raw() {
            return Ok(Self { ours, theirs: None });
        }
        let event = theirs.record_event(None).map_err(failed)?;
        // SAFETY: the stream and the event are live, and the recording made their context current.
        unsafe {
            result::stream::wait_event(
                ours.as_raw().cast(),
                event.cu_event(),
                CU_EVENT_WAIT_DEFAULT,
            )
        }
        .map_err(failed)?;
        Ok(Self { ours, theirs: Some(theirs) })
    }

    fn hand_back(&self, theirs: &CudaStream) -> Result<()> {
        let event = self.ours.record()?;
        theirs.context().bind_to_thread().map_err(failed)?;
        // SAFETY: the stream and the event are live, and their context is current.
        unsafe {
            result::stream::wait_event(
                theirs.cu_stream(),
                event.as_raw().cast(),
                CU_EVENT_WAIT_DEFAULT,
            )
        }
        .map_err(failed)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.theirs.is_some_and(|theirs| self.hand_back(theirs).is_err()) {
            // After a wait our work is not running, even if the wait fails.
            let _ = self.ours.synchronize();
        }
    }
}

/// With the feature `cudarc`. None of these waits or copies.
///
/// A buffer may be of any cudarc stream of the device. Unless that is this stream, two events order
/// the closure's work after what was queued there before, and before what is queued there later.
///
/// ```no_run
/// use cudarc::driver::CudaContext;
///
/// let theirs = CudaContext::new(0)?.new_stream()?;
/// let mut keys = theirs.clone_htod(&[3.0f32, 1.0, 2.0])?;
/// let stream = rocprim::Device::gpu(0)?.stream()?;
/// stream.with_cudarc_mut(&mut keys, |keys| stream.sort().keys(keys))?;
/// assert_eq!(theirs.clone_dtoh(&keys)?, [1.0, 2.0, 3.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::WrongDevice`]; [`Error::InvalidArgument`] for a context that is not its device's primary
/// one; [`Error::Capturing`] where that would need an event during a capture; the closure's own.
impl Stream {
    /// Works on a cudarc stream, which it keeps alive. That spares the events, and allows a capture. The
    /// per-thread stream is refused: see [`per_thread`](Self::per_thread).
    ///
    /// # Safety
    /// No graph capture begins on it during a call, or in the closure of a loan. cudarc can begin one
    /// safely, after which this crate could not wait for the work that it had queued.
    pub unsafe fn from_cudarc(stream: &Arc<CudaStream>) -> Result<Self> {
        let device = Device::gpu(index_of(stream)?)?;
        device.check_backend(Backend::Cuda)?;
        // SAFETY: the handle is of that device, and lives as long as its owner. The caller promises the rest.
        unsafe { Self::foreign(&device, stream.cu_stream().cast(), Some(stream.clone())) }
    }

    /// Works on CUDA's per-thread stream, which candle's default device uses. That spares the events for its buffers.
    /// No other stream takes or frees what this one has cached.
    ///
    /// # Safety
    /// The stream, its clones and everything made on it are used and dropped on this thread alone. No buffer moves
    /// between it and another GPU. No graph capture begins on it in the closure of a loan.
    pub unsafe fn per_thread(device: &Device) -> Result<Self> {
        device.check_backend(Backend::Cuda)?;
        // SAFETY: the caller promises it.
        Self::wrap(device, unsafe { ForeignStream::per_thread() }, None)
    }

    /// Runs `calls` with a view of a cudarc buffer.
    pub fn with_cudarc<T: Pod, R>(
        &self,
        buffer: &impl CudarcBuffer<T>,
        calls: impl FnOnce(DeviceSlice<'_, T>) -> Result<R>,
    ) -> Result<R> {
        Loan::check(self, buffer.stream())?;
        let (address, _read) = buffer.device_ptr(buffer.stream());
        let _loan = Loan::begin(self, buffer.stream())?;
        // SAFETY: the buffer is initialised and borrowed, and the loan orders every use of it.
        calls(unsafe { DeviceSlice::from_raw(self, address as *const T, buffer.len()) }?)
    }

    /// Runs `calls` with a mutable view of a cudarc buffer. The view cannot escape:
    ///
    /// ```compile_fail
    /// # let mut keys = cudarc::driver::CudaContext::new(0)?.default_stream().alloc_zeros::<u32>(1)?;
    /// # let stream = rocprim::Device::gpu(0)?.stream()?;
    /// let view = stream.with_cudarc_mut(&mut keys, |view| Ok(view))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_cudarc_mut<T: Pod, R>(
        &self,
        buffer: &mut (impl CudarcBuffer<T> + DevicePtrMut<T>),
        calls: impl FnOnce(DeviceSliceMut<'_, T>) -> Result<R>,
    ) -> Result<R> {
        let (theirs, len) = (buffer.stream().clone(), buffer.len());
        Loan::check(self, &theirs)?;
        let (address, _written) = buffer.device_ptr_mut(&theirs);
        let _loan = Loan::begin(self, &theirs)?;
        // SAFETY: the buffer is initialised and borrowed exclusively, and the loan orders every use of it.
        calls(unsafe { DeviceSliceMut::from_raw(self, address as *mut T, len) }?)
    }
}
