//! Merging.

use rocprim_sys as sys;

use super::arguments::key_tag;
use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::MergeJob;

impl GpuJob for MergeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let [first, second] = self.inputs.map(|(keys, values)| sys::rocprim_shim_merge_input {
            keys: keys.span.address(),
            values: values.address(),
            len: keys.len,
        });
        let key = key_tag(self.inputs[0].0.element, self.nans_last);
        let descending = self.descending.into();
        let (keys, values) = (self.keys.address(), self.values.address());
        // SAFETY: the spans have been checked against the stream and each other, and the job
        // promises the order.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_merge(
                queue,
                scratch,
                key,
                descending,
                first,
                second,
                keys,
                values,
                self.value_size,
            )
        })
    }
}
