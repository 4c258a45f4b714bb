//! The checked arguments of making and describing segments, with their types erased.

use crate::Segments;
use crate::runtime::memory::{Numbers, Results, Span, SpanMut};
use crate::types::Type;

/// What the host knows about the lengths of valid segments. If only the device knows the lengths,
/// `shortest` is a lower bound and the other fields are upper bounds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub shortest: usize,
    pub longest: usize,
    /// The sum of the lengths.
    pub covered: usize,
    /// The end of the last segment.
    pub extent: usize,
}

/// How many entries each bin has, when a GPU bins segments by length.
pub(crate) type PlanSizes = rocprim_sys::rocprim_shim_plan_sizes;

/// Checks untrusted segment bounds, and copies them as `u32`s. There is at least one segment.
pub(crate) struct ImportJob<'a> {
    pub offset: Type,
    pub count: usize,
    pub begins: Span<'a>,
    pub ends: Span<'a>,
    /// An array of `u32`s. The first `count` receive the begins, and the last `count` receive the
    /// ends. The two ranges overlap only if `begins` and `ends` overlap in the same way.
    pub output: SpanMut<'a>,
}

/// What an [`ImportJob`] finds.
pub(crate) enum Imported {
    Valid(Summary, PlanSizes),
    FirstInvalid(usize),
}

/// Bins the segments by length, and writes each bin's `u64` entries. `bins` holds the sizes that
/// the segments' `ImportJob` found.
pub(crate) struct BinJob<'a> {
    pub segments: &'a Segments,
    pub bins: PlanSizes,
    pub entries: SpanMut<'a>,
}

/// Turns untrusted lengths of 32 or 64 bits into the offsets of contiguous segments. The offsets
/// are clamped to `capacity`.
pub(crate) struct SetLengthsJob<'a> {
    pub lengths: Numbers<'a>,
    pub capacity: usize,
    /// An array of `u32`s: the begins, one extra offset, the ends, another extra offset, and a flag
    /// that says whether the lengths overflowed. The job does not write the two extra offsets.
    pub offsets: SpanMut<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum SegmentField {
    Begin,
    Length,
}

/// Writes the begin or the length of each segment.
pub(crate) struct DescribeSegmentsJob<'a> {
    pub segments: &'a Segments,
    pub field: SegmentField,
    pub output: Results<'a>,
}
