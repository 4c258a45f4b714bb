//! Gather, scatter, repeat and reverse.

use rocprim_sys as sys;

use super::arguments::{NOT_FOUND, found};
use super::queue::{GpuJob, GpuQueue};
use super::segments;
use crate::Result;
use crate::backend::jobs::{
    FirstOutOfRangeJob, GatherJob, GatherOrJob, InvertJob, RepeatJob, ReverseJob, ScatterJob,
};
use crate::memory::Span;

impl GpuJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Option<usize>> {
        let Self { indices, len } = self;
        let mut first = NOT_FOUND;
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

impl GpuJob for GatherOrJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { indices, payload, default } = self;
        let len = payload.input.bytes() / payload.size;
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an output for each index, and the shim checks those. It is
        // done with `default` on return.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_gather_or(
                queue,
                scratch,
                indices.into(),
                payload,
                len,
                default.as_ptr().cast(),
                default.len(),
            )
        })
    }
}

impl GpuJob for ScatterJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { indices, payload } = self;
        let len = payload.output.bytes() / payload.size;
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an input for each index, and the shim checks those.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_scatter(queue, scratch, indices.into(), payload, len)
        })
    }
}

impl GpuJob for InvertJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let (permutation, inverse) = (self.permutation.into(), self.inverse.into());
        // SAFETY: both are of this stream and of one length, and the shim checks each index.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_invert(queue, scratch, permutation, inverse)
        })
    }
}

impl GpuJob for RepeatJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let (segments, payload) = (segments::to_shim(&self.segments), self.payload.into());
        // SAFETY: every span is of this stream, there is an input for each segment, and those fit the output.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_repeat(queue, scratch, &segments, payload)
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
