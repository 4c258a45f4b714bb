//! The checked arguments of a histogram, with their types erased.

use crate::runtime::memory::{Numbers, Span, SpanMut};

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
