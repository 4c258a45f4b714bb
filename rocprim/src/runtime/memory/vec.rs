//! Making and moving device vectors.

use std::ptr::NonNull;

use bytemuck::Pod;

use super::storage::Owned;
use super::{Destination, DeviceVec, layout_of, staging};
use crate::{Error, Refused, Result, Stream};

/// A result that fills less than one part in this many of its block is moved to a smaller block.
/// The copy then costs little beside the pass that made the result.
const LEAST_SHARE_FILLED: usize = 4;
/// The size of the smallest block in a GPU's cache.
const SMALLEST_BLOCK: usize = 512;

impl Stream {
    /// Allocates a buffer, and calls `write` to fill it. If `write` succeeds, it must have written
    /// every element, because a cached block may hold another buffer's old contents.
    pub(crate) fn produce<T: Pod>(
        &self,
        len: usize,
        write: impl FnOnce(&mut DeviceVec<T>) -> Result<()>,
    ) -> Result<DeviceVec<T>> {
        let layout = layout_of::<T>(len)?;
        let block = if layout.size() == 0 { None } else { Some(self.backend().allocate(layout)?) };
        let address = block.as_ref().map_or(NonNull::dangling(), |block| block.address.cast());
        let mut buffer = DeviceVec { address, len, storage: Owned { stream: self.clone(), block } };
        write(&mut buffer)?;
        Ok(buffer)
    }

    /// As [`produce`](Self::produce), for two buffers of one length.
    pub(crate) fn produce_two<A: Pod, B: Pod>(
        &self,
        len: usize,
        write: impl FnOnce(&mut DeviceVec<A>, &mut DeviceVec<B>) -> Result<()>,
    ) -> Result<(DeviceVec<A>, DeviceVec<B>)> {
        let mut first = self.produce(len, |_| Ok(()))?;
        let second = self.produce(len, |second| write(&mut first, second))?;
        Ok((first, second))
    }

    /// Calls `write` to store a count on the device, then waits for the count and returns it.
    pub(crate) fn counted(
        &self,
        write: impl FnOnce(&mut DeviceVec<u64>) -> Result<()>,
    ) -> Result<usize> {
        Ok(self.produce(1, write)?.read(0)? as usize)
    }

    /// As [`produce`](Self::produce), for a result whose length is found on the device. `write`
    /// gets a buffer of `room` elements, fills a prefix of it, and stores the prefix's length. The
    /// buffer is then cut to that length.
    pub(crate) fn produce_counted<T: Pod>(
        &self,
        room: usize,
        write: impl FnOnce(&mut DeviceVec<T>, &mut DeviceVec<u64>) -> Result<()>,
    ) -> Result<DeviceVec<T>> {
        let mut buffer = self.produce(room, |_| Ok(()))?;
        let count = self.counted(|count| write(&mut buffer, count))?;
        buffer.fitted_to(count)
    }

    /// As [`produce_counted`](Self::produce_counted), for two buffers.
    pub(crate) fn produce_two_counted<A: Pod, B: Pod>(
        &self,
        room: usize,
        write: impl FnOnce(&mut DeviceVec<A>, &mut DeviceVec<B>, &mut DeviceVec<u64>) -> Result<()>,
    ) -> Result<(DeviceVec<A>, DeviceVec<B>)> {
        let mut first = self.produce(room, |_| Ok(()))?;
        let second =
            self.produce_counted(room, |second, count| write(&mut first, second, count))?;
        Ok((first.fitted_to(second.len())?, second))
    }

    /// A new buffer with a copy of `data`. Waits.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory).
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<DeviceVec<T>> {
        self.produce(data.len(), |buffer| buffer.copy_from_host(data))
    }

    /// A new buffer of `len` zeros. It does not wait.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory), or [`TooLarge`](crate::Error::TooLarge) past
    /// `isize::MAX` bytes.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<DeviceVec<T>> {
        self.filled(len, T::zeroed())
    }

    /// A new buffer of `len` copies of `value`. It does not wait.
    ///
    /// # Errors
    /// As for [`zeros`](Self::zeros).
    pub fn filled<T: Pod>(&self, len: usize, value: T) -> Result<DeviceVec<T>> {
        self.produce(len, |buffer| buffer.fill(value))
    }
}

impl<T: Pod> DeviceVec<T> {
    /// Moves this buffer to another stream. Within one device there is no copy and no wait. The new
    /// stream's later work runs after all the work now queued on the old stream.
    ///
    /// If the new stream is on another GPU, the buffer is copied through pinned host memory. The
    /// call then waits for both streams.
    ///
    /// # Errors
    /// [`WrongDevice`](crate::Error::WrongDevice) for a move between a GPU and the host, or
    /// [`OutOfMemory`](crate::Error::OutOfMemory). The error hands the buffer back.
    #[expect(clippy::result_large_err, reason = "the error holds the buffer, as success does")]
    pub fn into_stream(mut self, stream: &Stream) -> Result<Self, Refused<Self>> {
        if self.stream() == stream {
            return Ok(self);
        }
        if let (Some(from), Some(to)) = (self.stream().device().index(), stream.device().index())
            && from != to
        {
            return self.copy_to_gpu(stream).map_err(|error| Refused { error, buffer: self });
        }
        let order = || {
            self.stream().device().check_same(stream.device())?;
            self.check_movable()?;
            stream.wait_for(&self.stream().record()?)
        };
        if let Err(error) = order() {
            return Err(Refused { error, buffer: self });
        }
        self.storage.stream = stream.clone();
        Ok(self)
    }

    fn copy_to_gpu(&self, stream: &Stream) -> Result<Self> {
        self.check_movable()?;
        let from = self.view_as::<u8>()?;
        stream.produce(self.len(), |copy| {
            staging::upload(copy.view_as_mut()?, &|offset, chunk| {
                from.slice(offset..offset + chunk.len()).download_unstaged(Destination::of(chunk))
            })
        })
    }

    /// Fails if the buffer is on loan, and so cannot leave its stream. The whole block is checked,
    /// since a loan may cover elements that have since been truncated.
    pub(crate) fn check_movable(&self) -> Result<()> {
        let Some(block) = &self.storage.block else { return Ok(()) };
        self.stream().loans().check_free(block.addresses(), "the buffer")
    }

    /// Truncates the buffer to `len` elements. If they fill only a small part of the block, they
    /// move to a smaller block, provided that one can be allocated.
    pub(crate) fn fitted_to(mut self, len: usize) -> Result<Self> {
        self.truncate(len);
        let held = self.storage.block.as_ref().map_or(0, |block| block.bytes);
        let is_roomy = held > SMALLEST_BLOCK && held / LEAST_SHARE_FILLED > len * size_of::<T>();
        if !is_roomy {
            return Ok(self);
        }
        match self.to_device_vec() {
            Err(Error::OutOfMemory { .. }) => Ok(self),
            moved => moved,
        }
    }

    /// Marks the memory as exported to another library. After the buffer is dropped, the allocator
    /// waits for the whole device before it reuses or frees the memory.
    #[allow(dead_code, reason = "only the feature `dlpack` exports")]
    pub(crate) fn mark_exported(&mut self) {
        if let Some(block) = &mut self.storage.block {
            block.is_exported = true;
        }
    }

    /// Shortens the buffer to at most `len` elements. The buffer keeps all its memory.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}
