//! A tensor as rows, and the types that describe an operation on those rows.

use std::ops::Range;

#[cfg(feature = "cuda")]
use candle_core::cuda_backend::CudaDType;
use candle_core::{D, Error, Layout, Result, WithDType};
#[cfg(feature = "cuda")]
use rocprim::cudarc::driver::DeviceRepr;
use rocprim::{DeviceSlice, DeviceSliceMut, Element, Segments, Stream};

#[cfg(feature = "cuda")]
pub(crate) trait OnCuda: CudaDType + DeviceRepr {}
#[cfg(feature = "cuda")]
impl<T: CudaDType + DeviceRepr> OnCuda for T {}

#[cfg(not(feature = "cuda"))]
pub(crate) trait OnCuda {}
#[cfg(not(feature = "cuda"))]
impl<T> OnCuda for T {}

/// An element type that both candle and rocprim support.
pub(crate) trait Number: WithDType + Element + OnCuda {}
impl<T: WithDType + Element + OnCuda> Number for T {}

/// Evaluates `$call` with `$T` as the element type of `$tensor`. Gives an error if that type is not
/// in the list.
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

/// The input of an operation, and the two outputs that the operation must fill.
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

/// The position of an operation's rows in a tensor's storage, and the lengths of the operation's
/// results.
pub(crate) struct Job {
    pub rows: Segments,
    pub input: Range<usize>,
    pub value_count: usize,
    pub index_count: usize,
}

/// The row stride, if the layout is a matrix whose rows are each contiguous and do not overlap.
pub(crate) fn row_stride(layout: &Layout) -> Option<usize> {
    match (layout.dims(), layout.stride()) {
        (&[_, len], &[stride, 1]) if stride >= len => Some(stride),
        _ => None,
    }
}

pub(crate) fn leading_dims(layout: &Layout) -> &[usize] {
    layout.dims().split_last().map_or(&[], |(_, leading)| leading)
}

impl Job {
    /// The layout must be contiguous, or have a [`row_stride`].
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
