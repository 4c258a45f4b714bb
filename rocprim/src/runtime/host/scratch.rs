//! The temporary memory of a job on the host.

use crate::{DeviceVec, Pod, Result, Stream};

/// Temporary elements from a host stream's cache, which spares a page fault for each page. They may
/// start with the bytes of a dropped buffer.
pub(crate) struct Scratch<T: Pod>(DeviceVec<T>);

impl<T: Pod> Scratch<T> {
    pub(crate) fn new(stream: &Stream, len: usize) -> Result<Self> {
        stream.produce(len, |_| Ok(())).map(Self)
    }

    pub(crate) fn elements(&mut self) -> Result<&mut [T]> {
        Ok(self.0.stream_and_span_mut()?.1.host())
    }
}
