//! The checked options that several jobs share. They hold no output.
#![allow(dead_code, reason = "some fields are for the GPU back end alone")]

use std::ops::Range;

use crate::element::Type;
use crate::element::sealed::Number;
use crate::memory::{Numbers, layout_of};
use crate::op::{Op, Operator};
use crate::{Element, Error, Method, Result, Segments, Stream};

/// The lengths of valid segments; or where only the device knows them, their bounds.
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
    /// Only for floats.
    pub nans_last: bool,
    pub bits: Range<u32>,
    pub len: usize,
    pub segments: Segments,
}

/// A scan or a reduction.
pub(crate) struct FoldPlan<'a> {
    pub op: Op,
    pub input: Type,
    pub output: Type,
    /// Only for a scan.
    pub is_reversed: bool,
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
            is_reversed: false,
            keys: None,
            len,
            segments,
        })
    }
}
