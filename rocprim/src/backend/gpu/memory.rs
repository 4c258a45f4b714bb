//! Allocation, copies and fills.

use std::alloc::Layout;

use rocprim_sys as sys;

use super::check;
use super::pool::Fit;
use super::queue::GpuQueue;
use crate::backend::Memory;
use crate::memory::{Block, Span, SpanMut};
use crate::{Error, Result};

impl Memory for GpuQueue {
    fn allocate(&self, layout: Layout) -> Result<Block> {
        if self.is_measuring() {
            let why = "a call in `scratch_for` cannot make a buffer: give its `_into` twin one";
            return Err(Error::InvalidArgument(why.into()));
        }
        self.pool.allocate(layout.size(), Fit::Loose)
    }

    fn release(&self, block: Block) {
        self.pool.release(block);
    }

    fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        self.turn().reserve(&self.pool, bytes)
    }

    fn fix_scratch(&self) -> Result<()> {
        self.keep_scratch_fixed()
    }

    fn scratch_bytes(&self) -> usize {
        self.turn().bytes(&self.pool)
    }

    fn cached_bytes(&self) -> usize {
        self.pool.cache.bytes()
    }

    fn set_cache_limit(&self, bytes: usize) {
        self.pool.cache.set_limit(bytes);
    }

    fn trim(&self) -> Result<()> {
        let mut scratch = self.turn();
        self.ready()?;
        scratch.trim(&self.pool);
        self.pool.trim()
    }

    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()> {
        let (queue, direction) = (self.ready()?, sys::ROCPRIM_SHIM_HOST_TO_DEVICE);
        // SAFETY: the caller vouches for the size and for `from`, and `to` is of this stream.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.address(), from.as_ptr().cast(), from.len(), direction)
        })
    }

    unsafe fn start_download(&self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        let (queue, direction) = (self.ready()?, sys::ROCPRIM_SHIM_DEVICE_TO_HOST);
        // SAFETY: the caller vouches for the size and for `to`, and `from` is of this stream.
        check(unsafe {
            sys::rocprim_shim_copy(
                queue,
                to.as_mut_ptr().cast(),
                from.address(),
                to.len(),
                direction,
            )
        })
    }

    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()> {
        if self.is_measuring() {
            return Ok(());
        }
        let (queue, direction) = (self.ready_to_queue()?, sys::ROCPRIM_SHIM_DEVICE_TO_DEVICE);
        // SAFETY: both are of this stream and of one size, and their borrows keep them apart.
        check(unsafe {
            sys::rocprim_shim_copy(queue, to.address(), from.address(), from.bytes(), direction)
        })
    }

    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()> {
        if self.is_measuring() {
            return Ok(());
        }
        let (queue, len) = (self.ready_to_queue()?, to.bytes() / value.len());
        // SAFETY: `to` is of this stream and holds `len` values. The shim is done with `value` on return.
        check(unsafe {
            sys::rocprim_shim_fill(queue, to.address(), len, value.as_ptr().cast(), value.len())
        })
    }
}
