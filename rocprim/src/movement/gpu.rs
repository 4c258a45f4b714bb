//! Gathers, scatters and other moves, as calls of the shim.

use std::ffi::c_void;

use rocprim_sys as sys;

use super::job::{
    FirstOutOfRangeJob, GatherJob, InvertJob, Limit, Matrices, RepeatJob, ReverseJob, ScatterJob,
    TransposeJob,
};
use crate::Result;
use crate::runtime::gpu::{GpuStream, first_bad, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::{Span, SpanMut};

impl GpuJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Option<usize>> {
        let (len, segments) = match self.limit {
            Limit::Len(len) => (len, None),
            Limit::Segments(segments) => (0, Some(segments.to_shim())),
        };
        first_bad(gpu, self.alarm, |verdict| {
            let args = sys::rocprim_shim_first_out_of_range_args {
                indices: self.indices.into(),
                len,
                segments: pointer_or_null(&segments),
                verdict,
            };
            // SAFETY: the indices and the segments belong to this stream. The verdict's memory outlives
            // the shim's writes to it.
            unsafe { gpu.run(sys::rocprim_shim_first_out_of_range, &args) }
        })
    }
}

impl GpuJob for GatherJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_gather_args {
            indices: self.indices.into(),
            input_len: self.payload.input.bytes() / self.payload.size,
            payload: self.payload.into(),
            fallback: self.default.as_ptr().cast(),
            // A size of 0 tells the shim to write zeros, which saves copying the default to the
            // device.
            fallback_size: if self.default.iter().all(|&byte| byte == 0) {
                0
            } else {
                self.default.len()
            },
            alarm: Alarm::to_shim(self.alarm),
        };
        // SAFETY: every span belongs to this stream, there is an output element for each index, and
        // the shim checks each index. The shim does not read `default` after it returns.
        unsafe { gpu.run(sys::rocprim_shim_gather, &args) }
    }
}

impl GpuJob for ScatterJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_scatter_args {
            indices: self.indices.into(),
            output_len: self.payload.output.bytes() / self.payload.size,
            alarm: Alarm::to_shim(self.alarm),
            payload: self.payload.into(),
        };
        // SAFETY: every span belongs to this stream, there is an input element for each index, and
        // the shim checks each index.
        unsafe { gpu.run(sys::rocprim_shim_scatter, &args) }
    }
}

impl GpuJob for InvertJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_invert_args {
            permutation: self.permutation.into(),
            inverse: self.inverse.into(),
        };
        // SAFETY: both buffers belong to this stream and have the same length, and the shim checks
        // each index.
        unsafe { gpu.run(sys::rocprim_shim_invert, &args) }
    }
}

impl GpuJob for RepeatJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let args = sys::rocprim_shim_repeat_args {
            segments: &self.segments.to_shim(),
            payload: self.payload.into(),
        };
        // SAFETY: every span belongs to this stream, there is an input element for each segment,
        // and the segments fit the output.
        unsafe { gpu.run(sys::rocprim_shim_repeat, &args) }
    }
}

impl GpuJob for ReverseJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let (output, size) = (self.output.address(), self.size);
        let payload = sys::rocprim_shim_payload {
            input: self.input.map_or(output, Span::address),
            output,
            size,
        };
        let args = sys::rocprim_shim_reverse_args { payload, len: self.output.bytes() / size };
        // SAFETY: both buffers belong to this stream and hold `len` elements. The shim allows them
        // to be the same buffer.
        unsafe { gpu.run(sys::rocprim_shim_reverse, &args) }
    }
}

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
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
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
        // SAFETY: every plane belongs to this stream, each layout fits within its planes, and no
        // two output elements overlap.
        unsafe { gpu.run(sys::rocprim_shim_transpose, &args) }
    }
}
