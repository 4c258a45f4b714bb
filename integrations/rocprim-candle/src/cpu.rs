//! Running an operation on a CPU tensor's memory.

use candle_core::{CpuStorage, Error, Result};
use rocprim::{Device, DeviceSlice, DeviceSliceMut};

use crate::rows::{Job, Number, Operands, Operation};

/// `vec!` would abort the process if there were no memory.
fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut elements = Vec::new();
    elements.try_reserve_exact(len).map_err(Error::wrap)?;
    elements.resize(len, value);
    Ok(elements)
}

/// Gives the values and the indices.
pub(crate) fn run<T: Number>(
    storage: &CpuStorage,
    job: Job,
    operation: impl Operation<T>,
) -> Result<[CpuStorage; 2]> {
    let input = &storage.as_slice::<T>()?[job.input];
    let mut values = filled(job.value_count, T::from_f64(0.0))?;
    let mut indices = filled(job.index_count, 0)?;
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
