//! The release of the vendor's library that the shim was built on.

use rocprim::BuildInfo;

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
