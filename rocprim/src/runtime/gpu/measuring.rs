//! The state behind `Stream::scratch_for`. While a thread measures a stream, that thread's calls on
//! the stream are dry runs, and their largest scratch size is recorded.

use std::cell::RefCell;
use std::ptr;

use super::GpuStream;
use crate::Result;

struct Measurement {
    stream: *const GpuStream,
    most_bytes: usize,
}

thread_local! {
    /// This thread's measurements in progress, innermost last. Measurements can nest.
    static MEASUREMENTS: RefCell<Vec<Measurement>> = const { RefCell::new(Vec::new()) };
}

/// A guard that ends the innermost measurement, even after a panic.
struct Ending;

impl Drop for Ending {
    fn drop(&mut self) {
        MEASUREMENTS.with_borrow_mut(Vec::pop);
    }
}

impl GpuStream {
    /// Runs `calls`, and returns the most scratch that any of its calls on this stream needs.
    pub(super) fn measure(&self, calls: impl FnOnce() -> Result<()>) -> Result<usize> {
        MEASUREMENTS.with_borrow_mut(|all| all.push(Measurement { stream: self, most_bytes: 0 }));
        let _ending = Ending;
        calls()?;
        Ok(MEASUREMENTS.with_borrow(|all| all.last().map_or(0, |one| one.most_bytes)))
    }

    /// Whether this thread's calls on this stream are dry runs at present.
    pub(super) fn is_measuring(&self) -> bool {
        // The destructor of another thread-local may make a call after `MEASUREMENTS` is destroyed.
        MEASUREMENTS
            .try_with(|all| all.borrow().iter().any(|one| ptr::eq(one.stream, self)))
            .unwrap_or(false)
    }

    pub(super) fn add_measurement(&self, bytes: usize) {
        MEASUREMENTS.with_borrow_mut(|all| {
            for one in all.iter_mut().filter(|one| ptr::eq(one.stream, self)) {
                one.most_bytes = one.most_bytes.max(bytes);
            }
        });
    }
}
