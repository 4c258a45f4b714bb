//! Casts and arithmetic, as calls of the shim.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;

use super::job::{ApplyJob, Arithmetic, CastJob, Function};
use crate::runtime::gpu::{GpuStream, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::runtime::memory::{Results, Span};
use crate::{Result, Segments};

/// Describes an array at `data` that has the same length and element type as `results`.
fn like(results: &Results<'_>, data: *const c_void) -> sys::rocprim_shim_numbers {
    sys::rocprim_shim_numbers {
        data,
        len: results.span.bytes() / results.element.size,
        type_: results.element.tag,
    }
}

impl GpuJob for CastJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let input = self.input.map_or(like(&self.output, ptr::null()), Into::into);
        let args = sys::rocprim_shim_cast_args { input, output: self.output.into() };
        // SAFETY: the output and any input belong to this stream, and have the same length.
        unsafe { gpu.run(sys::rocprim_shim_cast, &args) }
    }
}

impl GpuJob for ApplyJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let (function, right, segments) = match self.function {
            Function::Exp => (sys::ROCPRIM_SHIM_FUNCTION_EXP, ptr::null(), None),
            Function::Arithmetic(op, right, segments) => {
                let function = match op {
                    Arithmetic::Add => sys::ROCPRIM_SHIM_FUNCTION_ADD,
                    Arithmetic::Subtract => sys::ROCPRIM_SHIM_FUNCTION_SUBTRACT,
                    Arithmetic::Multiply => sys::ROCPRIM_SHIM_FUNCTION_MULTIPLY,
                    Arithmetic::Divide => sys::ROCPRIM_SHIM_FUNCTION_DIVIDE,
                };
                (function, right.address(), segments.map(Segments::to_shim))
            }
        };
        let output = self.output.span.address();
        let left = like(&self.output, self.left.map_or(output, Span::address));
        let args = sys::rocprim_shim_apply_args {
            function,
            left,
            right,
            segments: pointer_or_null(&segments),
            output,
        };
        // SAFETY: every span belongs to this stream. `left` is as long as the output, and the
        // segments fit it. Any `right` has an element for each segment, or else for each element of
        // `left`.
        unsafe { gpu.run(sys::rocprim_shim_apply, &args) }
    }
}
