//! Copies and fills.

use bytemuck::Pod;

use super::block::prefer_huge_pages;
use super::storage::{Storage, StorageMut};
use super::{Buffer, Destination, DeviceSlice, DeviceVec, staging};
use crate::runtime::mailbox::MAILBOX_BYTES;
use crate::{Error, Result};

/// The bytes of a slice. Unlike `bytemuck::cast_slice`, this accepts zero-sized elements.
pub(crate) fn bytes_of<T: Pod>(data: &[T]) -> &[u8] {
    if size_of::<T>() == 0 { &[] } else { bytemuck::cast_slice(data) }
}

pub(crate) fn bytes_of_mut<T: Pod>(data: &mut [T]) -> &mut [u8] {
    if size_of::<T>() == 0 { &mut [] } else { bytemuck::cast_slice_mut(data) }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
    /// Copies the elements to a new `Vec`. Waits.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or [`Error::Runtime`] if queued work failed.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let (mut host, len, bytes) = (Vec::<T>::new(), self.len(), self.span().bytes());
        host.try_reserve_exact(len).map_err(|_| Error::OutOfMemory { bytes })?;
        prefer_huge_pages(host.as_mut_ptr().cast(), bytes);
        self.download(Destination::of_uninitialised(&mut host.spare_capacity_mut()[..len]))?;
        // SAFETY: a download that succeeds has written every byte, and any bytes are a valid `T`.
        unsafe { host.set_len(len) };
        Ok(host)
    }

    /// Copies the element at `index` to the host. Waits.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], or [`Error::Runtime`] if queued work failed.
    pub fn read(&self, index: usize) -> Result<T> {
        let mut host = [T::zeroed()];
        self.try_slice(index..=index)?.copy_to_host(&mut host)?;
        Ok(host[0])
    }

    /// Copies the elements to `host`. Waits.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`], or [`Error::Runtime`] if queued work failed.
    pub fn copy_to_host(&self, host: &mut [T]) -> Result<()> {
        Error::check_len(("the host slice", host.len()), ("the buffer", self.len()))?;
        self.download(Destination::of(host))
    }

    /// Writes every byte of `host`, which must have this buffer's size.
    fn download(&self, host: Destination<'_>) -> Result<()> {
        if staging::suits(self.stream(), host.len(), staging::LEAST_DOWNLOAD_BYTES) {
            return staging::download(self.view_as()?, host);
        }
        self.download_unstaged(host)
    }

    pub(super) fn download_unstaged(&self, host: Destination<'_>) -> Result<()> {
        if self.stream().backend().as_gpu().is_some() && (1..=MAILBOX_BYTES).contains(&host.len()) {
            return self.stream().download_through_mailbox(self.span(), host);
        }
        self.download_by_runtime(host)
    }

    /// Downloads with the vendor's runtime alone, and no kernel of this crate.
    pub(crate) fn download_by_runtime(&self, host: Destination<'_>) -> Result<()> {
        let (stream, from) = (self.stream(), self.span());
        assert_eq!(host.len(), from.bytes());
        let backend = stream.backend();
        // SAFETY: the assertion shows that the sizes are equal. `host` stays borrowed until the
        // wait below, which runs even if queuing the copy fails.
        let queued = unsafe { backend.start_download(from, host) };
        stream.waiting(|| queued.and(backend.synchronize()))
    }

    /// A new buffer on the same stream, with a copy of the elements. It does not wait.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn to_device_vec(&self) -> Result<DeviceVec<T>> {
        self.stream().produce(self.len(), |copy| copy.copy_from(self))
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// Copies `host` to this buffer. Waits.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`].
    pub fn copy_from_host(&mut self, host: &[T]) -> Result<()> {
        Error::check_len(("the host slice", host.len()), ("the buffer", self.len()))?;
        let (stream, _) = self.stream_and_span_mut()?;
        let from = bytes_of(host);
        if !staging::suits(stream, from.len(), staging::LEAST_UPLOAD_BYTES) {
            return self.copy_from_host_unstaged(host);
        }
        staging::upload(self.view_as_mut()?, &|offset, chunk| {
            chunk.copy_from_slice(&from[offset..][..chunk.len()]);
            Ok(())
        })
    }

    pub(super) fn copy_from_host_unstaged(&mut self, host: &[T]) -> Result<()> {
        assert_eq!(host.len(), self.len());
        let (stream, to) = self.stream_and_span_mut()?;
        // SAFETY: the assertion shows that the sizes are equal. `host` stays borrowed until the
        // wait below, which runs even if queuing the copy fails.
        let queued = unsafe { stream.backend().start_upload(bytes_of(host), to) };
        stream.waiting(|| queued.and(stream.backend().synchronize()))
    }

    /// Copies another buffer of the same stream to this one. It does not wait.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`] or [`Error::WrongStream`].
    pub fn copy_from<'s>(&mut self, source: impl Into<DeviceSlice<'s, T>>) -> Result<()> {
        let source = source.into();
        Error::check_len(("source", source.len()), ("the buffer", self.len()))?;
        let (stream, to) = self.stream_and_span_mut()?;
        stream.backend().copy(source.span_on(stream, "source")?, to)
    }

    /// Sets every element to `value`. It does not wait.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn fill(&mut self, value: T) -> Result<()> {
        let (stream, to) = self.stream_and_span_mut()?;
        if to.bytes() == 0 { Ok(()) } else { stream.backend().fill(bytes_of(&[value]), to) }
    }
}
