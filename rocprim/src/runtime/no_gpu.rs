//! Stands in for the `gpu` module in a build with no GPU back end.

use std::sync::Arc;

use super::backend::BackendDevice;
use super::job::GpuJob;
use super::memory::Span;
use super::thresholds::table::Threshold;
use crate::{Backend, BuildInfo, Error, Result};

/// An uninhabited type, since this build has no GPU streams.
pub(crate) enum GpuStream {}

impl GpuStream {
    pub(crate) unsafe fn start_short_download(&self, _from: Span<'_>, _to: *mut u8) -> Result<()> {
        match *self {}
    }
}

impl<Job, Output> GpuJob<Output> for Job {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Output> {
        match *gpu {}
    }
}

pub(crate) fn builds() -> Vec<BuildInfo> {
    Vec::new()
}

pub(crate) fn thresholds(_backend: Backend) -> &'static [Threshold] {
    &[]
}

pub(crate) fn index_of(_backend: Backend, _vendor_index: usize) -> Result<usize> {
    Err(Error::NoGpuBackend)
}

pub(crate) fn count() -> Result<usize> {
    Ok(0)
}

pub(crate) fn best_index() -> Result<Option<usize>> {
    Ok(None)
}

pub(crate) fn open(_index: usize) -> Result<Arc<dyn BackendDevice>> {
    Err(Error::NoGpuBackend)
}
