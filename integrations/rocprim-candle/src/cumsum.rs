//! The running sum, and its gradient.

use candle_core::backend::BackendStorage;
use candle_core::shape::Dim;
use candle_core::{CpuStorage, CustomOp1, D, Layout, Result, Shape, Tensor};
use rocprim::op::Sum;

use crate::rows::{Job, Number, Operands, Widths, with_type};

/// The running sum along a dimension, like `Tensor::cumsum`. Time and memory are linear in the tensor's
/// size. Integers wrap. `f16` and `bf16` are added as `f32` or wider, and rounded once.
pub fn cumsum(tensor: &Tensor, dim: impl Dim) -> Result<Tensor> {
    let axis = dim.to_index(tensor.shape(), "cumsum")?;
    tensor.contiguous()?.apply_op1(Cumsum { axis, from_the_end: false })
}

/// The [`cumsum`] of each row.
pub fn cumsum_last_dim(tensor: &Tensor) -> Result<Tensor> {
    cumsum(tensor, D::Minus1)
}

/// The running sum of a contiguous tensor. It is a candle custom op, so that it can have a
/// gradient.
struct Cumsum {
    axis: usize,
    from_the_end: bool,
}

impl Cumsum {
    fn job(layout: &Layout) -> Result<Job> {
        Job::new(layout, Widths { values: layout.dim(D::Minus1)?, indices: 0 })
    }

    fn scan<T: Number>(&self, layout: &Layout, on: Operands<'_, T>) -> rocprim::Result<()> {
        let scan = on.stream.scan(Sum).along(layout.dims(), self.axis);
        let scan = if self.from_the_end { scan.reverse() } else { scan };
        scan.inclusive_into(on.input, on.values)
    }
}

impl CustomOp1 for Cumsum {
    fn name(&self) -> &'static str {
        "cumsum"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let job = Self::job(layout)?;
        let [sums, _] = with_type!("cumsum", storage, T => {
            crate::cpu::run(storage, job, |on: Operands<'_, T>| self.scan(layout, on))
        })?;
        Ok((sums, layout.shape().clone()))
    }

    #[cfg(feature = "cuda")]
    fn cuda_fwd(
        &self,
        storage: &candle_core::CudaStorage,
        layout: &Layout,
    ) -> Result<(candle_core::CudaStorage, Shape)> {
        let job = Self::job(layout)?;
        let [sums, _] = with_type!("cumsum", storage, T => {
            crate::cuda::run(storage, job, |on: Operands<'_, T>| self.scan(layout, on))
        })?;
        Ok((sums, layout.shape().clone()))
    }

    fn bwd(&self, _input: &Tensor, _sums: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        gradient
            .contiguous()?
            .apply_op1(Self { from_the_end: !self.from_the_end, ..*self })
            .map(Some)
    }
}
