//! Running an operation on a CPU tensor's memory.

use candle_core::{CpuStorage, Error, Result};
use rocprim::{Device, DeviceSlice, DeviceSliceMut};

use crate::rows::{Job, Number, Operands, Operation};

/// Like `vec![value; len]`, but returns an error where `vec!` would abort for lack of memory.
fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut elements = Vec::new();
    elements.try_reserve_exact(len).map_err(Error::wrap)?;
    elements.resize(len, value);
    Ok(elements)
}

/// Runs the operation on the host back end, and returns the values and the indices.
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
        operation(Operands {
            stream: &stream,
            rows: &job.rows,
            input: DeviceSlice::from_host(&stream, input)?,
            values: DeviceSliceMut::from_host(&stream, &mut values)?,
            indices: DeviceSliceMut::from_host(&stream, &mut indices)?,
        })
    };
    run().map_err(Error::wrap)?;
    Ok([T::to_cpu_storage_owned(values), CpuStorage::U32(indices)])
}
