//! Calls on cudarc's streams and buffers. A buffer is lent to a closure, and not through a guard,
//! since `mem::forget` could skip a guard's clean-up.

use std::sync::Arc;

use cudarc::driver::result::stream::wait_event;
use cudarc::driver::sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
use cudarc::driver::sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DriverError,
};

use crate::runtime::backend::ForeignStream;
use crate::{Backend, Device, DeviceSlice, DeviceSliceMut, Error, Pod, Result, Stream};

mod sealed {
    pub trait Sealed {}
}

/// cudarc's `CudaSlice`, `CudaView` or `CudaViewMut`. This trait is sealed because cudarc's own
/// traits promise too little: safe code can implement them to return any pointer.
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

/// CUDA's index of the stream's GPU. The stream must be in the GPU's primary context, since the
/// CUDA runtime that the shim calls works in that context.
fn index_of(stream: &CudaStream) -> Result<usize> {
    if !stream.context().is_primary() {
        return Err(Error::InvalidArgument(
            "cudarc's context is not the primary one: make it with `CudaContext::new`".into(),
        ));
    }
    Ok(stream.context().ordinal())
}

/// A guard that orders two streams while a cudarc buffer is lent. When the loan begins, this
/// crate's stream (`ours`) waits for all the work on the buffer's stream (`theirs`). When the loan
/// is dropped, `theirs` waits for all the work on `ours`.
struct Loan<'a> {
    ours: &'a Stream,
    /// `None` if both are the same CUDA stream.
    theirs: Option<&'a CudaStream>,
}

impl<'a> Loan<'a> {
    /// Checks that a loan is possible. Call this before asking cudarc for the buffer's address,
    /// because that request queues waits on `theirs`.
    fn check(ours: &Stream, theirs: &CudaStream) -> Result<()> {
        ours.device().check_backend(Backend::Cuda)?;
        let index = index_of(theirs)?;
        if ours.device().vendor_index() != Some(index) {
            return Err(Error::WrongDevice {
                first: ours.device().to_string(),
                second: format!("CUDA GPU {index}"),
            });
        }
        let apart = theirs.cu_stream().cast() != ours.as_raw();
        if apart {
            ours.backend().check_not_capturing()?;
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
        // If one of the waits that cudarc queued has failed, cudarc has stored the error for a
        // later check.
        theirs.context().check_err().map_err(failed)?;
        if theirs.cu_stream().cast() == ours.as_raw() {
            return Ok(Self { ours, theirs: None });
        }
        let event = theirs.record_event(None).map_err(failed)?;
        // SAFETY: the stream and the event are live, and `record_event` made their context current.
        unsafe { wait_event(ours.as_raw().cast(), event.cu_event(), CU_EVENT_WAIT_DEFAULT) }
            .map_err(failed)?;
        Ok(Self { ours, theirs: Some(theirs) })
    }

    fn hand_back(&self, theirs: &CudaStream) -> Result<()> {
        let event = self.ours.record()?;
        theirs.context().bind_to_thread().map_err(failed)?;
        // SAFETY: the stream and the event are live, and their context is current.
        unsafe { wait_event(theirs.cu_stream(), event.as_raw().cast(), CU_EVENT_WAIT_DEFAULT) }
            .map_err(failed)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.theirs.is_some_and(|theirs| self.hand_back(theirs).is_err()) {
            // The streams could not be ordered by an event, so wait on the host. After a wait the
            // work on `ours` is no longer running, even if the wait fails.
            let _ = self.ours.backend().synchronize();
        }
    }
}

/// These methods need the feature `cudarc`. None of them waits or copies.
///
/// A buffer may belong to any cudarc stream of the device. If the buffer's stream is not this
/// stream, two events order the closure's work. That work runs after the earlier work on the
/// buffer's stream, and before the later work there.
///
/// ```no_run
/// use cudarc::driver::CudaContext;
///
/// let theirs = CudaContext::new(0)?.new_stream()?;
/// let mut keys = theirs.clone_htod(&[3.0f32, 1.0, 2.0])?;
/// let stream = rocprim::Device::gpu_of(rocprim::Backend::Cuda, 0)?.stream()?;
/// stream.with_cudarc_mut(&mut keys, |keys| stream.sort().keys(keys))?;
/// assert_eq!(theirs.clone_dtoh(&keys)?, [1.0, 2.0, 3.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// - [`Error::WrongDevice`].
/// - [`Error::InvalidArgument`] if cudarc's context is not the device's primary context.
/// - [`Error::Capturing`] if lending a buffer would need an event during a graph capture.
/// - Any error that the closure returns.
impl Stream {
    /// Wraps a cudarc stream, and keeps it alive. The buffers of that stream can then be lent
    /// without events, which also allows graph capture. The per-thread stream is refused: use
    /// [`per_thread`](Self::per_thread) for it.
    ///
    /// # Safety
    /// No graph capture begins on the stream during a call, or inside a closure to which a buffer
    /// is lent. cudarc lets safe code begin a capture, after which this crate could not wait for
    /// the work that it had already queued.
    pub unsafe fn from_cudarc(stream: &Arc<CudaStream>) -> Result<Self> {
        let device = Device::gpu_of(Backend::Cuda, index_of(stream)?)?;
        let handle = stream.cu_stream().cast();
        // SAFETY: the handle belongs to `device`, and the cloned `Arc` keeps it alive. The caller
        // guarantees that no capture begins during a call.
        Self::new(&device, Some(unsafe { ForeignStream::new(handle, Some(stream.clone())) }))
    }

    /// Wraps CUDA's per-thread stream, which candle's default device uses. The buffers of that
    /// stream can then be lent without events. No other stream takes or frees the blocks that this
    /// stream has cached.
    ///
    /// # Safety
    /// The stream, its clones and everything made on it are used and dropped only on this thread.
    /// No buffer moves between this stream and another GPU. No graph capture begins on this stream
    /// inside a closure to which a buffer is lent.
    pub unsafe fn per_thread(device: &Device) -> Result<Self> {
        device.check_backend(Backend::Cuda)?;
        // SAFETY: the caller guarantees that only this thread uses the stream.
        Self::new(device, Some(unsafe { ForeignStream::per_thread() }))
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
        // SAFETY: the buffer is initialised, and is borrowed until the closure returns. The loan
        // orders the closure's work with every other use of the buffer.
        calls(unsafe { DeviceSlice::from_raw(self, address as *const T, buffer.len()) }?)
    }

    /// Runs `calls` with a mutable view of a cudarc buffer. The view cannot escape:
    ///
    /// ```compile_fail
    /// # let mut keys = cudarc::driver::CudaContext::new(0)?.default_stream().alloc_zeros::<u32>(1)?;
    /// # let stream = rocprim::Device::gpu_of(rocprim::Backend::Cuda, 0)?.stream()?;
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
        // SAFETY: the buffer is initialised, and is borrowed exclusively until the closure returns.
        // The loan orders the closure's work with every other use of the buffer.
        calls(unsafe { DeviceSliceMut::from_raw(self, address as *mut T, len) }?)
    }
}
