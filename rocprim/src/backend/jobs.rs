//! The untyped descriptions of work that the back ends take.
#![allow(dead_code, reason = "some fields are for the GPU back end alone")]

use std::ops::Range;

use crate::element::Type;
use crate::element::sealed::Number;
use crate::memory::{Numbers, Payload, Results, Span, SpanMut, layout_of};
use crate::op::{Op, Operator};
use crate::{Element, Error, Method, Result, Segments, Stream};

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

/// The lengths of valid segments.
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

pub(crate) struct SortPlan {
    pub key: Type,
    pub method: Method,
    pub descending: bool,
    pub bits: Range<u32>,
    pub len: usize,
    pub segments: Segments,
}

/// The keys or the values of a sort, in elements of `size` bytes, which is not 0.
pub(crate) struct Column<'a> {
    pub size: usize,
    /// `None` to sort the output in place.
    pub input: Option<Span<'a>>,
    pub output: SpanMut<'a>,
    pub spare: Option<SpanMut<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum SortForm {
    InPlace,
    Copying,
    WithSpare,
    Indices(Type),
}

/// A scan or a reduction.
pub(crate) struct FoldPlan<'a> {
    pub op: Op,
    pub input: Type,
    pub output: Type,
    pub deterministic: bool,
    /// If there are keys, their runs stand in for the segments.
    pub keys: Option<Numbers<'a>>,
    pub len: usize,
    pub segments: Segments,
}

impl<'a> FoldPlan<'a> {
    pub(crate) fn by_key(
        self,
        stream: &Stream,
        keys: Numbers<'a>,
        segments: Option<&Segments>,
    ) -> Result<Self> {
        if segments.is_some() {
            return Err(Error::InvalidArgument(
                "a call works within segments or by key, not both".into(),
            ));
        }
        stream.device().check_supports_type(keys.element)?;
        Error::check_len(("input", self.len), ("keys", keys.len))?;
        Error::check_narrow("the number of keys", keys.len)?;
        Ok(Self { keys: Some(keys), ..self })
    }

    pub(crate) fn new<T: Element, O: Operator<T>>(
        stream: &Stream,
        segments: Option<&Segments>,
        len: usize,
    ) -> Result<Self> {
        stream.device().check_supports::<T>()?;
        stream.device().check_supports::<O::Output>()?;
        layout_of::<T>(len)?;
        let segments = Segments::of_call(segments, stream, len)?;
        Ok(Self {
            op: O::OP,
            input: T::TYPE,
            output: O::Output::TYPE,
            deterministic: false,
            keys: None,
            len,
            segments,
        })
    }
}

/// What an element must do to be selected.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Test {
    /// Compare in this way with the scalar that has this word.
    Compare(crate::Compare, u64),
    /// Be the first of a run of keys.
    RunStart,
}

/// Each output has room for every element, and there are at most `Segments::LIMIT`.
pub(crate) struct SelectJob<'a> {
    pub tested: Numbers<'a>,
    pub test: Test,
    /// Whether the rest of the payload follows what passed.
    pub partition: bool,
    pub payload: Option<Payload<'a>>,
    pub indices: Option<Results<'a>>,
    /// Only for runs.
    pub keys: Option<SpanMut<'a>>,
    pub lengths: Option<Results<'a>>,
    pub count: SpanMut<'a>,
}

impl<'a> SelectJob<'a> {
    /// With no output but the count.
    pub(crate) fn new(
        stream: &Stream,
        tested: Numbers<'a>,
        test: Test,
        count: &'a mut crate::DeviceSliceMut<'_, u64>,
    ) -> Result<Self> {
        Error::check_narrow("the number of elements to select from", tested.len)?;
        let count = count.results_on(stream, "count", ("a count", 1))?.span;
        Ok(Self {
            tested,
            test,
            partition: false,
            payload: None,
            indices: None,
            keys: None,
            lengths: None,
            count,
        })
    }
}

/// Each input is sorted, and is its keys and values. Values may have no size.
pub(crate) struct MergeJob<'a> {
    pub descending: bool,
    pub inputs: [(Numbers<'a>, Span<'a>); 2],
    pub keys: SpanMut<'a>,
    pub values: SpanMut<'a>,
    pub value_size: usize,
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
