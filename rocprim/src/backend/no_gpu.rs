//! The GPU back end of a build that has none.

use std::sync::Arc;

use super::Processor;
use crate::tuning::table::Choice;
use crate::{BuildInfo, Error, Result};

/// No stream is one.
pub(crate) enum GpuQueue {}

pub(crate) trait GpuJob<Output = ()> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Output>;
}

impl<Job, Output> GpuJob<Output> for Job {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<Output> {
        match *gpu {}
    }
}

pub(crate) fn build_info() -> Option<BuildInfo> {
    None
}

pub(crate) fn choices() -> &'static [Choice] {
    &[]
}

pub(crate) fn count() -> Result<usize> {
    Ok(0)
}

pub(crate) fn best_index() -> Result<Option<usize>> {
    Ok(None)
}

pub(crate) fn open(_index: usize) -> Result<Arc<dyn Processor>> {
    Err(Error::NoGpuBackend)
}
