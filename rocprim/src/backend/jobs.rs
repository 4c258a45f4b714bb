//! The untyped descriptions of work that the back ends take.
#![allow(dead_code, reason = "some fields are for the GPU back end alone")]

use std::ops::Range;

use crate::element::Type;
use crate::element::sealed::Number;
use crate::memory::{Span, SpanMut, layout_of};
use crate::op::{Op, Operator};
use crate::{Element, Method, Result, Segments, Stream};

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
pub(crate) struct FoldPlan {
    pub op: Op,
    pub input: Type,
    pub output: Type,
    pub deterministic: bool,
    pub len: usize,
    pub segments: Segments,
}

impl FoldPlan {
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
            len,
            segments,
        })
    }
}
