//! The headers that a closure's source may include, as text for `rocprim_shim_compile`.

extern crate std;

use std::format;
use std::string::String;

use include_dir::{Dir, include_dir};

/// A header's name, as an `#include` gives it, and its text.
pub type Header = (&'static str, &'static str);

/// The headers that only hipRTC uses.
pub const AMD: [Header; 2] = [
    ("intrinsics.hpp", include_str!("../shim/vendor/amd/intrinsics.hpp")),
    ("lanes.hpp", include_str!("../shim/vendor/amd/lanes.hpp")),
];

/// The headers that only NVRTC uses.
pub const NVIDIA: [Header; 2] = [
    ("intrinsics.hpp", include_str!("../shim/vendor/nvidia/intrinsics.hpp")),
    ("lanes.hpp", include_str!("../shim/vendor/nvidia/lanes.hpp")),
];

/// The folders of `shim/device/` that a closure's kernels are built from.
static FOLDERS: [(&str, Dir<'static>); 5] = [
    ("block", include_dir!("$CARGO_MANIFEST_DIR/shim/device/block")),
    ("closure", include_dir!("$CARGO_MANIFEST_DIR/shim/device/closure")),
    ("core", include_dir!("$CARGO_MANIFEST_DIR/shim/device/core")),
    ("fold", include_dir!("$CARGO_MANIFEST_DIR/shim/device/fold")),
    ("histogram", include_dir!("$CARGO_MANIFEST_DIR/shim/device/histogram")),
];

/// The name and the text of every header that a compile needs. `vendors` is [`AMD`] or [`NVIDIA`].
pub fn all(vendors: &[Header]) -> impl Iterator<Item = (String, &'static str)> {
    let shared = FOLDERS.iter().flat_map(|(folder, files)| {
        files.files().filter_map(move |file| {
            Some((format!("device/{folder}/{}", file.path().display()), file.contents_utf8()?))
        })
    });
    shared.chain(vendors.iter().map(|&(name, text)| (name.into(), text)))
}
