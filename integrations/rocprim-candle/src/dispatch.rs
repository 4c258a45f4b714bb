//! Running an operation on whichever device holds a tensor.

use candle_core::op::BackpropOp;
use candle_core::{Result, Shape, Storage, Tensor};

use crate::rows::{Job, Number, Operation, Widths, leading_dims, row_stride};

/// Runs an operation on the tensor's device, and returns the values and the indices. Both results
/// have the tensor's shape, except in the last dimension. A matrix with gaps between its rows is
/// read in place. Any other tensor that is not contiguous is copied first.
pub(crate) fn run<T: Number>(
    tensor: &Tensor,
    widths: Widths,
    operation: impl Operation<T>,
) -> Result<(Tensor, Tensor)> {
    let tensor = match row_stride(tensor.layout()) {
        Some(_) => tensor.clone(),
        None => tensor.detach().contiguous()?,
    };
    let (storage, layout) = tensor.storage_and_layout();
    let job = Job::new(layout, widths)?;
    let [values, indices] = match &*storage {
        Storage::Cpu(storage) => crate::cpu::run(storage, job, operation)?.map(Storage::Cpu),
        #[cfg(feature = "cuda")]
        Storage::Cuda(storage) => crate::cuda::run(storage, job, operation)?.map(Storage::Cuda),
        _ => candle_core::bail!(
            "rocprim-candle takes tensors on the CPU, or with its feature `cuda` on CUDA, but this is on {:?}",
            tensor.device().location()
        ),
    };
    let result = |storage: Storage, width: usize| {
        let shape = Shape::from(leading_dims(layout)).extend(&[width]);
        Tensor::from_storage(storage, shape, BackpropOp::none(), false)
    };
    Ok((result(values, widths.values), result(indices, widths.indices)))
}
