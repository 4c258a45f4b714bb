//! Selection.

use std::cmp::Ordering::{Equal, Greater, Less};

use rocprim_sys as sys;

use super::queue::GpuQueue;
use crate::Result;
use crate::backend::{SelectJob, Selecting, Test};

const OUTCOMES: [(Option<std::cmp::Ordering>, u32); 4] = [
    (Some(Less), sys::ROCPRIM_SHIM_LESS),
    (Some(Equal), sys::ROCPRIM_SHIM_EQUAL),
    (Some(Greater), sys::ROCPRIM_SHIM_GREATER),
    (None, sys::ROCPRIM_SHIM_UNORDERED),
];

impl Selecting for GpuQueue {
    fn select(&self, job: SelectJob<'_>) -> Result<()> {
        let (passing, scalar) = match job.test {
            Test::RunStart => (sys::ROCPRIM_SHIM_RUN_START, 0),
            Test::Compare(compare, word) => {
                let passing = OUTCOMES.iter().filter(|outcome| compare.passes(outcome.0));
                (passing.map(|outcome| outcome.1).sum(), word & job.tested.element.mask())
            }
        };
        let args = sys::rocprim_shim_select_args {
            tested: job.tested.into(),
            passing,
            scalar,
            partition: job.partition.into(),
            payload: job.payload.map(Into::into).unwrap_or_default(),
            keys: job.keys.map_or(std::ptr::null_mut(), |keys| keys.address()),
            indices: job.indices.map(Into::into).unwrap_or_default(),
            lengths: job.lengths.map(Into::into).unwrap_or_default(),
            count: job.count.address().cast(),
        };
        // SAFETY: every span is of this stream, and each output has room for every element.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_select(queue, scratch, &args)
        })
    }
}
