//! The checked arguments of sorts and merges, with their types erased.

use std::ops::Range;

use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::{Numbers, Results, Span, SpanMut};
use crate::types::Type;
use crate::{Method, Segments, Stream};

/// The order of a sort, and the shape of its data. Top-k, searches and `unique` also take these
/// options.
pub(crate) struct SortOptions {
    /// The stream from which the host back end takes its scratch.
    pub stream: Stream,
    pub key: Type,
    pub method: Method,
    pub descending: bool,
    /// Always false for integer keys.
    pub nans_last: bool,
    pub bits: Range<u32>,
    pub len: usize,
    pub segments: Segments,
}

/// The keys or the values of a sort. Each element has `size` bytes, and `size` is not 0.
pub(crate) struct Column<'a> {
    pub size: usize,
    /// `None` to sort the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    pub spare: Option<SpanMut<'a>>,
}

/// Sorts keys, and moves their values with them. The two columns have the same form: both are in
/// place, both have an input, or both have a spare buffer.
pub(crate) struct SortJob<'a> {
    pub options: SortOptions,
    pub keys: Column<'a>,
    pub values: Option<Column<'a>>,
}

/// Writes the indices that would sort each segment. The segments cover the keys.
pub(crate) struct ArgsortJob<'a> {
    pub options: SortOptions,
    pub keys: Span<'a>,
    pub indices: Results<'a>,
}

/// The kind of call that a query asks about. `Indices` is an argsort, with its index type.
#[derive(Clone, Copy)]
pub(crate) enum SortForm {
    InPlace,
    Copying,
    WithSpare,
    Indices(Type),
}

/// Asks what a sort would do, if its values were aligned to exactly `value_align`.
pub(crate) struct SortQuery<'a> {
    pub options: &'a SortOptions,
    pub form: SortForm,
    pub value_size: usize,
    pub value_align: usize,
}

/// The answer to a query about a sort or top-k. The host back end gives the default.
#[derive(Default)]
pub(crate) struct DryRun {
    pub scratch_bytes: usize,
    /// The method that the shim chose, or `None` if there is nothing to sort.
    pub method: Option<Method>,
}

/// Finds the position of the first key that sorts before its predecessor in its segment.
pub(crate) struct FirstUnsortedJob<'a> {
    pub options: SortOptions,
    pub keys: Span<'a>,
    /// With an alarm, the job does not wait. It raises the alarm in place of returning a position.
    pub alarm: Option<Alarm<'a>>,
}

/// Merges two sorted inputs, each a pair of keys and values. `value_size` may be 0.
///
/// The inputs' order may not have been checked, so a back end must stay in bounds on unsorted keys.
pub(crate) struct MergeJob<'a> {
    pub descending: bool,
    pub nans_last: bool,
    pub inputs: [(Numbers<'a>, Span<'a>); 2],
    pub keys: SpanMut<'a>,
    pub values: SpanMut<'a>,
    pub value_size: usize,
}
