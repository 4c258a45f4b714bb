//! The checked arguments of scans and reductions, with their types erased.

use super::axis::{Along, Axis};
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
    /// If there is an axis, its columns are used instead of `segments`. It has more than one column in each
    /// matrix, since the last axis of an array is folded as rows.
    pub axis: Option<Axis>,
}

/// What a call works within, as the user gave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent<'a> {
    pub segments: Option<&'a Segments>,
    pub(super) along: Option<Along>,
}

impl Extent<'_> {
    /// Fails unless the call takes its whole input. `instead` says what the call works by.
    pub(super) fn check_whole(self, instead: &str) -> Result<()> {
        let given = match self {
            Self { segments: Some(_), .. } => "within segments",
            Self { along: Some(_), .. } => "along an axis",
            _ => return Ok(()),
        };
        Err(Error::InvalidArgument(format!("a call works {given} or {instead}, not both")))
    }
}

impl<'a> FoldOptions<'a> {
    pub(crate) fn by_key(
        self,
        stream: &Stream,
        keys: Numbers<'a>,
        extent: Extent<'_>,
        nans_are_equal: bool,
    ) -> Result<Self> {
        extent.check_whole("by key")?;
        stream.device().check_supports_type(keys.element)?;
        Error::check_len(("input", self.len), ("keys", keys.len))?;
        Error::check_narrow("the number of keys", keys.len)?;
        Ok(Self { keys: Some(keys), nans_are_equal, ..self })
    }

    pub(crate) fn new<T: Element, O: Operator<T>>(
        stream: &Stream,
        extent: Extent<'_>,
        len: usize,
    ) -> Result<Self> {
        stream.device().check_supports::<T>()?;
        stream.device().check_supports::<O::Output>()?;
        layout_of::<T>(len)?;
        let axis = extent.along.map(|along| along.checked(len)).transpose()?;
        if axis.is_some() {
            Extent { along: None, ..extent }.check_whole("along an axis")?;
        }
        let segments = match axis {
            Some(Axis { outer, len, inner: 1 }) => Segments::rows(outer, len)?,
            _ => Segments::of_call(extent.segments, stream, len)?,
        };
        Ok(Self {
            op: O::OP,
            input: T::TYPE,
            output: O::Output::TYPE,
            is_reversed: false,
            keys: None,
            nans_are_equal: false,
            len,
            segments,
            axis: axis.filter(|axis| axis.inner != 1),
        })
    }

    /// The number of a reduction's results.
    pub(crate) fn result_count(&self) -> usize {
        self.axis.map_or(self.segments.len(), |axis| axis.outer * axis.inner)
    }

    /// The fewest and the most elements that one result folds.
    pub(crate) fn folded_lens(&self) -> (usize, usize) {
        self.axis.map_or((self.segments.shortest(), self.segments.longest()), |axis| {
            (axis.len, axis.len)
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

/// Reduces each row of the input into the row of `output`, or *bin*, that its index names.
///
/// There are at most `Segments::LIMIT` indices, and at most as many bins. The indices have not been
/// checked, so a back end must skip an index that is out of range.
pub(crate) struct ReduceByIndexJob<'a> {
    pub options: FoldOptions<'a>,
    pub indices: Numbers<'a>,
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    /// The elements in a row. It is not 0.
    pub width: usize,
    /// Whether the output's old elements are discarded, which needs a `width` of 1. Otherwise they take
    /// part in the reduction.
    pub overwrites: bool,
}

impl ReduceByIndexJob<'_> {
    /// The rows in the output.
    pub(crate) fn bin_count(&self) -> usize {
        self.output.bytes() / self.options.output.size / self.width
    }
}

/// Asks how many bytes of scratch are enough for a `ReduceJob`, with or without indices.
pub(crate) struct ReduceScratchQuery<'a>(pub FoldOptions<'a>);
