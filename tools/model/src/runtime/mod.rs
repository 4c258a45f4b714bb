//! Where the model meets ROCr, the runtime beneath HIP.

mod disguise;
mod hook;
mod interpose;
pub mod kernels;
pub mod library;
mod opening;
mod polling;
mod queue;
mod signal;
