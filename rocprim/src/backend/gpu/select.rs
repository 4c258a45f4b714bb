//! Selection.

use std::cmp::Ordering::{Equal, Greater, Less};

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::SelectJob;

const OUTCOMES: [(Option<std::cmp::Ordering>, u32); 4] = [
    (Some(Less), sys::ROCPRIM_SHIM_LESS),
    (Some(Equal), sys::ROCPRIM_SHIM_EQUAL),
    (Some(Greater), sys::ROCPRIM_SHIM_GREATER),
    (None, sys::ROCPRIM_SHIM_UNORDERED),
];

impl GpuJob for SelectJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let passing = OUTCOMES.iter().filter(|outcome| self.compare.passes(outcome.0));
        let args = sys::rocprim_shim_select_args {
            tested: self.tested.into(),
            passing: passing.map(|outcome| outcome.1).sum(),
            scalar: self.scalar & self.tested.element.mask(),
            partition: self.partition.into(),
            payload: self.payload.map(Into::into).unwrap_or_default(),
            indices: self.indices.map(Into::into).unwrap_or_default(),
            count: self.count.address().cast(),
            ..Default::default()
        };
        // SAFETY: every span is of this stream, and each output has room for every element.
        gpu.run(|queue, scratch: &mut _| unsafe { sys::rocprim_shim_select(queue, scratch, &args) })
    }
}
