//! Sort, top-k and token sampling along the last dimension of a candle tensor, and cumsum along any. The calls
//! run on the CPU, or on a GPU with the feature `cuda`. Rows may have any length, and the tensor
//! may have any layout.
//!
//! ```
//! use candle_core::{Device, Tensor};
//!
//! let logits = Tensor::new(&[[1.0f32, 9.0, 3.0], [4.0, 2.0, 8.0]], &Device::cuda_if_available(0)?)?;
//! let (best, tokens) = rocprim_candle::top_k(&logits, 2)?;
//! assert_eq!(best.to_vec2::<f32>()?, [[9.0, 3.0], [8.0, 4.0]]);
//! assert_eq!(tokens.to_vec2::<u32>()?, [[1, 2], [2, 0]]);
//!
//! let mut sampler = rocprim_candle::Sampler::new(42).temperature(0.8).top_k(50).top_p(0.9);
//! assert_eq!(sampler.sample(&logits)?.to_vec1::<u32>()?, [1, 2]);
//! # Ok::<(), candle_core::Error>(())
//! ```
//!
//! Sorts are stable, and order floats as [`rocprim::Sort`] does. Gradients flow through the values
//! of a sort or a top-k, and through a cumsum. On a GPU a call is asynchronous: it waits only where
//! the underlying rocprim call waits.
//!
//! # Errors
//! Every call refuses a tensor that has no dimensions, that holds floats narrower than 16 bits, or
//! that is on Metal.

mod cpu;
#[cfg(feature = "cuda")]
mod cuda;
mod cumsum;
mod dispatch;
mod rows;
mod sample;
mod sort;

#[cfg(feature = "cuda")]
pub use cuda::trim;
pub use cumsum::{cumsum, cumsum_last_dim};
pub use sample::Sampler;
pub use sort::{arg_sort_last_dim, sort_last_dim, top_k};
