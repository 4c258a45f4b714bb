//! Top-k, as calls of the shim.

use rocprim_sys as sys;

use super::job::{TopJob, TopQuery};
use crate::Result;
use crate::runtime::gpu::{GpuStream, placeholder};
use crate::runtime::job::GpuJob;
use crate::sort::job::DryRun;

impl GpuJob for TopJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_top_args {
                order,
                keys: self.keys.input.address(),
                first: self.kept.start,
                count: self.kept.len(),
                positions: self.own_positions.map(Into::into).unwrap_or_default(),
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

impl GpuJob<DryRun> for TopQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<DryRun> {
        let indices =
            sys::rocprim_shim_results { data: placeholder(2, 8), type_: sys::ROCPRIM_SHIM_U64 };
        self.options.dry_run(|order| {
            let args = sys::rocprim_shim_top_args {
                order,
                keys: placeholder(0, 8),
                first: self.kept.start,
                count: self.kept.len(),
                positions: Default::default(),
                is_padded: false,
                top_keys: placeholder(1, 8),
                indices,
            };
            // SAFETY: the pointers in `order` are valid during this closure, and a dry run reads no
            // buffer.
            unsafe { gpu.dry_run(sys::rocprim_shim_top, &args) }
        })
    }
}
