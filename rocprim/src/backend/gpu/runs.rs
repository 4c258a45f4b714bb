//! Runs of equal keys, and the unique keys of an unsorted buffer.

use std::ptr;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use super::segments;
use super::sort::with_options;
use crate::Result;
use crate::backend::jobs::{RunsJob, UniqueJob};

impl GpuJob for RunsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let select = sys::rocprim_shim_select_args {
            tested: self.keys.into(),
            passing: sys::ROCPRIM_SHIM_RUN_START,
            payload: self.first_values.map(Into::into).unwrap_or_default(),
            keys: self.unique_keys.map_or(ptr::null_mut(), |keys| keys.address()),
            indices: self.starts.map(Into::into).unwrap_or_default(),
            lengths: self.lengths.map(Into::into).unwrap_or_default(),
            count: self.count.map_or(ptr::null_mut(), |count| count.address().cast()),
            ..Default::default()
        };
        let segments = self.segments.as_ref().map(segments::to_shim);
        let args = sys::rocprim_shim_runs_args {
            struct_size: size_of::<sys::rocprim_shim_runs_args>(),
            select: &select,
            nans_are_equal: self.nans_are_equal.into(),
            segments: segments.as_ref().map_or(ptr::null(), ptr::from_ref),
            runs_per_segment: self.runs_per_segment.map(Into::into).unwrap_or_default(),
        };
        // SAFETY: every span is of this stream and has the room that the job states, and the segments fit the keys.
        gpu.run(|queue, scratch: &mut _| unsafe { sys::rocprim_shim_runs(queue, scratch, &args) })
    }
}

impl GpuJob for UniqueJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        with_options(&self.plan, |order| {
            let args = sys::rocprim_shim_unique_args {
                struct_size: size_of::<sys::rocprim_shim_unique_args>(),
                order,
                keys: self.keys.address(),
                unique_keys: self.unique_keys.address(),
                first_indices: self.first_indices.into(),
                inverse: self.inverse.into(),
                counts: self.counts.into(),
                count: self.count.address().cast(),
            };
            // SAFETY: every span is of this stream, and each output has room for every key.
            gpu.run(|queue, scratch: &mut _| unsafe {
                sys::rocprim_shim_unique(queue, scratch, &args)
            })
        })
    }
}
