//! Gather, scatter and reverse.

use rocprim_sys as sys;

use super::arguments::found;
use super::queue::GpuQueue;
use crate::Result;
use crate::backend::Permuting;
use crate::memory::{Numbers, Payload, Span, SpanMut};

impl Permuting for GpuQueue {
    fn first_out_of_range(&self, indices: Numbers<'_>, len: usize) -> Result<Option<usize>> {
        let mut first = 0;
        // SAFETY: the indices are of this stream, and the shim is done with `first` on return.
        self.run_and_wait(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_first_out_of_range(queue, scratch, indices.into(), len, &mut first)
        })?;
        Ok(found(first))
    }

    unsafe fn gather(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()> {
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an output for each index, and the caller
        // promises their range.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_gather(queue, scratch, indices.into(), payload)
        })
    }

    unsafe fn scatter(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()> {
        let Some(len) = payload.output.bytes().checked_div(payload.size) else { return Ok(()) };
        let payload = payload.into();
        // SAFETY: every span is of this stream, there is an input for each index, and the caller
        // promises their range.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_scatter(queue, scratch, indices.into(), payload, len)
        })
    }

    fn reverse(&self, input: Option<Span<'_>>, output: SpanMut<'_>, size: usize) -> Result<()> {
        let (len, output) = (output.bytes() / size, output.address());
        let payload =
            sys::rocprim_shim_payload { input: input.map_or(output, Span::address), output, size };
        // SAFETY: both are of this stream and hold `len` elements.
        self.run(|queue, scratch: &mut _| unsafe {
            sys::rocprim_shim_reverse(queue, scratch, payload, len)
        })
    }
}
