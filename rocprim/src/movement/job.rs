//! The checked arguments of gathers, scatters and other moves, with their types erased.

use crate::Segments;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::{Numbers, Payload, Results, Span, SpanMut};

/// What an index must be below.
#[derive(Clone, Copy)]
pub(crate) enum Limit<'a> {
    Len(usize),
    /// The length of the index's own segment. There is a segment for each index.
    Segments(&'a Segments),
}

/// Finds the position of the first index that is negative, or is not below its limit.
pub(crate) struct FirstOutOfRangeJob<'a> {
    pub indices: Numbers<'a>,
    pub limit: Limit<'a>,
    /// With an alarm, the job does not wait. It raises the alarm in place of returning a position.
    pub alarm: Option<Alarm<'a>>,
}

/// Sets `output[i]` to `input[indices[i]]`. The output has an element for each index, and the
/// element size is not 0. The indices may be out of range.
pub(crate) struct GatherJob<'a> {
    pub indices: Numbers<'a>,
    pub payload: Payload<'a>,
    /// An index that is out of range gives an element filled with copies of these bytes. The
    /// element size is a multiple of their length.
    pub default: &'a [u8],
    /// Raised by an index that is out of range.
    pub alarm: Option<Alarm<'a>>,
}

/// Sets `output[indices[i]]` to `input[i]`. The input has an element for each index, and the
/// element size is not 0.
///
/// There are at most `Segments::LIMIT` indices. A back end must skip an index that is out of range.
pub(crate) struct ScatterJob<'a> {
    pub indices: Numbers<'a>,
    pub payload: Payload<'a>,
    /// With an alarm, an index that is out of range raises the alarm, and nothing is written.
    pub alarm: Option<Alarm<'a>>,
}

/// Inverts a permutation. The input has not been checked, so its indices may repeat or be out of
/// range.
pub(crate) struct InvertJob<'a> {
    pub permutation: Numbers<'a>,
    pub inverse: Results<'a>,
}

/// Fills segment `i` of the output with element `i` of the input. The input has an element for each
/// segment, and the element size is not 0.
pub(crate) struct RepeatJob<'a> {
    pub segments: Segments,
    pub payload: Payload<'a>,
}

/// Reverses the order of the elements.
pub(crate) struct ReverseJob<'a> {
    /// `None` to reverse the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    /// The size of an element in bytes. It is not 0.
    pub size: usize,
}

/// The layout of a batch of row-major matrices. All steps are in bytes.
///
/// An element has one or two parts, such as a real and an imaginary part. With one plane, the parts
/// are interleaved. With two planes, each plane holds one part.
pub(crate) struct Matrices<S> {
    pub planes: (S, Option<S>),
    pub element_step: usize,
    pub row_step: usize,
    pub matrix_step: usize,
}

/// Transposes a batch of matrices. No dimension or size is 0, every element lies within its plane,
/// and no two output elements overlap.
pub(crate) struct TransposeJob<'a> {
    pub rows: usize,
    pub columns: usize,
    pub batch: usize,
    pub part_size: usize,
    pub parts: usize,
    pub input: Matrices<Span<'a>>,
    pub output: Matrices<SpanMut<'a>>,
}
