//! Reductions.

use std::ffi::c_void;

use rocprim_sys as sys;

use super::queue::{Algorithm, GpuQueue, placeholder};
use super::segments;
use crate::Result;
use crate::backend::{FoldPlan, Reducing};
use crate::element::Type;
use crate::element::sealed::Number;
use crate::memory::{Span, SpanMut};
use crate::op::Op;

pub(super) fn fold_args(
    plan: &FoldPlan,
    segments: &sys::rocprim_shim_segments,
    input: *const c_void,
    output: *mut c_void,
) -> sys::rocprim_shim_fold_args {
    sys::rocprim_shim_fold_args {
        op: match plan.op {
            Op::Sum => sys::ROCPRIM_SHIM_OP_SUM,
            Op::Product => sys::ROCPRIM_SHIM_OP_PRODUCT,
            Op::Min => sys::ROCPRIM_SHIM_OP_MIN,
            Op::Max => sys::ROCPRIM_SHIM_OP_MAX,
        },
        input_type: plan.input.tag,
        output_type: plan.output.tag,
        deterministic: plan.deterministic.into(),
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

impl Reducing for GpuQueue {
    fn reduce(&self, plan: &FoldPlan, input: Span<'_>, output: SpanMut<'_>) -> Result<()> {
        // SAFETY: the spans have been checked against the stream and the plan.
        self.run(unsafe { reduce(plan, input.address(), output.address(), None) })
    }

    fn arg_reduce(
        &self,
        plan: &FoldPlan,
        input: Span<'_>,
        winners: SpanMut<'_>,
        indices: SpanMut<'_>,
        index: Type,
    ) -> Result<()> {
        // SAFETY: the spans have been checked against the stream and the plan.
        self.run(unsafe {
            reduce(plan, input.address(), winners.address(), Some((indices.address(), index)))
        })
    }

    fn reduce_by_key(
        &self,
        plan: &FoldPlan,
        input: Span<'_>,
        unique_keys: SpanMut<'_>,
        output: SpanMut<'_>,
        count: SpanMut<'_>,
    ) -> Result<()> {
        let keys = plan.keys.expect("the plan has keys").into();
        let args =
            fold_args(plan, &segments::to_shim(&plan.segments), input.address(), output.address());
        // SAFETY: the spans have been checked against the stream and the plan, and with keys, `args`
        // does not point to the segments.
        self.run(|queue, scratch: &mut _| unsafe {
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

    fn reduce_scratch(&self, plan: &FoldPlan) -> Result<usize> {
        let measure = |indices| {
            // SAFETY: it is only measured.
            self.measure(unsafe { reduce(plan, placeholder(0, 8), placeholder(1, 8), indices) })
        };
        let indices =
            matches!(plan.op, Op::Min | Op::Max).then_some((placeholder(2, 8), u64::TYPE));
        Ok(measure(None)?.max(measure(indices)?))
    }
}
