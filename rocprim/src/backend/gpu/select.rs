//! Selection.

use std::cmp::Ordering::{Equal, Greater, Less};

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::{SelectJob, Test};

const OUTCOMES: [(Option<std::cmp::Ordering>, u32); 4] = [
    (Some(Less), sys::ROCPRIM_SHIM_LESS),
    (Some(Equal), sys::ROCPRIM_SHIM_EQUAL),
    (Some(Greater), sys::ROCPRIM_SHIM_GREATER),
    (None, sys::ROCPRIM_SHIM_UNORDERED),
];

impl GpuJob for SelectJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let (passing, scalar) = match self.test {
            Test::RunStart => (sys::ROCPRIM_SHIM_RUN_START, 0),
            Test::Compare(compare, word) => {
                let passing = OUTCOMES.iter().filter(|outcome| compare.passes(outcome.0));
                (passing.map(|outcome| outcome.1).sum(), word & self.tested.element.mask())
            }
        };
        let args = sys::rocprim_shim_select_args {
            tested: self.tested.into(),
            passing,
            scalar,
            partition: self.partition.into(),
            payload: self.payload.map(Into::into).unwrap_or_default(),
            keys: self.keys.map_or(std::ptr::null_mut(), |keys| keys.address()),
            indices: self.indices.map(Into::into).unwrap_or_default(),
            lengths: self.lengths.map(Into::into).unwrap_or_default(),
            count: self.count.address().cast(),
        };
        // SAFETY: every span is of this stream, and each output has room for every element.
        gpu.run(|queue, scratch: &mut _| unsafe { sys::rocprim_shim_select(queue, scratch, &args) })
    }
}
