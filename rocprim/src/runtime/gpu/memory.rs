//! Allocation, copies and fills.

use std::alloc::Layout;
use std::sync::atomic::Ordering;

use rocprim_sys as sys;

use super::GpuStream;
use super::status::check;
use crate::runtime::allocator::Fit;
use crate::runtime::backend::StreamMemory;
use crate::runtime::memory::{Block, Destination, Span, SpanMut};
use crate::{Error, Result};

impl GpuStream {
    /// Queues a copy by a kernel, which is quicker than a copy engine for a few KiB.
    ///
    /// # Safety
    /// `from` belongs to this stream, which is not under capture. `to` is pinned memory with room for
    /// `from`. Nothing reads or writes that memory until the stream has finished the copy.
    pub(crate) unsafe fn start_short_download(&self, from: Span<'_>, to: *mut u8) -> Result<()> {
        let (queue, direction) = (self.raw().queue, sys::ROCPRIM_SHIM_DEVICE_TO_PINNED);
        // SAFETY: the shim has the same contract as this function.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.cast(), from.address(), from.bytes(), direction)
        })
    }
}

impl StreamMemory for GpuStream {
    fn allocate(&self, layout: Layout) -> Result<Block> {
        if self.is_measuring() {
            let why = "a call in `scratch_for` cannot make a buffer: give its `_into` twin one";
            return Err(Error::InvalidArgument(why.into()));
        }
        self.allocator.allocate(layout.size(), Fit::Loose)
    }

    fn release(&self, block: Block) {
        self.allocator.release(block);
    }

    fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        self.scratch.lock().reserve(&self.allocator, bytes)
    }

    fn measure_scratch(&self, calls: Box<dyn FnOnce() -> Result<()> + '_>) -> Result<usize> {
        self.measure(calls)
    }

    fn fix_scratch(&self) -> Result<()> {
        let mut scratch = self.scratch.lock();
        scratch.fix(&self.allocator)?;
        self.tuning.lock().pin_last_used();
        self.is_scratch_fixed.store(true, Ordering::Release);
        Ok(())
    }

    fn scratch_bytes(&self) -> usize {
        self.scratch.lock().bytes(&self.allocator)
    }

    fn cached_bytes(&self) -> usize {
        self.allocator.cached_bytes()
    }

    fn set_cache_limit(&self, bytes: usize) {
        self.allocator.set_limit(bytes);
    }

    fn trim(&self) -> Result<()> {
        let mut scratch = self.scratch.lock();
        self.raw().outside_capture()?;
        scratch.trim(&self.allocator);
        self.allocator.trim()
    }

    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()> {
        let (queue, direction) = (self.raw().outside_capture()?, sys::ROCPRIM_SHIM_HOST_TO_DEVICE);
        // SAFETY: the caller guarantees that the sizes are equal and that `from` outlives the copy.
        // `to` belongs to this stream.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.address(), from.as_ptr().cast(), from.len(), direction)
        })
    }

    unsafe fn start_download(&self, from: Span<'_>, to: Destination<'_>) -> Result<()> {
        let (queue, direction) = (self.raw().outside_capture()?, sys::ROCPRIM_SHIM_DEVICE_TO_HOST);
        // SAFETY: the caller guarantees that the sizes are equal and that `to` outlives the copy.
        // `from` belongs to this stream.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.address(), from.address(), from.bytes(), direction)
        })
    }

    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()> {
        if self.is_measuring() {
            return Ok(());
        }
        let (queue, direction) = (self.for_capturable_work()?, sys::ROCPRIM_SHIM_DEVICE_TO_DEVICE);
        // SAFETY: `Buffer::copy_from` has checked that both spans belong to this stream and have
        // the same size. `to` is borrowed exclusively, so the spans do not overlap.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.address(), from.address(), from.bytes(), direction)
        })
    }

    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()> {
        if self.is_measuring() {
            return Ok(());
        }
        let (queue, len) = (self.for_capturable_work()?, to.bytes() / value.len());
        // SAFETY: `to` belongs to this stream and holds `len` values. The shim does not read
        // `value` after it returns.
        check(unsafe {
            sys::rocprim_shim_fill(queue, to.address(), len, value.as_ptr().cast(), value.len())
        })
    }
}
