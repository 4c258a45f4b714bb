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
        let (segments, mut first) = (segments::to_shim(&plan.segments), 0);
        let options = sort::options(plan, &segments);
        // SAFETY: the keys have been checked against the stream and the plan, and the shim is done
        // with `first` on return.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_first_unsorted(queue, scratch, &options, keys.address(), &mut first)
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
        let (of_keys, of_needles) =
            (segments::to_shim(&plan.segments), segments::to_shim(needles.1));
        let (options, positions) = (sort::options(plan, &of_keys), positions.into());
        // SAFETY: the spans have been checked against the stream and their segments.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_search(
                queue,
                scratch,
                &options,
                keys.address(),
                needles.0.into(),
                &of_needles,
                upper.into(),
                positions,
            )
        })
    }
}
