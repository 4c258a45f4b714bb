//! Sorts and merges, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{
    ArgsortJob, Column, FirstUnsortedJob, MergeJob, SortForm, SortJob, SortMethodQuery,
    SortOptions, SortScratchQuery,
};
use crate::runtime::gpu::{GpuStream, NOT_FOUND, found, placeholder, pointer_or_null};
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
    (Method::Prefix, sys::ROCPRIM_SHIM_METHOD_PREFIX),
    (Method::RowByRow, sys::ROCPRIM_SHIM_METHOD_ROW_BY_ROW),
    (Method::Select, sys::ROCPRIM_SHIM_METHOD_SELECT),
    (Method::Distribution, sys::ROCPRIM_SHIM_METHOD_DISTRIBUTION),
];

impl Method {
    pub(crate) fn to_shim(self) -> sys::rocprim_shim_method {
        METHODS.iter().find(|(method, _)| *method == self).expect("every method is listed").1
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

    /// Calls `dry_run` with these options, and returns the method that the shim chose. Returns
    /// `None` if there is nothing to sort.
    pub(crate) fn chosen_method(
        &self,
        dry_run: impl FnOnce(sys::rocprim_shim_sort_options) -> Result<usize>,
    ) -> Result<Option<Method>> {
        let mut chosen = sys::ROCPRIM_SHIM_METHOD_AUTO;
        self.with_shim(|order| {
            dry_run(sys::rocprim_shim_sort_options { chosen_method: &mut chosen, ..order })
        })?;
        let method = METHODS.iter().find(|(_, tag)| *tag == chosen).map(|(method, _)| *method);
        Ok(method.filter(|&method| method != Method::Auto))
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

/// Returns the bytes of scratch for a sort whose values are aligned to exactly `value_align`.
///
/// # Safety
/// The host pointers in `order` must be valid.
unsafe fn dry_run(
    gpu: &GpuStream,
    order: sys::rocprim_shim_sort_options,
    form: SortForm,
    value_size: usize,
    value_align: usize,
) -> Result<usize> {
    let keys = imaginary_buffers(form, 0, value_align.max(8));
    let values = imaginary_buffers(form, 2, value_align);
    if let SortForm::Indices(index) = form {
        let indices = sys::rocprim_shim_results {
            data: placeholder(2, value_align.max(8)),
            type_: index.tag,
        };
        let args = sys::rocprim_shim_argsort_args { order, keys: keys.input, indices };
        // SAFETY: the caller guarantees the pointers in `order`, and a dry run reads no buffer.
        return unsafe { gpu.dry_run(sys::rocprim_shim_argsort, &args) };
    }
    // SAFETY: the caller guarantees the pointers in `order`, and a dry run reads no buffer.
    unsafe { gpu.dry_run(sort, &SortArgs { order, keys, values, value_size }) }
}

/// The alignment of the start of an allocation. A view may be less aligned.
const FULL_ALIGN: usize = 256;

impl GpuJob<usize> for SortScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<usize> {
        let Self { options, form, value } = self;
        // The shim may take another path for values that are more aligned than their type requires,
        // so measure both extremes.
        let [least, most] = [value.align(), FULL_ALIGN].map(|align| {
            // SAFETY: the pointers in `order` are valid until this closure returns.
            options.with_shim(|order| unsafe { dry_run(gpu, order, form, value.size(), align) })
        });
        Ok(least?.max(most?))
    }
}

impl GpuJob<Option<Method>> for SortMethodQuery {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Option<Method>> {
        // SAFETY: the pointers in `order` are valid until the closure returns.
        self.options.chosen_method(|order| unsafe {
            dry_run(gpu, order, self.form, self.value.size(), FULL_ALIGN)
        })
    }
}

impl GpuJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Option<usize>> {
        let mut first = NOT_FOUND;
        self.options.with_shim(|order| {
            let args = sys::rocprim_shim_first_unsorted_args {
                order,
                keys: self.keys.address(),
                first: &mut first,
            };
            // SAFETY: the keys belong to this stream, and the segments fit them. The call waits, so
            // the shim does not write to `first` after it returns.
            unsafe { gpu.run_and_wait(sys::rocprim_shim_first_unsorted, &args) }
        })?;
        Ok(found(first))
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
