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
//! The features `hip-sys`, `cudarc` and `dlpack` let calls use the streams, buffers and tensors of
//! the crates `hip-sys`, `cudarc` and `dlpark`.
//!
//! All three back ends give bit-identical results, with two exceptions. Float sums and products may
//! round differently, and a NaN that they produce may have different bits. The last bits may also
//! differ for [`exp`](Stream::exp), and for functions such as `exp` and `sin` in a closure.
//!
//! # Design
//!
//! A [`Device`] makes [`Stream`]s, and a stream makes [`DeviceVec`]s. A buffer belongs to one
//! stream, and all work on the buffer is queued on that stream. The borrow checker orders the
//! calls, and the stream runs them in the same order, so a call can return as soon as its work is
//! queued.
//!
//! A call waits for the device only if it returns a host value, or if its docs say so. A call
//! allocates only to return a new buffer or a reduction's host value, to grow the stream's
//! [scratch](Stream::reserve_scratch), or if its docs say so.
//!
//! Bad input gives an [`Error`] that names the cause, and changes nothing.
//!
//! # Algorithms
//!
//! An algorithm takes a buffer or a view of any [`Element`] type. Many algorithms can work within
//! each of a set of [`Segments`]. An algorithm with options is a builder. A call that returns a new
//! buffer has an `_into` twin, which writes to a buffer that you supply.
//!
//! | Family | What it does |
//! |---|---|
//! | [`sort`] | Sorts, argsorts and merges |
//! | [`top`] | Top-k, and the k-th key |
//! | [`fold`] | Scans and reductions: whole, by segment, by key or by index |
//! | [`select`] | Selection, partition, run lengths and distinct keys |
//! | [`search`] | Binary search |
//! | [`histogram`] | Histograms |
//! | [`sample`] | Drawing tokens from logits |
//! | [`movement`] | Gather, scatter, repeat, reverse and transpose |
//! | [`convert`] | Casts, and arithmetic on each element |
//! | [`segments`] | Rows and ragged ranges, for the other families to work within |
//! | [`closure`] | Maps, filters, folds and sorts by your own closures |
//!
//! [`SliceSorter`] sorts a `Vec` of any size. The [`guide`] is the manual.
#![cfg_attr(not(gpu), allow(dead_code, reason = "much of the crate serves only the GPU back end"))]

// The macros name this crate as `::rocprim`, and the crate uses them too.
extern crate self as rocprim;

// A module imports only from the modules that come before it in `ci/checks/layers.py`.
pub mod closure;
pub mod convert;
pub mod fold;
#[cfg(any(doc, doctest))]
pub mod guide;
pub mod histogram;
#[cfg(any(feature = "cudarc", feature = "dlpack", feature = "hip-sys"))]
mod interop;
pub mod movement;
mod runtime;
pub mod sample;
pub mod search;
pub mod segments;
pub mod select;
mod slice_sorter;
pub mod sort;
pub mod top;
mod tuner;
mod types;

pub use bytemuck::Pod;
pub use closure::{ClosureCache, expr, iter};
pub use convert::{Apply, Arithmetic};
#[cfg(feature = "cudarc")]
pub use cudarc;
#[cfg(feature = "dlpack")]
pub use dlpark;
pub use fold::{Reduce, Scan, op};
pub use half::{bf16, f16};
#[cfg(feature = "hip-sys")]
pub use hip_sys;
pub use histogram::Bins;
#[cfg(feature = "cudarc")]
pub use interop::cudarc::CudarcBuffer;
pub use movement::Transpose;
pub use num_complex::Complex;
/// [The guide](guide::closures#the-language) lists the syntax.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let starts = stream.upload(&[1u32, 6, 27])?;
/// let collatz_steps = starts.iter().map(rocprim::expr!(|mut n| {
///     let mut steps = 0u32;
///     while n != 1 {
///         n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
///         steps += 1;
///     }
///     steps
/// }));
/// assert_eq!(collatz_steps.collect()?.to_vec()?, [0, 8, 111]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
pub use rocprim_derive::expr;
/// The module [`expr`](mod@expr) has an example.
///
pub use rocprim_derive::traced;
pub use runtime::device::{Backend, BuildInfo, Device, MemoryInfo};
pub use runtime::event::Event;
pub use runtime::memory::{
    Buffer, DeviceSlice, DeviceSliceMut, DeviceVec, PinnedVec, Transfer, storage,
};
pub use runtime::stream::Stream;
pub use runtime::thresholds::Tuning;
pub use sample::{Logit, PerRow, Sample, SeededSample};
pub use search::Search;
pub use segments::Segments;
pub use select::{Compare, Runs, Select, Unique};
pub use slice_sorter::SliceSorter;
pub use sort::{Merge, Method, Sort, SortByColumns};
pub use tuner::{Progress, Tuner, TuningReport};
pub use types::{Element, Error, Fault, Float, Integer, Offset, Refused, Result};
