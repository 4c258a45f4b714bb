//! Sort, scan and reduce on an AMD GPU, through rocPRIM, with no `unsafe` in your code.
//!
//! ```
//! use rocprim::op::Sum;
//! use rocprim::{Device, Segments};
//!
//! let stream = Device::best()?.stream()?;
//! let mut keys = stream.upload(&[3.0f32, -1.0, 2.0, 0.5])?;
//! let mut ids = stream.upload(&[0u32, 1, 2, 3])?;
//!
//! stream.sort().descending().pairs(&mut keys, &mut ids)?;
//! assert_eq!(ids.to_vec()?, [0, 2, 3, 1]);
//!
//! let rows = Segments::rows(2, 2)?;
//! let running = stream.scan(Sum).within(&rows).inclusive(&keys)?;
//! assert_eq!(running.to_vec()?, [3.0, 5.0, 0.5, -0.5]);
//! assert_eq!(stream.argmin(&keys)?, Some((3, -1.0)));
//! # Ok::<(), rocprim::Error>(())
//! ```
//!
//! # Back ends
//!
//! | Cargo feature | Runs on | Kernels |
//! |---|---|---|
//! | `rocm` | AMD GPUs | rocPRIM, built by hipcc |
//! | `cuda` | NVIDIA GPUs | CUB, built by nvcc |
//! | always there | the CPU | Rust, on rayon |
//!
//! The features `hip-sys`, `cudarc` and `dlpack` take those crates' streams, buffers and tensors.
//!
//! All three back ends give the same bits, except for the rounding of float sums and products and the bits
//! of a NaN that those make, and the last bits of [`exp`](Stream::exp) and of a closure's
//! `exp`, `ln`, `tanh` and `powf`.
//!
//! # Design
//!
//! A [`Device`] makes [`Stream`]s, and a stream makes [`DeviceVec`]s. A buffer belongs to its
//! stream, and all work on it is queued there. The borrow checker orders the calls and the stream
//! runs them in that order, so a call returns as soon as its work is queued. It waits only where it
//! returns a host value or its docs say so. It allocates only where it returns a new buffer or a reduction's host value, where its
//! docs say so, or to grow the stream's [scratch](Stream::reserve_scratch).
//!
//! Bad input gives an [`Error`] that names the cause, and changes nothing.
//!
//! # Algorithms
//!
//! They take a buffer or a view of any [`Element`] type, and many work within [`Segments`]. One with
//! options is a builder. A call that returns a new buffer has an `_into` twin that writes to yours.
//!
//! | Family | Start at |
//! |---|---|
//! | Sort, argsort, top-k, is-sorted | [`Stream::sort`], [`Stream::sort_by_columns`] |
//! | Sorting a `Vec`, of any size | [`SliceSorter`] |
//! | Drawing tokens from logits | [`Stream::sample`] |
//! | Scan and reduce, by key or by index too | [`Stream::scan`], [`Stream::reduce`] |
//! | Select, partition, unique, run lengths | [`Stream::select`], [`Stream::runs`], [`Sort::unique`] |
//! | Merge and binary search | [`Stream::merge`], [`Stream::search`] |
//! | Histogram | [`Stream::histogram`], [`Stream::bincount`] |
//! | Transpose | [`Stream::transpose`] |
//! | Moving data | [`Stream::gather`], [`Stream::gather_or`], [`Stream::scatter`], [`Stream::repeat`], [`Stream::reverse`], [`Stream::iota`] |
//! | On each element | [`Buffer::cast`], [`Stream::apply`], [`Stream::exp`], [`Stream::adjacent_difference`] |
//! | Your own closures | [`Buffer::iter`], [`Buffer::update`], [`Sort::by_key`], [`Sort::by`] |

mod backend;
mod device;
mod element;
mod elementwise;
mod error;
mod event;
pub mod expr;
mod gather;
mod histogram;
mod host_memory;
#[cfg(any(feature = "cudarc", feature = "dlpack", feature = "hip-sys"))]
mod interop;
pub mod iter;
mod memory;
mod merge;
pub mod op;
mod permute;
mod reduce;
mod reduce_by_index;
mod runs;
mod sample;
mod scan;
mod scatter;
mod search;
mod segments;
mod select;
mod slice_sorter;
mod sort;
mod sort_by;
mod sort_by_closure;
mod sort_method;
mod stream;
mod threads;
mod top;
mod transpose;
mod tuning;
mod unique;

pub use bytemuck::Pod;
#[cfg(feature = "cudarc")]
pub use cudarc;
pub use device::{Backend, BuildInfo, Device, MemoryInfo};
#[cfg(feature = "dlpack")]
pub use dlpark;
pub use element::{Element, Float, Integer, Offset};
pub use elementwise::{Apply, Arithmetic};
pub use error::{Error, Refused, Result};
pub use event::Event;
pub use half::{bf16, f16};
#[cfg(feature = "hip-sys")]
pub use hip_sys;
pub use histogram::Bins;
#[cfg(feature = "cudarc")]
pub use interop::cudarc::CudarcBuffer;
pub use memory::{Buffer, DeviceSlice, DeviceSliceMut, DeviceVec, PinnedVec, Transfer, storage};
pub use merge::Merge;
pub use num_complex::Complex;
pub use reduce::Reduce;
pub use runs::Runs;
pub use sample::{Logit, PerRow, Sample, SeededSample};
pub use scan::Scan;
pub use search::Search;
pub use segments::Segments;
pub use select::{Compare, Select};
pub use slice_sorter::SliceSorter;
pub use sort::{Method, Sort};
pub use sort_by::SortByColumns;
pub use stream::Stream;
pub use transpose::Transpose;
pub use tuning::{Progress, Tuner, Tuning, TuningReport};
pub use unique::Unique;
