//! Segments, to and from the shim.

use std::ptr;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use crate::backend::jobs::{
    BinJob, DescribeSegmentsJob, ImportJob, Imported, SegmentField, SetLengthsJob,
};
use crate::backend::plans::Summary;
use crate::segments::Bounds;
use crate::{Result, Segments};

/// Its pointers are valid while `segments` lives, and after that until their stream reuses them.
pub(super) fn to_shim(segments: &Segments) -> sys::rocprim_shim_segments {
    let Summary { longest, covered, extent, .. } = segments.summary;
    let count = segments.len();
    let (begins, ends, stride) = match segments.bounds() {
        Bounds::Rows { stride } => (ptr::null(), ptr::null(), stride),
        Bounds::Offsets { offsets, first_end } => {
            let begins = offsets.address().cast::<u32>();
            (begins, begins.wrapping_add(first_end), 0)
        }
    };
    let covered = if segments.has_unknown_lengths() {
        sys::ROCPRIM_SHIM_UNKNOWN_LENGTHS as usize
    } else {
        covered
    };
    sys::rocprim_shim_segments { count, begins, ends, stride, longest, covered, extent }
}

/// Their bins, if they have any. The pointer is valid as those of [`to_shim`] are.
pub(super) fn plan_of(segments: &Segments) -> Option<sys::rocprim_shim_plan> {
    let (bins, entries) = segments.binned()?;
    Some(sys::rocprim_shim_plan { bins, entries: entries.address().cast_mut() })
}

impl GpuJob<Imported> for ImportJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Imported> {
        let begins_out = self.output.address().cast::<u32>();
        let args = sys::rocprim_shim_import_args {
            type_: self.offset.tag,
            count: self.count,
            begins: self.begins.address(),
            ends: self.ends.address(),
            begins_out,
            ends_out: begins_out.wrapping_add(self.output.bytes() / 4 - self.count),
        };
        let mut found = sys::rocprim_shim_import_summary::default();
        // SAFETY: each buffer is of this stream and holds `count` offsets, and the shim is done
        // with `found` on return.
        gpu.run_and_wait(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_import(queue, scratch, &args, &mut found)
        })?;
        if found.first_invalid != u32::MAX {
            return Ok(Imported::FirstInvalid(found.first_invalid as usize));
        }
        Ok(Imported::Valid(
            Summary {
                shortest: found.shortest as usize,
                longest: found.longest as usize,
                covered: found.covered as usize,
                extent: found.extent as usize,
            },
            found.bins,
        ))
    }
}

impl GpuJob for BinJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { segments, bins, entries } = self;
        let (segments, plan) =
            (to_shim(segments), sys::rocprim_shim_plan { bins, entries: entries.address() });
        // SAFETY: the bins are those of these segments, and `entries` has room for them.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_plan(queue, scratch, &segments, &plan)
        })
    }
}

impl GpuJob for SetLengthsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let Self { lengths, capacity, offsets } = self;
        let begins = offsets.address().cast::<u32>();
        let ends = begins.wrapping_add(lengths.len + 1);
        let has_overflowed = ends.wrapping_add(lengths.len + 1);
        // SAFETY: both spans are of this stream, and the job says where those three lie.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_set_lengths(
                queue,
                scratch,
                lengths.into(),
                capacity,
                begins,
                ends,
                has_overflowed,
            )
        })
    }
}

impl GpuJob for DescribeSegmentsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let (begins, lengths) = match self.field {
            SegmentField::Begin => (self.output.into(), Default::default()),
            SegmentField::Length => (Default::default(), self.output.into()),
        };
        let segments = to_shim(self.segments);
        // SAFETY: the segments and the output are of this stream, and that has an element for each.
        gpu.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_describe(queue, scratch, &segments, begins, lengths)
        })
    }
}
