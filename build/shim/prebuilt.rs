//! Links a shim that was built earlier.

use std::fs;
use std::path::Path;

use super::settings::Platform;
use super::sources::source_hash;
use crate::Result;

/// The source hash and the runtime's name in each stamp. A word ends at a space.
fn stamps(text: &str) -> Vec<(&str, &str)> {
    let words_of = |stamp| {
        let mut words = str::split(stamp, ' ');
        Some((words.next()?, words.next()?))
    };
    text.split("rocprim_shim source ").skip(1).filter_map(words_of).collect()
}

/// Links the library in `folder`, and returns its platforms. First checks the stamps that
/// `shim/src/runtime/stamp.cpp` leaves in the library.
///
/// The library's source must match this crate's byte for byte. A closure's kernels are compiled
/// from this crate's headers, but the library launches them, and both must agree on the grids and
/// the arguments.
pub fn link(folder: &Path) -> Result<Vec<Platform>> {
    let file = folder.join("librocprim_shim.a");
    let refuse = |why: String| format!("ROCPRIM_SHIM_LIB_DIR: {} {why}", file.display());
    if folder.is_relative() {
        return Err("ROCPRIM_SHIM_LIB_DIR must be an absolute path".into());
    }
    println!("cargo::rerun-if-changed={}", file.display());
    let bytes = fs::read(&file).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let text = String::from_utf8_lossy(&bytes);
    let wanted = source_hash()?;
    let stamps = stamps(&text);
    if stamps.is_empty() || stamps.iter().any(|&(hash, _)| hash != wanted) {
        let why = "was not built from this crate's source: rebuild it, or unset the variable";
        return Err(refuse(why.into()).into());
    }
    let mut platforms = Vec::new();
    for (_, runtime) in stamps {
        let (platform, is_on) = match runtime {
            "hip" => (Platform::Rocm, cfg!(feature = "rocm")),
            _ => (Platform::Cuda, cfg!(feature = "cuda")),
        };
        if !is_on {
            return Err(refuse(format!(
                "is for the feature `{}`, which is off",
                platform.feature()
            ))
            .into());
        }
        platforms.push(platform);
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=rocprim_shim");
    Ok(platforms)
}
