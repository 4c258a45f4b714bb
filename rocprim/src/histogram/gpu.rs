//! Histograms, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{EvenBinsJob, HistogramJob};
use crate::Result;
use crate::runtime::gpu::GpuStream;
use crate::runtime::job::GpuJob;
use crate::runtime::memory::{Span, SpanMut};

/// Converts bins to the shim's C struct. `bins` has the same meaning as in a [`HistogramJob`], and
/// `counts` has a `u64` for each bin.
pub(crate) fn bins_to_shim(
    bins: Option<(Span<'_>, u64)>,
    counts: &SpanMut<'_>,
) -> sys::rocprim_shim_bins {
    let (starts, last) =
        bins.map_or((ptr::null(), 0), |(starts, last)| (starts.address().cast(), last));
    sys::rocprim_shim_bins { starts, last, count: counts.bytes() / size_of::<u64>() }
}

impl GpuJob for HistogramJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_histogram_args {
            samples: self.samples.into(),
            bins: bins_to_shim(self.bins, &self.counts),
            counts: self.counts.address().cast(),
        };
        // SAFETY: every span belongs to this stream. The number of bins is the length of `counts`,
        // and if there are starts, there is one for each bin.
        unsafe { gpu.run(sys::rocprim_shim_histogram, &args) }
    }
}

impl GpuJob for EvenBinsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_even_bins_args {
            type_: self.sample.tag,
            low: self.low,
            high: self.high,
            is_closed: self.is_closed,
            count: self.starts.bytes() / size_of::<u64>(),
            starts: self.starts.address().cast(),
        };
        // SAFETY: `starts` belongs to this stream, and has a word for each bin.
        unsafe { gpu.run(sys::rocprim_shim_even_bins, &args) }
    }
}
