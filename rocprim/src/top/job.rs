//! The checked arguments of top-k, with their types erased.

use std::ops::Range;

use crate::runtime::memory::{Numbers, Payload, Results};
use crate::sort::job::SortOptions;

/// Writes the keys at a range of positions of each sorted segment, and their original indices.
pub(crate) struct TopJob<'a> {
    pub options: SortOptions,
    /// The positions to keep of each sorted segment.
    pub kept: Range<usize>,
    /// A position for each segment, if each segment keeps a different one. `kept` is then `0..1`. On a GPU
    /// a position may be outside its segment, and then its result is padding.
    pub own_positions: Option<Numbers<'a>>,
    /// Whether a segment may be shorter than `kept.end`. Its missing results are then padded.
    pub is_padded: bool,
    pub keys: Payload<'a>,
    pub indices: Results<'a>,
}

/// Asks what a `TopJob` would do, with no padding and with `u64` indices.
pub(crate) struct TopQuery<'a> {
    pub options: &'a SortOptions,
    pub kept: Range<usize>,
}
