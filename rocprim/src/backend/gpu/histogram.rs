//! Histograms.

use rocprim_sys as sys;

use super::queue::GpuQueue;
use crate::Result;
use crate::backend::Counting;
use crate::memory::{Numbers, Span, SpanMut};

impl Counting for GpuQueue {
    fn histogram(
        &self,
        samples: Numbers<'_>,
        bins: Option<(Span<'_>, u64)>,
        counts: SpanMut<'_>,
    ) -> Result<()> {
        let (starts, last) =
            bins.map_or((std::ptr::null(), 0), |(starts, last)| (starts.address().cast(), last));
        let (len, counts) = (counts.bytes() / 8, counts.address().cast());
        // SAFETY: every span is of this stream, and there is a start for each count.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_histogram(queue, scratch, samples.into(), starts, last, len, counts)
        })
    }
}
