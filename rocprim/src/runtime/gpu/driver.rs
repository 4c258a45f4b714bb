//! The shim calls that the allocator makes.

use std::ptr::{self, NonNull};
use std::sync::Arc;

use rocprim_sys as sys;

use super::event::GpuEvent;
use super::raw_stream::RawStream;
use super::status::{check, check_allocation};
use crate::runtime::allocator::Driver;
use crate::runtime::memory::Block;
use crate::{Error, Result};

impl Driver for Arc<RawStream> {
    fn check_not_capturing(&self) -> Result<()> {
        self.outside_capture().map(drop)
    }

    fn allocate(&self, bytes: usize) -> Result<Block> {
        let mut address = ptr::null_mut();
        // SAFETY: the call writes only `address`.
        let status = unsafe { sys::rocprim_shim_malloc(self.device(), bytes, &mut address) };
        check_allocation(status, bytes)?;
        let address = NonNull::new(address.cast()).ok_or(Error::OutOfMemory { bytes })?;
        Ok(Block::new(address, bytes, None))
    }

    unsafe fn free(&self, block: &Block) -> Result<()> {
        // SAFETY: the caller promises that the block is an allocation of this device, and is not in
        // use.
        check(unsafe { sys::rocprim_shim_free(self.device(), block.address.as_ptr().cast()) })
    }

    fn synchronize(&self) -> Result<()> {
        RawStream::synchronize(self)
    }

    fn synchronize_device(&self) -> Result<()> {
        self.check_not_capturing()?;
        // SAFETY: the call takes no pointer and has no precondition.
        check(unsafe { sys::rocprim_shim_device_synchronize(self.device()) })
    }

    fn order_after(&self, other: &Self) -> Result<()> {
        let event = GpuEvent::record(other)?;
        // Check again. If a capture of `other` began just before the event was recorded, waiting
        // for the event would pull this stream into the capture.
        other.check_not_capturing()?;
        event.hold_back(self)
    }
}
