//! Links a shim that was built earlier.

use std::fs;
use std::path::Path;

use super::settings::Platform;
use super::sources::source_hash;
use crate::Result;

/// The two words that follow `key` in `text`. A word ends at a space, a line break or a NUL.
fn words_after<'a>(text: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let mut words = text.split_once(key)?.1.split([' ', '\n', '\0']);
    Some((words.next()?, words.next()?))
}

/// Links the library in `folder`, and returns its platform. First checks the stamp that
/// `shim/src/runtime/stamp.cpp` leaves in the library.
///
/// The library's source must match this crate's byte for byte. A closure's kernels are compiled
/// from this crate's headers, but the library launches them, and both must agree on the grids and
/// the arguments.
pub fn link(folder: &Path) -> Result<Platform> {
    let file = folder.join("librocprim_shim.a");
    let refuse = |why: String| format!("ROCPRIM_SHIM_LIB_DIR: {} {why}", file.display());
    if folder.is_relative() {
        return Err("ROCPRIM_SHIM_LIB_DIR must be an absolute path".into());
    }
    println!("cargo::rerun-if-changed={}", file.display());
    let bytes = fs::read(&file).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let text = String::from_utf8_lossy(&bytes);
    let wanted = source_hash()?;
    let stamp = words_after(&text, "rocprim_shim source ");
    let Some((_, runtime)) = stamp.filter(|&(hash, _)| hash == wanted) else {
        let why = "was not built from this crate's source: rebuild it, or unset the variable";
        return Err(refuse(why.into()).into());
    };
    let (platform, feature, is_on) = match runtime {
        "hip" => (Platform::Rocm, "rocm", cfg!(feature = "rocm")),
        _ => (Platform::Cuda, "cuda", cfg!(feature = "cuda")),
    };
    if !is_on {
        return Err(refuse(format!("is for the feature `{feature}`, which is off")).into());
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=rocprim_shim");
    Ok(platform)
}
