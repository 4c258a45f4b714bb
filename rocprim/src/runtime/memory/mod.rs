//! Device buffers, views of them, and pinned host buffers.

mod block;
mod buffer;
mod copy;
mod destination;
mod loans;
mod pinned;
mod span;
pub(crate) mod staging;
pub mod storage;
mod vec;
mod view;

pub(crate) use block::{Block, layout_of, zeroed_vec};
pub use buffer::{Buffer, DeviceSlice, DeviceSliceMut, DeviceVec};
pub(crate) use copy::{bytes_of, bytes_of_mut};
pub(crate) use destination::Destination;
pub(crate) use loans::{Loan, Loans};
pub use pinned::{PinnedVec, Transfer};
pub(crate) use span::{Held, Numbers, Payload, Results, Span, SpanMut};
