//! Making and moving device vectors.

use std::ptr::NonNull;

use bytemuck::Pod;

use super::storage::Owned;
use super::{DeviceVec, layout_of, staging};
use crate::{Error, Refused, Result, Stream};

/// A result that fills less than this share of its block moves to a smaller one. The copy then costs
/// little beside the pass that made the result.
const LEAST_SHARE_FILLED: usize = 4;
/// No block of a GPU's cache is smaller.
const SMALLEST_BLOCK: usize = 512;

impl Stream {
    /// A new buffer, which `write` must fill completely if it succeeds: a GPU's block may hold
    /// another buffer's old contents.
    pub(crate) fn produce<T: Pod>(
        &self,
        len: usize,
        write: impl FnOnce(&mut DeviceVec<T>) -> Result<()>,
    ) -> Result<DeviceVec<T>> {
        let layout = layout_of::<T>(len)?;
        let block = if layout.size() == 0 { None } else { Some(self.queue().allocate(layout)?) };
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

    /// Has `write` set a count on the device, and waits for it.
    pub(crate) fn counted(
        &self,
        write: impl FnOnce(&mut DeviceVec<u64>) -> Result<()>,
    ) -> Result<usize> {
        Ok(self.produce(1, write)?.read(0)? as usize)
    }

    /// As [`produce`](Self::produce), where `write` fills as many of `room` elements as it counts.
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
    /// Hands this buffer to another stream of its device, with no copy and no wait. That stream's
    /// later work runs after all that is queued on this buffer's old stream.
    ///
    /// To a stream of another GPU it is copied, through the host's pinned memory. That waits for both streams.
    ///
    /// # Errors
    /// [`WrongDevice`](crate::Error::WrongDevice) between a GPU and the host, or
    /// [`OutOfMemory`](crate::Error::OutOfMemory), along with the buffer.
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
                from.slice(offset..offset + chunk.len()).copy_to_host_unstaged(chunk)
            })
        })
    }

    /// For a buffer that is about to leave its stream. A loan may be of elements that were truncated since.
    pub(crate) fn check_movable(&self) -> Result<()> {
        let Some(block) = &self.storage.block else { return Ok(()) };
        self.stream().loans().check_free(block.addresses(), "the buffer")
    }

    /// The first `len` elements, in memory that is in proportion to them if there is any to move to.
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

    /// Keeps the memory from being reused, once dropped, until the whole device is past its last use.
    #[allow(dead_code, reason = "only the feature `dlpack` exports")]
    pub(crate) fn mark_exported(&mut self) {
        if let Some(block) = &mut self.storage.block {
            block.is_exported = true;
        }
    }

    /// Shortens the buffer to at most `len` elements. It keeps its memory.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}
