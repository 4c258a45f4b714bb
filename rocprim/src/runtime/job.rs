//! How an algorithm reaches a back end.
//!
//! A public call checks its arguments once, erases their types, and packs them into a struct called
//! a *job*. Each family defines its jobs in its own `job.rs`, and implements the two traits below
//! in its `host.rs` and `gpu.rs`. `Stream::run` then picks the back end.
//!
//! A back end does not check a job again. It assumes that lengths agree, segments fit the data,
//! indices fit their type, and every span belongs to the stream that runs the job. A *query* is a
//! job that only asks what a call would do.

use super::gpu::GpuStream;
use crate::Result;

/// A job that the host back end can run.
pub(crate) trait HostJob<Output = ()> {
    fn run_on_host(self) -> Result<Output>;
}

/// A job that the GPU back end can run.
pub(crate) trait GpuJob<Output = ()> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<Output>;
}
