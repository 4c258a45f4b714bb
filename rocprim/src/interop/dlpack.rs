//! DLPack tensors, as `dlpark` holds them.

use std::ptr;

use dlpark::ffi::{DLDataType, DLDataTypeCode, DLDevice, DLDeviceType, DLTensor};
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};

use crate::types::{Kind, Type};
use crate::{
    Backend, Device, DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Refused, Result,
    Segments, Stream,
};

fn data_type(element: Type) -> DLDataType {
    let code = match element.kind {
        Kind::Unsigned => DLDataTypeCode::UINT,
        Kind::Signed => DLDataTypeCode::INT,
        Kind::Float(7) => DLDataTypeCode::BFLOAT,
        Kind::Float(_) => DLDataTypeCode::FLOAT,
    };
    DLDataType::scalar(code, element.bits() as u8)
}

fn type_name(DLDataType { code, bits, lanes }: DLDataType) -> String {
    let name = match code {
        DLDataTypeCode::UINT => format!("u{bits}"),
        DLDataTypeCode::INT => format!("i{bits}"),
        DLDataTypeCode::FLOAT => format!("f{bits}"),
        DLDataTypeCode::BFLOAT => format!("bf{bits}"),
        DLDataTypeCode::COMPLEX => format!("complex{bits}"),
        DLDataTypeCode::BOOL => "bool".into(),
        DLDataTypeCode(code) => format!("{bits}-bit elements of type code {code}"),
    };
    if lanes == 1 { name } else { format!("{name} in {lanes} lanes") }
}

fn place(device: &Device) -> DLDevice {
    let device_type = match device.backend() {
        Backend::Host => DLDeviceType::CPU,
        Backend::Rocm => DLDeviceType::ROCM,
        Backend::Cuda => DLDeviceType::CUDA,
    };
    DLDevice { device_type, device_id: device.vendor_index().unwrap_or(0) as i32 }
}

fn place_name(DLDevice { device_type, device_id }: DLDevice) -> String {
    match device_type {
        DLDeviceType::CPU => "a tensor on the host".into(),
        DLDeviceType::ROCM => format!("a tensor on ROCm GPU {device_id}"),
        DLDeviceType::CUDA => format!("a tensor on CUDA GPU {device_id}"),
        DLDeviceType(code) => format!("a tensor on DLPack device type {code}"),
    }
}

/// The number of elements in a shape, and the shape's row-major strides.
fn row_major(shape: &[i64]) -> Result<(i64, Vec<i64>)> {
    let (mut len, mut strides) = (1i64, vec![0; shape.len()]);
    for (stride, &extent) in strides.iter_mut().zip(shape).rev() {
        *stride = len;
        let overflow =
            || Error::InvalidArgument(format!("the shape {shape:?} is negative or overflows"));
        len = len.checked_mul(extent).filter(|_| extent >= 0).ok_or_else(overflow)?;
    }
    Ok((len, strides))
}

/// A tensor whose element type and device have been checked.
struct Checked<T> {
    address: *mut T,
    shape: Vec<i64>,
    strides: Vec<i64>,
}

impl<T> Checked<T> {
    /// Whether the tensor's strides address the same elements as `expected`. A stride is ignored if
    /// its axis has one element, or if the tensor is empty.
    fn has_strides(&self, expected: &[i64]) -> bool {
        let mut axes = self.shape.iter().zip(&self.strides).zip(expected);
        self.shape.contains(&0) || axes.all(|((&extent, own), other)| extent == 1 || own == other)
    }

    fn contiguous_len(&self) -> Result<usize> {
        let (Self { shape, strides, .. }, (len, expected)) = (self, row_major(&self.shape)?);
        if !self.has_strides(&expected) {
            return Err(Error::InvalidArgument(format!(
                "the tensor has the strides {strides:?}, and the shape {shape:?} needs {expected:?}: make it contiguous, or see `from_dlpack_rows`"
            )));
        }
        Ok(len as usize)
    }

    /// The rows along the last axis, and the position at which the last row ends.
    fn rows(&self) -> Result<(Segments, usize)> {
        let Self { shape, strides, .. } = self;
        let (&row_len, outer) = shape.split_last().unwrap_or((&1, &[]));
        let (count, rows_apart) = row_major(outer)?;
        let fastest_axis = outer.iter().rposition(|&extent| extent > 1);
        let is_empty = shape.contains(&0);
        let stride = fastest_axis.filter(|_| !is_empty).map_or(row_len, |axis| strides[axis]);
        let expected: Vec<i64> =
            rows_apart.iter().map(|rows| rows.saturating_mul(stride)).chain([1]).collect();
        if stride < row_len || !self.has_strides(&expected) {
            return Err(Error::InvalidArgument(format!(
                "with the shape {shape:?} and the strides {strides:?}, the rows are not each contiguous, in order and evenly apart: make the tensor contiguous"
            )));
        }
        let rows = Segments::strided_rows(count as usize, row_len as usize, stride as usize)?;
        let extent = rows.summary.extent;
        Ok((rows, extent))
    }
}

fn check<T: Element>(
    stream: &Stream,
    tensor: &Managed<impl ManagedTensorBase>,
) -> Result<Checked<T>> {
    let checked = tensor
        .validate()
        .map_err(|why| Error::InvalidArgument(format!("the tensor is malformed: {why}")))?;
    // SAFETY: the tensor has been validated, and only its fields are copied. No pointer in it is
    // followed here.
    let &DLTensor { data, device, dtype, byte_offset, .. } = unsafe { tensor.tensor() };
    if dtype != data_type(T::TYPE) {
        return Err(Error::InvalidArgument(format!(
            "the tensor holds {}, not {}",
            type_name(dtype),
            T::TYPE.name()
        )));
    }
    if device != place(stream.device()) {
        return Err(Error::WrongDevice {
            first: stream.device().to_string(),
            second: place_name(device),
        });
    }
    let (_, row_major_strides) = row_major(checked.shape())?;
    Ok(Checked {
        address: data.wrapping_byte_add(byte_offset as usize).cast(),
        shape: checked.shape().to_vec(),
        strides: checked.strides().map_or(row_major_strides, <[i64]>::to_vec),
    })
}

impl<'a, T: Element> DeviceSlice<'a, T> {
    /// A flat view of a contiguous tensor of any shape, in row-major order. Needs the feature
    /// `dlpack`.
    ///
    /// # Safety
    /// The tensor describes its memory correctly, and that memory meets the contract of `from_raw`.
    /// DLPack has no way to keep a tensor alive until queued work is done, or to order that work
    /// with the tensor's other users. The caller must ensure both.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the tensor has another element type or is not contiguous, and
    /// [`Error::WrongDevice`] if it is on another device. Each message says what the tensor has.
    pub unsafe fn from_dlpack(
        stream: &'a Stream,
        tensor: &'a Managed<impl ManagedTensorBase>,
    ) -> Result<Self> {
        let tensor = check(stream, tensor)?;
        // SAFETY: the view covers the memory that the tensor describes, and the caller guarantees
        // that this memory meets the contract of `from_raw`.
        unsafe { Self::from_raw(stream, tensor.address, tensor.contiguous_len()?) }
    }

    /// A view of a tensor whose rows have gaps between them, such as PyTorch's `logits[:, -1]`. The
    /// rows run along the last axis, and are returned as [`Segments`] to pass to `within`. Needs
    /// the feature `dlpack`.
    ///
    /// # Safety
    /// As for `from_dlpack`. The contract also covers the gaps, which are part of the view.
    ///
    /// # Errors
    /// As for `from_dlpack`, but the tensor need not be contiguous. Each row must be contiguous,
    /// and the rows must be in order and evenly spaced.
    pub unsafe fn from_dlpack_rows(
        stream: &'a Stream,
        tensor: &'a Managed<impl ManagedTensorBase>,
    ) -> Result<(Self, Segments)> {
        let tensor = check(stream, tensor)?;
        let (rows, extent) = tensor.rows()?;
        // SAFETY: the view covers the memory that the tensor describes, and the caller guarantees
        // that this memory meets the contract of `from_raw`.
        Ok((unsafe { Self::from_raw(stream, tensor.address, extent) }?, rows))
    }
}

fn check_writable<T: Element>(
    stream: &Stream,
    tensor: &Managed<impl ManagedTensorBase>,
) -> Result<Checked<T>> {
    if tensor.flags().contains(DlpackFlags::READ_ONLY) {
        return Err(Error::InvalidArgument("the tensor is read-only".into()));
    }
    check(stream, tensor)
}

impl<'a, T: Element> DeviceSliceMut<'a, T> {
    /// A flat, mutable view of a contiguous tensor of any shape, in row-major order. Needs the
    /// feature `dlpack`.
    ///
    /// # Safety
    /// As for `DeviceSlice::from_dlpack`, with the contract of the mutable view's `from_raw`.
    ///
    /// # Errors
    /// As for `DeviceSlice::from_dlpack`, and [`Error::InvalidArgument`] for a read-only tensor.
    pub unsafe fn from_dlpack(
        stream: &'a Stream,
        tensor: &'a mut Managed<impl ManagedTensorBase>,
    ) -> Result<Self> {
        let tensor = check_writable(stream, tensor)?;
        // SAFETY: the view covers the memory that the tensor describes, and the caller guarantees
        // that this memory meets the contract of `from_raw`.
        unsafe { Self::from_raw(stream, tensor.address, tensor.contiguous_len()?) }
    }

    /// A mutable view of a tensor whose rows have gaps between them. The rows are returned as
    /// [`Segments`]. Needs the feature `dlpack`.
    ///
    /// # Safety
    /// As for `DeviceSlice::from_dlpack_rows`, with the contract of the mutable view's `from_raw`.
    /// A call within the rows may also write the gaps, with the values that they already held.
    ///
    /// # Errors
    /// As for `DeviceSlice::from_dlpack_rows`, and [`Error::InvalidArgument`] for a read-only
    /// tensor.
    pub unsafe fn from_dlpack_rows(
        stream: &'a Stream,
        tensor: &'a mut Managed<impl ManagedTensorBase>,
    ) -> Result<(Self, Segments)> {
        let tensor = check_writable(stream, tensor)?;
        let (rows, extent) = tensor.rows()?;
        // SAFETY: the view covers the memory that the tensor describes, and the caller guarantees
        // that this memory meets the contract of `from_raw`.
        Ok((unsafe { Self::from_raw(stream, tensor.address, extent) }?, rows))
    }
}

/// What an exported tensor owns.
struct Exported<T> {
    buffer: DeviceVec<T>,
    shape: Vec<i64>,
    strides: Vec<i64>,
}

/// # Safety
/// `tensor` is from `into_dlpack`, and is not used again.
unsafe extern "C" fn delete<T, M: ManagedTensorBase>(tensor: *mut M) {
    // SAFETY: `into_dlpack` made `tensor` from a `Box<M>`, and its context from a
    // `Box<Exported<T>>`. The caller uses neither again.
    drop(unsafe { Box::from_raw(Box::from_raw(tensor).manager_ctx().cast::<Exported<T>>()) });
}

impl<T: Element> DeviceVec<T> {
    /// Exports the buffer as a tensor of this shape: a `dlpark::versioned::Dlpack` or a
    /// `dlpark::legacy::Dlpack`. Deleting the tensor drops the buffer, and does not wait. Needs the
    /// feature `dlpack`.
    ///
    /// Synchronisation depends on who owns the buffer's stream:
    /// - If this crate made the stream, the call waits for the buffer's work. The consumer may then
    ///   queue its work on any stream, because the allocation that later reuses or frees the memory
    ///   first waits for the whole device.
    /// - If the stream wraps one of yours, it is taken to be the consumer's stream, and the call
    ///   does not wait. When the tensor is deleted, the consumer's work must be done, or be queued
    ///   on that stream.
    ///
    /// ```
    /// # use rocprim::DeviceSlice;
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let tensor: dlpark::versioned::Dlpack = stream.iota::<f32>(6)?.into_dlpack(&[2, 3])?;
    /// // SAFETY: nothing else uses the tensor, and it outlives the sum, which waits.
    /// assert_eq!(stream.sum(unsafe { DeviceSlice::<f32>::from_dlpack(&stream, &tensor) }?)?, 15.0);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LengthMismatch`] if the shape and the buffer have different numbers of elements.
    /// The error hands the buffer back.
    #[expect(clippy::result_large_err, reason = "the error holds the buffer")]
    pub fn into_dlpack<M: ManagedTensorBase>(
        mut self,
        shape: &[usize],
    ) -> Result<Managed<M>, Refused<Self>> {
        let shape: Vec<i64> = shape.iter().map(|&extent| extent as i64).collect();
        let prepare = || {
            self.check_movable()?;
            Error::check_limit("the number of dimensions", shape.len() as u128, i32::MAX as u128)?;
            let (len, strides) = row_major(&shape)?;
            Error::check_len(("the shape", len as usize), ("the buffer", self.len()))?;
            if !self.stream().is_foreign() {
                self.stream().synchronize()?;
            }
            Ok(strides)
        };
        let strides = match prepare() {
            Ok(strides) => strides,
            Err(error) => return Err(Refused { error, buffer: self }),
        };
        if !self.stream().is_foreign() {
            self.mark_exported();
        }
        let mut owned = Box::new(Exported { buffer: self, shape, strides });
        let tensor = DLTensor {
            data: if owned.buffer.is_empty() {
                ptr::null_mut()
            } else {
                owned.buffer.as_mut_ptr().cast()
            },
            device: place(owned.buffer.stream().device()),
            ndim: owned.shape.len() as i32,
            dtype: data_type(T::TYPE),
            shape: owned.shape.as_mut_ptr(),
            strides: owned.strides.as_mut_ptr(),
            byte_offset: 0,
        };
        let managed =
            Box::new(M::from_parts(tensor, Box::into_raw(owned).cast(), Some(delete::<T, M>)));
        // SAFETY: `managed` is fully initialised, and its deleter frees everything that it points
        // to.
        Ok(unsafe { Managed::from_raw(Box::into_raw(managed)) }
            .expect("it is of dlpark's own version"))
    }
}
