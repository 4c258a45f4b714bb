//! Sort, argsort and top-k for burn's tensors, on the GPU that holds them: AMD's with the feature `rocm`, or NVIDIA's
//! with `cuda`.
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
//! Each call gives what burn's method of that name gives, for floats and integers, along any dimension, and gradients
//! flow through its values. Sorts are stable, and order floats as [`rocprim::Sort`] does.
//!
//! CubeCL keeps its stream to itself. So a call waits for burn's work on the tensor, and then for its own.

#[cfg(not(any(feature = "rocm", feature = "cuda")))]
compile_error!("rocprim-burn needs the feature `rocm` or `cuda`");

mod cube;
mod kind;
mod rank;

use burn_tensor::{AsIndex, DType, Int, Tensor};

pub use cube::trim;
pub use kind::Kind;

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
        /// How many were asked for.
        k: usize,
        /// How many there are.
        len: usize,
    },
    /// The tensor is quantized, or of another type that rocprim lacks.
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

/// Which end of a sort comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The least.
    Ascending,
    /// The greatest.
    Descending,
}

fn dimension<const D: usize>(dim: impl AsIndex) -> Result<usize> {
    dim.try_dim_index(D).map_err(|error| Error::NoSuchDimension(error.to_string()))
}

/// The indices that sort the tensor along `dim`.
pub fn argsort<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<Tensor<D, Int>> {
    let dim = dimension::<D>(dim)?;
    let len = tensor.dims()[dim];
    rank::first_indices(tensor, dim, len, order)
}

/// The tensor, sorted along `dim`.
pub fn sort<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<Tensor<D, K>> {
    Ok(sort_with_indices(tensor, dim, order)?.0)
}

/// The tensor, sorted along `dim`, and where each element was.
pub fn sort_with_indices<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: impl AsIndex,
    order: Order,
) -> Result<(Tensor<D, K>, Tensor<D, Int>)> {
    let dim = dimension::<D>(dim)?;
    let indices = argsort(tensor.clone(), dim, order)?;
    Ok((tensor.gather(dim, indices.clone()), indices))
}

/// The `k` greatest along `dim`, from the greatest down.
pub fn topk<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    k: usize,
    dim: impl AsIndex,
) -> Result<Tensor<D, K>> {
    Ok(topk_with_indices(tensor, k, dim)?.0)
}

/// The `k` greatest along `dim`, from the greatest down, and where each was.
pub fn topk_with_indices<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    k: usize,
    dim: impl AsIndex,
) -> Result<(Tensor<D, K>, Tensor<D, Int>)> {
    let dim = dimension::<D>(dim)?;
    let indices = rank::first_indices(tensor.clone(), dim, k, Order::Descending)?;
    Ok((tensor.gather(dim, indices.clone()), indices))
}
