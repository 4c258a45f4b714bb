//! Making and describing segments, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{
    BinJob, DescribeSegmentsJob, ImportJob, Imported, SegmentField, SetLengthsJob, Summary,
};
use super::{Bounds, Layout, Segments};
use crate::Result;
use crate::runtime::gpu::GpuStream;
use crate::runtime::job::GpuJob;

/// Conversions to the shim's C structs. The device pointers in a struct are valid while the
/// segments live, and after that until their stream reuses the memory.
impl Segments {
    pub(crate) fn to_shim(&self) -> sys::rocprim_shim_segments {
        let Summary { longest, covered, extent, .. } = self.summary;
        let (begins, ends, stride) = match self.bounds() {
            Bounds::Rows { stride } => (ptr::null(), ptr::null(), stride),
            Bounds::Offsets { offsets, first_end } => {
                let begins = offsets.span().address().cast::<u32>();
                (begins, begins.wrapping_add(first_end), 0)
            }
        };
        let (count, has_unknown_lengths) = (self.len(), self.has_unknown_lengths());
        sys::rocprim_shim_segments {
            count,
            begins,
            ends,
            stride,
            longest,
            covered,
            extent,
            has_unknown_lengths,
        }
    }

    /// The shim's *plan*, which lists the segments binned by length. Returns `None` if the segments
    /// are not binned.
    pub(crate) fn plan_to_shim(&self) -> Option<sys::rocprim_shim_plan> {
        let Layout::Offsets { binned, .. } = &self.layout else { return None };
        let (bins, entries) = binned.as_deref()?;
        Some(sys::rocprim_shim_plan { bins: *bins, entries: entries.span().address().cast_mut() })
    }
}

impl GpuJob<Imported> for ImportJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Imported> {
        let begins_out = self.output.address().cast::<u32>();
        let mut found = sys::rocprim_shim_import_summary::default();
        let args = sys::rocprim_shim_segments_import_args {
            type_: self.offset.tag,
            count: self.count,
            begins: self.begins.address(),
            ends: self.ends.address(),
            begins_out,
            ends_out: begins_out.wrapping_add(self.output.bytes() / 4 - self.count),
            summary: &mut found,
        };
        // SAFETY: each array belongs to this stream and holds `count` offsets. The call waits, so
        // the shim does not write to `found` after it returns.
        unsafe { gpu.run_and_wait(sys::rocprim_shim_segments_import, &args) }?;
        if found.first_invalid != u32::MAX {
            return Ok(Imported::FirstInvalid(found.first_invalid as usize));
        }
        let summary = Summary {
            shortest: found.shortest as usize,
            longest: found.longest as usize,
            covered: found.covered as usize,
            extent: found.extent as usize,
        };
        Ok(Imported::Valid(summary, found.bins))
    }
}

impl GpuJob for BinJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let plan = sys::rocprim_shim_plan { bins: self.bins, entries: self.entries.address() };
        let args =
            sys::rocprim_shim_segments_plan_args { segments: &self.segments.to_shim(), plan };
        // SAFETY: the bin sizes come from the import of these segments. `entries` belongs to this
        // stream, and has room for every bin.
        unsafe { gpu.run(sys::rocprim_shim_segments_plan, &args) }
    }
}

impl GpuJob for SetLengthsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let Self { lengths, capacity, offsets } = self;
        let begins = offsets.address().cast::<u32>();
        let ends = begins.wrapping_add(lengths.len + 1);
        let has_overflowed = ends.wrapping_add(lengths.len + 1);
        let args = sys::rocprim_shim_segments_set_lengths_args {
            lengths: lengths.into(),
            capacity,
            begins,
            ends,
            has_overflowed,
        };
        // SAFETY: both spans belong to this stream. `offsets` has the layout that `SetLengthsJob`
        // documents, so all three output pointers are within it.
        unsafe { gpu.run(sys::rocprim_shim_segments_set_lengths, &args) }
    }
}

impl GpuJob for DescribeSegmentsJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let (begins, lengths) = match self.field {
            SegmentField::Begin => (self.output.into(), Default::default()),
            SegmentField::Length => (Default::default(), self.output.into()),
        };
        let args = sys::rocprim_shim_segments_describe_args {
            segments: &self.segments.to_shim(),
            begins,
            lengths,
        };
        // SAFETY: the segments and the output belong to this stream, and the output has an element
        // for each segment.
        unsafe { gpu.run(sys::rocprim_shim_segments_describe, &args) }
    }
}
