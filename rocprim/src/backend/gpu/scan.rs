//! Scans.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;

use super::queue::{Algorithm, GpuJob, GpuQueue, placeholder};
use super::reduce::fold_args;
use super::segments;
use crate::Result;
use crate::backend::jobs::{ScanJob, ScanScratchQuery};
use crate::backend::plans::FoldPlan;
use crate::memory::Span;

/// # Safety
/// The result is only measured, or the buffers are of the queue's stream and fit the plan.
/// `initial` holds an element of the output type.
unsafe fn scan(
    plan: &FoldPlan,
    input: *const c_void,
    output: *mut c_void,
    initial: Option<&[u8]>,
) -> impl Algorithm {
    let segments = segments::to_shim(&plan.segments);
    let initial = initial.map_or(ptr::null(), |bytes| bytes.as_ptr().cast());
    // SAFETY: the caller vouches for the buffers, and the segments are valid for the plan's length.
    move |queue, scratch: &mut _| unsafe {
        let args = fold_args(plan, &segments, input, output);
        match plan.keys {
            Some(keys) => {
                sys::rocprim_shim_scan_by_key(queue, scratch, keys.into(), &args, initial)
            }
            None => sys::rocprim_shim_scan(queue, scratch, &args, initial),
        }
    }
}

impl GpuJob for ScanJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, input, output, initial } = self;
        let input = input.map_or(output.address().cast_const(), Span::address);
        // SAFETY: the spans have been checked against the stream and the plan.
        gpu.run(unsafe { scan(plan, input, output.address(), initial) })
    }
}

impl GpuJob<usize> for ScanScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<usize> {
        let plan = &self.0;
        let exclusive = Some(&[0u8; 8][..]);
        [(0, None), (0, exclusive), (1, exclusive)].into_iter().try_fold(
            0,
            |most, (input, initial)| {
                // SAFETY: it is only measured, and no element is longer than `initial`.
                let scan = unsafe { scan(plan, placeholder(input, 8), placeholder(1, 8), initial) };
                Ok(gpu.measure(scan)?.max(most))
            },
        )
    }
}
