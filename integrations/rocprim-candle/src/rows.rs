//! A tensor as rows, and the operations that run on them.

use std::ops::Range;

use candle_core::op::BackpropOp;
use candle_core::{D, Error, Layout, Result, Shape, Storage, Tensor, WithDType};
use rocprim::{DeviceSlice, DeviceSliceMut, Element, Segments, Stream};

#[cfg(feature = "cuda")]
use crate::cuda::Number as OnCuda;

#[cfg(not(feature = "cuda"))]
pub(crate) trait OnCuda {}
#[cfg(not(feature = "cuda"))]
impl<T> OnCuda for T {}

/// A type that both candle and rocprim have.
pub(crate) trait Number: WithDType + Element + OnCuda {}
impl<T: WithDType + Element + OnCuda> Number for T {}

/// Evaluates `$call` with `$T` as the element type of `$tensor`, if that is among those listed.
macro_rules! with_type {
    ($name:literal, $tensor:expr, $T:ident => $call:expr) => {
        with_type!($name, $tensor, $T in [U8 u8, U32 u32, I16 i16, I32 i32, I64 i64,
            F16 rocprim::f16, BF16 rocprim::bf16, F32 f32, F64 f64] => $call)
    };
    ($name:literal, $tensor:expr, $T:ident in [$($dtype:ident $number:ty),*] => $call:expr) => {
        match $tensor.dtype() {
            $(candle_core::DType::$dtype => {
                type $T = $number;
                $call
            })*
            other => Err(candle_core::Error::UnsupportedDTypeForOp(other, $name).bt()),
        }
    };
}
pub(crate) use with_type;

/// What an operation reads, and the two results that it must fill.
pub(crate) struct Operands<'a, T> {
    pub stream: &'a Stream,
    pub rows: &'a Segments,
    pub input: DeviceSlice<'a, T>,
    pub values: DeviceSliceMut<'a, T>,
    pub indices: DeviceSliceMut<'a, u32>,
}

pub(crate) trait Operation<T>: FnOnce(Operands<'_, T>) -> rocprim::Result<()> {}
impl<T, F: FnOnce(Operands<'_, T>) -> rocprim::Result<()>> Operation<T> for F {}

/// How many values and indices an operation gives for each row.
#[derive(Clone, Copy)]
pub(crate) struct Widths {
    pub values: usize,
    pub indices: usize,
}

/// Where an operation's rows are in a storage, and the lengths of its results.
pub(crate) struct Job {
    pub rows: Segments,
    pub input: Range<usize>,
    pub value_count: usize,
    pub index_count: usize,
}

/// The stride of a matrix whose rows are each contiguous, and do not overlap.
fn row_stride(layout: &Layout) -> Option<usize> {
    match (layout.dims(), layout.stride()) {
        (&[_, len], &[stride, 1]) if stride >= len => Some(stride),
        _ => None,
    }
}

fn leading_dims(layout: &Layout) -> &[usize] {
    layout.dims().split_last().map_or(&[], |(_, leading)| leading)
}

impl Job {
    /// The layout is contiguous, or has a [`row_stride`].
    pub(crate) fn new(layout: &Layout, widths: Widths) -> Result<Self> {
        let len = layout.dim(D::Minus1)?;
        let count: usize = leading_dims(layout).iter().product();
        let (stride, input) = if count * len == 0 {
            (len, 0..0)
        } else {
            let (stride, start) = (row_stride(layout).unwrap_or(len), layout.start_offset());
            (stride, start..start + (count - 1) * stride + len)
        };
        Ok(Self {
            rows: Segments::strided_rows(count, len, stride).map_err(Error::wrap)?,
            input,
            value_count: count * widths.values,
            index_count: count * widths.indices,
        })
    }
}

/// Gives the values and the indices, each in the tensor's shape but for its last dimension. A matrix with gaps between
/// its rows is read where it is. Any other tensor that is not contiguous is copied.
pub(crate) fn run<T: Number>(
    tensor: &Tensor,
    widths: Widths,
    operation: impl Operation<T>,
) -> Result<(Tensor, Tensor)> {
    let tensor = match row_stride(tensor.layout()) {
        Some(_) => tensor.clone(),
        None => tensor.detach().contiguous()?,
    };
    let (storage, layout) = tensor.storage_and_layout();
    let job = Job::new(layout, widths)?;
    let [values, indices] = match &*storage {
        Storage::Cpu(storage) => crate::cpu::run(storage, job, operation)?.map(Storage::Cpu),
        #[cfg(feature = "cuda")]
        Storage::Cuda(storage) => crate::cuda::run(storage, job, operation)?.map(Storage::Cuda),
        _ => candle_core::bail!(
            "rocprim-candle takes tensors on the CPU, or with its feature `cuda` on CUDA, but this is on {:?}",
            tensor.device().location()
        ),
    };
    let result = |storage: Storage, width: usize| {
        let shape = Shape::from(leading_dims(layout)).extend(&[width]);
        Tensor::from_storage(storage, shape, BackpropOp::none(), false)
    };
    Ok((result(values, widths.values), result(indices, widths.indices)))
}
