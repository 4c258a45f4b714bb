//! Reductions.

use std::ffi::c_void;

use rocprim_sys as sys;

use super::queue::{Algorithm, GpuJob, GpuQueue, placeholder};
use super::segments;
use crate::Result;
use crate::backend::jobs::{
    ArgReduceJob, ReduceByIndexJob, ReduceByKeyJob, ReduceJob, ReduceScratchQuery,
};
use crate::backend::plans::FoldPlan;
use crate::element::Type;
use crate::element::sealed::Number;
use crate::op::Op;

pub(super) fn fold_args(
    plan: &FoldPlan,
    segments: &sys::rocprim_shim_segments,
    input: *const c_void,
    output: *mut c_void,
) -> sys::rocprim_shim_fold_args {
    let op = match plan.op {
        Op::Sum => sys::ROCPRIM_SHIM_OP_SUM,
        Op::Product => sys::ROCPRIM_SHIM_OP_PRODUCT,
        Op::Min => sys::ROCPRIM_SHIM_OP_MIN,
        Op::Max => sys::ROCPRIM_SHIM_OP_MAX,
    };
    sys::rocprim_shim_fold_args {
        op: if plan.is_reversed { op | sys::ROCPRIM_SHIM_SCAN_REVERSED } else { op },
        input_type: plan.input.tag,
        output_type: plan.output.tag,
        input,
        output,
        len: plan.len,
        segments: if plan.keys.is_some() { std::ptr::null() } else { segments },
    }
}

/// With `indices`, the arg form.
///
/// # Safety
/// The result is only measured, or the buffers are of the queue's stream and fit the plan.
unsafe fn reduce(
    plan: &FoldPlan,
    input: *const c_void,
    output: *mut c_void,
    indices: Option<(*mut c_void, Type)>,
) -> impl Algorithm {
    let segments = segments::to_shim(&plan.segments);
    move |queue, scratch: &mut _| {
        let args = fold_args(plan, &segments, input, output);
        // SAFETY: the caller vouches for the buffers, and the segments are valid for the plan's length.
        unsafe {
            match indices {
                Some((indices, index)) => {
                    sys::rocprim_shim_arg_reduce(queue, scratch, &args, indices, index.tag)
                }
                None => sys::rocprim_shim_reduce(queue, scratch, &args),
            }
        }
    }
}

impl GpuJob for ReduceJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, input, output } = self;
        // SAFETY: the spans have been checked against the stream and the plan.
        gpu.run(unsafe { reduce(plan, input.address(), output.address(), None) })
    }
}

impl GpuJob for ArgReduceJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, input, winners, indices } = self;
        // SAFETY: the spans have been checked against the stream and the plan.
        gpu.run(unsafe {
            reduce(
                plan,
                input.address(),
                winners.address(),
                Some((indices.span.address(), indices.element)),
            )
        })
    }
}

impl GpuJob for ReduceByKeyJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, input, unique_keys, output, count } = self;
        let keys = plan.keys.expect("the plan has keys").into();
        let args =
            fold_args(plan, &segments::to_shim(&plan.segments), input.address(), output.address());
        // SAFETY: the spans have been checked against the stream and the plan, and with keys, `args`
        // does not point to the segments.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_reduce_by_key(
                queue,
                scratch,
                keys,
                &args,
                unique_keys.address(),
                count.address().cast(),
            )
        })
    }
}

impl GpuJob for ReduceByIndexJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, indices, input, output, overwrites } = self;
        let args = sys::rocprim_shim_fold_args {
            segments: std::ptr::null(),
            ..fold_args(plan, &segments::to_shim(&plan.segments), input.address(), output.address())
        };
        let bin_count = output.bytes() / plan.output.size;
        // SAFETY: the spans have been checked against the stream and the plan, and the shim checks each index.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_reduce_by_index(
                queue,
                scratch,
                indices.into(),
                &args,
                bin_count,
                overwrites.into(),
            )
        })
    }
}

impl GpuJob<usize> for ReduceScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<usize> {
        let plan = &self.0;
        let measure = |indices| {
            // SAFETY: it is only measured.
            gpu.measure(unsafe { reduce(plan, placeholder(0, 8), placeholder(1, 8), indices) })
        };
        let indices =
            matches!(plan.op, Op::Min | Op::Max).then_some((placeholder(2, 8), u64::TYPE));
        Ok(measure(None)?.max(measure(indices)?))
    }
}
