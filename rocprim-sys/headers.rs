//! The headers that a closure's source may include, as text for `rocprim_shim_program_compile`.

/// A header's name, as an `#include` gives it, and its text.
pub type Header = (&'static str, &'static str);

macro_rules! headers {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../shim/", $folder, $name)))),*]
    };
}

/// Those for either vendor.
pub const DEVICE: &[Header] = headers!("":
    "device/closure/chunked_scan.hpp",
    "device/closure/closure.hpp",
    "device/closure/collect.hpp",
    "device/closure/fold.hpp",
    "device/closure/histogram.hpp",
    "device/closure/keys.hpp",
    "device/closure/map.hpp",
    "device/closure/merge_sort.hpp",
    "device/closure/operations.hpp",
    "device/closure/packed.hpp",
    "device/closure/pass_through.hpp",
    "device/closure/reduce.hpp",
    "device/closure/runs.hpp",
    "device/closure/segmented_scan.hpp",
    "device/closure/select.hpp",
    "device/closure/single_pass_scan.hpp",
    "device/closure/tile_merger.hpp",
    "device/core/access.hpp",
    "device/core/basics.hpp",
    "device/core/block.hpp",
    "device/core/elements.hpp",
    "device/core/hash.hpp",
    "device/core/kernel.hpp",
    "device/core/key_order.hpp",
    "device/core/map.hpp",
    "device/core/search.hpp",
    "device/core/segment_flags.hpp",
    "device/core/segments.hpp",
    "device/core/vectors.hpp",
    "device/core/warp.hpp",
    "device/elementwise/floats.hpp",
    "device/fold/bin_finder.hpp",
    "device/fold/carry.hpp",
    "device/fold/chunked_reduce.hpp",
    "device/fold/chunked_scan.hpp",
    "device/fold/chunks.hpp",
    "device/fold/folds.hpp",
    "device/fold/histogram.hpp",
    "device/fold/in_order.hpp",
    "device/fold/look_back.hpp",
    "device/fold/scan_data.hpp",
    "device/fold/segmented_scan.hpp",
    "device/fold/segmented_tile.hpp",
    "device/fold/single_pass_scan.hpp",
    "device/fold/tile_scan.hpp",
    "device/policy.hpp",
    "device/tuning.hpp",
);

/// Those for hipRTC alone.
pub const AMD: &[Header] = headers!("vendor/amd/": "intrinsics.hpp", "lanes.hpp");

/// Those for NVRTC alone.
pub const NVIDIA: &[Header] = headers!("vendor/nvidia/": "intrinsics.hpp", "lanes.hpp");
