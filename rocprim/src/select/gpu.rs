//! Selection, runs of equal keys and distinct keys, as calls of the shim.

use std::cmp::Ordering;
use std::ptr;

use rocprim_sys as sys;

use super::job::{RunsJob, SelectJob, UniqueJob};
use crate::runtime::gpu::{GpuStream, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::{Result, Segments};

const OUTCOMES: [(Option<Ordering>, u32); 4] = [
    (Some(Ordering::Less), sys::ROCPRIM_SHIM_LESS),
    (Some(Ordering::Equal), sys::ROCPRIM_SHIM_EQUAL),
    (Some(Ordering::Greater), sys::ROCPRIM_SHIM_GREATER),
    (None, sys::ROCPRIM_SHIM_UNORDERED),
];

impl GpuJob for SelectJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let passing = OUTCOMES.iter().filter(|(outcome, _)| self.compare.passes(*outcome));
        let args = sys::rocprim_shim_select_args {
            tested: self.tested.into(),
            passing: passing.map(|(_, bit)| bit).sum(),
            scalar: self.scalar & self.tested.element.mask(),
            partitions: self.partition,
            payload: self.payload.map(Into::into).unwrap_or_default(),
            indices: self.indices.map(Into::into).unwrap_or_default(),
            count: self.count.address().cast(),
        };
        // SAFETY: every span belongs to this stream, each output has room for every element, and
        // `count` holds one `u64`.
        unsafe { gpu.run(sys::rocprim_shim_select, &args) }
    }
}

impl GpuJob for RunsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let segments = self.segments.as_ref().map(Segments::to_shim);
        let args = sys::rocprim_shim_runs_args {
            keys: self.keys.into(),
            nans_are_equal: self.nans_are_equal,
            segments: pointer_or_null(&segments),
            payload: self.first_values.map(Into::into).unwrap_or_default(),
            run_keys: self.unique_keys.map_or(ptr::null_mut(), |keys| keys.address()),
            starts: self.starts.map(Into::into).unwrap_or_default(),
            lengths: self.lengths.map(Into::into).unwrap_or_default(),
            runs_per_segment: self.runs_per_segment.map(Into::into).unwrap_or_default(),
            count: self.count.map_or(ptr::null_mut(), |count| count.address().cast()),
        };
        // SAFETY: every span belongs to this stream and has the length that `RunsJob` documents.
        // The segments fit the keys, and outlive the call.
        unsafe { gpu.run(sys::rocprim_shim_runs, &args) }
    }
}

impl GpuJob for UniqueJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_unique_args {
                order,
                keys: self.keys.address(),
                unique_keys: self.unique_keys.address(),
                first_indices: self.first_indices.into(),
                inverse: self.inverse.into(),
                counts: self.counts.into(),
                count: self.count.address().cast(),
            };
            // SAFETY: every span belongs to this stream, each output has room for every key, and
            // `count` holds one `u64`.
            unsafe { gpu.run(sys::rocprim_shim_unique, &args) }
        })
    }
}
