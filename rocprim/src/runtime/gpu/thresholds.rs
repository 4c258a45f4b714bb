//! Reads the shim's list of thresholds, and tracks which table of settings a stream's calls use.

use std::ffi::CStr;
use std::slice;
use std::sync::{Arc, LazyLock};

use rocprim_sys as sys;

use super::build::Build;
use crate::Backend;
use crate::runtime::thresholds::SharedTuning;
use crate::runtime::thresholds::table::{Range, Setting, Table, Threshold};

/// The thresholds of a back end. The host has none.
pub(crate) fn thresholds(backend: Backend) -> &'static [Threshold] {
    static BY_BUILD: LazyLock<Vec<Vec<Threshold>>> =
        LazyLock::new(|| Build::all().map(list).collect());
    Build::of(backend).map_or(&[], |build| &BY_BUILD[build.index])
}

fn list(build: Build) -> Vec<Threshold> {
    let mut count = 0;
    // SAFETY: the shim returns a static array, and writes the array's length to `count` before
    // `count` is read.
    let listed = unsafe {
        slice::from_raw_parts(sys::rocprim_shim_list_thresholds(build.index, &mut count), count)
    };
    let range = |sys::rocprim_shim_range { first, last }| Range { first, last };
    let describe = |threshold: &sys::rocprim_shim_threshold| Threshold {
        // SAFETY: the name is a static, NUL-terminated string.
        name: unsafe { CStr::from_ptr(threshold.name) }.to_str().expect("the names are ASCII"),
        method: (threshold.method != sys::ROCPRIM_SHIM_METHOD_AUTO).then_some(threshold.method),
        built_in: range(threshold.built_in),
    };
    listed.iter().map(describe).collect()
}

/// A table, with its ranges laid out for the shim.
pub(super) struct ShimTable {
    table: Arc<Table>,
    ranges: Vec<sys::rocprim_shim_range>,
    barred: u64,
}

impl ShimTable {
    fn of(table: Arc<Table>) -> Arc<Self> {
        let (mut ranges, mut barred) = (Vec::new(), 0);
        for (index, (_, setting)) in table.settings().enumerate() {
            let Range { first, last } = setting.range();
            ranges.push(sys::rocprim_shim_range { first, last });
            barred |= u64::from(setting == Setting::Barred) << index;
        }
        Arc::new(Self { table, ranges, barred })
    }

    /// The result points into `self`.
    pub(super) fn to_shim(&self) -> sys::rocprim_shim_thresholds {
        sys::rocprim_shim_thresholds { ranges: self.ranges.as_ptr(), barred: self.barred }
    }
}

/// The table that one stream uses. The stream follows its device's tuning until it is pinned to one
/// table.
pub(super) struct StreamTuning {
    /// The device's tuning, or `None` once the stream is pinned.
    followed: Option<SharedTuning>,
    last_used: Arc<ShimTable>,
}

impl StreamTuning {
    pub(super) fn new(device: SharedTuning) -> Self {
        let last_used = ShimTable::of(Arc::clone(&device.lock().table));
        Self { followed: Some(device), last_used }
    }

    /// The table for one call. A call reads the table only once, so that its dry run and its
    /// launches take the same path.
    pub(super) fn for_call(&mut self) -> Arc<ShimTable> {
        if let Some(device) = &self.followed {
            let current = &device.lock().table;
            if !Arc::ptr_eq(current, &self.last_used.table) {
                self.last_used = ShimTable::of(Arc::clone(current));
            }
        }
        Arc::clone(&self.last_used)
    }

    /// Pins the stream to the table of its last call or query. The scratch was most likely sized
    /// under that table.
    pub(super) fn pin_last_used(&mut self) {
        self.followed = None;
    }

    pub(super) fn pin(&mut self, table: Arc<Table>) {
        *self = Self { followed: None, last_used: ShimTable::of(table) };
    }
}
