//! Scans and reductions, as calls of the shim.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;

use super::axis::Axis;
use super::job::{
    FoldOptions, ReduceByIndexJob, ReduceByKeyJob, ReduceJob, ReduceScratchQuery, ScanJob,
    ScanScratchQuery,
};
use super::op::Op;
use crate::Result;
use crate::runtime::gpu::{GpuStream, placeholder, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::runtime::memory::Span;

impl FoldOptions<'_> {
    /// Calls `call` with these options as the shim's C struct. The struct points to a local copy of
    /// the segments, so it is valid only during `call`.
    fn with_shim<R>(
        &self,
        input: *const c_void,
        output: *mut c_void,
        call: impl FnOnce(sys::rocprim_shim_fold) -> R,
    ) -> R {
        let segments =
            (self.keys.is_none() && self.axis.is_none()).then(|| self.segments.to_shim());
        call(sys::rocprim_shim_fold {
            op: match self.op {
                Op::Sum => sys::ROCPRIM_SHIM_OP_SUM,
                Op::Product => sys::ROCPRIM_SHIM_OP_PRODUCT,
                Op::Min => sys::ROCPRIM_SHIM_OP_MIN,
                Op::Max => sys::ROCPRIM_SHIM_OP_MAX,
            },
            input_type: self.input.tag,
            output_type: self.output.tag,
            input,
            output,
            len: self.len,
            segments: pointer_or_null(&segments),
        })
    }

    fn axis_to_shim(&self) -> sys::rocprim_shim_axis {
        self.axis
            .map(|Axis { outer, len, inner }| sys::rocprim_shim_axis { outer, len, inner })
            .unwrap_or_default()
    }

    fn scan_args(
        &self,
        fold: sys::rocprim_shim_fold,
        initial: Option<&[u8]>,
    ) -> sys::rocprim_shim_scan_args {
        sys::rocprim_shim_scan_args {
            fold,
            initial: initial.map_or(ptr::null(), |bytes| bytes.as_ptr().cast()),
            is_reversed: self.is_reversed,
            keys: self.keys.map(Into::into).unwrap_or_default(),
            nans_are_equal: self.nans_are_equal,
            axis: self.axis_to_shim(),
        }
    }
}

impl GpuJob for ScanJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let Self { options, input, output, initial } = self;
        let input = input.map_or(output.address().cast_const(), Span::address);
        // SAFETY: every span belongs to this stream and holds `len` elements, and the segments fit
        // that length. `initial` is an element of the output type.
        options.with_shim(input, output.address(), |fold| unsafe {
            gpu.run(sys::rocprim_shim_scan, &options.scan_args(fold, initial))
        })
    }
}

impl GpuJob<usize> for ScanScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<usize> {
        let Self(options) = self;
        let (apart, output) = (placeholder(0, 8), placeholder(1, 8));
        let measure = |input, initial| {
            // SAFETY: the pointer in `fold` is valid during the closure, and a dry run reads no
            // buffer. `initial` is absent or has 8 bytes, which is enough for any element type.
            options.with_shim(input, output, |fold| unsafe {
                gpu.dry_run(sys::rocprim_shim_scan, &options.scan_args(fold, initial))
            })
        };
        let initial = Some(&[0u8; 8][..]);
        let inclusive = measure(apart, None)?;
        let exclusive = measure(apart, initial)?;
        let exclusive_in_place = measure(output, initial)?;
        Ok(inclusive.max(exclusive).max(exclusive_in_place))
    }
}

impl GpuJob for ReduceJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let (indices, axis) =
            (self.indices.map(Into::into).unwrap_or_default(), self.options.axis_to_shim());
        // SAFETY: every span belongs to this stream. The segments or the axis fit the input, and
        // each output has an element for each segment or column.
        self.options.with_shim(self.input.address(), self.output.address(), |fold| unsafe {
            gpu.run(
                sys::rocprim_shim_reduce,
                &sys::rocprim_shim_reduce_args { fold, indices, axis },
            )
        })
    }
}

impl GpuJob<usize> for ReduceScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<usize> {
        let Self(options) = self;
        let measure = |indices| {
            options.with_shim(placeholder(0, 8), placeholder(1, 8), |fold| {
                let args =
                    sys::rocprim_shim_reduce_args { fold, indices, axis: options.axis_to_shim() };
                // SAFETY: the pointer in `fold` is valid during this closure, and a dry run reads
                // no buffer.
                unsafe { gpu.dry_run(sys::rocprim_shim_reduce, &args) }
            })
        };
        let plain = measure(Default::default())?;
        if !matches!(options.op, Op::Min | Op::Max) {
            return Ok(plain);
        }
        let indices =
            sys::rocprim_shim_results { data: placeholder(2, 8), type_: sys::ROCPRIM_SHIM_U64 };
        Ok(plain.max(measure(indices)?))
    }
}

impl GpuJob for ReduceByKeyJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(self.input.address(), self.output.address(), |fold| {
            let args = sys::rocprim_shim_reduce_by_key_args {
                fold,
                keys: self.options.keys.expect("the options have keys").into(),
                nans_are_equal: self.options.nans_are_equal,
                run_keys: self.unique_keys.address(),
                count: self.count.address().cast(),
            };
            // SAFETY: every span belongs to this stream. The keys, the input and both outputs hold
            // `len` elements, and `count` holds one `u64`.
            unsafe { gpu.run(sys::rocprim_shim_reduce_by_key, &args) }
        })
    }
}

impl GpuJob for ReduceByIndexJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(self.input.address(), self.output.address(), |fold| {
            let args = sys::rocprim_shim_reduce_by_index_args {
                fold: sys::rocprim_shim_fold { segments: ptr::null(), ..fold },
                indices: self.indices.into(),
                width: self.width,
                bin_count: self.bin_count(),
                overwrites: self.overwrites,
            };
            // SAFETY: every span belongs to this stream, there is an index for each input row,
            // and the shim skips an index that is out of range.
            unsafe { gpu.run(sys::rocprim_shim_reduce_by_index, &args) }
        })
    }
}
