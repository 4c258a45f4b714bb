//! The values that closures on the device work with.
//!
//! A closure runs once, on the host, with [`Expr`]s in place of numbers. Each `Expr` records the
//! operations that are applied to it, and that trace then runs for every element. Arithmetic and
//! methods need nothing more. For comparisons, `if`, loops, `let mut` and indexing, wrap the closure
//! in [`expr!`](crate::expr!), and mark its helper functions [`#[traced]`](crate::traced).
//! [`Iter`](crate::iter::Iter) and [`Sort::by_key`](crate::Sort::by_key) take such closures, and
//! [the guide](crate::guide::closures) has more.
//!
//! ```
//! use rocprim::{expr::Expr, traced};
//!
//! #[traced]
//! fn leaky_relu(x: Expr<f32>, slope: f32) -> Expr<f32> {
//!     if x < 0.0 { slope * x } else { x }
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
mod division;
mod float;
mod flow;
mod functions;
pub(crate) mod graph;
mod integer;
mod overflow;
#[doc(hidden)]
pub mod plumbing;
mod remedies;
mod scalar;
#[doc(hidden)]
pub mod syntax;
mod table;
pub(crate) mod trace;
mod value;

pub use division::Divisor;
pub use float::FloatBits;
pub use integer::{AnyInteger, Bitwise, Magnitude};
pub use rocprim_derive::Record;
pub use scalar::{Expr, Scalar};
pub(crate) use value::for_tuples;
pub use value::{Operand, Record, Traced, Value};

/// The most steps in a chain. Each operation counts as a step, and so does each number that is read
/// or captured.
pub const MAX_STEPS: usize = 4096;

/// The deepest nesting of control flow in a closure. The body of an `if` or of a loop with a
/// `continue` is two levels. An `else`, any other loop, and a function with a `return` are one.
pub const MAX_NESTING: usize = 128;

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
