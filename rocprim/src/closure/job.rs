//! The checked, type-erased arguments of the algorithms that run closures.

use super::program::Closure;
use crate::runtime::memory::{Results, Span, SpanMut};
use crate::types::Type;
use crate::{Method, Segments};

/// Runs an algorithm on the items that a closure gives for the indices `0..len`.
pub(crate) struct ClosureJob<'a> {
    pub closure: Closure<'a>,
    pub len: usize,
    /// Only scans, reductions, totals and sorts use segments. Other algorithms get one segment that covers
    /// all the data.
    pub segments: Segments,
    pub work: Work<'a>,
}

/// The arguments that are specific to an algorithm. The variant must match the program's
/// [`Algorithm`](super::program::Algorithm).
pub(crate) enum Work<'a> {
    Collect,
    Select {
        count: SpanMut<'a>,
    },
    /// Each output has one element per segment.
    Reduce,
    Scan(ScanForm),
    /// The segments have no gaps. For a reduction, each output has one element per segment.
    Totals {
        is_reduction: bool,
    },
    /// Each item begins with a sample. `bins` holds the lowest rank in each bin, and the highest
    /// rank in the last bin. A *rank* is the unsigned code that `Order::rank` gives a sample.
    Histogram {
        sample: Type,
        bins: (Span<'a>, u64),
        counts: SpanMut<'a>,
    },
    /// In a sort by a key, each item is an unsigned key of `key_bytes` bytes, padded with zeros to
    /// a whole number of `u64`s.
    ///
    /// In a sort by a comparison, `key_bytes` is 0 and `method` is `Auto`. Each item then begins
    /// with its element's index, as a `u32`.
    Sort {
        key_bytes: usize,
        method: Method,
        sorted: Sorted<'a>,
    },
}

/// The output of a sort by a closure.
pub(crate) enum Sorted<'a> {
    /// The elements, to be sorted in place. Each has `size` bytes, and `size` is not 0. The closure
    /// also reads these elements, so a back end must finish running the closure before it writes
    /// them.
    Elements { elements: SpanMut<'a>, size: usize },
    /// The indices that sort each segment, counted from the start of that segment. The segments
    /// have no gaps between them.
    Indices(Results<'a>),
}

impl Work<'_> {
    pub(crate) fn is_reversed(&self) -> bool {
        matches!(self, Self::Scan(form) if form.is_reversed)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ScanForm {
    pub is_exclusive: bool,
    /// Whether the scan starts from the end of each segment.
    pub is_reversed: bool,
}
