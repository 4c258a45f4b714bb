//! Converts a job's arguments to the forms that the shim takes.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;

use super::GpuStream;
use crate::Result;
use crate::runtime::backend::BackendStream;
use crate::runtime::mailbox::Alarm;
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

/// Runs a check of the data, by calling `check` with the way in which the shim is to answer. With an
/// alarm, the check only raises the alarm, and this function returns `None`. Otherwise the check waits,
/// and this function returns the position of the first bad element.
pub(crate) fn first_bad(
    gpu: &GpuStream,
    alarm: Option<Alarm<'_>>,
    check: impl FnOnce(sys::rocprim_shim_verdict) -> Result<()>,
) -> Result<Option<usize>> {
    // A dry run does not write the position.
    let mut position = usize::MAX;
    let mut verdict =
        sys::rocprim_shim_verdict { alarm: Alarm::to_shim(alarm), first: ptr::null_mut() };
    if alarm.is_none() {
        gpu.check_not_capturing()?;
        verdict.first = &mut position;
    }
    check(verdict)?;
    Ok(Some(position).filter(|&position| position != usize::MAX))
}
