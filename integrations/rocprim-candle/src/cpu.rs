//! Running an operation on a CPU tensor's memory.

use candle_core::{CpuStorage, Error, Result};
use rocprim::{Device, DeviceSlice, DeviceSliceMut};

use crate::rows::{Job, Number, Operands, Operation};

/// Gives the values and the indices.
pub(crate) fn run<T: Number>(
    storage: &CpuStorage,
    job: Job,
    operation: impl Operation<T>,
) -> Result<[CpuStorage; 2]> {
    let input = &storage.as_slice::<T>()?[job.input];
    let mut values = vec![T::from_f64(0.0); job.value_count];
    let mut indices = vec![0; job.index_count];
    let run = || {
        let stream = Device::host().stream()?;
        // SAFETY: these are three separate slices, which stay borrowed. A call on the host is done when it returns.
        operation(unsafe {
            Operands {
                stream: &stream,
                rows: &job.rows,
                input: DeviceSlice::from_raw(&stream, input.as_ptr(), input.len())?,
                values: DeviceSliceMut::from_raw(&stream, values.as_mut_ptr(), values.len())?,
                indices: DeviceSliceMut::from_raw(&stream, indices.as_mut_ptr(), indices.len())?,
            }
        })
    };
    run().map_err(Error::wrap)?;
    Ok([T::to_cpu_storage_owned(values), CpuStorage::U32(indices)])
}
