//! The checked arguments of scans and reductions, with their types erased.

use super::op::{Op, Operator};
use crate::runtime::memory::{Numbers, Results, Span, SpanMut, layout_of};
use crate::types::{Number, Type};
use crate::{Element, Error, Result, Segments, Stream};

/// The operator, the types and the segments of a scan or a reduction.
pub(crate) struct FoldOptions<'a> {
    pub op: Op,
    pub input: Type,
    pub output: Type,
    /// Whether a scan goes backwards. Always false for a reduction.
    pub is_reversed: bool,
    /// If there are keys, their runs are used instead of `segments`.
    pub keys: Option<Numbers<'a>>,
    /// Whether all NaNs among the keys are one key.
    pub nans_are_equal: bool,
    pub len: usize,
    pub segments: Segments,
}

impl<'a> FoldOptions<'a> {
    pub(crate) fn by_key(
        self,
        stream: &Stream,
        keys: Numbers<'a>,
        segments: Option<&Segments>,
        nans_are_equal: bool,
    ) -> Result<Self> {
        if segments.is_some() {
            return Err(Error::InvalidArgument(
                "a call works within segments or by key, not both".into(),
            ));
        }
        stream.device().check_supports_type(keys.element)?;
        Error::check_len(("input", self.len), ("keys", keys.len))?;
        Error::check_narrow("the number of keys", keys.len)?;
        Ok(Self { keys: Some(keys), nans_are_equal, ..self })
    }

    pub(crate) fn new<T: Element, O: Operator<T>>(
        stream: &Stream,
        segments: Option<&Segments>,
        len: usize,
    ) -> Result<Self> {
        stream.device().check_supports::<T>()?;
        stream.device().check_supports::<O::Output>()?;
        layout_of::<T>(len)?;
        let segments = Segments::of_call(segments, stream, len)?;
        Ok(Self {
            op: O::OP,
            input: T::TYPE,
            output: O::Output::TYPE,
            is_reversed: false,
            keys: None,
            nans_are_equal: false,
            len,
            segments,
        })
    }
}

/// Scans each segment, or each run of equal keys.
pub(crate) struct ScanJob<'a> {
    pub options: FoldOptions<'a>,
    /// `None` to scan the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    /// The initial value of an exclusive scan, as the bytes of an output element. `None` for an
    /// inclusive scan.
    pub initial: Option<&'a [u8]>,
}

/// Asks how many bytes of scratch are enough for any form of a scan.
pub(crate) struct ScanScratchQuery<'a>(pub FoldOptions<'a>);

/// Reduces each segment to one element of `output`.
pub(crate) struct ReduceJob<'a> {
    pub options: FoldOptions<'a>,
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    /// Present for an argmin or an argmax, which finds the first least or greatest element of each
    /// segment. The element goes to `output`, and its index in the segment goes here.
    pub indices: Option<Results<'a>>,
}

/// Reduces each run of equal keys. `unique_keys` and `output` are as long as the keys.
pub(crate) struct ReduceByKeyJob<'a> {
    /// `options.keys` is never `None`.
    pub options: FoldOptions<'a>,
    pub input: Span<'a>,
    pub unique_keys: SpanMut<'a>,
    pub output: SpanMut<'a>,
    pub count: SpanMut<'a>,
}

/// Reduces each element into the bin of `output` that its index names.
///
/// There are at most `Segments::LIMIT` indices, and at most as many bins. The indices have not been
/// checked, so a back end must skip an index that is out of range.
pub(crate) struct ReduceByIndexJob<'a> {
    pub options: FoldOptions<'a>,
    pub indices: Numbers<'a>,
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    /// Whether the output's old elements are discarded. Otherwise they take part in the reduction.
    pub overwrites: bool,
}

/// Asks how many bytes of scratch are enough for a `ReduceJob`, with or without indices.
pub(crate) struct ReduceScratchQuery<'a>(pub FoldOptions<'a>);
