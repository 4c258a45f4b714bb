//! The one type behind a device vector and its views.

use std::fmt;
use std::ptr::NonNull;

use bytemuck::Pod;

use super::storage::{Exclusive, Owned, Shared, Storage, StorageMut};
use crate::Stream;

/// Elements in a device's memory, which belong to one stream.
///
/// Use this type through its aliases [`DeviceVec`], [`DeviceSlice`] and [`DeviceSliceMut`]. They
/// are to device memory what `Vec<T>`, `&[T]` and `&mut [T]` are to host memory.
///
/// A call that reads takes a reference to any of the three, or a view by value. A call that writes
/// takes a `&mut` reference to a vector or to a mutable view, or a mutable view by value.
///
/// The usual borrow rules hold. A buffer cannot be both an input and an output:
///
/// ```compile_fail,E0502
/// # let stream = rocprim::Device::host().stream()?;
/// let mut keys = stream.upload(&[2u32, 1])?;
/// stream.sort().keys_into(&keys, &mut keys)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// Two outputs cannot overlap (see [`split_at_mut`](Self::split_at_mut)):
///
/// ```compile_fail,E0499
/// # let stream = rocprim::Device::host().stream()?;
/// let mut data = stream.upload(&[2u32, 1, 0])?;
/// stream.sort().pairs(data.slice_mut(..2), data.slice_mut(1..))?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// A shared view cannot be written:
///
/// ```compile_fail,E0277
/// # let stream = rocprim::Device::host().stream()?;
/// let keys = stream.upload(&[2u32, 1])?;
/// stream.sort().keys(keys.slice(..))?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// A view cannot outlive its buffer, or be kept while the buffer moves to another stream:
///
/// ```compile_fail,E0505
/// # let stream = rocprim::Device::host().stream()?;
/// # let other = stream.device().stream()?;
/// let keys = stream.upload(&[2u32, 1])?;
/// let view = keys.slice(..);
/// let moved = keys.into_stream(&other)?;
/// stream.sum(view)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// A mutable view cannot be duplicated:
///
/// ```compile_fail,E0382
/// # let stream = rocprim::Device::host().stream()?;
/// let mut keys = stream.upload(&[2u32, 1])?;
/// let view = keys.slice_mut(..);
/// stream.sort().pairs(view, view)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
pub struct Buffer<T, S> {
    /// The aligned start of `len` initialised elements, which `storage` owns or borrows.
    pub(super) address: NonNull<T>,
    pub(super) len: usize,
    pub(super) storage: S,
}

/// A buffer that owns its memory. [`Stream::upload`] and [`Stream::zeros`] make one.
pub type DeviceVec<T> = Buffer<T, Owned>;

/// A view for reading.
pub type DeviceSlice<'a, T> = Buffer<T, Shared<'a>>;

/// A view for writing.
pub type DeviceSliceMut<'a, T> = Buffer<T, Exclusive<'a>>;

// SAFETY: a buffer owns or borrows its elements as `Vec<T>` and slices do, and streams are
// thread-safe.
unsafe impl<T: Send + Sync, S: Send> Send for Buffer<T, S> {}
// SAFETY: through a shared reference the elements can only be read.
unsafe impl<T: Sync, S: Sync> Sync for Buffer<T, S> {}

impl<T: Pod, S: Storage> Buffer<T, S> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The stream that this buffer belongs to.
    pub fn stream(&self) -> &Stream {
        self.storage.shared().stream
    }

    /// The device address of the first element, for reading by work queued on [`Stream::as_raw`].
    pub fn as_ptr(&self) -> *const T {
        self.address.as_ptr()
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// The device address of the first element, for writing by work queued on [`Stream::as_raw`].
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.address.as_ptr()
    }
}

impl<T, S: Storage> fmt::Debug for Buffer<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer")
            .field("element", &std::any::type_name::<T>())
            .field("len", &self.len)
            .field("stream", self.storage.shared().stream)
            .finish()
    }
}
