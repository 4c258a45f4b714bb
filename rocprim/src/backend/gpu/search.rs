//! Order checks and binary search.

use rocprim_sys as sys;

use super::arguments::{NOT_FOUND, found};
use super::queue::{GpuJob, GpuQueue};
use super::{segments, sort};
use crate::Result;
use crate::backend::jobs::{FirstUnsortedJob, SearchJob};

impl GpuJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Option<usize>> {
        let Self { ref plan, keys } = self;
        let mut first = NOT_FOUND;
        // SAFETY: the keys have been checked against the stream and the plan, and the shim is done
        // with `first` on return.
        gpu.run_and_wait(|queue, scratch: &mut _| unsafe {
            sort::with_options(plan, |options| {
                sys::rocprim_shim_first_unsorted(
                    queue,
                    scratch,
                    options,
                    keys.address(),
                    &mut first,
                )
            })
        })?;
        Ok(found(first))
    }
}

impl GpuJob for SearchJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, keys, needles, ref needle_segments, upper, positions } = self;
        let (of_needles, positions) = (segments::to_shim(needle_segments), positions.into());
        // SAFETY: the spans have been checked against the stream and their segments.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sort::with_options(plan, |options| {
                sys::rocprim_shim_search(
                    queue,
                    scratch,
                    options,
                    keys.address(),
                    needles.into(),
                    &of_needles,
                    upper.into(),
                    positions,
                )
            })
        })
    }
}
