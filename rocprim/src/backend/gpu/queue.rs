//! A stream with its memory, and the one way in which an algorithm is run on it.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rocprim_sys as sys;

use super::event::GpuEvent;
use super::pool::Pool;
use super::scratch::Scratch;
use super::stream::RawStream;
use super::tuning::StreamTuning;
use super::{check, lock};
use crate::Result;
use crate::backend::{Marker, Queue};
use crate::tuning::SharedTuning;

/// A job that the GPU back end can run.
pub(crate) trait GpuJob<Output = ()> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Output>;
}

pub(crate) struct GpuQueue {
    pub(super) pool: Pool,
    pub(super) tuning: StreamTuning,
    /// Held while a call queues its kernels, since they share the scratch.
    turn: Mutex<Scratch>,
    /// For the calls that use no scratch, and so do not wait for a turn.
    is_scratch_fixed: AtomicBool,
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
    pub(super) fn new(pool: Pool, tuning: SharedTuning) -> Self {
        let tuning = StreamTuning::new(tuning);
        Self { pool, tuning, turn: Mutex::default(), is_scratch_fixed: AtomicBool::new(false) }
    }

    pub(super) fn turn(&self) -> MutexGuard<'_, Scratch> {
        lock(&self.turn)
    }

    pub(super) fn stream(&self) -> &RawStream {
        self.pool.stream()
    }

    pub(super) fn keep_scratch_fixed(&self) -> Result<()> {
        let mut scratch = self.turn();
        scratch.fix(&self.pool)?;
        self.tuning.pin();
        self.is_scratch_fixed.store(true, Ordering::Release);
        Ok(())
    }

    pub(super) fn ready(&self) -> Result<sys::rocprim_shim_queue> {
        self.stream().ready()
    }

    /// The stream, for work that neither waits nor allocates. With fixed scratch, that may be captured.
    pub(super) fn ready_to_queue(&self) -> Result<sys::rocprim_shim_queue> {
        if self.is_scratch_fixed.load(Ordering::Acquire) {
            return Ok(self.stream().queue);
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
        if self.is_measuring() {
            return self.measure(algorithm).map(|bytes| self.add_measurement(bytes));
        }
        let mut own = self.turn();
        let queue = self.ready_to_queue()?;
        let thresholds = self.tuning.for_call();
        let mut needed = 0;
        loop {
            let block = own.take(&self.pool, needed).map_err(|error| {
                error.when_capturing(|| {
                    format!(
                        "this call needs {needed} bytes of scratch but {} are fixed: reserve more before `fix_scratch`",
                        own.bytes(&self.pool)
                    )
                })
            })?;
            let mut scratch =
                block.as_ref().map_or_else(Default::default, |block| sys::rocprim_shim_scratch {
                    data: block.address.as_ptr().cast(),
                    bytes: block.bytes,
                    needed: 0,
                });
            let status = thresholds.apply(|| algorithm(queue, &mut scratch));
            let result = check(status);
            own.give_back(&self.pool, block);
            if status != sys::ROCPRIM_SHIM_NEEDS_SCRATCH {
                return result;
            }
            needed = scratch.needed;
        }
    }

    /// The scratch that `algorithm` needs. It is given none, so it touches no buffer.
    pub(super) fn measure(&self, mut algorithm: impl Algorithm) -> Result<usize> {
        let mut scratch = sys::rocprim_shim_scratch::default();
        match self.tuning.for_call().apply(|| algorithm(self.stream().queue, &mut scratch)) {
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
    fn as_gpu(&self) -> Option<&GpuQueue> {
        Some(self)
    }

    fn as_raw(&self) -> *mut c_void {
        self.stream().queue.stream
    }

    fn synchronize(&self) -> Result<()> {
        self.stream().synchronize()
    }

    fn check_not_capturing(&self) -> Result<()> {
        self.ready().map(drop)
    }

    fn record(&self) -> Result<Box<dyn Marker>> {
        Ok(Box::new(GpuEvent::record(self.pool.stream())?))
    }

    fn wait_for(&self, marker: &dyn Marker) -> Result<()> {
        // The host's events are done as soon as they are made.
        let Some(event) = GpuEvent::of(marker) else { return Ok(()) };
        event.hold_back(self.stream())
    }
}

impl Drop for GpuQueue {
    fn drop(&mut self) {
        self.turn.get_mut().unwrap_or_else(PoisonError::into_inner).release(&self.pool);
    }
}
