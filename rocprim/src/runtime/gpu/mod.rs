//! The GPU back end. It calls the shim, which has the same C interface for both vendors.

mod arguments;
mod device;
mod driver;
mod event;
mod measuring;
mod memory;
mod raw_stream;
mod status;
mod stream;
mod thresholds;

pub(crate) use arguments::{NOT_FOUND, found, placeholder, pointer_or_null};
pub(crate) use device::{best_index, build_info, count, describe, describe_build, open};
pub(crate) use status::check;
pub(crate) use stream::GpuStream;
pub(crate) use thresholds::thresholds;
