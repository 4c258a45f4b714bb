//! GPU streams, and the one way in which an algorithm is run on them.

use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard};

use rocprim_sys as sys;

use super::event::GpuEvent;
use super::pool::Pool;
use super::{check, lock};
use crate::backend::{ForeignStream, Marker, Queue};
use crate::{Error, Result};

/// A live stream, which is destroyed on drop if it is ours.
pub(super) struct RawStream {
    queue: sys::rocprim_shim_queue,
    owned: bool,
}

// SAFETY: the runtimes' streams work from any thread, and the shim selects the device in each call.
unsafe impl Send for RawStream {}
// SAFETY: the runtimes' stream calls are thread-safe.
unsafe impl Sync for RawStream {}

impl RawStream {
    fn new(device: i32, foreign: Option<ForeignStream>) -> Result<Self> {
        let mut stream = ptr::null_mut();
        match foreign {
            // The legacy and per-thread handles, in both runtimes.
            Some(ForeignStream(handle)) if matches!(handle.addr(), 1 | 2) => {
                let why = "the legacy and per-thread stream handles cannot be used: pass a created stream, or null";
                return Err(Error::InvalidArgument(why.into()));
            }
            Some(ForeignStream(handle)) => stream = handle,
            // SAFETY: it writes only `stream`.
            None => check(unsafe { sys::rocprim_shim_stream_create(device, &mut stream) })?,
        }
        Ok(Self { queue: sys::rocprim_shim_queue { stream, device }, owned: foreign.is_none() })
    }

    pub(super) fn device(&self) -> i32 {
        self.queue.device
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

pub(super) struct GpuQueue {
    pub pool: Arc<Pool>,
    /// Held while a call queues its kernels, since they share the scratch.
    turn: Mutex<()>,
}

/// One call of a shim algorithm.
pub(super) trait Algorithm:
    FnMut(sys::rocprim_shim_queue, &mut sys::rocprim_shim_scratch) -> sys::rocprim_shim_status
{
}
impl<F: FnMut(sys::rocprim_shim_queue, &mut sys::rocprim_shim_scratch) -> sys::rocprim_shim_status>
    Algorithm for F
{
}

impl GpuQueue {
    pub(super) fn new(device: i32, foreign: Option<ForeignStream>) -> Result<Self> {
        Ok(Self { pool: Pool::open(RawStream::new(device, foreign)?)?, turn: Mutex::new(()) })
    }

    pub(super) fn turn(&self) -> MutexGuard<'_, ()> {
        lock(&self.turn)
    }

    pub(super) fn ready(&self) -> Result<sys::rocprim_shim_queue> {
        self.pool.stream.ready()
    }

    /// The stream, for work that neither waits nor allocates. With fixed scratch, that may be captured.
    pub(super) fn ready_to_queue(&self) -> Result<sys::rocprim_shim_queue> {
        if self.pool.scratch_is_fixed() {
            return Ok(self.pool.stream.queue);
        }
        self.ready().map_err(|error| {
            error.when_capturing(|| {
                "a graph would outlive its scratch: call `fix_scratch` first".into()
            })
        })
    }

    /// As [`run`](Self::run), for an algorithm that waits.
    pub(super) fn run_and_wait(&self, algorithm: impl Algorithm) -> Result<()> {
        self.ready().and_then(|_| self.run(algorithm))
    }

    /// Calls `algorithm` with the live stream and valid scratch, and again with more if it asks.
    pub(super) fn run(&self, mut algorithm: impl Algorithm) -> Result<()> {
        let _turn = self.turn();
        let queue = self.ready_to_queue()?;
        let mut needed = 0;
        loop {
            let too_small = || {
                format!(
                    "this call needs {needed} bytes of scratch but {} are fixed: reserve more before `fix_scratch`",
                    self.pool.scratch_bytes()
                )
            };
            let block =
                self.pool.take_scratch(needed).map_err(|error| error.when_capturing(too_small))?;
            let mut scratch =
                block.as_ref().map_or_else(Default::default, |block| sys::rocprim_shim_scratch {
                    data: block.address.as_ptr().cast(),
                    bytes: block.bytes,
                    needed: 0,
                });
            let status = algorithm(queue, &mut scratch);
            let result = check(status);
            self.pool.return_scratch(block);
            if status != sys::ROCPRIM_SHIM_NEEDS_SCRATCH {
                return result;
            }
            needed = scratch.needed;
        }
    }

    /// The scratch that `algorithm` needs. It is given none, so it touches no buffer.
    pub(super) fn measure(&self, mut algorithm: impl Algorithm) -> Result<usize> {
        let mut scratch = sys::rocprim_shim_scratch::default();
        match algorithm(self.pool.stream.queue, &mut scratch) {
            sys::ROCPRIM_SHIM_NEEDS_SCRATCH => Ok(scratch.needed),
            status => super::check_allocation(status, usize::MAX).map(|()| 0),
        }
    }
}

/// The address of the `n`th imaginary buffer of a measurement. It is aligned to `align` and no more.
pub(super) fn placeholder(n: usize, align: usize) -> *mut c_void {
    ptr::without_provenance_mut((n + 1) * 4096 + align)
}

impl Queue for GpuQueue {
    fn as_raw(&self) -> *mut c_void {
        self.pool.stream.queue.stream
    }

    fn synchronize(&self) -> Result<()> {
        self.pool.stream.synchronize()
    }

    fn check_not_capturing(&self) -> Result<()> {
        self.ready().map(drop)
    }

    fn record(&self) -> Result<Box<dyn Marker>> {
        // SAFETY: the stream is live.
        Ok(Box::new(unsafe { GpuEvent::record(self.ready()?) }?))
    }

    fn wait_for(&self, marker: &dyn Marker) -> Result<()> {
        // The host's events are done as soon as they are made.
        let Some(event) = GpuEvent::of(marker) else { return Ok(()) };
        // SAFETY: the stream and the event are live.
        check(unsafe { sys::rocprim_shim_stream_wait_event(self.ready()?, event.handle) })
    }
}

impl Drop for GpuQueue {
    fn drop(&mut self) {
        self.pool.close();
    }
}
