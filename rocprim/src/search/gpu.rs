//! Binary search, as calls of the shim.

use rocprim_sys as sys;

use super::job::SearchJob;
use crate::Result;
use crate::runtime::gpu::GpuStream;
use crate::runtime::job::GpuJob;
use crate::runtime::mailbox::Alarm;

impl GpuJob for SearchJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_search_args {
                order,
                keys: self.keys.address(),
                needles: self.needles.into(),
                needle_segments: &self.needle_segments.to_shim(),
                finds_upper: self.upper,
                positions: self.positions.into(),
                alarm: Alarm::to_shim(self.alarm),
            };
            // SAFETY: every span belongs to this stream, and there is a position for each needle.
            // The two lists of segments are equally long, and fit the keys and the needles. The
            // shim stays in bounds even if the keys are not sorted.
            unsafe { gpu.run(sys::rocprim_shim_search, &args) }
        })
    }
}
