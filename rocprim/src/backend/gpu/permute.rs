//! Gather, scatter and reverse.

use rocprim_sys as sys;

use super::arguments::found;
use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::{FirstOutOfRangeJob, GatherJob, ReverseJob, ScatterJob};
use crate::memory::Span;

impl GpuJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Option<usize>> {
        let Self { indices, len } = self;
        let mut first = 0;
        // SAFETY: the indices are of this stream, and the shim is done with `first` on return.
        gpu.run_and_wait(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_first_out_of_range(queue, scratch, indices.into(), len, &mut first)
        })?;
        Ok(found(first))
    }
}

impl GpuJob for GatherJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { indices, payload, .. } = self;
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an output for each index, and the job
        // promises their range.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_gather(queue, scratch, indices.into(), payload)
        })
    }
}

impl GpuJob for ScatterJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { indices, payload, .. } = self;
        let Some(len) = payload.output.bytes().checked_div(payload.size) else { return Ok(()) };
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an input for each index, and the job
        // promises their range.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_scatter(queue, scratch, indices.into(), payload, len)
        })
    }
}

impl GpuJob for ReverseJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { input, output, size } = self;
        let (len, output) = (output.bytes() / size, output.address());
        let payload =
            sys::rocprim_shim_payload { input: input.map_or(output, Span::address), output, size };
        // SAFETY: both are of this stream and hold `len` elements.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_reverse(queue, scratch, payload, len)
        })
    }
}
