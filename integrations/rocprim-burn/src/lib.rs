//! Sort, argsort and top-k for burn's tensors, on the GPU that holds them. Use the feature `rocm`
//! for an AMD GPU, or `cuda` for an NVIDIA GPU.
//!
//! ```no_run
//! use burn_tensor::{Device, Tensor};
//! use rocprim_burn::Order;
//!
//! let scores = Tensor::<2>::from_data([[1.0, 9.0, 3.0], [4.0, 2.0, 8.0]], &Device::default());
//! let sorted = rocprim_burn::sort(scores.clone(), 1, Order::Ascending)?;
//! let (best, places) = rocprim_burn::topk_with_indices(scores, 2, 1)?;
//! # Ok::<(), rocprim_burn::Error>(())
//! ```
//!
//! Each function gives the same result as burn's method of the same name, for floats and integers,
//! along any dimension. Gradients flow through the values. Sorts are stable, and order floats as
//! [`rocprim::Sort`] does.
//!
//! Indices always have the device's integer type. Here burn differs: it gives the indices of an
//! integer tensor that tensor's own type, which may be too narrow for them.
//!
//! CubeCL does not expose its stream. So each call waits twice: first for burn's work on the
//! tensor, and then for the call's own work.

#[cfg(not(any(feature = "rocm", feature = "cuda")))]
compile_error!("rocprim-burn needs the feature `rocm` or `cuda`");

mod cube;
mod kind;
mod rank;

use burn_tensor::{AsIndex, DType, Int, IntDType, Tensor};

pub use cube::trim;
pub use kind::Kind;
use rank::first_indices;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tensor has no such dimension.
    #[error("{0}")]
    NoSuchDimension(String),
    /// The dimension is shorter than k.
    #[error("k is {k}, but the dimension has only {len} elements")]
    TooShort {
        /// The number of elements that were asked for.
        k: usize,
        /// The length of the dimension.
        len: usize,
    },
    /// The device's integer type is too narrow for the indices.
    #[error("the indices of {len} elements do not fit the device's integer type, {dtype:?}")]
    IndicesDoNotFit {
        /// The length of the dimension.
        len: usize,
        /// The device's integer type.
        dtype: DType,
    },
    /// The tensor is quantized, or has another type that rocprim does not support.
    #[error("a tensor of {0:?} cannot be sorted")]
    UnsupportedType(DType),
    /// The tensor is not on a GPU of the vendor that this crate was built for.
    #[error("the tensor is not on a GPU of this build's vendor: {0}")]
    WrongDevice(String),
    /// CubeCL's runtime failed.
    #[error("CubeCL failed: {0}")]
    Runtime(String),
    /// The sort failed.
    #[error(transparent)]
    Sort(#[from] rocprim::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The direction of a sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The least element comes first.
    Ascending,
    /// The greatest element comes first.
    Descending,
}

fn dimension<const D: usize>(dim: impl AsIndex) -> Result<usize> {
    dim.try_dim_index(D).map_err(|error| Error::NoSuchDimension(error.to_string()))
}

/// The integer type of the tensor's device, checked to be wide enough for the indices along `dim`.
fn index_type<const D: usize, K: Kind>(tensor: &Tensor<D, K>, dim: usize) -> Result<IntDType> {
    let (index_type, len) = (tensor.device().settings().int_dtype, tensor.dims()[dim]);
    let dtype = DType::from(index_type);
    let bits = 8 * dtype.size() - usize::from(dtype.is_int());
    if len as u128 > 1 << bits {
        return Err(Error::IndicesDoNotFit { len, dtype });
    }
    Ok(index_type)
}

/// The indices that sort the tensor along `dim`.
pub fn argsort<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<Tensor<D, Int>> {
    let dim = dimension::<D>(dim)?;
    let (index_type, len) = (index_type(&tensor, dim)?, tensor.dims()[dim]);
    Ok(first_indices(tensor, dim, len, order)?.cast(index_type))
}

fn first<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: usize,
    k: usize,
    order: Order,
) -> Result<(Tensor<D, K>, Tensor<D, Int>)> {
    let indices = first_indices(tensor.clone(), dim, k, order)?;
    Ok((tensor.gather(dim, indices.clone()), indices))
}

/// The tensor, sorted along `dim`.
pub fn sort<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<Tensor<D, K>> {
    let dim = dimension::<D>(dim)?;
    let len = tensor.dims()[dim];
    Ok(first(tensor, dim, len, order)?.0)
}

/// The tensor sorted along `dim`, and the original index of each element.
pub fn sort_with_indices<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<(Tensor<D, K>, Tensor<D, Int>)> {
    let dim = dimension::<D>(dim)?;
    let (index_type, len) = (index_type(&tensor, dim)?, tensor.dims()[dim]);
    let (values, indices) = first(tensor, dim, len, order)?;
    Ok((values, indices.cast(index_type)))
}

/// The `k` greatest elements along `dim`, in descending order.
pub fn topk<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    k: usize,
    dim: impl AsIndex,
) -> Result<Tensor<D, K>> {
    Ok(first(tensor, dimension::<D>(dim)?, k, Order::Descending)?.0)
}

/// The `k` greatest elements along `dim`, in descending order, and the original index of each.
pub fn topk_with_indices<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    k: usize,
    dim: impl AsIndex,
) -> Result<(Tensor<D, K>, Tensor<D, Int>)> {
    let dim = dimension::<D>(dim)?;
    let index_type = index_type(&tensor, dim)?;
    let (values, indices) = first(tensor, dim, k, Order::Descending)?;
    Ok((values, indices.cast(index_type)))
}
