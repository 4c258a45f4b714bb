//! Top-k.

use std::ops::Range;

use rocprim_sys as sys;

use super::queue::{Algorithm, GpuQueue, placeholder};
use super::sort::{ask_method, with_options};
use crate::backend::{SortPlan, Topping};
use crate::memory::{Payload, Results};
use crate::{Method, Result};

/// # Safety
/// The result is only measured, or the buffers are of the queue's stream and fit the plan.
unsafe fn top(
    plan: &SortPlan,
    kept: Range<usize>,
    keys: sys::rocprim_shim_payload,
    indices: sys::rocprim_shim_results,
) -> impl Algorithm {
    // SAFETY: the caller vouches for the buffers, and every segment reaches the end of `kept`.
    move |queue, scratch: &mut _| unsafe {
        with_options(plan, |options| {
            sys::rocprim_shim_top(
                queue,
                scratch,
                options,
                keys.input,
                kept.start,
                kept.len(),
                keys.output,
                indices,
            )
        })
    }
}

impl Topping for GpuQueue {
    fn top(
        &self,
        plan: &SortPlan,
        kept: Range<usize>,
        keys: Payload<'_>,
        indices: Results<'_>,
    ) -> Result<()> {
        // SAFETY: the spans have been checked against the stream and the plan.
        self.run(unsafe { top(plan, kept, keys.into(), indices.into()) })
    }

    fn top_scratch(&self, plan: &SortPlan, kept: Range<usize>) -> Result<usize> {
        let keys = sys::rocprim_shim_payload {
            input: placeholder(0, 8),
            output: placeholder(1, 8),
            size: plan.key.size,
        };
        let indices =
            sys::rocprim_shim_results { data: placeholder(2, 8), type_: sys::ROCPRIM_SHIM_U64 };
        // SAFETY: it is only measured.
        self.measure(unsafe { top(plan, kept, keys, indices) })
    }

    fn top_method(&self, plan: &SortPlan, kept: Range<usize>) -> Result<Option<Method>> {
        // SAFETY: the stream is live, and the call writes only `method`.
        ask_method(plan, |options, method| unsafe {
            sys::rocprim_shim_top_method(
                self.stream().queue,
                options,
                kept.start,
                kept.len(),
                method,
            )
        })
    }
}
