//! The work that the back ends take: a struct for each algorithm, with its types erased.
//!
//! The public functions have validated every job: lengths agree, segments fit the data, indices fit
//! their type, and every span is of the stream that runs it. A query only asks what a job would do.
#![allow(dead_code, reason = "some fields are for the GPU back end alone")]

use std::alloc::Layout;
use std::ops::Range;
use std::sync::Arc;

use super::plans::{FoldPlan, PlanSizes, SortPlan, Summary};
use super::program::Closure;
use crate::Segments;
use crate::element::Type;
use crate::memory::{Numbers, Payload, Results, Span, SpanMut};
use crate::tuning::table::Table;

/// Stands for a fact about a job's data on which its safety rests.
pub(crate) struct Promise(());

impl Promise {
    /// # Safety
    /// The fact that names the job's field is true.
    pub(crate) unsafe fn new() -> Self {
        Self(())
    }
}

/// Untrusted segment bounds. There is at least one segment.
pub(crate) struct ImportJob<'a> {
    pub offset: Type,
    pub count: usize,
    pub begins: Span<'a>,
    pub ends: Span<'a>,
    /// `u32`s, of which the first `count` are to be the begins and the last `count` the ends. Those
    /// overlap only where the inputs overlap in the same way.
    pub output: SpanMut<'a>,
}

/// What an [`ImportJob`] finds.
pub(crate) enum Imported {
    Valid(Summary, PlanSizes),
    FirstInvalid(usize),
}

/// Writes the `u64` entries of the bins that the import gave.
pub(crate) struct BinJob<'a> {
    pub segments: &'a Segments,
    pub bins: PlanSizes,
    pub entries: SpanMut<'a>,
}

/// Untrusted lengths of 32 or 64 bits.
pub(crate) struct SetLengthsJob<'a> {
    pub lengths: Numbers<'a>,
    pub capacity: usize,
    /// `u32`s: the begins and then the ends, each with one more after them that stays as it is; and last, whether the
    /// lengths overflowed.
    pub offsets: SpanMut<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum SegmentField {
    Begin,
    Length,
}

pub(crate) struct DescribeSegmentsJob<'a> {
    pub segments: &'a Segments,
    pub field: SegmentField,
    pub output: Results<'a>,
}

/// Gives the most scratch that any of the calls which a function makes needs.
pub(crate) struct CallsScratchQuery<F>(pub F);

/// The keys or the values of a sort, in elements of `size` bytes, which is not 0.
pub(crate) struct Column<'a> {
    pub size: usize,
    /// `None` to sort the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    pub spare: Option<SpanMut<'a>>,
}

/// Keys and values are in the same form.
pub(crate) struct SortJob<'a> {
    pub plan: SortPlan,
    pub keys: Column<'a>,
    pub values: Option<Column<'a>>,
}

pub(crate) struct ArgsortJob<'a> {
    pub plan: SortPlan,
    pub keys: Span<'a>,
    pub indices: Results<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum SortForm {
    InPlace,
    Copying,
    WithSpare,
    Indices(Type),
}

pub(crate) struct SortScratchQuery<'a> {
    pub plan: &'a SortPlan,
    pub form: SortForm,
    pub value: Layout,
}

pub(crate) struct SortMethodQuery {
    pub plan: SortPlan,
    pub form: SortForm,
    pub value: Layout,
}

pub(crate) struct TopJob<'a> {
    pub plan: SortPlan,
    /// The positions to keep of each sorted segment.
    pub kept: Range<usize>,
    /// Whether a segment may lack some of those.
    pub is_padded: bool,
    pub keys: Payload<'a>,
    pub indices: Results<'a>,
}

pub(crate) struct TopScratchQuery {
    pub plan: SortPlan,
    pub k: usize,
}

pub(crate) struct TopMethodQuery {
    pub plan: SortPlan,
    pub k: usize,
}

/// Gives the first key that sorts before the one before it in its segment.
pub(crate) struct FirstUnsortedJob<'a> {
    pub plan: SortPlan,
    pub keys: Span<'a>,
}

pub(crate) struct SearchJob<'a> {
    pub plan: SortPlan,
    pub keys: Span<'a>,
    pub needles: Numbers<'a>,
    /// They cover the needles, and are as many as the plan has.
    pub needle_segments: Segments,
    pub upper: bool,
    pub positions: Results<'a>,
}

pub(crate) struct ScanJob<'a> {
    pub plan: FoldPlan<'a>,
    /// `None` to scan the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    /// For an exclusive scan, an element of the output type.
    pub initial: Option<&'a [u8]>,
}

pub(crate) struct ScanScratchQuery<'a>(pub FoldPlan<'a>);

pub(crate) struct ReduceJob<'a> {
    pub plan: FoldPlan<'a>,
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
}

pub(crate) struct ArgReduceJob<'a> {
    pub plan: FoldPlan<'a>,
    pub input: Span<'a>,
    pub winners: SpanMut<'a>,
    pub indices: Results<'a>,
}

pub(crate) struct ReduceByKeyJob<'a> {
    /// It has keys.
    pub plan: FoldPlan<'a>,
    pub input: Span<'a>,
    pub unique_keys: SpanMut<'a>,
    pub output: SpanMut<'a>,
    pub count: SpanMut<'a>,
}

/// There are at most `Segments::LIMIT` indices, and as many bins. An index may name none.
pub(crate) struct ReduceByIndexJob<'a> {
    pub plan: FoldPlan<'a>,
    pub indices: Numbers<'a>,
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    /// If not, the output's old elements take part.
    pub overwrites: bool,
}

pub(crate) struct ReduceScratchQuery<'a>(pub FoldPlan<'a>);

/// Each output has room for every element, and there are at most `Segments::LIMIT`.
pub(crate) struct SelectJob<'a> {
    pub tested: Numbers<'a>,
    /// What an element must do to be selected: compare in this way with the scalar that has this word.
    pub compare: crate::Compare,
    pub scalar: u64,
    /// Whether the rest of the payload follows what passed.
    pub partition: bool,
    pub payload: Option<Payload<'a>>,
    pub indices: Option<Results<'a>>,
    pub count: SpanMut<'a>,
}

/// There are at most `Segments::LIMIT` keys. The first four outputs have room for a run for each.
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

/// The plan has no segments and no bit range, and at most `Segments::LIMIT` keys. Each output has room for them all.
pub(crate) struct UniqueJob<'a> {
    pub plan: SortPlan,
    pub keys: Span<'a>,
    pub unique_keys: SpanMut<'a>,
    pub first_indices: Results<'a>,
    pub inverse: Results<'a>,
    pub counts: Results<'a>,
    pub count: SpanMut<'a>,
}

/// An option of each row. A buffer's values have not been checked.
#[derive(Clone, Copy)]
pub(crate) enum Setting<'a, T> {
    ForAll(T),
    ForEach(Span<'a>),
}

#[derive(Clone, Copy)]
pub(crate) enum Draws<'a> {
    /// An `f32` for each row.
    Given(Span<'a>),
    Seeded {
        seed: Setting<'a, u64>,
        counter: Setting<'a, u64>,
    },
}

/// No row is longer than `Segments::LIMIT`.
pub(crate) struct SampleJob<'a> {
    pub logits: Numbers<'a>,
    pub rows: Segments,
    pub temperature: Setting<'a, f32>,
    pub top_k: Setting<'a, u32>,
    pub top_p: Setting<'a, f32>,
    pub min_p: Setting<'a, f32>,
    pub draws: Draws<'a>,
    /// A `u32` for each row.
    pub tokens: SpanMut<'a>,
}

/// Each input is its keys and values. Values may have no size.
pub(crate) struct MergeJob<'a> {
    pub descending: bool,
    pub nans_last: bool,
    pub inputs: [(Numbers<'a>, Span<'a>); 2],
    pub keys: SpanMut<'a>,
    pub values: SpanMut<'a>,
    pub value_size: usize,
    pub inputs_are_sorted: Promise,
}

pub(crate) struct HistogramJob<'a> {
    pub samples: Numbers<'a>,
    /// The lowest rank of each bin, and the highest of the last. Without it, the samples are integers
    /// and are their own bins.
    pub bins: Option<(Span<'a>, u64)>,
    pub counts: SpanMut<'a>,
}

/// Gives the position of the first index outside `0..len`.
pub(crate) struct FirstOutOfRangeJob<'a> {
    pub indices: Numbers<'a>,
    pub len: usize,
}

/// The output has an element for each index.
pub(crate) struct GatherJob<'a> {
    pub indices: Numbers<'a>,
    pub payload: Payload<'a>,
    pub indices_are_within_input: Promise,
}

/// The input has an element for each index, and those have a size. There are at most `Segments::LIMIT` indices, and one may
/// be outside the output.
pub(crate) struct ScatterJob<'a> {
    pub indices: Numbers<'a>,
    pub payload: Payload<'a>,
}

/// The output has an element for each index, and those have a size.
pub(crate) struct GatherOrJob<'a> {
    pub indices: Numbers<'a>,
    pub payload: Payload<'a>,
    /// An index outside the input gives an element made of a whole number of these.
    pub default: &'a [u8],
}

/// The permutation has not been checked.
pub(crate) struct InvertJob<'a> {
    pub permutation: Numbers<'a>,
    pub inverse: Results<'a>,
}

/// The input has an element for each segment of the output, and those have a size.
pub(crate) struct RepeatJob<'a> {
    pub segments: Segments,
    pub payload: Payload<'a>,
}

pub(crate) struct ReverseJob<'a> {
    /// `None` to reverse the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    /// Of an element. It is not 0.
    pub size: usize,
}

/// Matrices in rows, with distances in bytes. An element's parts lie one after another in the one
/// plane, or one in each of two.
pub(crate) struct Matrices<S> {
    pub planes: (S, Option<S>),
    pub element_step: usize,
    pub row_step: usize,
    pub matrix_step: usize,
}

/// Nothing is empty, everything lies in its plane, and no two output elements overlap.
pub(crate) struct TransposeJob<'a> {
    pub rows: usize,
    pub columns: usize,
    pub batch: usize,
    pub part_size: usize,
    pub parts: usize,
    pub input: Matrices<Span<'a>>,
    pub output: Matrices<SpanMut<'a>>,
}

/// The right operand has an element for each left one, or for each segment.
pub(crate) enum Function<'a> {
    Arithmetic(crate::Arithmetic, Span<'a>, Option<&'a Segments>),
    Exp,
}

pub(crate) struct ApplyJob<'a> {
    pub function: Function<'a>,
    /// `None` to change the output in place.
    pub left: Option<Span<'a>>,
    pub output: Results<'a>,
}

pub(crate) struct CastJob<'a> {
    /// `None` to convert each element's index.
    pub input: Option<Numbers<'a>>,
    pub output: Results<'a>,
}

/// Has a stream take this table of thresholds from now on, whatever its device's is.
pub(crate) struct PinTable(pub Arc<Table>);

/// Runs an algorithm on the items that a closure gives for the indices `0..len`.
pub(crate) struct ClosureJob<'a> {
    pub closure: Closure<'a>,
    pub len: usize,
    /// Only scans, reductions and sorts have other segments than the whole.
    pub segments: Segments,
    pub work: Work<'a>,
}

/// The arguments of a program's [`Algorithm`](super::program::Algorithm), which each matches.
pub(crate) enum Work<'a> {
    Collect,
    Select {
        count: SpanMut<'a>,
    },
    /// The outputs have an element for each segment.
    Reduce,
    Scan {
        is_exclusive: bool,
    },
    /// An item begins with a sample. `bins` is as in a [`HistogramJob`].
    Histogram {
        sample: Type,
        bins: (Span<'a>, u64),
        counts: SpanMut<'a>,
    },
    /// An item is an unsigned key of `key_bytes` bytes, with zeros up to a whole `u64`.
    SortByKey {
        key_bytes: usize,
        method: crate::Method,
        sorted: Sorted<'a>,
    },
    /// An item begins with its index, as a `u32`.
    SortBy {
        sorted: Sorted<'a>,
    },
}

/// Where a sort by a closure leaves its order.
pub(crate) enum Sorted<'a> {
    /// Of `size` bytes each, which is not 0. They are an input of the closure too, so a back end must be done
    /// with that before it takes them.
    Elements { elements: SpanMut<'a>, size: usize },
    /// From the start of each segment. The segments leave no gaps.
    Indices(Results<'a>),
}
