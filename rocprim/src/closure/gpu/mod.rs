//! The GPU back end for closures: runs a job as a call of the shim.

mod compiler;
pub(super) mod programs;

use std::ptr;

use rocprim_sys as sys;

use super::job::{ClosureJob, ScanForm, Sorted, Work};
use super::program::source::Member;
use super::program::{Algorithm, Closure};
use crate::histogram::gpu::bins_to_shim;
use crate::runtime::backend::BackendStream;
use crate::runtime::gpu::{GpuStream, pointer_or_null};
use crate::runtime::job::GpuJob;
use crate::runtime::memory::Results;
use crate::{Error, Result};

/// Packs a closure's arguments as the bytes of the C++ `Closure`. The padding at the end is zeros.
fn members(closure: &Closure<'_>) -> Vec<u8> {
    let Closure { program, host_values, inputs, outputs, fault_flags } = closure;
    let mut bytes = Vec::new();
    for member in program.members() {
        let (word, size) = match member {
            Member::Input(n) => (inputs[n].address().expose_provenance() as u64, 8),
            Member::InputLength(n) => {
                ((inputs[n].bytes() / program.inputs[n].size as usize) as u64, 8)
            }
            Member::Output(n) => (outputs[n].address().expose_provenance() as u64, 8),
            Member::FaultFlags => {
                let flags = fault_flags.expect("a program that can fail has flags");
                (flags.address().expose_provenance() as u64, 8)
            }
            Member::HostValue(n) => (host_values[n], program.host_types[n].size),
        };
        bytes.extend_from_slice(&word.to_le_bytes()[..size]);
    }
    bytes.resize(bytes.len().max(1).next_multiple_of(8), 0);
    bytes
}

impl GpuJob for ClosureJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        match self.queue_on(gpu) {
            // The vendor's runtime allocates memory of its own, for a kernel's code and for spilled
            // registers. If it cannot launch a kernel, no input has been written, so the job can be
            // run again once the caches are emptied.
            Err(Error::OutOfMemory { bytes: 0 }) if gpu.check_not_capturing().is_ok() => {
                gpu.empty_all_caches();
                self.queue_on(gpu)
            }
            result => result,
        }
    }
}

impl ClosureJob<'_> {
    fn queue_on(&self, gpu: &GpuStream) -> Result<()> {
        let program = self.closure.program;
        let members = members(&self.closure);
        let (segments, plan) = (self.segments.to_shim(), self.segments.plan_to_shim());
        let closure = sys::rocprim_shim_closure {
            program: programs::loaded(gpu, program)?.handle,
            arguments: members.as_ptr().cast(),
            item_bytes: program.item_bytes,
            input_bytes: program.streamed_bytes(),
            cost: program.cost() as u32,
            vector_len: program.vector_len,
            len: self.len,
            segments: &segments,
        };
        // SAFETY: the program was compiled for this kind of work. `members` has the layout of the
        // program's C++ `Closure`, and it, `segments` and `plan` outlive the call. The buffers have
        // the lengths that `Closure` requires, and belong to this stream. The segments were checked
        // against `len`.
        unsafe {
            match self.work {
                Work::Collect => gpu.run(
                    sys::rocprim_shim_closure_collect,
                    &sys::rocprim_shim_closure_collect_args { closure },
                ),
                Work::Select { ref count } => {
                    let args = sys::rocprim_shim_closure_select_args {
                        closure,
                        count: count.address().cast(),
                    };
                    gpu.run(sys::rocprim_shim_closure_select, &args)
                }
                Work::Reduce => gpu.run(
                    sys::rocprim_shim_closure_reduce,
                    &sys::rocprim_shim_closure_reduce_args { closure },
                ),
                Work::Totals { .. } => gpu.run(
                    sys::rocprim_shim_closure_totals,
                    &sys::rocprim_shim_closure_totals_args { closure },
                ),
                Work::Scan(form) => {
                    let kernel = match program.algorithm {
                        Algorithm::SinglePassScan => sys::ROCPRIM_SHIM_SCAN_SINGLE_PASS,
                        Algorithm::SegmentedScan => sys::ROCPRIM_SHIM_SCAN_SEGMENTED,
                        _ => sys::ROCPRIM_SHIM_SCAN_CHUNKED,
                    };
                    let ScanForm { is_exclusive, is_reversed } = form;
                    let args = sys::rocprim_shim_closure_scan_args {
                        closure,
                        kernel,
                        is_exclusive,
                        is_reversed,
                    };
                    gpu.run(sys::rocprim_shim_closure_scan, &args)
                }
                Work::Histogram { sample, bins, ref counts } => {
                    let args = sys::rocprim_shim_closure_histogram_args {
                        closure,
                        sample_type: sample.tag,
                        bins: bins_to_shim(Some(bins), counts),
                        counts: counts.address().cast(),
                    };
                    gpu.run(sys::rocprim_shim_closure_histogram, &args)
                }
                Work::Sort { key_bytes, method, ref sorted } => {
                    let (elements, element_size, indices) = match sorted {
                        Sorted::Elements { elements, size } => {
                            (elements.address(), *size, Default::default())
                        }
                        Sorted::Indices(Results { span, element }) => {
                            let (data, type_) = (span.address(), element.tag);
                            (ptr::null_mut(), 0, sys::rocprim_shim_results { data, type_ })
                        }
                    };
                    let args = sys::rocprim_shim_closure_sort_args {
                        closure,
                        key_bytes,
                        method: method.to_shim(),
                        plan: pointer_or_null(&plan),
                        elements,
                        element_size,
                        indices,
                    };
                    gpu.run(sys::rocprim_shim_closure_sort, &args)
                }
            }
        }
    }
}
