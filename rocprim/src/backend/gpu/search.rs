//! Order checks and binary search.

use rocprim_sys as sys;

use super::arguments::found;
use super::queue::GpuQueue;
use super::{segments, sort};
use crate::backend::{Searching, SortPlan};
use crate::memory::{Numbers, Results, Span};
use crate::{Result, Segments};

impl Searching for GpuQueue {
    fn first_unsorted(&self, plan: &SortPlan, keys: Span<'_>) -> Result<Option<usize>> {
        let mut first = 0;
        // SAFETY: the keys have been checked against the stream and the plan, and the shim is done
        // with `first` on return.
        self.run_and_wait(|queue, scratch: &mut _| unsafe {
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

    fn search(
        &self,
        plan: &SortPlan,
        keys: Span<'_>,
        needles: (Numbers<'_>, &Segments),
        upper: bool,
        positions: Results<'_>,
    ) -> Result<()> {
        let (of_needles, positions) = (segments::to_shim(needles.1), positions.into());
        // SAFETY: the spans have been checked against the stream and their segments.
        self.run(|queue, scratch: &mut _| unsafe {
            sort::with_options(plan, |options| {
                sys::rocprim_shim_search(
                    queue,
                    scratch,
                    options,
                    keys.address(),
                    needles.0.into(),
                    &of_needles,
                    upper.into(),
                    positions,
                )
            })
        })
    }
}
