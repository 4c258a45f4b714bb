//! The values that closures on the device work with.
//!
//! A closure runs once, on the host, with [`Expr`]s in place of numbers. Each `Expr` records the
//! operations that are applied to it, and that trace then runs for every element. So helper
//! functions and `for` loops work as usual, and [`select`](Expr::select) takes the place of `if`.
//! [`Iter`](crate::iter::Iter) and [`Sort::by_key`](crate::Sort::by_key) take such closures, and
//! [the guide](crate::guide::closures) has more.
//!
//! ```
//! use rocprim::expr::Expr;
//!
//! fn leaky_relu(x: Expr<f32>, slope: f32) -> Expr<f32> {
//!     x.lt(0.0).select(x * slope, x)
//! }
//!
//! # let stream = rocprim::Device::best()?.stream()?;
//! let mut x = stream.upload(&[-4.0f32, 3.0])?;
//! x.update(|x| leaky_relu(x, 0.25))?;
//! assert_eq!(x.to_vec()?, [-1.0, 3.0]);
//! # Ok::<(), rocprim::Error>(())
//! ```
//!
//! A *host value* is an ordinary Rust value, such as `slope` above. It may stand wherever an `Expr`
//! can. It becomes an argument of the kernel, so changing the value does not cause another compile.

mod arithmetic;
mod float;
pub(crate) mod graph;
mod integer;
#[doc(hidden)]
pub mod plumbing;
mod scalar;
mod table;
pub(crate) mod trace;
mod value;

pub use arithmetic::Divisor;
pub use float::FloatBits;
pub use integer::{AnyInteger, Bitwise};
pub use rocprim_derive::Record;
pub use scalar::{Expr, Scalar};
pub(crate) use value::for_tuples;
pub use value::{Operand, Record, Traced, Value};

/// The most steps in a chain. Each operation counts as a step, and so does each number that is read
/// or captured.
pub const MAX_STEPS: usize = 4096;

/// The most bytes in a [`Value`].
pub const MAX_VALUE_BYTES: usize = 1024;

/// The most bytes in the item of a scan or a reduction.
pub const MAX_ACCUMULATOR_BYTES: usize = 128;

/// The most bytes in the key of a sort.
pub const MAX_KEY_BYTES: usize = 64;

/// The most bytes of host values in a chain. Equal values count once. This limit and
/// [`MAX_BUFFERS`] together keep a kernel's arguments within the 4 KiB that are allowed.
pub const MAX_HOST_BYTES: usize = 2048;

/// The most buffers that a chain reads and writes.
pub const MAX_BUFFERS: usize = 64;
