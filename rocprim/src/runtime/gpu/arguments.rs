//! Converts a job's arguments to the forms that the shim takes.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;

use crate::runtime::memory::{Numbers, Payload, Results};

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

/// A pointer to an optional argument, or null if the argument is absent.
pub(crate) fn pointer_or_null<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(ptr::null(), ptr::from_ref)
}

/// A fake address for the `n`th buffer of a dry run. The address is aligned to `align`, and to
/// nothing larger.
pub(crate) fn placeholder(n: usize, align: usize) -> *mut c_void {
    ptr::without_provenance_mut((n + 1) * 4096 + align)
}

/// The result of a shim function that searches for a first position and finds none. A dry run does
/// not write the result, so initialise the result to this value.
pub(crate) const NOT_FOUND: usize = usize::MAX;

pub(crate) fn found(first: usize) -> Option<usize> {
    (first != NOT_FOUND).then_some(first)
}
