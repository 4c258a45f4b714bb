//! Page-locked host memory, and copies that do not wait.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::{fmt, mem, slice};

use bytemuck::Pod;

use super::copy::bytes_of;
use super::storage::{Storage, StorageMut};
use super::{Block, Buffer, Destination, layout_of};
use crate::{Device, Error, Event, Refused, Result, Stream};

/// Pinned (page-locked) host memory, which a GPU can copy at full speed while the host does other
/// work. A `PinnedVec` dereferences to a slice.
///
/// A copy takes the buffer by value, and [`Transfer::wait`] gives it back:
///
/// ```
/// # let device = rocprim::Device::best()?;
/// # let stream = device.stream()?;
/// let mut host = device.pinned::<f32>(3)?;
/// host.copy_from_slice(&[3.0, 1.0, 2.0]);
/// let mut keys = stream.zeros(3)?;
///
/// let upload = keys.copy_from_pinned(host)?;
/// stream.sort().keys(&mut keys)?;
/// let download = keys.copy_to_pinned(upload.wait()?)?;
/// assert_eq!(*download.wait()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// So the buffer cannot be touched while the copy runs:
///
/// ```compile_fail,E0382
/// # let device = rocprim::Device::host();
/// let mut host = device.pinned::<f32>(3)?;
/// let upload = device.stream()?.zeros(3)?.copy_from_pinned(host)?;
/// host[0] = 1.0;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// Making or dropping a `PinnedVec` is slow, and may wait for the device. Keep the buffer and reuse
/// it.
pub struct PinnedVec<T> {
    /// The block is boxed so that the errors that hand the buffer back stay small.
    block: Box<Block>,
    len: usize,
    capacity: usize,
    elements: PhantomData<T>,
}

impl Device {
    /// A pinned buffer of `len` zeros.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or [`Error::TooLarge`] past `isize::MAX` bytes.
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<PinnedVec<T>> {
        let block = Box::new(self.0.allocate_pinned(layout_of::<T>(len)?)?);
        Ok(PinnedVec { block, len, capacity: len, elements: PhantomData })
    }
}

impl<T> PinnedVec<T> {
    /// Sets the buffer's length, for a shorter copy. The elements past `len` keep their values, and
    /// reappear if the length is raised again.
    ///
    /// ```
    /// let mut host = rocprim::Device::best()?.pinned::<u8>(9)?;
    /// host.set_len(2)?;
    /// assert!(host.len() == 2 && host.set_len(9).is_ok() && host.set_len(10).is_err());
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] if `len` exceeds the length that the buffer was made with.
    pub fn set_len(&mut self, len: usize) -> Result<()> {
        Error::check_limit("the pinned buffer's length", len as u128, self.capacity as u128)?;
        self.len = len;
        Ok(())
    }

    fn of_len(self, len: usize) -> Result<Self, Refused<Self>> {
        match Error::check_len(("the pinned buffer", self.len), ("the buffer", len)) {
            Ok(()) => Ok(self),
            Err(error) => Err(Refused { error, buffer: self }),
        }
    }
}

impl<T: Pod> Deref for PinnedVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the block is initialised host memory with room for `len` elements. No copy is
        // using the block, because a `Transfer` holds the buffer while a copy runs.
        unsafe { slice::from_raw_parts(self.block.address.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for PinnedVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { slice::from_raw_parts_mut(self.block.address.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> AsRef<[T]> for PinnedVec<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsMut<[T]> for PinnedVec<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> fmt::Debug for PinnedVec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedVec").field("len", &self.len).finish_non_exhaustive()
    }
}

/// A copy in progress, which holds its pinned buffer. Awaiting the transfer gives the buffer back,
/// as [`wait`](Self::wait) does. Dropping the transfer waits for the copy.
#[derive(Debug)]
#[must_use = "dropping a transfer waits for it"]
pub struct Transfer<T> {
    /// `None` once `wait` has returned the buffer.
    buffer: Option<PinnedVec<T>>,
    done: Event,
}

type Started<T> = Result<Transfer<T>, Refused<PinnedVec<T>>>;

impl<T: Pod> Transfer<T> {
    fn start(
        stream: &Stream,
        (start, len): (usize, usize),
        mut buffer: PinnedVec<T>,
        copy: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Started<T> {
        let Some(part) = buffer.get_mut(start..).and_then(|rest| rest.get_mut(..len)) else {
            let error =
                Error::OutOfRange { start, end: start.saturating_add(len), len: buffer.len };
            return Err(Refused { error, buffer });
        };
        match copy(part).and_then(|()| stream.record()) {
            Ok(done) => Ok(Self { buffer: Some(buffer), done }),
            Err(error) => {
                // The copy may already be queued. After a wait the copy is no longer running, even
                // if the wait fails.
                let _ = stream.backend().synchronize();
                Err(Refused { error, buffer })
            }
        }
    }
}

impl<T> Transfer<T> {
    /// The event that marks the end of the copy.
    pub fn event(&self) -> &Event {
        &self.done
    }

    /// Waits for the copy, and gives the buffer back.
    ///
    /// # Errors
    /// [`Error::Runtime`] if queued work failed.
    pub fn wait(mut self) -> Result<PinnedVec<T>> {
        self.done.synchronize()?;
        Ok(self.buffer.take().expect("only `wait` and `drop` take the buffer"))
    }
}

impl<T: Send + 'static> IntoFuture for Transfer<T> {
    type Output = Result<PinnedVec<T>>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.done.clone().await.and_then(|()| self.wait()) })
    }
}

impl<T> Drop for Transfer<T> {
    fn drop(&mut self) {
        if self.buffer.is_some() && self.done.synchronize_quietly().is_err() {
            // The device may still be using the buffer, so leak the buffer.
            mem::forget(self.buffer.take());
        }
    }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
    /// Queues a copy of this buffer to `host`.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`]. The error hands the pinned buffer back.
    pub fn copy_to_pinned(&self, host: PinnedVec<T>) -> Result<Transfer<T>, Refused<PinnedVec<T>>> {
        self.copy_to_pinned_at(host.of_len(self.len())?, 0)
    }

    /// Queues a copy of this buffer to the part of `host` that begins at `start`.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let download = stream.upload(&[7u8, 8])?.copy_to_pinned_at(stream.device().pinned(4)?, 1)?;
    /// assert_eq!(*download.wait()?, [0, 7, 8, 0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`]. The error hands the pinned buffer back.
    pub fn copy_to_pinned_at(
        &self,
        host: PinnedVec<T>,
        start: usize,
    ) -> Result<Transfer<T>, Refused<PinnedVec<T>>> {
        Transfer::start(self.stream(), (start, self.len()), host, |host| {
            // SAFETY: `Transfer::start` cuts `host` to this buffer's length, and the transfer holds
            // the pinned memory until the copy is done.
            unsafe { self.stream().backend().start_download(self.span(), Destination::of(host)) }
        })
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// Queues a copy of `host` to this buffer.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`]. The error hands the pinned buffer back.
    pub fn copy_from_pinned(
        &mut self,
        host: PinnedVec<T>,
    ) -> Result<Transfer<T>, Refused<PinnedVec<T>>> {
        self.copy_from_pinned_at(host.of_len(self.len())?, 0)
    }

    /// Queues a copy to this buffer from the part of `host` that begins at `start`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`]. The error hands the pinned buffer back.
    pub fn copy_from_pinned_at(
        &mut self,
        host: PinnedVec<T>,
        start: usize,
    ) -> Result<Transfer<T>, Refused<PinnedVec<T>>> {
        let len = self.len();
        let (stream, to) = match self.stream_and_span_mut() {
            Ok(destination) => destination,
            Err(error) => return Err(Refused { error, buffer: host }),
        };
        // SAFETY: `Transfer::start` cuts `host` to this buffer's length, and the transfer holds the
        // pinned memory until the copy is done.
        Transfer::start(stream, (start, len), host, |host| unsafe {
            stream.backend().start_upload(bytes_of(host), to)
        })
    }
}
