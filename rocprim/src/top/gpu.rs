//! Top-k, as calls of the shim.

use std::ops::Range;

use rocprim_sys as sys;

use super::job::{TopJob, TopMethodQuery, TopScratchQuery};
use crate::runtime::gpu::{GpuStream, placeholder};
use crate::runtime::job::GpuJob;
use crate::{Method, Result};

impl GpuJob for TopJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_top_args {
                order,
                keys: self.keys.input.address(),
                first: self.kept.start,
                count: self.kept.len(),
                is_padded: self.is_padded,
                top_keys: self.keys.output.address(),
                indices: self.indices.into(),
            };
            // SAFETY: every span belongs to this stream, the segments fit the keys, and each output
            // holds `count` results for each segment. Unless the job is padded, every segment has
            // at least `kept.end` keys.
            unsafe { gpu.run(sys::rocprim_shim_top, &args) }
        })
    }
}

/// # Safety
/// The host pointers in `order` must be valid.
unsafe fn dry_run(
    gpu: &GpuStream,
    order: sys::rocprim_shim_sort_options,
    kept: Range<usize>,
) -> Result<usize> {
    let args = sys::rocprim_shim_top_args {
        order,
        keys: placeholder(0, 8),
        first: kept.start,
        count: kept.len(),
        is_padded: false,
        top_keys: placeholder(1, 8),
        indices: sys::rocprim_shim_results {
            data: placeholder(2, 8),
            type_: sys::ROCPRIM_SHIM_U64,
        },
    };
    // SAFETY: the caller guarantees the pointers in `order`, and a dry run reads no buffer.
    unsafe { gpu.dry_run(sys::rocprim_shim_top, &args) }
}

impl GpuJob<usize> for TopScratchQuery {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<usize> {
        let Self { options, k } = self;
        // SAFETY: the pointers in `order` are valid until the inner closure returns.
        let measure = |kept| options.with_shim(|order| unsafe { dry_run(gpu, order, kept) });
        Ok(measure(0..k)?.max(measure(k.saturating_sub(1)..k)?))
    }
}

impl GpuJob<Option<Method>> for TopMethodQuery {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Option<Method>> {
        // SAFETY: the pointers in `order` are valid until the closure returns.
        self.options.chosen_method(|order| unsafe { dry_run(gpu, order, 0..self.k) })
    }
}
