//! Scans and reductions with the built-in [operators](op).
//!
//! | To | Call |
//! |---|---|
//! | Take running totals | [`Stream::scan`](crate::Stream::scan) |
//! | Bring one total or extreme to the host | [`Stream::sum`](crate::Stream::sum), [`min`](crate::Stream::min), [`argmax`](crate::Stream::argmax) and so on |
//! | Reduce each segment | [`Stream::reduce`](crate::Stream::reduce), with [`within`](Reduce::within) |
//! | Scan or reduce along an axis of an array | [`Scan::along`], [`Reduce::along`] |
//! | Reduce each run of equal keys | [`Reduce::run_by_key`] |
//! | Reduce into the bins that indices name | [`Reduce::run_by_index`], [`Reduce::scatter`] |
//!
//! For an operator of your own, see [`Iter::scan`](crate::iter::Iter::scan).

mod axis;
mod by_index;
#[cfg(gpu)]
mod gpu;
pub(crate) mod host;
mod job;
pub mod op;
mod reduce;
mod scan;

pub use reduce::Reduce;
pub use scan::Scan;
