//! Sorts and merges, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{
    ArgsortJob, Column, DryRun, FirstUnsortedJob, MergeJob, SortForm, SortJob, SortOptions,
    SortQuery,
};
use crate::runtime::gpu::{GpuStream, first_bad, placeholder, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::runtime::memory::{Span, SpanMut};
use crate::{Method, Result};

type Buffers = sys::rocprim_shim_sort_buffers;

const METHODS: [(Method, sys::rocprim_shim_method); 9] = [
    (Method::Auto, sys::ROCPRIM_SHIM_METHOD_AUTO),
    (Method::Radix, sys::ROCPRIM_SHIM_METHOD_RADIX),
    (Method::Merge, sys::ROCPRIM_SHIM_METHOD_MERGE),
    (Method::Network, sys::ROCPRIM_SHIM_METHOD_NETWORK),
    (Method::Counting, sys::ROCPRIM_SHIM_METHOD_COUNTING),
    (Method::RowByRow, sys::ROCPRIM_SHIM_METHOD_ROW_BY_ROW),
    (Method::Select, sys::ROCPRIM_SHIM_METHOD_SELECT),
    (Method::Distribution, sys::ROCPRIM_SHIM_METHOD_DISTRIBUTION),
    (Method::SampleSort, sys::ROCPRIM_SHIM_METHOD_SAMPLE_SORT),
];

impl Method {
    pub(crate) fn to_shim(self) -> sys::rocprim_shim_method {
        let wanted = if self == Self::Prefix { Self::Distribution } else { self };
        METHODS.iter().find(|(method, _)| *method == wanted).expect("every method is listed").1
    }
}

impl SortOptions {
    /// Calls `call` with these options as the shim's C struct. The struct points to temporaries, so
    /// it is valid only during `call`.
    pub(crate) fn with_shim<R>(&self, call: impl FnOnce(sys::rocprim_shim_sort_options) -> R) -> R {
        call(sys::rocprim_shim_sort_options {
            key_type: self.key.tag,
            method: self.method.to_shim(),
            descending: self.descending,
            nans_last: self.nans_last,
            begin_bit: self.bits.start,
            end_bit: self.bits.end,
            len: self.len,
            segments: &self.segments.to_shim(),
            plan: pointer_or_null(&self.segments.plan_to_shim()),
            chosen_method: ptr::null_mut(),
        })
    }

    /// Calls `measure` with these options, as `with_shim` does, and records the method that the
    /// shim chooses. `measure` makes a dry run, and returns its bytes of scratch.
    pub(crate) fn dry_run(
        &self,
        measure: impl FnOnce(sys::rocprim_shim_sort_options) -> Result<usize>,
    ) -> Result<DryRun> {
        let mut chosen = sys::ROCPRIM_SHIM_METHOD_AUTO;
        let scratch_bytes = self.with_shim(|order| {
            measure(sys::rocprim_shim_sort_options { chosen_method: &mut chosen, ..order })
        })?;
        let method = METHODS.iter().find(|(_, tag)| *tag == chosen).map(|(method, _)| *method);
        Ok(DryRun { scratch_bytes, method: method.filter(|&method| method != Method::Auto) })
    }
}

/// The arguments of `rocprim_shim_sort`, which is the one algorithm that does not take a single
/// struct.
struct SortArgs {
    order: sys::rocprim_shim_sort_options,
    keys: Buffers,
    values: Buffers,
    value_size: usize,
}

/// # Safety
/// `args` must point to a valid `SortArgs`. Its fields, `queue` and `scratch` must meet the
/// requirements of `rocprim_shim_sort`.
unsafe extern "C" fn sort(
    queue: sys::rocprim_shim_queue,
    scratch: *mut sys::rocprim_shim_scratch,
    args: *const SortArgs,
) -> sys::rocprim_shim_status {
    // SAFETY: the caller guarantees that `args` is valid, and that the arguments meet the shim's
    // requirements.
    unsafe {
        let SortArgs { ref order, keys, values, value_size } = *args;
        sys::rocprim_shim_sort(queue, scratch, order, keys, values, value_size)
    }
}

fn buffers(column: &Column<'_>) -> Buffers {
    let output = column.output.address();
    Buffers {
        input: column.input.map_or(output, Span::address),
        output,
        spare: column.spare.as_ref().map_or(ptr::null_mut(), SpanMut::address),
    }
}

impl GpuJob for SortJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let keys = buffers(&self.keys);
        let (values, value_size) =
            self.values.map_or_else(Default::default, |values| (buffers(&values), values.size));
        // SAFETY: every buffer belongs to this stream and holds `order.len` elements, and the
        // segments fit that length.
        self.options.with_shim(|order| unsafe {
            gpu.run(sort, &SortArgs { order, keys, values, value_size })
        })
    }
}

impl GpuJob for ArgsortJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_argsort_args {
                order,
                keys: self.keys.address(),
                indices: self.indices.into(),
            };
            // SAFETY: both spans belong to this stream and hold `order.len` elements. The segments
            // cover the keys, and every index fits its type.
            unsafe { gpu.run(sys::rocprim_shim_argsort, &args) }
        })
    }
}

/// Placeholder buffers for a dry run of this form. They use the placeholders numbered `first` and
/// `first + 1`.
fn imaginary_buffers(form: SortForm, first: usize, align: usize) -> Buffers {
    let (data, other) = (placeholder(first, align), placeholder(first + 1, align));
    match form {
        SortForm::Copying => Buffers { input: other, output: data, spare: ptr::null_mut() },
        SortForm::WithSpare => Buffers { input: data, output: data, spare: other },
        _ => Buffers { input: data, output: data, spare: ptr::null_mut() },
    }
}

impl GpuJob<DryRun> for SortQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<DryRun> {
        let Self { options, form, value_size, value_align } = self;
        let keys = imaginary_buffers(form, 0, value_align.max(8));
        let values = imaginary_buffers(form, 2, value_align);
        options.dry_run(|order| {
            if let SortForm::Indices(index) = form {
                let data = placeholder(2, value_align.max(8));
                let indices = sys::rocprim_shim_results { data, type_: index.tag };
                let args = sys::rocprim_shim_argsort_args { order, keys: keys.input, indices };
                // SAFETY: the pointers in `order` are valid during this closure, and a dry run
                // reads no buffer.
                return unsafe { gpu.dry_run(sys::rocprim_shim_argsort, &args) };
            }
            // SAFETY: the pointers in `order` are valid during this closure, and a dry run reads no
            // buffer.
            unsafe { gpu.dry_run(sort, &SortArgs { order, keys, values, value_size }) }
        })
    }
}

impl GpuJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Option<usize>> {
        first_bad(gpu, self.alarm, |verdict| {
            self.options.with_shim(|order| {
                let args = sys::rocprim_shim_first_unsorted_args {
                    order,
                    keys: self.keys.address(),
                    verdict,
                };
                // SAFETY: the keys belong to this stream, and the segments fit them. The verdict's memory
                // outlives the shim's writes to it.
                unsafe { gpu.run(sys::rocprim_shim_first_unsorted, &args) }
            })
        })
    }
}

impl GpuJob for MergeJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let [first, second] = self.inputs.map(|(keys, values)| sys::rocprim_shim_merge_input {
            keys: keys.span.address(),
            values: values.address(),
            len: keys.len,
        });
        let args = sys::rocprim_shim_merge_args {
            key_type: self.inputs[0].0.element.tag,
            descending: self.descending,
            nans_last: self.nans_last,
            first,
            second,
            keys: self.keys.address(),
            values: self.values.address(),
            value_size: self.value_size,
        };
        // SAFETY: every span belongs to this stream. Each input has a value for each key, and the
        // outputs are as long as both inputs together. The shim stays in bounds even if the keys
        // are not sorted.
        unsafe { gpu.run(sys::rocprim_shim_merge, &args) }
    }
}
