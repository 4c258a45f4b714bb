//! Counting the scratch of a thread's calls, in place of running them.

use std::cell::RefCell;
use std::ptr;

use super::queue::{GpuJob, GpuQueue};
use crate::Result;
use crate::backend::jobs::CallsScratchQuery;

struct Measurement {
    queue: *const GpuQueue,
    most_bytes: usize,
}

thread_local! {
    /// There are several if the calls that are measured measure others.
    static MEASUREMENTS: RefCell<Vec<Measurement>> = const { RefCell::new(Vec::new()) };
}

/// Ends the last measurement, after a panic too.
struct Ending;

impl Drop for Ending {
    fn drop(&mut self) {
        MEASUREMENTS.with_borrow_mut(Vec::pop);
    }
}

impl GpuQueue {
    /// Whether this thread's calls are only being measured.
    pub(super) fn is_measuring(&self) -> bool {
        // A destructor may make a call after the list is gone.
        MEASUREMENTS
            .try_with(|all| all.borrow().iter().any(|one| ptr::eq(one.queue, self)))
            .unwrap_or(false)
    }

    pub(super) fn add_measurement(&self, bytes: usize) {
        MEASUREMENTS.with_borrow_mut(|all| {
            for one in all.iter_mut().filter(|one| ptr::eq(one.queue, self)) {
                one.most_bytes = one.most_bytes.max(bytes);
            }
        });
    }
}

impl<F: FnOnce() -> Result<()>> GpuJob<usize> for CallsScratchQuery<F> {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<usize> {
        MEASUREMENTS.with_borrow_mut(|all| all.push(Measurement { queue: gpu, most_bytes: 0 }));
        let _ending = Ending;
        self.0()?;
        Ok(MEASUREMENTS.with_borrow(|all| all.last().map_or(0, |one| one.most_bytes)))
    }
}
