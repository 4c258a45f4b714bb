//! Stands in for the `gpu` module in a build with no GPU back end.

use std::sync::Arc;

use super::backend::BackendDevice;
use super::job::GpuJob;
use super::thresholds::table::Threshold;
use crate::{BuildInfo, Error, Result};

/// An uninhabited type, since this build has no GPU streams.
pub(crate) enum GpuStream {}

impl<Job, Output> GpuJob<Output> for Job {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Output> {
        match *gpu {}
    }
}

pub(crate) fn build_info() -> Option<BuildInfo> {
    None
}

pub(crate) fn thresholds() -> &'static [Threshold] {
    &[]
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
