//! Algorithms on a closure's items.

use std::ptr;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use super::sort::method_tag;
use super::{programs, segments};
use crate::backend::jobs::{ClosureJob, Sorted, Work};
use crate::backend::program::source::Member;
use crate::backend::program::{Algorithm, Closure};
use crate::{Error, Result};

/// The bytes of the C++ `Closure`, and zeros for the padding at its end.
fn members(closure: &Closure<'_>) -> Vec<u8> {
    let Closure { program, host_values, inputs, outputs } = closure;
    let mut bytes = Vec::new();
    for member in program.members() {
        let (word, size) = match member {
            Member::Input(n) => (inputs[n].address().expose_provenance() as u64, 8),
            Member::InputLength(n) => {
                ((inputs[n].bytes() / program.inputs[n].size as usize) as u64, 8)
            }
            Member::Output(n) => (outputs[n].address().expose_provenance() as u64, 8),
            Member::HostValue(n) => (host_values[n], program.host_types[n].size),
        };
        bytes.extend_from_slice(&word.to_le_bytes()[..size]);
    }
    bytes.resize(bytes.len().max(1).next_multiple_of(8), 0);
    bytes
}

impl From<&Sorted<'_>> for sys::rocprim_shim_sorted {
    fn from(sorted: &Sorted<'_>) -> Self {
        match sorted {
            Sorted::Elements { elements, size } => {
                Self { elements: elements.address(), size: *size, ..Self::default() }
            }
            Sorted::Indices(results) => {
                let indices = sys::rocprim_shim_results {
                    data: results.span.address(),
                    type_: results.element.tag,
                };
                Self { indices, ..Self::default() }
            }
        }
    }
}

impl GpuJob for ClosureJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        match self.queue_on(gpu) {
            // The runtime takes memory of its own for a kernel's code, and for the values that do not fit its registers.
            // A kernel that it cannot start has written no input, so the job can be run again.
            Err(Error::OutOfMemory { bytes: 0 }) if gpu.ready().is_ok() => {
                gpu.pool.empty_caches();
                self.queue_on(gpu)
            }
            result => result,
        }
    }
}

impl ClosureJob<'_> {
    fn queue_on(&self, gpu: &GpuQueue) -> Result<()> {
        let program = &self.closure.program;
        let members = members(&self.closure);
        let segments = segments::to_shim(&self.segments);
        let plan = segments::plan_of(&self.segments);
        let args = &sys::rocprim_shim_closure_args {
            struct_size: size_of::<sys::rocprim_shim_closure_args>(),
            program: programs::loaded(gpu, program)?.0,
            closure: members.as_ptr().cast(),
            item_bytes: program.item_bytes,
            input_bytes: program.streamed_bytes(),
            cost: program.cost() as u32,
            run_len: program.run_len,
            len: self.len,
            segments: &segments,
        };
        // SAFETY: the program was made for this work, and its arguments are as `Closure` requires. Every span is
        // of this stream, and the segments are valid for the length.
        gpu.run(|queue, scratch: &mut _| unsafe {
            match self.work {
                Work::Collect => sys::rocprim_shim_closure_collect(queue, scratch, args),
                Work::Select { ref count } => {
                    sys::rocprim_shim_closure_select(queue, scratch, args, count.address().cast())
                }
                Work::Reduce => sys::rocprim_shim_closure_reduce(queue, scratch, args),
                Work::Scan { is_exclusive } => {
                    let scan = match program.algorithm {
                        Algorithm::SinglePassScan => sys::rocprim_shim_closure_single_pass_scan,
                        Algorithm::SegmentedScan => sys::rocprim_shim_closure_segmented_scan,
                        _ => sys::rocprim_shim_closure_chunked_scan,
                    };
                    scan(queue, scratch, args, is_exclusive.into())
                }
                Work::Histogram { sample, bins: (starts, last), ref counts } => {
                    let (starts, bins) = (starts.address().cast(), counts.bytes() / 8);
                    let counts = counts.address().cast();
                    sys::rocprim_shim_closure_histogram(
                        queue, scratch, args, sample.tag, starts, last, bins, counts,
                    )
                }
                Work::SortByKey { key_bytes, method, ref sorted } => {
                    let (method, plan) =
                        (method_tag(method), plan.as_ref().map_or(ptr::null(), ptr::from_ref));
                    sys::rocprim_shim_closure_sort_by_key(
                        queue,
                        scratch,
                        args,
                        key_bytes,
                        method,
                        plan,
                        sorted.into(),
                    )
                }
                Work::SortBy { ref sorted } => {
                    sys::rocprim_shim_closure_sort_by(queue, scratch, args, sorted.into())
                }
            }
        })
    }
}
