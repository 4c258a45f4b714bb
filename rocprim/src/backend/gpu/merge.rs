//! Merging.

use rocprim_sys as sys;

use super::queue::GpuQueue;
use crate::Result;
use crate::backend::{MergeJob, Merging};

impl Merging for GpuQueue {
    unsafe fn merge(&self, job: MergeJob<'_>) -> Result<()> {
        let [first, second] = job.inputs.map(|(keys, values)| sys::rocprim_shim_merge_input {
            keys: keys.span.address(),
            values: values.address(),
            len: keys.len,
        });
        let (key, descending) = (job.inputs[0].0.element.tag, job.descending.into());
        let (keys, values) = (job.keys.address(), job.values.address());
        // SAFETY: the spans have been checked against the stream and each other, and the caller
        // promises the order.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_merge(
                queue,
                scratch,
                key,
                descending,
                first,
                second,
                keys,
                values,
                job.value_size,
            )
        })
    }
}
