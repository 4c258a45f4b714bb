//! Transposition.

use std::ffi::c_void;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::{Matrices, TransposeJob};
use crate::memory::SpanMut;

fn matrices<S>(
    side: &Matrices<S>,
    part_size: usize,
    address: impl Fn(&S) -> *mut c_void,
) -> sys::rocprim_shim_matrices {
    let data = address(&side.planes.0);
    let to_second = |plane| address(plane).addr().wrapping_sub(data.addr());
    sys::rocprim_shim_matrices {
        data,
        part_step: side.planes.1.as_ref().map_or(part_size, to_second) as isize,
        element_step: side.element_step,
        row_step: side.row_step,
        matrix_step: side.matrix_step,
    }
}

impl GpuJob for TransposeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let TransposeJob { rows, columns, batch, part_size, parts, .. } = self;
        let input = matrices(&self.input, part_size, |plane| plane.address().cast_mut());
        let output = matrices(&self.output, part_size, SpanMut::address);
        let args = sys::rocprim_shim_transpose_args {
            rows,
            columns,
            batch,
            part_size,
            parts,
            input,
            output,
        };
        // SAFETY: the layouts have been checked against their planes, which are of this stream.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_transpose(queue, scratch, &args)
        })
    }
}
