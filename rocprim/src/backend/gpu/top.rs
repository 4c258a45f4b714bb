//! Top-k.

use std::ops::Range;

use rocprim_sys as sys;

use super::queue::{Algorithm, GpuJob, GpuQueue, placeholder};
use super::sort::{ask_method, with_options};
use crate::backend::jobs::{TopJob, TopMethodQuery, TopScratchQuery};
use crate::backend::plans::SortPlan;
use crate::{Method, Result};

/// # Safety
/// The result is only measured, or the buffers are of the queue's stream and fit the plan.
unsafe fn top(
    plan: &SortPlan,
    kept: Range<usize>,
    is_padded: bool,
    keys: sys::rocprim_shim_payload,
    indices: sys::rocprim_shim_results,
) -> impl Algorithm {
    let entry_point = if is_padded { sys::rocprim_shim_top_padded } else { sys::rocprim_shim_top };
    // SAFETY: the caller vouches for the buffers, and unless it is padded every segment reaches the end of `kept`.
    move |queue, scratch: &mut _| unsafe {
        with_options(plan, |options| {
            entry_point(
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

impl GpuJob for TopJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, kept, is_padded, keys, indices } = self;
        // SAFETY: the spans have been checked against the stream and the plan.
        gpu.run(unsafe { top(plan, kept, is_padded, keys.into(), indices.into()) })
    }
}

impl GpuJob<usize> for TopScratchQuery {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<usize> {
        let Self { ref plan, k } = self;
        let keys = sys::rocprim_shim_payload {
            input: placeholder(0, 8),
            output: placeholder(1, 8),
            size: plan.key.size,
        };
        let indices =
            sys::rocprim_shim_results { data: placeholder(2, 8), type_: sys::ROCPRIM_SHIM_U64 };
        // SAFETY: it is only measured.
        let measure = |kept| gpu.measure(unsafe { top(plan, kept, false, keys, indices) });
        Ok(measure(0..k)?.max(measure(k.saturating_sub(1)..k)?))
    }
}

impl GpuJob<Option<Method>> for TopMethodQuery {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Option<Method>> {
        let Self { ref plan, k } = self;
        // SAFETY: the stream is live, and the call writes only `method`.
        ask_method(gpu, plan, |options, method| unsafe {
            sys::rocprim_shim_top_method(gpu.stream().queue, options, 0, k, method)
        })
    }
}
