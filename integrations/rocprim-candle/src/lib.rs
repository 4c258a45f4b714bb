//! Sort, top-k, cumsum and token sampling along the last dimension of a candle tensor, on the CPU or with the feature
//! `cuda` on a GPU. Rows may have any length, and the tensor any layout.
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
//! Sorts are stable, and order floats as [`rocprim::Sort`] does. Gradients flow through the values of a sort or a top-k,
//! and through a cumsum. On a GPU a call is queued, and waits only where rocprim's own call does.
//!
//! # Errors
//! Any call refuses a tensor with no dimension, one of floats narrower than 16 bits, and one on Metal.

mod cpu;
#[cfg(feature = "cuda")]
mod cuda;
mod cumsum;
mod rows;
mod sample;
mod sort;

#[cfg(feature = "cuda")]
pub use cuda::trim;
pub use cumsum::cumsum_last_dim;
pub use sample::Sampler;
pub use sort::{arg_sort_last_dim, sort_last_dim, top_k};
