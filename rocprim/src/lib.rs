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
//! All three give the same bits, except for the rounding of float sums and products and the bits
//! of a NaN that those make.
//!
//! # Design
//!
//! A [`Device`] makes [`Stream`]s, and a stream makes [`DeviceVec`]s. A buffer belongs to its
//! stream, and all work on it is queued there. The borrow checker orders the calls and the stream
//! runs them in that order, so a call returns as soon as its work is queued. It waits only where it
//! returns a host value or its docs say so.
//!
//! Algorithms are builders: [`Stream::sort`], [`Stream::scan`] and [`Stream::reduce`]. They work on
//! the whole of a buffer or view, or within [`Segments`], for each [`Element`] type.
//!
//! Bad input gives an [`Error`] that names the cause, and changes nothing.

mod backend;
mod device;
mod element;
mod error;
mod event;
mod memory;
pub mod op;
mod reduce;
mod scan;
mod segments;
mod sort;
mod stream;

pub use bytemuck::Pod;
pub use device::{Backend, BuildInfo, Device, MemoryInfo};
pub use element::{Element, Integer, Offset};
pub use error::{Error, Refused, Result};
pub use event::Event;
pub use half::{bf16, f16};
pub use memory::{Buffer, DeviceSlice, DeviceSliceMut, DeviceVec, PinnedVec, Transfer, storage};
pub use reduce::Reduce;
pub use scan::Scan;
pub use segments::Segments;
pub use sort::{Method, Sort};
pub use stream::Stream;
