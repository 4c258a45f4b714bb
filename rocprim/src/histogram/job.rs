//! The checked arguments of a histogram, with their types erased.

use crate::runtime::memory::{Numbers, Span, SpanMut};
use crate::types::Type;

/// Counts the samples in each bin. `counts` has a `u64` for each bin.
pub(crate) struct HistogramJob<'a> {
    pub samples: Numbers<'a>,
    /// The lowest rank in each bin, and the highest rank in the last bin. A *rank* is the unsigned
    /// code that `Order::rank` gives a sample.
    ///
    /// If `None`, the samples are integers, and each sample is the index of its bin.
    pub bins: Option<(Span<'a>, u64)>,
    pub counts: SpanMut<'a>,
}

/// Finds the lowest rank in each of some bins of equal width. A bin that can hold no value starts at
/// `high`.
pub(crate) struct EvenBinsJob<'a> {
    pub sample: Type,
    /// The ranks of the range's ends, which are finite. The range is not empty.
    pub low: u64,
    pub high: u64,
    /// Whether the range includes its upper end.
    pub is_closed: bool,
    /// A `u64` for each bin. There are from 1 to `Bins::LIMIT` bins.
    pub starts: SpanMut<'a>,
}
