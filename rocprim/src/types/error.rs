//! The crate's errors.

use std::fmt;

/// The longest input that the vendors' 32-bit offsets can address. The public name of this constant
/// is `Segments::LIMIT`.
pub(crate) const LENGTH_LIMIT: usize = rocprim_sys::ROCPRIM_SHIM_SEGMENT_LIMIT as usize;

/// The result of a call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// A call that fails has changed nothing, with two exceptions. After [`Error::Runtime`] or
/// [`Error::Fault`], the outputs of the work that failed are unspecified. And a failed
/// [`SliceSorter`](crate::SliceSorter) may leave its slice in another order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A GPU was asked for in a build with no GPU back end.
    #[error("this build has no GPU back end: turn on the Cargo feature `rocm` or `cuda`")]
    NoGpuBackend,

    /// No GPU has the requested index.
    #[error("there is no device with index {index}: {count} GPUs were found")]
    #[non_exhaustive]
    NoDevice {
        /// The index asked for.
        index: usize,
        /// How many GPUs there are.
        count: usize,
    },

    /// This build holds no code for the GPU. The message names both architectures.
    #[error("{0}")]
    UnsupportedGpu(String),

    /// `ROCPRIM_TYPES` left this element type out of the build.
    #[error("{name} is not in this build: add it to ROCPRIM_TYPES, or unset that, and rebuild")]
    #[non_exhaustive]
    TypeNotBuilt {
        /// The name of the type.
        name: &'static str,
    },

    /// Two operands must have the same length, and do not.
    #[error("{operand} has {len} elements but {other} has {expected}")]
    #[non_exhaustive]
    LengthMismatch {
        /// The operand at fault.
        operand: &'static str,
        /// The length of `operand`.
        len: usize,
        /// The name of what `operand` must match in length.
        other: &'static str,
        /// The length that `operand` must have.
        expected: usize,
    },

    /// A range or an index is outside a buffer.
    #[error("the range {start}..{end} is not within a buffer of {len} elements")]
    #[non_exhaustive]
    OutOfRange {
        /// The start of the range.
        start: usize,
        /// The end of the range.
        end: usize,
        /// The buffer's length.
        len: usize,
    },

    /// An operand belongs to another stream.
    #[error(
        "{operand} belongs to another stream: make it on this one, or move a buffer with `into_stream`"
    )]
    #[non_exhaustive]
    WrongStream {
        /// The operand at fault.
        operand: &'static str,
    },

    /// Two things must be on the same device, and are not.
    #[error("this needs one device, but got {first} and {second}")]
    #[non_exhaustive]
    WrongDevice {
        /// One device.
        first: String,
        /// The other device.
        second: String,
    },

    /// The segments are malformed, or do not fit the data.
    #[error("invalid segments: {0}")]
    InvalidSegments(String),

    /// An input that must be sorted is not.
    #[error("{operand} is not sorted: element {at} is out of order with the one before it")]
    #[non_exhaustive]
    NotSorted {
        /// The operand at fault.
        operand: &'static str,
        /// The position of the first element that is out of order.
        at: usize,
    },

    /// An index in a buffer of indices is out of range.
    #[error("{operand}[{at}] is {index}, which is not within 0..{len}")]
    #[non_exhaustive]
    BadIndex {
        /// The operand at fault.
        operand: &'static str,
        /// The position of the first index that is out of range.
        at: usize,
        /// The value of that index.
        index: i128,
        /// The bound that every index must be below.
        len: usize,
    },

    /// An option, a layout, a pointer or a setting is not valid.
    #[error("{0}")]
    InvalidArgument(String),

    /// A length, a count or an index is past a limit.
    #[error("{what} is {value}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The name of the quantity.
        what: String,
        /// The value of the quantity.
        value: u128,
        /// The largest value allowed.
        limit: u128,
    },

    /// An allocation failed, even after the device's caches were emptied.
    #[error("out of memory: {} could not be allocated", describe_allocation(*bytes))]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation, or 0 if the GPU runtime needed the memory for its own use.
        bytes: usize,
    },

    /// The stream is being captured into a graph, and this call cannot be captured. The capture
    /// stays valid. See [`Stream::fix_scratch`](crate::Stream::fix_scratch).
    #[error("the stream is being captured into a graph, and {why}")]
    #[non_exhaustive]
    Capturing {
        /// The cause, and the remedy.
        why: String,
    },

    /// A closure needs hipRTC or NVRTC, whose library could not be loaded. The message names the
    /// package.
    #[error("{0}")]
    NoCompiler(String),

    /// A closure met a [`Fault`]. The stream's next wait gives this error, once. The outputs of the
    /// closure's chain are unspecified, and the stream can still be used.
    #[error("a closure failed: {0}")]
    Fault(Fault),

    /// The GPU runtime failed. The contents of the call's outputs are unspecified.
    #[error("the GPU runtime failed: {0}")]
    Runtime(String),
}

/// What a closure did on the device, where Rust would have panicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An index was negative, or past the end of a buffer or an array.
    #[error("an index is out of bounds")]
    IndexOutOfBounds,
    /// The divisor of an integer division or remainder was zero.
    #[error("an integer is divided by zero")]
    DivisionByZero,
}

fn describe_allocation(bytes: usize) -> String {
    if bytes == 0 {
        "what the GPU's runtime needs for the call".into()
    } else {
        format!("{bytes} bytes")
    }
}

impl Error {
    /// Replaces the cause of a `Capturing` error with a more exact one. Other errors pass through
    /// unchanged.
    pub(crate) fn when_capturing(self, why: impl FnOnce() -> String) -> Self {
        if matches!(self, Self::Capturing { .. }) { Self::Capturing { why: why() } } else { self }
    }

    pub(crate) fn check_len(
        (operand, len): (&'static str, usize),
        (other, expected): (&'static str, usize),
    ) -> Result<()> {
        if len != expected {
            return Err(Self::LengthMismatch { operand, len, other, expected });
        }
        Ok(())
    }

    /// Checks that the vendors' 32-bit offsets can address `len` elements.
    pub(crate) fn check_narrow(what: &str, len: usize) -> Result<()> {
        Self::check_limit(what, len as u128, LENGTH_LIMIT as u128)
    }

    pub(crate) fn check_limit(what: impl fmt::Display, value: u128, limit: u128) -> Result<()> {
        if value > limit {
            return Err(Self::TooLarge { what: what.to_string(), value, limit });
        }
        Ok(())
    }
}

/// The error of a call that takes a buffer by value. The error hands the buffer back.
///
/// The `?` operator converts a `Refused` to an [`Error`].
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Refused<B> {
    /// Why the call failed.
    pub error: Error,
    /// The buffer that the call was given.
    pub buffer: B,
}

impl<B> From<Refused<B>> for Error {
    fn from(refused: Refused<B>) -> Self {
        refused.error
    }
}
