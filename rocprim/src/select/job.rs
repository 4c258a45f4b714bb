//! The checked arguments of selections and searches for runs, with their types erased.

use std::cmp::Ordering;

use crate::Segments;
use crate::runtime::memory::{Numbers, Payload, Results, Span, SpanMut};
use crate::sort::job::SortOptions;

/// Keeps the elements at the positions where `tested` passes a comparison.
///
/// There are at most `Segments::LIMIT` elements. The payload's output and `indices` have room for
/// all of them.
pub(crate) struct SelectJob<'a> {
    pub tested: Numbers<'a>,
    /// An element is selected if it passes this comparison with the scalar.
    pub compare: Compare,
    /// The bits of the scalar, which has the type of `tested`.
    pub scalar: u64,
    /// Whether the rejected elements of the payload are written too, after the selected elements.
    pub partition: bool,
    pub payload: Option<Payload<'a>>,
    pub indices: Option<Results<'a>>,
    pub count: SpanMut<'a>,
}

/// Finds the runs of equal keys, and writes whichever outputs are present.
///
/// There are at most `Segments::LIMIT` keys. `unique_keys`, `first_values`, `starts` and `lengths`
/// have room for as many runs as there are keys.
pub(crate) struct RunsJob<'a> {
    pub keys: Numbers<'a>,
    pub nans_are_equal: bool,
    pub segments: Option<Segments>,
    pub unique_keys: Option<SpanMut<'a>>,
    pub first_values: Option<Payload<'a>>,
    pub starts: Option<Results<'a>>,
    pub lengths: Option<Results<'a>>,
    pub runs_per_segment: Option<Results<'a>>,
    pub count: Option<SpanMut<'a>>,
}

/// Finds the distinct keys of an unsorted buffer.
///
/// The options have no segments and no bit range, and there are at most `Segments::LIMIT` keys.
/// Every output except `count` is as long as the keys.
pub(crate) struct UniqueJob<'a> {
    pub options: SortOptions,
    pub keys: Span<'a>,
    pub unique_keys: SpanMut<'a>,
    pub first_indices: Results<'a>,
    pub inverse: Results<'a>,
    pub counts: Results<'a>,
    pub count: SpanMut<'a>,
}

/// A comparison of each element with a scalar. It follows Rust's operators: the two zeros are
/// equal, and a NaN passes only `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// `element < scalar`
    Less,
    /// `element <= scalar`
    LessOrEqual,
    /// `element == scalar`
    Equal,
    /// `element != scalar`
    NotEqual,
    /// `element >= scalar`
    GreaterOrEqual,
    /// `element > scalar`
    Greater,
}

impl Compare {
    pub(crate) fn passes(self, outcome: Option<Ordering>) -> bool {
        match self {
            Self::Less => outcome.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => outcome.is_some_and(Ordering::is_le),
            Self::Equal => outcome.is_some_and(Ordering::is_eq),
            Self::NotEqual => outcome.is_none_or(Ordering::is_ne),
            Self::GreaterOrEqual => outcome.is_some_and(Ordering::is_ge),
            Self::Greater => outcome.is_some_and(Ordering::is_gt),
        }
    }
}
