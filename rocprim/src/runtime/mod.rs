//! Devices, streams, events and memory. The runtime knows no algorithm. It only runs the [`job`]s
//! that the algorithm families define.

mod allocator;
pub(crate) mod backend;
pub(crate) mod check;
pub(crate) mod device;
pub(crate) mod event;
pub(crate) mod faults;
#[cfg_attr(not(gpu), path = "no_gpu.rs")]
pub(crate) mod gpu;
pub(crate) mod host;
pub(crate) mod host_memory;
pub(crate) mod job;
pub(crate) mod mailbox;
pub(crate) mod memory;
pub(crate) mod settings;
pub(crate) mod stream;
pub(crate) mod thread_stack;
pub(crate) mod threads;
pub(crate) mod thresholds;
mod watch;
