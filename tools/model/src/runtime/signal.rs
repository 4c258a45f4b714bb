//! HSA signals: the counters through which the GPU and the host wait for each other.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};
use std::time::Instant;

use super::polling;
use crate::memory::global;

/// Nanoseconds of the host's time. They order events, and say nothing of a GPU's speed.
pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // HIP takes a time of 0 for none.
    START.elapsed().as_nanos() as u64 + 1
}

/// The start of `amd_signal_t`.
#[repr(C)]
pub struct Signal {
    kind: AtomicI64,
    value: AtomicI64,
    event: [AtomicU64; 2],
    start_time: AtomicU64,
    end_time: AtomicU64,
}

impl Signal {
    /// # Safety
    /// `handle` is 0, or a signal that outlives the reference.
    pub unsafe fn from_handle<'a>(handle: u64) -> Option<&'a Self> {
        // SAFETY: the caller promises it.
        (handle != 0).then(|| unsafe { &*global::pointer(handle) })
    }

    pub fn value(&self) -> i64 {
        self.value.load(Ordering::Acquire)
    }

    /// When the last packet that completed it started and ended.
    pub fn times(&self) -> [u64; 2] {
        [&self.start_time, &self.end_time].map(|time| time.load(Ordering::Relaxed))
    }

    /// Tells the host that a packet is done.
    pub fn complete(&self, start_time: u64) {
        self.start_time.store(start_time, Ordering::Relaxed);
        self.end_time.store(now(), Ordering::Relaxed);
        // The host may destroy the signal as soon as its value falls.
        self.value.fetch_sub(1, Ordering::AcqRel);
        polling::wake_all();
    }
}
