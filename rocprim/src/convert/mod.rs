//! Element-wise conversions and arithmetic, for the small steps between the other algorithms.
//!
//! | To | Call |
//! |---|---|
//! | Change the element type | [`Buffer::cast`](crate::Buffer::cast) |
//! | Add, subtract, multiply or divide two buffers | [`Stream::apply`](crate::Stream::apply) |
//! | Take exponentials | [`Stream::exp`](crate::Stream::exp) |
//! | Subtract from each element the one before it | [`Stream::adjacent_difference`](crate::Stream::adjacent_difference) |
//! | Make 0, 1, 2 and so on | [`Stream::iota`](crate::Stream::iota) |
//!
//! For any other formula, use a [closure](crate::closure).

mod arithmetic;
mod cast;
pub(crate) mod exponential;
#[cfg(gpu)]
mod gpu;
pub(crate) mod host;
mod job;

pub use arithmetic::Apply;
pub use job::Arithmetic;
