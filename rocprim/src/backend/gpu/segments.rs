//! Segments, to and from the shim.

use std::ptr;

use rocprim_sys as sys;

use super::queue::GpuQueue;
use crate::backend::{ImportJob, Importing, PlanSizes, Summary};
use crate::memory::SpanMut;
use crate::segments::Bounds;
use crate::{Result, Segments};

/// Its pointers are valid while `segments` lives, and after that until their stream reuses them.
pub(super) fn to_shim(segments: &Segments) -> sys::rocprim_shim_segments {
    let Summary { longest, covered, extent, .. } = segments.summary;
    let count = segments.len();
    let (begins, ends, stride) = match segments.bounds() {
        Bounds::Rows { stride } => (ptr::null(), ptr::null(), stride),
        Bounds::Offsets(offsets) => {
            let begins = offsets.address().cast::<u32>();
            (begins, begins.wrapping_add(offsets.bytes() / 4 - count), 0)
        }
    };
    sys::rocprim_shim_segments { count, begins, ends, stride, longest, covered, extent }
}

impl Importing for GpuQueue {
    fn import_segments(&self, job: ImportJob<'_>) -> Result<Result<(Summary, PlanSizes), usize>> {
        let begins_out = job.output.address().cast::<u32>();
        let args = sys::rocprim_shim_import_args {
            type_: job.offset.tag,
            count: job.count,
            begins: job.begins.address(),
            ends: job.ends.address(),
            begins_out,
            ends_out: begins_out.wrapping_add(job.output.bytes() / 4 - job.count),
        };
        let mut found = sys::rocprim_shim_import_summary::default();
        // SAFETY: each buffer is of this stream and holds `count` offsets, and the shim is done
        // with `found` on return.
        self.run_and_wait(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_import(queue, scratch, &args, &mut found)
        })?;
        if found.first_invalid != u32::MAX {
            return Ok(Err(found.first_invalid as usize));
        }
        Ok(Ok((
            Summary {
                shortest: found.shortest as usize,
                longest: found.longest as usize,
                covered: found.covered as usize,
                extent: found.extent as usize,
            },
            found.bins,
        )))
    }

    fn bin_segments(
        &self,
        segments: &Segments,
        bins: PlanSizes,
        entries: SpanMut<'_>,
    ) -> Result<()> {
        let (segments, plan) =
            (to_shim(segments), sys::rocprim_shim_plan { bins, entries: entries.address() });
        // SAFETY: the bins are those of these segments, and `entries` has room for them.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_segments_plan(queue, scratch, &segments, &plan)
        })
    }
}
