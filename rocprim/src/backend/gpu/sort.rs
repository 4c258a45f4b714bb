//! Sorts.

use std::ffi::c_void;
use std::ptr;

use rocprim_sys as sys;
use sys::rocprim_shim_sort_buffers as Buffers;

use super::arguments::key_tag;
use super::queue::{Algorithm, GpuJob, GpuQueue, placeholder};
use super::{check_allocation, segments};
use crate::backend::jobs::{
    ArgsortJob, Column, SortForm, SortJob, SortMethodQuery, SortScratchQuery,
};
use crate::backend::plans::SortPlan;
use crate::element::Type;
use crate::memory::{Span, SpanMut};
use crate::{Method, Result};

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

pub(super) fn method_tag(method: Method) -> sys::rocprim_shim_method {
    METHODS.iter().find(|(listed, _)| *listed == method).expect("every method is listed").1
}

/// `None` for `Auto`, which the shim gives where no sort runs.
pub(super) fn method_of(tag: sys::rocprim_shim_method) -> Option<Method> {
    let method = METHODS.iter().find(|(_, listed)| *listed == tag).map(|(method, _)| *method);
    method.filter(|&method| method != Method::Auto)
}

/// The answer of one of the shim's queries.
pub(super) fn ask_method(
    gpu: &GpuQueue,
    plan: &SortPlan,
    ask: impl FnOnce(
        &sys::rocprim_shim_sort_options,
        &mut sys::rocprim_shim_method,
    ) -> sys::rocprim_shim_status,
) -> Result<Option<Method>> {
    let mut answer = sys::ROCPRIM_SHIM_METHOD_AUTO;
    let status =
        gpu.tuning.for_call().apply(|| with_options(plan, |options| ask(options, &mut answer)));
    check_allocation(status, usize::MAX)?;
    Ok(method_of(answer))
}

/// Calls `call` with the options as the shim takes them.
pub(super) fn with_options<R>(
    plan: &SortPlan,
    call: impl FnOnce(&sys::rocprim_shim_sort_options) -> R,
) -> R {
    let binned = segments::plan_of(&plan.segments);
    call(&sys::rocprim_shim_sort_options {
        key_type: key_tag(plan.key, plan.nans_last),
        method: method_tag(plan.method),
        descending: plan.descending.into(),
        begin_bit: plan.bits.start,
        end_bit: plan.bits.end,
        len: plan.len,
        segments: &segments::to_shim(&plan.segments),
        plan: binned.as_ref().map_or(ptr::null(), ptr::from_ref),
    })
}

fn buffers(column: &Column<'_>) -> Buffers {
    let output = column.output.address();
    Buffers {
        input: column.input.map_or(output, Span::address),
        output,
        spare: column.spare.as_ref().map_or(ptr::null_mut(), SpanMut::address),
    }
}

/// The buffers of a sort that is not run, as the placeholders from `first`.
fn imagine(form: SortForm, first: usize, align: usize) -> Buffers {
    let (data, other) = (placeholder(first, align), placeholder(first + 1, align));
    match form {
        SortForm::Copying => Buffers { input: other, output: data, spare: ptr::null_mut() },
        SortForm::WithSpare => Buffers { input: data, output: data, spare: other },
        _ => Buffers { input: data, output: data, spare: ptr::null_mut() },
    }
}

/// # Safety
/// The result is only measured, or the buffers are of the queue's stream and fit the plan.
unsafe fn sort(
    plan: &SortPlan,
    keys: Buffers,
    values: Buffers,
    value_size: usize,
) -> impl Algorithm {
    // SAFETY: the caller vouches for the buffers, and the segments are valid for the plan's length.
    move |queue, scratch: &mut _| unsafe {
        with_options(plan, |options| {
            sys::rocprim_shim_sort(queue, scratch, options, keys, values, value_size)
        })
    }
}

/// # Safety
/// As for [`sort`].
unsafe fn argsort(
    plan: &SortPlan,
    keys: *const c_void,
    indices: *mut c_void,
    index: Type,
) -> impl Algorithm {
    // SAFETY: the caller vouches for the buffers, and the segments are valid for the plan's length.
    move |queue, scratch: &mut _| unsafe {
        with_options(plan, |options| {
            sys::rocprim_shim_argsort(queue, scratch, options, keys, indices, index.tag)
        })
    }
}

impl GpuJob for SortJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, keys, values } = self;
        let (values, size) =
            values.map_or_else(Default::default, |values| (buffers(&values), values.size));
        // SAFETY: the columns have been checked against the stream and the plan.
        gpu.run(unsafe { sort(plan, buffers(&keys), values, size) })
    }
}

impl GpuJob for ArgsortJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { ref plan, keys, indices } = self;
        // SAFETY: the spans have been checked against the stream and the plan.
        gpu.run(unsafe { argsort(plan, keys.address(), indices.span.address(), indices.element) })
    }
}

impl GpuJob<usize> for SortScratchQuery<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<usize> {
        let Self { plan, form, value } = self;
        if let SortForm::Indices(index) = form {
            // SAFETY: it is only measured.
            return gpu
                .measure(unsafe { argsort(plan, placeholder(0, 8), placeholder(1, 8), index) });
        }
        // Values take another path when they happen to be aligned beyond their type's need.
        let [least, most] = [value.align(), 256].map(|align| {
            // SAFETY: it is only measured.
            gpu.measure(unsafe {
                sort(plan, imagine(form, 0, 8), imagine(form, 2, align), value.size())
            })
        });
        Ok(least?.max(most?))
    }
}

impl GpuJob<Option<Method>> for SortMethodQuery {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Option<Method>> {
        let Self { ref plan, form, value } = self;
        let (queue, keys, values) =
            (gpu.stream().queue, imagine(form, 0, 256), imagine(form, 2, 256));
        // SAFETY: the stream is live, and these touch no buffer.
        ask_method(gpu, plan, |options, method| unsafe {
            match form {
                SortForm::Indices(index) => sys::rocprim_shim_argsort_method(
                    queue,
                    options,
                    keys.input,
                    values.output,
                    index.tag,
                    method,
                ),
                _ => sys::rocprim_shim_sort_method(
                    queue,
                    options,
                    keys,
                    values,
                    value.size(),
                    method,
                ),
            }
        })
    }
}
