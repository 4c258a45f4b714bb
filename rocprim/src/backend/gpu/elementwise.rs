//! Conversions and arithmetic on each element.

use std::ptr;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use super::segments;
use crate::backend::jobs::{ApplyJob, CastJob, Function};
use crate::memory::{Results, Span};
use crate::{Arithmetic, Result};

/// Numbers at `data`, as many and of the same type as `results`.
fn like(results: &Results<'_>, data: *const std::ffi::c_void) -> sys::rocprim_shim_numbers {
    sys::rocprim_shim_numbers {
        data,
        len: results.span.bytes() / results.element.size,
        type_: results.element.tag,
    }
}

impl GpuJob for CastJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { input, output } = self;
        let (input, output) = (input.map_or(like(&output, ptr::null()), Into::into), output.into());
        // SAFETY: both are of this stream and of one length.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_cast(queue, scratch, input, output)
        })
    }
}

impl GpuJob for ApplyJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { function, left, output } = self;
        let (function, right, segments) = match function {
            Function::Exp => (sys::ROCPRIM_SHIM_FUNCTION_EXP, ptr::null(), None),
            Function::Arithmetic(op, right, segments) => {
                let function = match op {
                    Arithmetic::Add => sys::ROCPRIM_SHIM_FUNCTION_ADD,
                    Arithmetic::Subtract => sys::ROCPRIM_SHIM_FUNCTION_SUBTRACT,
                    Arithmetic::Multiply => sys::ROCPRIM_SHIM_FUNCTION_MULTIPLY,
                    Arithmetic::Divide => sys::ROCPRIM_SHIM_FUNCTION_DIVIDE,
                };
                (function, right.address(), segments.map(segments::to_shim))
            }
        };
        let (to, segments) =
            (output.span.address(), segments.as_ref().map_or(ptr::null(), ptr::from_ref));
        let left = like(&output, left.map_or(to, Span::address));
        // SAFETY: every span is of this stream, and has been checked against the others and the segments.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_apply(queue, scratch, function, left, right, segments, to)
        })
    }
}
