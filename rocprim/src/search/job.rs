//! The checked arguments of a binary search, with their types erased.

use crate::Segments;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::{Numbers, Results, Span};
use crate::sort::job::SortOptions;

/// Finds where each needle would be inserted into its segment of the keys.
pub(crate) struct SearchJob<'a> {
    pub options: SortOptions,
    pub keys: Span<'a>,
    pub needles: Numbers<'a>,
    /// These segments cover the needles. There is one for each segment in `options`.
    pub needle_segments: Segments,
    /// Whether to find the upper bound instead of the lower bound.
    pub upper: bool,
    pub positions: Results<'a>,
    /// If there is an alarm, unsorted keys raise it. The positions are then unspecified.
    pub alarm: Option<Alarm<'a>>,
}
