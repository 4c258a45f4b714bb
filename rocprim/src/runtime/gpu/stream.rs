//! A GPU stream with its allocator and scratch. Every algorithm of the shim is called through this
//! module.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rocprim_sys as sys;

use super::event::GpuEvent;
use super::raw_stream::RawStream;
use super::status::{check, check_allocation};
use super::thresholds::StreamTuning;
use crate::Result;
use crate::runtime::allocator::{Allocator, Scratch};
use crate::runtime::backend::{BackendEvent, BackendStream};
use crate::runtime::thresholds::SharedTuning;
use crate::runtime::thresholds::table::Table;

/// The shim's C function for an algorithm whose arguments are the struct `Args`.
type EntryPoint<Args> = unsafe extern "C" fn(
    sys::rocprim_shim_queue,
    *mut sys::rocprim_shim_scratch,
    *const Args,
) -> sys::rocprim_shim_status;

pub(crate) struct GpuStream {
    pub(super) allocator: Allocator<Arc<RawStream>>,
    /// Locked while a call queues its kernels, since all calls share the scratch.
    pub(super) scratch: Mutex<Scratch>,
    /// Whether `scratch` is fixed. The flag is repeated here for copies and fills, which do not
    /// lock the scratch.
    pub(super) is_scratch_fixed: AtomicBool,
    pub(super) tuning: Mutex<StreamTuning>,
}

impl GpuStream {
    pub(super) fn new(allocator: Allocator<Arc<RawStream>>, tuning: SharedTuning) -> Self {
        let tuning = Mutex::new(StreamTuning::new(tuning));
        Self {
            allocator,
            scratch: Mutex::default(),
            is_scratch_fixed: AtomicBool::new(false),
            tuning,
        }
    }

    pub(super) fn raw(&self) -> &Arc<RawStream> {
        self.allocator.driver()
    }

    /// The index of the stream's GPU.
    pub(crate) fn device(&self) -> i32 {
        self.raw().device()
    }

    /// Frees the caches of all the device's streams.
    pub(crate) fn empty_all_caches(&self) {
        self.allocator.empty_all_caches();
    }

    /// The stream as the shim takes it, for work that neither waits nor allocates. Such work may be
    /// captured into a graph once the scratch is fixed. Until then, this returns an error during a
    /// capture.
    pub(super) fn for_capturable_work(&self) -> Result<sys::rocprim_shim_queue> {
        if self.is_scratch_fixed.load(Ordering::Acquire) {
            return Ok(self.raw().queue);
        }
        self.raw().outside_capture().map_err(|error| {
            error.when_capturing(|| {
                "a graph would outlive its scratch: call `fix_scratch` first".into()
            })
        })
    }

    /// Queues an algorithm. If the algorithm asks for more scratch, the scratch grows and the
    /// algorithm is called again.
    ///
    /// # Safety
    /// `args` meets the contract in the entry point's header, and the buffers in `args` belong to
    /// this stream.
    pub(crate) unsafe fn run<Args>(
        &self,
        entry_point: EntryPoint<Args>,
        args: &Args,
    ) -> Result<()> {
        if self.is_measuring() {
            // SAFETY: a dry run needs only valid host pointers in `args`, which the caller's
            // contract includes.
            let bytes = unsafe { self.dry_run(entry_point, args) }?;
            self.add_measurement(bytes);
            return Ok(());
        }
        let mut kept = self.scratch.lock();
        let mut queue = self.for_capturable_work()?;
        let table = self.tuning.lock().for_call();
        let thresholds = table.to_shim();
        queue.thresholds = &thresholds;
        let mut needed = 0;
        loop {
            let block = kept.take(&self.allocator, needed).map_err(|error| {
                error.when_capturing(|| {
                    let fixed = kept.bytes(&self.allocator);
                    format!("this call needs {needed} bytes of scratch but {fixed} are fixed: reserve more before `fix_scratch`")
                })
            })?;
            let mut scratch = sys::rocprim_shim_scratch::default();
            if let Some(block) = &block {
                scratch.data = block.address.as_ptr().cast();
                scratch.bytes = block.bytes;
            }
            // SAFETY: the stream is live, and `thresholds` and `table` outlive the call. The lock
            // keeps other calls off the scratch. The caller guarantees that `args` is valid.
            let status = unsafe { entry_point(queue, &mut scratch, args) };
            // Check the status first: `give_back` may call the shim, which would overwrite the
            // error message.
            let result = check(status);
            kept.give_back(&self.allocator, block);
            if status != sys::ROCPRIM_SHIM_NEEDS_SCRATCH {
                return result;
            }
            needed = scratch.needed;
        }
    }

    /// As [`run`](Self::run), for an algorithm that waits for the stream, and so cannot be captured
    /// into a graph.
    ///
    /// # Safety
    /// As for `run`.
    pub(crate) unsafe fn run_and_wait<Args>(
        &self,
        entry_point: EntryPoint<Args>,
        args: &Args,
    ) -> Result<()> {
        self.check_not_capturing()?;
        // SAFETY: this function has the same contract as `run`.
        unsafe { self.run(entry_point, args) }
    }

    /// Returns the bytes of scratch that an algorithm needs. The algorithm is given no scratch, so
    /// it queues nothing.
    ///
    /// # Safety
    /// The host pointers in `args` are valid. The device buffers in `args` may be
    /// [placeholders](super::placeholder).
    pub(crate) unsafe fn dry_run<Args>(
        &self,
        entry_point: EntryPoint<Args>,
        args: &Args,
    ) -> Result<usize> {
        let table = self.tuning.lock().for_call();
        let thresholds = table.to_shim();
        let queue = sys::rocprim_shim_queue { thresholds: &thresholds, ..self.raw().queue };
        let mut scratch = sys::rocprim_shim_scratch::default();
        // SAFETY: the stream is live, and with no scratch the algorithm touches no buffer.
        match unsafe { entry_point(queue, &mut scratch, args) } {
            sys::ROCPRIM_SHIM_NEEDS_SCRATCH => Ok(scratch.needed),
            status => check_allocation(status, usize::MAX).map(|()| 0),
        }
    }
}

impl BackendStream for GpuStream {
    fn as_gpu(&self) -> Option<&GpuStream> {
        Some(self)
    }

    fn as_raw(&self) -> *mut c_void {
        self.raw().queue.stream
    }

    fn synchronize(&self) -> Result<()> {
        self.raw().synchronize()
    }

    fn check_not_capturing(&self) -> Result<()> {
        self.raw().outside_capture().map(drop)
    }

    fn pin_thresholds(&self, table: Arc<Table>) {
        self.tuning.lock().pin(table);
    }

    fn record(&self) -> Result<Box<dyn BackendEvent>> {
        Ok(Box::new(GpuEvent::record(self.raw())?))
    }

    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()> {
        // A host event is complete as soon as it is recorded, so there is nothing to wait for.
        let Some(event) = GpuEvent::of(event) else { return Ok(()) };
        event.hold_back(self.raw())
    }
}

impl Drop for GpuStream {
    fn drop(&mut self) {
        self.scratch.get_mut().release(&self.allocator);
    }
}
