//! Making views.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};
use std::ptr::NonNull;

use bytemuck::Pod;

use super::storage::{Exclusive, Import, Shared, Storage, StorageMut};
use super::{Buffer, DeviceSlice, DeviceSliceMut, layout_of};
use crate::{Backend, Device, Error, Result, Stream};

fn resolve(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => Some(start),
        Bound::Excluded(start) => start.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.checked_add(1),
        Bound::Excluded(&end) => Some(end),
        Bound::Unbounded => Some(len),
    };
    match (start, end) {
        (Some(start), Some(end)) if start <= end && end <= len => Ok(start..end),
        _ => {
            let (start, end) = (start.unwrap_or(usize::MAX), end.unwrap_or(usize::MAX));
            Err(Error::OutOfRange { start, end, len })
        }
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
    pub(crate) fn import(&self) -> Option<Import> {
        self.storage.shared().import
    }

    fn view<V>(&self, range: impl RangeBounds<usize>, storage: V) -> Result<Buffer<T, V>> {
        let range = resolve(range, self.len)?;
        // The addition wraps because device memory is not an allocation that Rust knows of. The
        // range is inside the buffer, so the result is not null.
        let address = NonNull::new(self.address.as_ptr().wrapping_add(range.start));
        Ok(Buffer { address: address.unwrap_or(self.address), len: range.len(), storage })
    }

    /// A view of the elements in `range`.
    ///
    /// # Panics
    /// If the range is not within the buffer:
    ///
    /// ```should_panic
    /// let data = rocprim::Device::host().stream().unwrap().zeros::<u8>(5).unwrap();
    /// data.slice(..6);
    /// ```
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> DeviceSlice<'_, T> {
        or_panic(self.try_slice(range))
    }

    /// A view of the elements in `range`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn try_slice(&self, range: impl RangeBounds<usize>) -> Result<DeviceSlice<'_, T>> {
        self.view(range, self.storage.shared())
    }

    fn retyped<U: Pod, V>(&self, storage: V) -> Result<Buffer<U, V>> {
        let (name, size, align) = (type_name::<U>(), size_of::<U>(), align_of::<U>());
        let bytes = self.len * size_of::<T>();
        if bytes.checked_rem(size) != Some(0) {
            let why =
                format!("{bytes} bytes are not a whole number of {name}, whose size is {size}");
            return Err(Error::InvalidArgument(why));
        }
        if bytes != 0 && !self.address.cast::<U>().is_aligned() {
            let why =
                format!("the buffer does not start at a multiple of {align} bytes, as {name} must");
            return Err(Error::InvalidArgument(why));
        }
        foreign(self.address.as_ptr().cast(), bytes / size, storage)
    }

    /// A view of the same bytes as elements of another type.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let coordinates = stream.upload(&[0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
    /// assert_eq!(coordinates.view_as::<[f32; 3]>()?.read(1)?, [3.0, 4.0, 5.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the bytes make a whole number of `U`, and are aligned for
    /// it.
    pub fn view_as<U: Pod>(&self) -> Result<DeviceSlice<'_, U>> {
        self.retyped(self.storage.shared())
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// A mutable view of the elements in `range`.
    ///
    /// # Panics
    /// If the range is not within the buffer.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> DeviceSliceMut<'_, T> {
        or_panic(self.try_slice_mut(range))
    }

    /// A mutable view of the elements in `range`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn try_slice_mut(
        &mut self,
        range: impl RangeBounds<usize>,
    ) -> Result<DeviceSliceMut<'_, T>> {
        self.view(range, Exclusive(self.storage.shared(), PhantomData))
    }

    /// As [`view_as`](Self::view_as), for writing.
    pub fn view_as_mut<U: Pod>(&mut self) -> Result<DeviceSliceMut<'_, U>> {
        self.retyped(Exclusive(self.storage.shared(), PhantomData))
    }

    /// Mutable views of the elements before `middle`, and of the rest.
    ///
    /// # Panics
    /// If `middle` is past the end.
    #[track_caller]
    pub fn split_at_mut(
        &mut self,
        middle: usize,
    ) -> (DeviceSliceMut<'_, T>, DeviceSliceMut<'_, T>) {
        or_panic(self.try_split_at_mut(middle))
    }

    /// Mutable views of the elements before `middle`, and of the rest.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn try_split_at_mut(
        &mut self,
        middle: usize,
    ) -> Result<(DeviceSliceMut<'_, T>, DeviceSliceMut<'_, T>)> {
        let storage = || Exclusive(self.storage.shared(), PhantomData);
        Ok((self.view(..middle, storage())?, self.view(middle.., storage())?))
    }
}

fn imported(stream: &Stream) -> Shared<'_> {
    Shared { stream, import: Some(Import::new()) }
}

fn foreign<T: Pod, S>(address: *mut T, len: usize, storage: S) -> Result<Buffer<T, S>> {
    let address = match NonNull::new(address) {
        _ if layout_of::<T>(len)?.size() == 0 => NonNull::dangling(),
        Some(address) if address.is_aligned() => address,
        _ => {
            let align = align_of::<T>();
            let why = format!("the pointer {address:p} is null or not aligned to {align} bytes");
            return Err(Error::InvalidArgument(why));
        }
    };
    Ok(Buffer { address, len, storage })
}

impl<'a, T: Pod> DeviceSlice<'a, T> {
    /// As [`try_slice`](Self::try_slice), but the result borrows the underlying data, and so can
    /// outlive this view.
    ///
    /// ```
    /// let data = rocprim::Device::best()?.stream()?.upload(b"abcde")?;
    /// let middle = data.slice(1..).into_slice(..3)?;
    /// assert_eq!(middle.to_vec()?, b"bcd");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn into_slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        self.view(range, self.storage)
    }

    pub(crate) fn stream_for_life(self) -> &'a Stream {
        self.storage.stream
    }

    /// A view of a slice, for calls on a stream of the [host](crate::Device::host). Nothing is
    /// copied.
    ///
    /// ```
    /// use rocprim::{Device, DeviceSlice, DeviceSliceMut};
    ///
    /// let stream = Device::host().stream()?;
    /// let mut keys = vec![3u32, 1, 2];
    /// stream.sort().keys(DeviceSliceMut::from_host(&stream, &mut keys)?)?;
    /// assert_eq!(keys, [1, 2, 3]);
    /// assert_eq!(stream.sum(DeviceSlice::from_host(&stream, &keys)?)?, 6);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::WrongDevice`] for a GPU stream. [Upload](Stream::upload) the slice to use it on a
    /// GPU.
    pub fn from_host(stream: &'a Stream, elements: &'a [T]) -> Result<Self> {
        stream.device().check_same(&Device::host())?;
        // SAFETY: the device is the host, and the slice stays borrowed while the view lives. A host
        // stream finishes each call before the call returns, so no work outlives the view.
        unsafe { Self::from_raw(stream, elements.as_ptr(), elements.len()) }
    }

    /// A view of the caller's memory, for calls on `stream`.
    ///
    /// # Safety
    /// `address` points to `len` initialised elements that the stream's device can read. For the
    /// host device, that means host memory. Until the view is dropped *and the stream has finished
    /// every call made with it*, the elements stay valid, and any write to them is ordered with the
    /// stream's work. No mutable view overlaps the elements while this view lives.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the pointer is null or misaligned and `len` is not 0.
    pub unsafe fn from_raw(stream: &'a Stream, address: *const T, len: usize) -> Result<Self> {
        foreign(address.cast_mut(), len, imported(stream))
    }
}

impl<'a, T: Pod> DeviceSliceMut<'a, T> {
    /// As [`try_slice_mut`](Self::try_slice_mut), but the result borrows the underlying data, and
    /// so can outlive this view.
    pub fn into_slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        self.view(range, Exclusive(self.storage.0, PhantomData))
    }

    /// Splits the view into chunks of `len` elements, as `chunks_mut` splits a slice.
    pub(super) fn into_chunks(self, len: usize) -> impl Iterator<Item = Self> {
        (0..self.len).step_by(len).map(move |start| {
            let range = start..self.len.min(start + len);
            or_panic(self.view(range, Exclusive(self.storage.0, PhantomData)))
        })
    }

    /// Calls `call` with these elements as both its input and its output. On the host the input is
    /// a copy, since Rust slices must not alias.
    ///
    /// # Safety
    /// `call` passes the two views only to a job whose shim function allows its input and output to
    /// overlap.
    pub(crate) unsafe fn lend_as_input_and_output(
        self,
        call: impl FnOnce(DeviceSlice<'_, T>, DeviceSliceMut<'_, T>) -> Result<()>,
    ) -> Result<()> {
        if self.stream().device().backend() == Backend::Host {
            let copy = self.to_device_vec()?;
            return call(copy.slice(..), self);
        }
        call(Buffer { address: self.address, len: self.len, storage: self.storage.0 }, self)
    }

    /// As [`DeviceSlice::from_host`], for writing.
    ///
    /// # Errors
    /// [`Error::WrongDevice`] for a GPU stream.
    pub fn from_host(stream: &'a Stream, elements: &'a mut [T]) -> Result<Self> {
        stream.device().check_same(&Device::host())?;
        // SAFETY: as in `DeviceSlice::from_host`. The borrow is exclusive, so no other view
        // overlaps the slice.
        unsafe { Self::from_raw(stream, elements.as_mut_ptr(), elements.len()) }
    }

    /// A mutable view of the caller's memory, for calls on `stream`.
    ///
    /// # Safety
    /// `address` points to `len` initialised elements that the stream's device can write. For the
    /// host device, that means host memory. Until the view is dropped *and the stream has finished
    /// every call made with it*, the elements stay valid, and any read or write of them is ordered
    /// with the stream's work. No other view overlaps the elements while this view lives.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the pointer is null or misaligned and `len` is not 0.
    pub unsafe fn from_raw(stream: &'a Stream, address: *mut T, len: usize) -> Result<Self> {
        foreign(address, len, Exclusive(imported(stream), PhantomData))
    }
}

impl<T> Clone for DeviceSlice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DeviceSlice<'_, T> {}

impl<'a, T: Pod, S: Storage> From<&'a Buffer<T, S>> for DeviceSlice<'a, T> {
    fn from(buffer: &'a Buffer<T, S>) -> Self {
        buffer.slice(..)
    }
}

impl<'a, T: Pod, S: Storage> From<&'a mut Buffer<T, S>> for DeviceSlice<'a, T> {
    fn from(buffer: &'a mut Buffer<T, S>) -> Self {
        buffer.slice(..)
    }
}

impl<'a, T: Pod> From<DeviceSliceMut<'a, T>> for DeviceSlice<'a, T> {
    fn from(view: DeviceSliceMut<'a, T>) -> Self {
        Self { address: view.address, len: view.len, storage: view.storage.0 }
    }
}

impl<'a, T: Pod, S: StorageMut> From<&'a mut Buffer<T, S>> for DeviceSliceMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T, S>) -> Self {
        buffer.slice_mut(..)
    }
}
