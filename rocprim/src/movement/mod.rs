//! Moving elements of any [`Pod`](crate::Pod) type, without reading them as numbers.
//!
//! | To | Call |
//! |---|---|
//! | Read elements or rows by index | [`Stream::gather`], [`gather_rows`](Stream::gather_rows); with a default and no wait, [`gather_or`](Stream::gather_or) |
//! | Write elements by index | [`Stream::scatter`]; with no wait, [`scatter_distinct`](Stream::scatter_distinct) |
//! | Invert a permutation | [`Stream::inverse_permutation`] |
//! | Repeat each element | [`Stream::repeat`] |
//! | Reverse | [`Stream::reverse`] |
//! | Transpose matrices | [`Stream::transpose`] |

mod gather;
#[cfg(gpu)]
mod gpu;
mod host;
mod indices;
mod job;
mod repeat;
mod reverse;
mod scatter;
mod transpose;

pub(crate) use gather::row_count;
pub use transpose::Transpose;

#[cfg(doc)]
use crate::Stream;
