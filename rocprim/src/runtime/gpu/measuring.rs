//! The state behind `Stream::scratch_for`. While a thread measures a stream, that thread's calls on
//! the stream are dry runs, and their largest scratch size is recorded.

use std::ptr;

use super::GpuStream;
use crate::Result;
use crate::runtime::thread_stack::ThreadStack;

struct Measurement {
    stream: *const GpuStream,
    most_bytes: usize,
}

thread_local! {
    /// This thread's measurements in progress, innermost last. Measurements can nest.
    static MEASUREMENTS: ThreadStack<Measurement> = const { ThreadStack::new() };
}

fn with_measurements<R>(visit: impl FnOnce(&mut [Measurement]) -> R) -> R {
    MEASUREMENTS.with(|all| all.with_entries(visit))
}

/// A guard that ends the innermost measurement, even after a panic.
struct Ending;

impl Drop for Ending {
    fn drop(&mut self) {
        MEASUREMENTS.with(ThreadStack::pop);
    }
}

impl GpuStream {
    /// Runs `calls`, and returns the most scratch that any of its calls on this stream needs.
    pub(super) fn measure(&self, calls: impl FnOnce() -> Result<()>) -> Result<usize> {
        MEASUREMENTS.with(|all| all.push(Measurement { stream: self, most_bytes: 0 }));
        let _ending = Ending;
        calls()?;
        Ok(with_measurements(|all| all.last().map_or(0, |one| one.most_bytes)))
    }

    /// Whether this thread's calls on this stream are dry runs at present.
    pub(super) fn is_measuring(&self) -> bool {
        with_measurements(|all| all.iter().any(|one| ptr::eq(one.stream, self)))
    }

    pub(super) fn add_measurement(&self, bytes: usize) {
        with_measurements(|all| {
            for one in all.iter_mut().filter(|one| ptr::eq(one.stream, self)) {
                one.most_bytes = one.most_bytes.max(bytes);
            }
        });
    }
}
