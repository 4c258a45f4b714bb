//! The shim's choices, and the table of thresholds under which a stream's calls run.

use std::ffi::CStr;
use std::sync::{Arc, LazyLock, Mutex};
use std::{ptr, slice};

use rocprim_sys as sys;

use super::lock;
use super::queue::{GpuJob, GpuQueue};
use super::sort::method_of;
use crate::Result;
use crate::backend::jobs::PinTable;
use crate::tuning::SharedTuning;
use crate::tuning::table::{Choice, Range, Setting, Table};

pub(crate) fn choices() -> &'static [Choice] {
    static CHOICES: LazyLock<Vec<Choice>> = LazyLock::new(|| {
        let mut count = 0;
        // SAFETY: the shim returns a static array, and writes its length.
        let listed = unsafe { slice::from_raw_parts(sys::rocprim_shim_choices(&mut count), count) };
        let range = |sys::rocprim_shim_range { first, last }| Range { first, last };
        let describe = |choice: &sys::rocprim_shim_choice| Choice {
            // SAFETY: it is a static string.
            name: unsafe { CStr::from_ptr(choice.name) }.to_str().expect("the names are ASCII"),
            method: method_of(choice.method),
            built_in: range(choice.built_in),
            allowed: range(choice.allowed),
        };
        listed.iter().map(describe).collect()
    });
    &CHOICES
}

/// A table as the shim takes it.
pub(super) struct Thresholds {
    table: Arc<Table>,
    ranges: Vec<sys::rocprim_shim_range>,
    barred: u64,
}

impl Thresholds {
    fn of(table: Arc<Table>) -> Arc<Self> {
        let (mut ranges, mut barred) = (Vec::new(), 0);
        for (index, (_, setting)) in table.settings().enumerate() {
            let Range { first, last } = setting.range();
            ranges.push(sys::rocprim_shim_range { first, last });
            barred |= u64::from(setting == Setting::Barred) << index;
        }
        Arc::new(Self { table, ranges, barred })
    }

    /// The shim's calls within `calls` run under these thresholds.
    pub(super) fn apply<R>(&self, calls: impl FnOnce() -> R) -> R {
        struct Reset;
        impl Drop for Reset {
            fn drop(&mut self) {
                // SAFETY: null is allowed.
                unsafe { sys::rocprim_shim_use_tuning(ptr::null()) };
            }
        }
        let options = sys::rocprim_shim_tuning_options {
            struct_size: size_of::<sys::rocprim_shim_tuning_options>(),
            ranges: self.ranges.as_ptr(),
            count: self.ranges.len(),
            barred: self.barred,
        };
        let _reset = Reset;
        // SAFETY: the ranges are borrowed until `_reset` is dropped, after a panic too.
        unsafe { sys::rocprim_shim_use_tuning(&options) };
        calls()
    }
}

/// A stream follows its device's tuning until it is pinned.
pub(super) struct StreamTuning {
    device: SharedTuning,
    last_used: Mutex<LastUsed>,
}

struct LastUsed {
    thresholds: Arc<Thresholds>,
    is_pinned: bool,
}

impl StreamTuning {
    pub(super) fn new(device: SharedTuning) -> Self {
        let thresholds = Thresholds::of(Arc::clone(&device.lock().table));
        Self { device, last_used: Mutex::new(LastUsed { thresholds, is_pinned: false }) }
    }

    /// A call reads them once, so that all its steps agree on its path.
    pub(super) fn for_call(&self) -> Arc<Thresholds> {
        let mut last_used = lock(&self.last_used);
        if !last_used.is_pinned {
            let table = &self.device.lock().table;
            if !Arc::ptr_eq(table, &last_used.thresholds.table) {
                last_used.thresholds = Thresholds::of(Arc::clone(table));
            }
        }
        Arc::clone(&last_used.thresholds)
    }

    /// Keeps the thresholds of the last call or query, by which the scratch was most likely sized.
    pub(super) fn pin(&self) {
        lock(&self.last_used).is_pinned = true;
    }
}

impl GpuJob for PinTable {
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        *lock(&gpu.tuning.last_used) =
            LastUsed { thresholds: Thresholds::of(self.0), is_pinned: true };
        Ok(())
    }
}
