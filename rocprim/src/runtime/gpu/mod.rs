//! The GPU back end. It calls the shim, which has the same C interface for both vendors.

mod arguments;
mod build;
mod device;
mod driver;
mod event;
mod measuring;
mod memory;
mod raw_stream;
mod status;
mod stream;
mod thresholds;

pub(crate) use arguments::{first_bad, placeholder, pointer_or_null};
pub(crate) use build::{Build, builds};
pub(crate) use device::{best_index, count, describe, index_of, open};
pub(crate) use status::check;
pub(crate) use stream::GpuStream;
pub(crate) use thresholds::thresholds;
