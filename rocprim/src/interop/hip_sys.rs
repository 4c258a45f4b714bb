//! Conversions for the handle types of `hip-sys`. No function of `hip-sys` is called. Its Rust
//! enums date from ROCm 5.4, so a newer runtime could return a value that is not a variant, which
//! is undefined behaviour.

use hip_sys::hiprt::{hipDeviceptr_t, hipStream_t};

use crate::storage::{Storage, StorageMut};
use crate::{Backend, Buffer, Device, DeviceSlice, DeviceSliceMut, Pod, Result, Stream};

/// These methods need the feature `hip-sys`. Each fails with
/// [`WrongDevice`](crate::Error::WrongDevice) unless the device is an AMD GPU.
impl Stream {
    /// As [`from_raw`](Self::from_raw).
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub unsafe fn from_hip(device: &Device, handle: hipStream_t) -> Result<Self> {
        device.check_backend(Backend::Rocm)?;
        // SAFETY: this function has the same contract as `from_raw`.
        unsafe { Self::from_raw(device, handle.cast()) }
    }

    /// As [`as_raw`](Self::as_raw).
    pub fn as_hip(&self) -> Result<hipStream_t> {
        self.device().check_backend(Backend::Rocm).map(|()| self.as_raw().cast())
    }
}

impl<'a, T: Pod> DeviceSlice<'a, T> {
    /// As `from_raw`, for an AMD GPU. Needs the feature `hip-sys`.
    ///
    /// # Safety
    /// As for `from_raw`.
    pub unsafe fn from_hip(
        stream: &'a Stream,
        address: hipDeviceptr_t,
        len: usize,
    ) -> Result<Self> {
        stream.device().check_backend(Backend::Rocm)?;
        // SAFETY: this function has the same contract as `from_raw`.
        unsafe { Self::from_raw(stream, address.cast(), len) }
    }
}

impl<'a, T: Pod> DeviceSliceMut<'a, T> {
    /// As `from_raw`, for an AMD GPU. Needs the feature `hip-sys`.
    ///
    /// # Safety
    /// As for `from_raw`.
    pub unsafe fn from_hip(
        stream: &'a Stream,
        address: hipDeviceptr_t,
        len: usize,
    ) -> Result<Self> {
        stream.device().check_backend(Backend::Rocm)?;
        // SAFETY: this function has the same contract as `from_raw`.
        unsafe { Self::from_raw(stream, address.cast(), len) }
    }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
    /// As [`as_ptr`](Self::as_ptr), for an AMD GPU. The pointer is only for reading. Needs the
    /// feature `hip-sys`.
    pub fn as_hip(&self) -> Result<hipDeviceptr_t> {
        self.stream().device().check_backend(Backend::Rocm)?;
        Ok(self.as_ptr().cast_mut().cast())
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// As [`as_mut_ptr`](Self::as_mut_ptr), for an AMD GPU. Needs the feature `hip-sys`.
    pub fn as_hip_mut(&mut self) -> Result<hipDeviceptr_t> {
        self.stream().device().check_backend(Backend::Rocm)?;
        Ok(self.as_mut_ptr().cast())
    }
}
