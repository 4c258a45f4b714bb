//! Spans, as the shim takes them.

use rocprim_sys as sys;

use crate::element::Type;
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

/// The tag of keys of this type, with the flag for their order.
pub(super) fn key_tag(key: Type, nans_last: bool) -> sys::rocprim_shim_type {
    if nans_last { key.tag | sys::ROCPRIM_SHIM_NANS_LAST } else { key.tag }
}

/// What a search for the first of something gives if there is none. One that is only measured leaves it as it is.
pub(super) const NOT_FOUND: usize = usize::MAX;

pub(super) fn found(first: usize) -> Option<usize> {
    (first != NOT_FOUND).then_some(first)
}
