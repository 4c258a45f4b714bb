//! The release of the vendor's library that the shim was built on.

use rocprim::{BuildInfo, Device};

fn is_before(name: &str, version: &[u32]) -> bool {
    let library = BuildInfo::get().map(|build| build.library).unwrap_or_default();
    let Some(dotted) = library.strip_prefix(name) else { return false };
    let parts = dotted.trim().split('.').map(|part| part.parse::<u32>().expect("a number"));
    parts.lt(version.iter().copied())
}

pub fn is_rocprim_before(version: [u32; 2]) -> bool {
    is_before("rocPRIM", &version)
}

pub fn is_cub_before(version: [u32; 3]) -> bool {
    is_before("CUB", &version)
}

/// Whether rocPRIM's scan and radix sorts can hang on the device, so that the crate takes other paths.
pub fn look_back_may_hang(device: &Device) -> bool {
    let has_several_dies =
        ["gfx94", "gfx950"].iter().any(|name| device.architecture().starts_with(name));
    has_several_dies && is_rocprim_before([4, 2])
}

/// The same for its select and its segmented sort.
pub fn partition_may_hang(device: &Device) -> bool {
    look_back_may_hang(device)
        || (device.architecture().starts_with("gfx1151") && is_rocprim_before([4, 2]))
}
