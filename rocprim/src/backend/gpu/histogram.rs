//! Histograms.

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::HistogramJob;

impl GpuJob for HistogramJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { samples, bins, counts } = self;
        let (starts, last) =
            bins.map_or((std::ptr::null(), 0), |(starts, last)| (starts.address().cast(), last));
        let (len, counts) = (counts.bytes() / 8, counts.address().cast());
        // SAFETY: every span is of this stream, and there is a start for each count.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_histogram(queue, scratch, samples.into(), starts, last, len, counts)
        })
    }
}
