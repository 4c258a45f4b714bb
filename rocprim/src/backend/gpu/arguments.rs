//! Spans, as the shim takes them.

use rocprim_sys as sys;

use crate::memory::{Numbers, Payload, Results};

impl From<Numbers<'_>> for sys::rocprim_shim_numbers {
    fn from(numbers: Numbers<'_>) -> Self {
        Self { data: numbers.span.address(), len: numbers.len, type_: numbers.element.tag }
    }
}

impl From<Results<'_>> for sys::rocprim_shim_results {
    fn from(results: Results<'_>) -> Self {
        Self { data: results.span.address(), type_: results.element.tag }
    }
}

impl From<Payload<'_>> for sys::rocprim_shim_payload {
    fn from(payload: Payload<'_>) -> Self {
        Self {
            input: payload.input.address(),
            output: payload.output.address(),
            size: payload.size,
        }
    }
}

/// The answer of a search for the first of something.
pub(super) fn found(first: usize) -> Option<usize> {
    (first != usize::MAX).then_some(first)
}
